"""The declarations and definitions of functions, outside the bodies of other functions."""

from __future__ import annotations

from typing import NamedTuple

from hipgen.cxx.declarations import qualifier_of
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import after_template_arguments, before_template_arguments, outside_brackets, scopes
from hipgen.cxx.source import LONGEST_STATEMENT, Source

_LONGEST_OPERATOR = 6  # in tokens, as `operator const unsigned long*`
_NO_NAMES = frozenset({b"decltype", b"alignas", b"noexcept", b"__launch_bounds__", b"__declspec"})
_LABELS = frozenset({b"public", b"protected", b"private"})


class Function(NamedTuple):
    token: int  # its name, or the word `operator`
    name: bytes  # with the `~` of a destructor and the sign of an operator
    scope: bytes  # the innermost class or namespace that it belongs to
    specifiers: range  # from where a specifier can go, past any `template <...>`, up to its name
    opener: int  # the parenthesis of its parameters
    parameters: tuple[bytes, ...]  # as they are spelled
    is_defined: bool
    is_in_class: bool


def function_in_statement(source: Source, index: int) -> Function | None:
    """The function that the statement declares, where `index` is one of its specifiers."""
    tokens = source.tokens
    for _ in range(_LONGEST_OPERATOR):
        index = source.next_of(index, (b"(", b"operator", b"{"))
        if tokens[index] != b"(":
            return function_at(source, index) if tokens[index] == b"operator" else None
        name = before_template_arguments(source, index - 1)
        if is_word(tokens[name]) and tokens[name] not in _NO_NAMES and not tokens[name].endswith(b"__"):
            return function_at(source, name)
        index = source.after(index)
    return None


def function_at(source: Source, name: int) -> Function | None:
    """The function that is declared or defined with this token as its name."""
    tokens, opener = source.tokens, after_template_arguments(source, name + 1)
    if tokens[name] == b"operator":
        start = name + (3 if tokens[name + 1 : name + 3] == [b"(", b")"] else 1)
        opener = next((at for at in range(start, start + _LONGEST_OPERATOR) if tokens[at] == b"("), name)
    if (
        tokens[opener] != b"("
        or tokens[source.partners[opener]] != b")"
        or tokens[source.arounds[name]] == b"("
    ):
        return None
    blocks = scopes(source)
    block = blocks.around(name)
    if block.kind == "code" or not 0 < name - source.begins[name] < LONGEST_STATEMENT:
        return None
    specifiers = range(_after_preamble(source, source.begins[name], name), name)
    for index in outside_brackets(source, specifiers):
        if tokens[index] == b"=" or (tokens[index] == b"(" and not tokens[index - 1].startswith(b"__")):
            return None
    end = source.next_of(opener, (b"{", b"default"))
    qualifier, is_friend = qualifier_of(source, name), b"friend" in tokens[specifiers.start : name]
    spelled = b"".join(tokens[name:opener]) if tokens[name] == b"operator" else tokens[name]
    return Function(
        token=name,
        name=b"~" + spelled if tokens[name - 1] == b"~" else spelled,
        scope=tokens[qualifier]
        if qualifier
        else blocks.around(block.brace).name
        if is_friend
        else block.name,
        specifiers=specifiers,
        opener=opener,
        parameters=_parameters(source, opener),
        is_defined=tokens[end] in (b"{", b"default"),
        is_in_class=block.kind == "class",
    )


def _after_preamble(source: Source, index: int, name: int) -> int:
    tokens = source.tokens
    while index < name:
        if tokens[index] == b"template" and tokens[index + 1] == b"<":
            index = after_template_arguments(source, index + 1)
        elif (tokens[index] == b"extern" and tokens[index + 1].startswith(b'"')) or tokens[index] in _LABELS:
            index += 2
        elif tokens[index] == tokens[index + 1] == b"[":
            index = source.after(index)
        else:
            break
    return min(index, name)


def _parameters(source: Source, opener: int) -> tuple[bytes, ...]:
    """A comma between template arguments separates none."""
    found: list[bytes] = []
    for item in source.inside(opener):
        spelled = source.spelled(item)
        if found and found[-1].count(b"<") > found[-1].count(b">") and b"=" not in found[-1]:
            found[-1] += b" , " + spelled
        else:
            found.append(spelled)
    return () if found == [b"void"] else tuple(found)
