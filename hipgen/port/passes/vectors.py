"""CUDA's vector types are plain structures. HIP's are classes, with constructors and operators."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hipgen.cxx import macros
from hipgen.cxx.declarations import declarators
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import outside_brackets, scopes
from hipgen.cxx.source import MEMBER_ACCESS
from hipgen.cxx.variables import Variables
from hipgen.port.file import File
from hipgen.port.passes.struct_keywords import without_struct
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit, Result, Topic

_SCALARS = (b"char", b"short", b"int", b"long", b"longlong")
_COMPLEX = frozenset(
    {b"cuComplex", b"cuFloatComplex", b"cuDoubleComplex", b"cufftComplex", b"cufftDoubleComplex"}
)
_RANKS = dict.fromkeys(_COMPLEX, 2) | {
    b"%s%d" % (scalar, rank): rank
    for scalar in (*_SCALARS, *(b"u" + scalar for scalar in _SCALARS), b"float", b"double")
    for rank in range(1, 5)
}
# Its sign may be a macro's parameter. With no parameter it is a member, and not the vector type's.
_FREE_OPERATOR = re.compile(rb"(?:[-+*/%^&|~]{1,2}=?|[=!]=|< <=|> >=|\w+(?: ## =)?) \( \w")
_NUMBER = re.compile(rb"(?:[-+] )?\.?\d[\w.+-]*")
_ZERO = re.compile(rb"0\.?0*[fFuU]?")
_MOST_DIMENSIONS = 8
_BRACED = b"HIPGEN_BRACED"
_MEMBERS = (b"x", b"y", b"z", b"w")


@rewrite(_RANKS)
def vector_headers(file: File) -> Iterator[Result]:
    """An operator may name its vector type through a typedef or macro, so any in the file counts."""
    source, tokens = file.source, file.tokens
    yield Topic("math/vector_members")
    if any(_FREE_OPERATOR.match(source.spelled(range(at + 1, at + 7))) for at in source.find([b"operator"])):
        yield Topic("math/vector_operators")
        if not file.words.isdisjoint(_COMPLEX):
            yield Topic("math/complex_without_operators")
    if b"uint3" in file.words:  # for its conversions to and from dim3
        yield Topic("math/vector_operators")
    if any(tokens[at + 1 + (tokens[at + 1] in (b"&", b"&&"))] == b"[" for at in source.find([b"auto"])):
        yield Topic("math/vector_bindings")
    yield from without_struct(file, file.find(_RANKS), "math/vector_struct_names")


@rewrite(_RANKS)
def write_out_zeros(file: File) -> Iterator[Edit]:
    """In `float4 v{1}` CUDA sets the other members to 0. HIP would refuse it, or set every member to 1."""
    source, tokens = file.source, file.tokens
    types = _types(file)
    done: set[int] = set()
    for index, vector in types.items():
        for declarator in declarators(source, index):
            brace = declarator.braces(source)
            is_a_body = not declarator.name and (
                tokens[index - 1] in (b"->", b"struct") or tokens[brace - 1] == b"="
            )
            if brace and brace not in done and not is_a_body and not declarator.is_pointer:
                done.add(brace)
                if (values := source.inside(brace)) and not file.is_in_hip_branch(index):
                    if not declarator.extents:
                        yield from _vector(file, vector, values)
                    else:
                        yield from _array(file, vector, values, declarator.extents[:_MOST_DIMENSIONS])
    if re.search(rb"\}\s*[;,{]", source.code):
        for brace, vector in _later_lists(file, types):
            if brace not in done and (values := source.inside(brace)) and not file.is_in_hip_branch(brace):
                done.add(brace)
                yield from _emptied(file, values) or _vector(file, vector, values)


def _types(file: File) -> dict[int, bytes]:
    """The tokens that name a vector type, directly or through an alias that this file has only one of."""
    source, tokens = file.source, file.tokens
    types = {index: tokens[index] for index in file.find(_RANKS) if tokens[index - 1] not in MEMBER_ACCESS}
    aliases = {}
    for index, vector in types.items():
        if tokens[index - 1] == b"typedef" and tokens[index + 2] == b";" and is_word(tokens[index + 1]):
            aliases[index + 1] = vector
        elif tokens[index - 3] == b"using" and tokens[index - 1] == b"=" and tokens[index + 1] == b";":
            aliases[index - 2] = vector
    meanings = {tokens[index]: vector for index, vector in aliases.items() if tokens[index] not in _RANKS}
    mentions = source.find(meanings)
    for index in mentions:
        is_named_anew = tokens[index - 1] in (b"using", b"typename", b"class", b"struct", b"define")
        if (is_named_anew or (tokens[index + 1] == b";" and b"typedef" in source.lead(index))) and (
            aliases.get(index) != meanings.get(tokens[index])
        ):
            meanings.pop(tokens[index], None)
    uses = (
        at for at in mentions if at not in aliases and tokens[at - 1] != b"::" and macros.is_code(source, at)
    )
    return types | {index: meanings[tokens[index]] for index in uses if tokens[index] in meanings}


def _later_lists(file: File, types: dict[int, bytes]) -> Iterator[tuple[int, bytes]]:
    """The braces that an assignment, a constructor's initialiser or a `return` gives to a vector."""
    source, tokens, blocks = file.source, file.tokens, scopes(file.source)
    variables = Variables(source, types)
    for use, type_name, declarator in variables.uses():
        after = variables.whole_value(use, declarator) + 1
        if after == 1:
            continue
        if tokens[after] == b"=" and tokens[after + 1] == b"{":
            yield after + 1, types[type_name]
        elif tokens[after] == b"{" and tokens[use - 1] in (b":", b",") and blocks.around(use).kind != "code":
            yield after, types[type_name]
    results = {
        source.next_of(declarator.after, (b"{",)): types[type_name]
        for type_name, declarator in variables.declared.values()
        if tokens[declarator.after] == b"(" and not declarator.is_pointer
    }
    for index in source.find([b"return"]) if results else ():
        if tokens[index + 1] == b"{" and (function := blocks.returning_from(index)) in results:
            yield index + 1, results[function]


def _emptied(file: File, values: Sequence[range]) -> list[Edit]:
    is_zero = len(values) == 1 and _ZERO.fullmatch(file.source.spelled(values[0]))
    return [file.replace(values[0].start, b"")] if is_zero else []


def _vector(file: File, name: bytes, values: Sequence[range]) -> Iterator[Edit]:
    source, tokens, rank = file.source, file.tokens, _RANKS[name]
    first, last = values[0].start, values[-1][-1]
    if len(values) > rank:
        return
    words = {tokens[index] for value in values for index in outside_brackets(source, value)}
    may_be_templates = len(values) > 1 and {b"<", b">"} <= words
    if (
        may_be_templates
        or b"..." in words
        or b"#" in words
        or source.has_directive_between(first - 1, last + 1)
    ):
        return  # the commas do not tell how many values there are
    designated = [value for value in values if tokens[value.start] == b"."]
    if designated:
        members = [tokens[value.start + 1] for value in designated if tokens[value.start + 2] == b"="]
        places = [_MEMBERS.index(member) for member in members if member in _MEMBERS]
        if len(places) == len(values) and places == sorted(set(places)):
            for value, place, previous in zip(values, places, [-1, *places], strict=False):
                yield from file.replace_all(value[:3], b"0, " * (place - previous - 1), trim=True)
            yield file.insert_after(last, b", 0" * (rank - places[-1] - 1))
    elif len(values) < rank and (len(values) > 1 or _NUMBER.fullmatch(source.spelled(values[0]))):
        yield file.insert_after(last, b", 0" * (rank - len(values)))
    elif len(values) < rank and not tokens[first].startswith((_BRACED, b"{", b"make_")):
        # One value may also be a vector to copy, which only the compiler can tell.
        twin = name if name not in _COMPLEX else b"double2" if b"Double" in name else b"float2"
        yield from file.wrap(values[0], b"%s(%s, %d, " % (_BRACED, twin, rank), "math/vector_braces")


def _array(file: File, name: bytes, values: Sequence[range], extents: Sequence[int]) -> Iterator[Edit]:
    source, rank = file.source, _RANKS[name]
    if file.tokens[extents[0] + 1] != b"]" and (emptied := _emptied(file, values)):
        yield from emptied
    elif all(_NUMBER.fullmatch(source.spelled(value[:3])) for value in values):  # no inner braces
        for at in range(0, len(values), rank):
            group = values[at : at + rank]
            yield file.insert_before(group[0].start, b"{")
            yield file.insert_after(group[-1][-1], b", 0" * (rank - len(group)) + b"}")
    else:
        for value in values:
            if file.tokens[value.start] == b"{" and (inner := source.inside(value.start)):
                yield from (
                    _array(file, name, inner, extents[1:]) if extents[1:] else _vector(file, name, inner)
                )
