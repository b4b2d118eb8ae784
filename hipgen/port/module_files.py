"""The files of device code that a source loads while it runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx import macros
from hipgen.cxx.source import Source

SUFFIXES = (".ptx", ".cubin", ".fatbin")
NVIDIA_CODE = re.compile(rb"(?<![\w.+-])[\w.+-]*?\.(?:ptx|cubin|fatbin)\b|\.target\s+sm_")
_FILE = re.compile(rb"\w[\w.+-]*\.(?:ptx|cubin|fatbin)")


def in_strings(source: Source, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each match in a string of the code, with the index of that string."""
    for match in pattern.finditer(source.text):
        index = source.token_at(match.start())
        if source.tokens[index].startswith(b'"') and macros.is_code(source, index):
            yield index, match[0]


def module_files(source: Source) -> list[bytes]:
    """None at all if the source also holds PTX. A bare extension names no file."""
    found = {text for _, text in in_strings(source, NVIDIA_CODE) if text.decode() not in SUFFIXES}
    return sorted(found) if all(map(_FILE.fullmatch, found)) else []
