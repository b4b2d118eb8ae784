"""The options of a recorded CMake build that do no more than the settings can say."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.record.scratch import Recording

_CACHED = re.compile(r"((?://.*\n)+)(\w+):BOOL=(.*)")
_COMMENT = re.compile(r"(?m)(^|\s)#.*")
_HARMLESS = r"(?:\s*(?:message|add_definitions|add_compile_definitions)\s*\([^()]*\))*"


class CMakeOption(NamedTuple):
    name: str
    is_on: bool
    doc: str
    defines: list[str]  # that it gives while it is on


def plain_options(recording: Recording) -> Iterator[CMakeOption]:
    """Those that at most define macros. One that chooses sources or targets would need another recording."""
    caches = (recording.tree / each / "CMakeCache.txt" for each in recording.build_folders)
    cached = [
        entry
        for cache in caches
        if cache.exists()
        for entry in _CACHED.findall(os.fsdecode(cache.read_bytes()))
    ]
    scripts = (
        path for pattern in ("CMakeLists.txt", "*.cmake") for path in recording.tree.rglob(pattern) if cached
    )
    own = (path for path in scripts if os.path.relpath(path, recording.tree) not in recording.made)
    code = _COMMENT.sub(r"\1", "\n".join(os.fsdecode(path.read_bytes()) for path in own if path.is_file()))
    for doc, name, value in cached:
        rest, declared = re.subn(rf"(?i:option)\s*\(\s*{name}\b", "", code)
        block = re.compile(rf"\b(?i:if)\s*\(\s*{name}\s*\)((?i:{_HARMLESS}))\s*(?i:endif)\s*\([^()]*\)")
        if declared and not re.search(rf"\b{name}\b", block.sub("", rest)):
            calls = re.findall(r"(?i)definitions\s*\(([^()]*)\)", " ".join(block.findall(rest)))
            words = [word.strip('"').removeprefix("-D") for call in calls for word in call.split()]
            if not any("$" in each for each in words):
                is_on = value.upper() in ("ON", "1", "TRUE", "YES")
                yield CMakeOption(name, is_on, " ".join(doc.replace("//", " ").split()), words)
