"""The files of device code that a source loads while it runs."""

from __future__ import annotations

import re

from hipgen.cxx.source import Source
from hipgen.cxx.strings import in_strings

SUFFIXES = (".ptx", ".cubin", ".fatbin")
_SUFFIX = "|".join(map(re.escape, SUFFIXES)).encode()
NVIDIA_CODE = re.compile(rb"(?<![\w.+-])[\w.+-]*?(?:%s)\b|\.target\s+sm_" % _SUFFIX)
_FILE = re.compile(rb"\w[\w.+-]*(?:%s)" % _SUFFIX)


def module_files(source: Source) -> list[bytes]:
    """None at all if the source also holds PTX. A bare extension names no file."""
    found = {text for _, text in in_strings(source, NVIDIA_CODE) if text.decode() not in SUFFIXES}
    return sorted(found) if all(map(_FILE.fullmatch, found)) else []
