"""Toolkit names that a macro builds with `##`. The text stays; the prelude defines what it can make."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.translate.text import before, last_word

PASTE_TOPIC = "paste:"
PREFIX = re.compile(rb"(?:cu|CU|nccl|NCCL|nvrtc|NVRTC|nvtx|make_cu)\w*")

_PASTE = re.compile(rb"##")


def pasted_prefixes(code: bytes) -> Iterator[bytes]:
    for paste in _PASTE.finditer(code):
        prefix = last_word(before(code, paste.start()))
        if PREFIX.fullmatch(prefix):
            yield prefix


def is_pasted(code: bytes, start: int, end: int) -> bool:
    """The word is only a part of a name."""
    return code[end : end + 8].lstrip(b" \t").startswith(b"##") or before(code, start, 8).endswith(b"##")
