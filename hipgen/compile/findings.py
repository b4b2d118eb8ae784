"""Picks, from the findings of a unit's files, those that concern what was really compiled."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator
from typing import cast

from hipgen.base.diagnostics import Diagnostic, Level
from hipgen.compile.prepare import Prepared
from hipgen.compile.records import StoredFinding
from hipgen.compile.unit import TranslatedFile, is_installed

Place = tuple[str, int]  # an absolute path and a line

_LINE_MARKER = re.compile(rb'# (\d+) "(.*)"')
_START_OF_PASS = b"// __CLANG_OFFLOAD_BUNDLE____START__ "
# The user may accept any other finding, but no program is right that mixes widths or lost a rewrite.
_STOP_THE_BUILD = ("mixed-warp-widths", "conflicting-rewrites")


def causes_of_errors(prepared: Prepared) -> dict[Place, list[Diagnostic]]:
    """What hipgen knows of each line at which the compiler may stop."""
    causes: dict[Place, list[Diagnostic]] = {}
    for file in prepared.files:
        for finding in file.findings:
            if finding.level == "error" and not finding.matters_if_it_compiles:
                for path in file.spellings:
                    causes.setdefault((os.path.abspath(path), finding.line), []).append(_told(file, finding))
    return causes


def despite_compiling(prepared: Prepared) -> list[Diagnostic]:
    """The findings about code that the compiler takes, and that does something else on AMD."""
    files = [file for file in prepared.files if not is_installed(file.spellings[0])]
    every = [(file, finding) for file in files for finding in file.findings]
    marks = [(file, finding) for file, finding in every if not finding.message]
    candidates = [
        (file, finding)
        for file, finding in every
        if finding.matters_if_it_compiles
        and (not finding.mark or any(mark.mark == finding.mark for _, mark in marks))
        and _is_named(finding.within, prepared)
        and (finding.code != "nvidia-binary" or _may_load_nvidia_code(file))
    ]
    if not candidates:
        return []
    lines = _CompiledLines(prepared)
    present = {
        mark.mark for file, mark in marks if lines.has(file, mark) and _is_named(mark.within, prepared)
    }
    found = (
        _told(file, finding if finding.code in _STOP_THE_BUILD else finding._replace(level="warning"))
        for file, finding in candidates
        if lines.has(file, finding) and (not finding.mark or finding.mark in present)
    )
    return list(dict.fromkeys(found))


def _may_load_nvidia_code(file: TranslatedFile) -> bool:
    """A module that this build makes is AMD code, so only one that exists with other code counts."""
    from pathlib import Path

    from hipgen.compile.module_text import holds_amd_code
    from hipgen.cxx.source import Source
    from hipgen.port.module_files import module_files

    names = [os.fsdecode(name) for name in module_files(Source(file.text))]
    folders = (Path(), Path(file.spellings[0]).parent)
    patterns = [*names, *(f"*/{name}" for name in names)]
    found = (path for folder in folders for pattern in patterns for path in folder.glob(pattern))
    return not names or not all(holds_amd_code(path) for path in found if path.is_file())


def _told(file: TranslatedFile, finding: StoredFinding) -> Diagnostic:
    level = cast(Level, finding.level)
    return Diagnostic(file.spellings[0], finding.line, level, finding.code, finding.message, finding.remedy)


def _is_named(name: str, prepared: Prepared) -> bool:
    """Whether a function or macro stands anywhere in the unit besides its definition."""
    word = re.compile(rb"\b%s\b" % re.escape(os.fsencode(name)))
    return not name or sum(len(word.findall(file.text)) for file in prepared.files) > 1


class _CompiledLines:
    """Asks the preprocessor. Line 0 stands for the whole of a file that it read."""

    def __init__(self, prepared: Prepared) -> None:
        wanted = {
            os.path.abspath(path) for file in prepared.files if file.findings for path in file.spellings
        }
        result = subprocess.run(
            [*prepared.arguments, "-E", "-dD", "-o", "-"], capture_output=True, check=False
        )
        found = set(_kept_lines(result.stdout, wanted))
        self._anywhere = {place for place, _ in found}
        self._on_the_gpu = {place for place, is_for_gpu in found if is_for_gpu}

    def has(self, file: TranslatedFile, finding: StoredFinding) -> bool:
        lines = self._on_the_gpu if finding.device_only else self._anywhere
        line = 0 if finding.is_on_conditional else finding.line
        places = [(os.path.abspath(path), line) for path in file.spellings]
        # The preprocessor joins a macro's lines, so a later one is only known to be in a file that was read.
        places += [(path, 0) for path, _ in places if _is_continued(file, line)]
        return not lines.isdisjoint(places)


def _is_continued(file: TranslatedFile, line: int) -> bool:
    return line > 1 and file.text.split(b"\n")[line - 2].rstrip().endswith(b"\\")


def _kept_lines(output: bytes, wanted: set[str]) -> Iterator[tuple[Place, bool]]:
    path, number, is_for_gpu = "", 0, False
    for line in output.split(b"\n"):
        if line.startswith(b"# ") and (marker := _LINE_MARKER.match(line)):
            number, path = int(marker[1]), os.path.abspath(os.fsdecode(marker[2]))
            yield from [((path, 0), is_for_gpu)] if path in wanted else []
            continue
        if line.startswith(_START_OF_PASS):
            is_for_gpu = b"amdgcn" in line
        elif path in wanted and line.strip():
            yield (path, number), is_for_gpu
        number += 1
