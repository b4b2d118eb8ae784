"""Toolkit names that a macro builds with `##`. The text stays; the prelude defines what it can make."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, find_words, last_word

PASTE_TOPIC = "paste:"
# Words that are no names, and that a macro may hand to another for pasting.
BARE_PREFIXES = frozenset(b"cuda cublas cufft curand cusolverDn cusparse nvrtc".split())

_PREFIX = re.compile(rb"(?:cu|CU|nvrtc|NVRTC|nvtx|make_cu)\w*")
_INTRINSIC_STEM = re.compile(rb"__[a-z]\w{0,20}|atomic")
_WARP_STEMS = (b"__shfl", b"__reduce_", b"__match_")
_SYNC_SUFFIX = re.compile(rb"\s*##\s*\w+\s*##\s*_sync\b")
_PASTE = re.compile(rb"##")
_HANDED_ON = re.compile(rb"#[ \t]*define\b[^\n]*[^:\s][ \t]*\Z")


def left_operands(code: bytes) -> list[Word]:
    found = []
    for paste in _PASTE.finditer(code):
        lead = before(code, paste.start())
        word = last_word(lead)
        found.append(Word(max(0, paste.start() - NEAR) + len(lead) - len(word), word))
    return found


def prefixes(code: bytes, operands: list[Word], bare: Set[bytes]) -> Iterator[bytes]:
    """The beginnings of names that this file may paste: `cuda##x`, or `CONCAT(cuda, x)` in a macro."""
    yield from (word.text for word in operands if _PREFIX.fullmatch(word.text))
    for word in find_words(code, bare):
        ends_there = code[word.end : word.end + 1] in b",\n"
        if ends_there and _HANDED_ON.search(code, max(0, word.start - NEAR), word.start):
            yield word.text


def is_stem_of_intrinsics(operand: bytes) -> bool:
    """Such as `__fadd_` or `atomic`, whose endings the layer may have to supply."""
    return _INTRINSIC_STEM.fullmatch(operand) is not None


def shuffle_edits(source: Source, operands: list[Word]) -> Iterator[Edit]:
    """HIP has `__shfl_##direction` too, with another meaning, so a macro cannot stand in for it."""
    for word in operands:
        is_synced = word.text == b"__" and _SYNC_SUFFIX.match(source.code, word.end, word.end + NEAR)
        if (is_synced or word.text.startswith(_WARP_STEMS)) and word.start not in source.hip_only:
            yield Edit(word.start, word.end, b"hipgen" + word.text[1:])


def is_pasted(code: bytes, start: int, end: int) -> bool:
    """The word is only a part of a name."""
    return code[end : end + 8].lstrip(b" \t").startswith(b"##") or before(code, start, 8).endswith(b"##")
