"""CUDA's vector types are plain structures. HIP's are classes, with constructors and operators."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from hipgen.translate.source import Source
from hipgen.translate.text import NEAR, Edit, find_words

_SCALARS = (b"char", b"short", b"int", b"long", b"longlong")
_COMPLEX = frozenset(
    {b"cuComplex", b"cuFloatComplex", b"cuDoubleComplex", b"cufftComplex", b"cufftDoubleComplex"}
)
_RANKS = dict.fromkeys(_COMPLEX, 2) | {
    b"%s%d" % (scalar, rank): rank
    for scalar in (*_SCALARS, *(b"u" + scalar for scalar in _SCALARS), b"float", b"double")
    for rank in range(1, 5)
}
TYPES = frozenset(_RANKS)

# Its sign may be a macro's parameter. With no parameter it is a member, and not the vector type's.
_FREE_OPERATOR = re.compile(rb"operator\b\s*(?:[-+*/%^&|~]{1,2}=?|[=!]=|<<=|>>=|\w+(?: *## *=)?)\s*\(\s*\w")
_DECLARATOR = re.compile(
    rb"""\s* (?: (?P<name>\w+) \s* (?P<array>\[[^;{}=]*\]\s*)? (?:=\s*)? )?
         (?: \{ (?P<values>[^;{}()<\[]*[^;{}()<\[,\s]) \s*\}\s* )?
         (?(name) (?P<comma>,)? )""",
    re.VERBOSE,
)
_NUMBER = re.compile(rb"\s*[-+]?\.?\d[\w.+-]*")
_ZERO = re.compile(rb"\s*0\.?0*[fFuU]?")


def operator_topics(source: Source, hits: Set[bytes]) -> list[str]:
    """An operator may name its vector type through a typedef or macro, so any in the file counts."""
    if not _FREE_OPERATOR.search(source.code):
        return []
    return ["vector_operators"] + ([] if hits.isdisjoint(_COMPLEX) else ["complex_operators"])


def initializer_edits(source: Source, types: Set[bytes]) -> Iterator[Edit]:
    """Writes out the zeros of `float4 v{1}`: HIP would refuse it, or set every member to 1."""
    for word in find_words(source.code, types):
        start = word.end
        while found := _DECLARATOR.match(source.code, start, word.end + NEAR):
            if found["values"] and word.start not in source.hip_only:
                yield from _complete(found, _RANKS[word.text])
            if not found["comma"]:
                break
            start = found.end()


def _complete(declarator: re.Match[bytes], rank: int) -> Iterator[Edit]:
    values, end = declarator["values"], declarator.end("values")
    missing = rank - values.count(b",") - 1
    if declarator["array"]:
        if _ZERO.fullmatch(values):
            yield Edit(end - len(values.lstrip()), end, b"")
    elif missing > 0 and (b"," in values or _NUMBER.fullmatch(values)):  # one name may be a vector to copy
        yield Edit(end, end, b", 0" * missing)
