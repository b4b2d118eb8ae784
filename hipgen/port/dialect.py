"""Device code that nvcc accepts, at most with a warning, and clang refuses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, statement_before

EXECUTION_SPACES = frozenset({b"__global__", b"__device__"})

# What follows is surely no loop, and no macro that stands for one.
_STRAY_UNROLL = re.compile(
    rb"pragma[ \t]+(unroll)\b[^\n]{0,80}\n\s{0,200}"
    rb"(?:[{}*]|(?:if|switch|return|const|auto|int|unsigned|float|double|__syncthreads)\b|\w{1,80} ?[\[=.])"
)
# The default generator's state is the layer's own, and has no constructor.
_CONSTRUCTED_STATE = re.compile(rb"curandState(?!XORWOW|_t|$)")
_STORED = re.compile(rb"\b__(?:device|shared|managed)__(?:\s+static)?\Z")
_ONE_VARIABLE = re.compile(rb"[ \t]+(\w+)[ \t]*((?:\[[^\[\];\n]+\])*)[ \t]*;")
_STRUCT = re.compile(rb"\bstruct[ \t]+\Z")
_AFTER_A_TYPE = re.compile(rb"\s*(?:[*&>,)]|(?!final\b)\w|(;))")


def stray_pragmas(code: bytes) -> Iterator[Edit]:
    """Under another name, a `#pragma unroll` with no loop after it is ignored."""
    return (Edit(*found.span(1), b"hipgen_unroll") for found in _STRAY_UNROLL.finditer(code))


def generator_states(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """hipRAND's states have a constructor, which a `__device__` or `__shared__` variable may not have."""
    for word in words:
        if _CONSTRUCTED_STATE.match(word.text) and _STORED.search(before(source.code, word.start)):
            variable = _ONE_VARIABLE.match(source.code, word.end, word.end + NEAR)
            if variable and b"extern" not in statement_before(source.code, word.start):
                yield Edit(word.start, word.start, b"HIPGEN_STORAGE(")
                yield Edit(word.end, variable.start(1), b", ")
                yield Edit(variable.end(1), variable.start(2), b", ")
                yield Edit(variable.end() - 1, variable.end(), b");")


def struct_keywords(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """Drops `struct` before a name that is a typedef in HIP, and a declaration that consists of both."""
    for word in words:
        if keyword := _STRUCT.search(source.code, max(0, word.start - 16), word.start):
            following = _AFTER_A_TYPE.match(source.code, word.end, word.end + NEAR)
            if following and not following[1]:
                yield Edit(*keyword.span(), b"")
            elif following and source.blocks.around(word.start).kind == "global":
                yield Edit(keyword.start(), word.end, b"struct hipgen_undefined")
