"""Tells a name that is being declared from one that is being used, and reads declarators."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import TYPE_KEYS, before_template_arguments
from hipgen.cxx.source import LONGEST_STATEMENT, Source

QUALIFIERS = frozenset({b"const", b"volatile", b"__restrict__", b"__restrict"})

_AFTER_A_NAME = frozenset({b"(", b")", b"=", b";", b",", b"[", b"{", b"}", b":", b">", b"final"})
_SPECIFIERS = frozenset(
    b"""typedef static extern inline constexpr friend virtual explicit mutable register thread_local
    __device__ __host__ __shared__ __constant__ __managed__ __forceinline__""".split()
)
_NOT_TYPES = _SPECIFIERS | frozenset(
    b"""return co_return co_yield co_await case else do new delete throw goto sizeof and or not xor operator
    typename template public private protected""".split()
)
_ATTRIBUTES = frozenset({b"__attribute__", b"alignas", b"__align__", b"__builtin_align__", b"__declspec"})
_CONTROL = frozenset({b"if", b"while", b"switch", b"constexpr"})
_AFTER_PARAMETERS = frozenset({b"{", b"const", b"noexcept", b"override"})
# These three are matched against tokens that single spaces separate.
_BASIC_TYPE = rb"(?:void|bool|char|short|int|long|unsigned|float|double|auto|\w+_t)"
_POINTER_PARAMETER = re.compile(rb"(?:\A|, )(?:const [\w: ]*|(?:[\w:]+ )*%s )[*&][*& ]*\Z" % _BASIC_TYPE)
_TYPE_ALONE = re.compile(rb'(?:[\w:" ]|<(?:[^<>()=]|<[^<>()=]*>)*>)+[*&]?[* ]*')
_DECLARATOR_LIST = re.compile(rb"(?:\w+ ){0,3}%s [^()<>]*," % _BASIC_TYPE)
_LONGEST_TYPE = 48


class Declarator(NamedTuple):
    """One variable, parameter or function of a declaration."""

    name: int  # 0 for a temporary, such as `float2{1}`
    is_pointer: bool
    extents: list[int]  # the `[` of each dimension
    after: int  # the token that follows all these: `=`, a brace, a comma and so on

    def braces(self, source: Source) -> int:
        """The brace of its initialiser, or 0."""
        index = self.after + (source.tokens[self.after] == b"=")
        return index if source.tokens[index] == b"{" else 0


def is_declared(source: Source, index: int) -> bool:
    """A quick test that most uses fail. Enumerators are not covered."""
    tokens = source.tokens
    following = tokens[index + 1]
    if following not in _AFTER_A_NAME or tokens[index].endswith(b"__"):  # such as __launch_bounds__
        return False
    at = index - 1
    while tokens[at] in QUALIFIERS and index - at < len(QUALIFIERS):
        at -= 1
    previous = tokens[at]
    if is_word(previous):
        if previous in TYPE_KEYS:
            return following in (b"{", b":", b"final")
        if previous in (b"using", b"namespace"):
            return following == b"="
        return (
            previous not in _NOT_TYPES and following != b"}" and not _is_function_pointer(source, index + 1)
        )
    if previous == b"}":
        return following in (b";", b",")
    if previous in (b"*", b"&", b">"):
        return (
            following != b"}"
            and _follows_a_type(source, index)
            and not _is_function_pointer(source, index + 1)
        )
    if previous == b"," and following in (b"=", b";", b",") and tokens[source.arounds[index]] != b"(":
        return _DECLARATOR_LIST.fullmatch(_type_before(source, index)) is not None
    return False


def _type_before(source: Source, index: int) -> bytes:
    return b" ".join(source.lead(index)[-_LONGEST_TYPE:])


def _follows_a_type(source: Source, index: int) -> bool:
    """`a * b` declares `b` only where no expression can stand."""
    tokens, lead = source.tokens, _type_before(source, index)
    bracket = source.arounds[index]
    if tokens[bracket] == b"(" and tokens[bracket - 1] != b"for":
        if tokens[source.partners[bracket] + 1] in _AFTER_PARAMETERS and tokens[bracket - 1] not in _CONTROL:
            default = b"=" in lead.rpartition(b",")[2]
            is_initialiser = tokens[bracket - 2] in (b":", b",")  # of a member, ahead of a constructor's body
            return not default and not is_initialiser and not tokens[bracket - 1].isupper()
        return tokens[index + 1] in (b",", b")") and _POINTER_PARAMETER.search(lead) is not None
    if tokens[bracket] == b"[" or tokens[index + 1] in (b",", b")") or source.in_directive(index):
        return False
    starts_as_a_use = lead.partition(b" ")[0] in (b"return", b"else", b"case")
    is_in_a_loop_head = tokens[bracket] == b"(" and source.begins[index] != bracket + 1
    return not starts_as_a_use and not is_in_a_loop_head and _TYPE_ALONE.fullmatch(lead) is not None


def _is_function_pointer(source: Source, opener: int) -> bool:
    """In `CALLBACK cudaError_t (*f)(int)`, the name before the parenthesis is a type."""
    tokens, closer = source.tokens, source.partners[opener]
    is_short = tokens[opener] == b"(" and closer - opener <= 4
    return is_short and b"*" in tokens[opener + 1 : opener + 3] and tokens[closer + 1] == b"("


def declarators(source: Source, type_name: int) -> Iterator[Declarator]:
    """What is declared with the type that ends at this token, as in `float4 const a{1}, *b, c[2];`."""
    tokens, index = source.tokens, type_name + 1
    is_parameter = (
        tokens[source.arounds[type_name]] == b"(" and tokens[source.arounds[type_name] - 1] != b"for"
    )
    for _ in range(LONGEST_STATEMENT):
        start = index = _after_decorations(source, index)
        while tokens[index] in (b"*", b"&", b"&&") and index - start < _LONGEST_TYPE:
            index = _after_decorations(source, index + 1)
        is_pointer, name, extents = b"*" in tokens[start:index], 0, []
        if is_word(tokens[index]):
            name, index = index, _after_decorations(source, index + 1)
        while tokens[index] == b"[":
            extents.append(index)
            index = _after_decorations(source, source.after(index))
        if start > type_name + 1 and tokens[start - 1] == b"," and tokens[index] not in _AFTER_A_NAME:
            return  # the next template parameter, with a type of its own
        yield Declarator(name, is_pointer, extents, index)
        if tokens[index] in (b"=", b"(", b"{"):
            index = source.next_of(index, (b",",)) if tokens[index] == b"=" else source.after(index)
        if not name or is_parameter or tokens[index] != b",":
            return
        index += 1


def _after_decorations(source: Source, index: int) -> int:
    tokens = source.tokens
    for _ in range(_LONGEST_TYPE):
        if tokens[index] in QUALIFIERS or tokens[index] in _SPECIFIERS:
            index += 1
        elif tokens[index] in _ATTRIBUTES and tokens[index + 1] == b"(":
            index = source.after(index + 1)
        elif tokens[index] == tokens[index + 1] == b"[":
            index = source.after(index)
        else:
            break
    return index


def without_decorations(source: Source, tokens: range) -> list[bytes]:
    """The tokens of a type, less its qualifiers, specifiers and attributes."""
    found, index = [], tokens.start
    while (index := _after_decorations(source, index)) < tokens.stop:
        found.append(source.tokens[index])
        index += 1
    return found


def qualifier_of(source: Source, index: int) -> int:
    """For `a<T>::b`, the token of `a`. It is 0 where nothing qualifies the name, and for `::b`."""
    at = index - 1 - (source.tokens[index - 1] == b"~")
    name = before_template_arguments(source, at - 1) if source.tokens[at] == b"::" else 0
    return name if is_word(source.tokens[name]) and source.tokens[name] not in _NOT_TYPES else 0
