"""The execution spaces of functions, such as `__device__`, and the macros that spell them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx.declarations import without_decorations
from hipgen.cxx.functions import Function, function_at, function_in_statement
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import Block, after_template_arguments, before_template_arguments, outside_brackets
from hipgen.cxx.source import Source, once

# A macro from another file is known only by its name.
_HINTS = (b"__device__", b"DEVICE", b"HD", b"CALLABLE", b"__both__")
_SPACE = re.compile(
    rb"__(?:host|device|global|both)__|(?:[A-Z_]+_)?(?:(?:HOST_?)?DEVICE|HD|CALLABLE)(?:_[A-Z_]+)?"
)
_BASIC_TYPES = frozenset(b"void bool char short int long signed unsigned float double auto".split())


def is_space(token: bytes) -> bool:
    return _SPACE.fullmatch(token) is not None


def spaces_of(source: Source, function: Function) -> list[int]:
    """The tokens among its specifiers that name a space."""
    tokens = source.tokens
    return [at for at in function.specifiers if is_space(tokens[at]) and tokens[at + 1] not in b",<>"]


@once
def device_prototypes(source: Source) -> list[Function]:
    """The functions that are declared for the device without a body, outside macros."""
    found: dict[int, Function] = {}
    for index in _hinted(source):
        is_specifier = is_space(source.tokens[index]) and not source.in_directive(index)
        if is_specifier and source.tokens[source.next_of(index, (b"{",))] == b";":
            function = function_in_statement(source, index)
            found |= {function.token: function} if function and not function.is_defined else {}
    return list(found.values())


def _hinted(source: Source) -> Iterator[int]:
    for hint in _HINTS:
        offset = source.code.find(hint)
        while offset >= 0:
            yield source.token_at(offset)
            offset = source.code.find(hint, offset + 1)


def is_surely_for_the_host(source: Source, body: Block) -> bool:
    """Whether this is a function's body, with no word in its head that a macro could turn into a space."""
    tokens = source.tokens
    opener = next((at for at in outside_brackets(source, body.head) if tokens[at] == b"("), 0)
    function = function_at(source, before_template_arguments(source, opener - 1)) if opener else None
    if function is None or function.name.isupper() or function.name.endswith(b"__"):
        return False
    specifiers = tokens[function.specifiers.start : function.specifiers.stop]
    if b"constexpr" in specifiers or any(
        word.startswith(b"__") and word != b"__inline__" for word in specifiers
    ):
        return False
    names = _unqualified_names(source, function.specifiers)
    others = [name for name in names if name not in _BASIC_TYPES]
    # One name can be the result's type. Any other is a macro.
    has_no_room = others != names or function.name.lstrip(b"~") == function.scope
    return not others or (len(others) == 1 and not has_no_room and not others[0][1:].isupper())


def _unqualified_names(source: Source, specifiers: range) -> list[bytes]:
    tokens, names, index = source.tokens, [], specifiers.start
    while index < specifiers.stop:
        following = after_template_arguments(source, index + 1)
        is_name = is_word(tokens[index]) and tokens[index] != b"typename"
        if is_name and tokens[following] != b"::":
            names += without_decorations(source, range(index, index + 1))
        index = following if is_name else index + 1
    return names
