"""CUDA's vector types are plain structures. HIP's are classes, with constructors and operators."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set

from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, items, last_word, wrapped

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
_BINDING = re.compile(rb"auto[\s&]{0,20}\[")
_DECLARATOR = re.compile(rb"\s*(?:(?P<name>\w+)\s*(?P<array>(?:\[[^;{}=\]]*\]\s*)+)?(?:=\s*)?)?")
_COMMA = re.compile(rb"\s*,")
_NUMBER = re.compile(rb"[-+]?\.?\d[\w.+-]*")
_ZERO = re.compile(rb"0\.?0*[fFuU]?")
_DESIGNATOR = re.compile(rb"\.([xyzw])[ \t]*=[ \t]*")
_ALL_ZERO = re.compile(rb"(=|return) ?\{ ?(0\.?0*[fFuU]?) ?\};")
_INDICES = re.compile(rb"(?:\[[^\[\]]*\])+\Z")
_DECLARED = re.compile(rb"[\s*&]*(?:(?:const|__restrict__)\s+)*(\w+)")

BRACED = b"HIPGEN_BRACED("

Span = tuple[int, int]


def topics(source: Source, types: Set[bytes]) -> Iterator[str]:
    """An operator may name its vector type through a typedef or macro, so any in the file counts."""
    yield "vector_members"
    if b"operator" in source.code and _FREE_OPERATOR.search(source.code):
        yield "vector_operators"
        if not types.isdisjoint(_COMPLEX):
            yield "complex_operators"
    if b"uint3" in types:  # for its conversions to and from dim3
        yield "vector_operators"
    if _BINDING.search(source.code):
        yield "vector_bindings"


def initializer_edits(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """Writes out the zeros of `float4 v{1}`: HIP would refuse it, or set every member to 1."""
    code, done = source.code, 0
    for word in words:
        start = word.end
        while start >= done and (found := _DECLARATOR.match(code, start, start + NEAR)):
            done = start = found.end()
            if code[start : start + 1] == b"{":
                values, done = items(code, start)
                # After `->` the braces are a function's body.
                is_body = not found["name"] and before(code, word.start).endswith(b"->")
                if values and not is_body and word.start not in source.hip_only:
                    yield from (_array if found["array"] else _vector)(code, word.text, values)
            comma = _COMMA.match(code, done, done + NEAR) if found["name"] else None
            if comma is None or (done == start and b"=" in found[0]):
                break
            start = comma.end()


def zero_assignments(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """`v = {0};` and `return {0};` become `{}`, for what this file declares with a vector type."""
    code = source.code
    zeros = list(_ALL_ZERO.finditer(code))
    declared = (_DECLARED.match(code, word.end, word.end + NEAR) for word in words) if zeros else ()
    names = {found[1] for found in declared if found}
    for zero in zeros:
        if zero[1] == b"=":
            lead = _INDICES.sub(b"", before(code, zero.start()))
            name = last_word(lead)
            is_assignment = lead.removesuffix(name).rstrip(b"* \t\n").endswith((b";", b"{", b"}", b")"))
        else:
            name, is_assignment = last_word(source.blocks.around(zero.start()).head.partition(b"(")[0]), True
        if is_assignment and name in names:
            yield Edit(*zero.span(2), b"")


def _vector(code: bytes, name: bytes, values: Sequence[Span]) -> Iterator[Edit]:
    rank, (first, _), (_, end) = _RANKS[name], values[0], values[-1]
    text = code[first:end]
    if b"#" in text or b"..." in text or (len(values) > 1 and b"<" in text and b">" in text):
        return  # the commas do not tell how many values there are
    designators = [found for start, _ in values if (found := _DESIGNATOR.match(code, start))]
    places = [b"xyzw".index(found[1]) for found in designators]
    if designators:
        if len(designators) == len(values) and places == sorted(set(places)):
            for found, place, previous in zip(designators, places, [-1, *places], strict=False):
                yield Edit(*found.span(), b"0, " * (place - previous - 1))
            yield Edit(end, end, b", 0" * (rank - places[-1] - 1))
    elif len(values) < rank and (len(values) > 1 or _NUMBER.fullmatch(text)):
        yield Edit(end, end, b", 0" * (rank - len(values)))
    elif len(values) < rank and not text.startswith((BRACED, b"{", b"make_")):
        # One value may also be a vector to copy, which only the compiler can tell.
        yield from wrapped(first, end, b"%s%s, %d, " % (BRACED, _twin(name), rank))


def _twin(name: bytes) -> bytes:
    return name if name not in _COMPLEX else b"double2" if b"Double" in name else b"float2"


def _array(code: bytes, name: bytes, values: Sequence[Span]) -> Iterator[Edit]:
    rank = _RANKS[name]
    if len(values) == 1 and _ZERO.fullmatch(code, *values[0]):
        yield Edit(*values[0], b"")
    elif all(_NUMBER.fullmatch(code, *value) for value in values):  # the inner braces are left out
        for index in range(0, len(values), rank):
            group = values[index : index + rank]
            yield Edit(group[0][0], group[0][0], b"{")
            yield Edit(group[-1][1], group[-1][1], b", 0" * (rank - len(group)) + b"}")
    else:
        for start, _ in values:
            members = items(code, start)[0] if code[start] == ord("{") else []
            if members and all(_NUMBER.fullmatch(code, *member) for member in members):
                yield from _vector(code, name, members)
