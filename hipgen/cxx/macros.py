"""The macros that a file defines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from hipgen.cxx.source import Source

_DEFINITION = re.compile(rb"\s*(\w+)(?:\(([^()]*)\))?(.*)", re.DOTALL)


class Macro(NamedTuple):
    body: str
    parameters: tuple[str, ...] | None = None


UNDEFINED = Macro("", ("undefined",))
# Defined, as something that is not known: `?` alone is no expression.
OPAQUE = Macro("?")


def parse_definition(rest: bytes) -> tuple[str, Macro] | None:
    """The name and the macro, from the masked text that follows `#define`."""
    found = _DEFINITION.match(rest)
    if found is None:
        return None
    names = None if found[2] is None else tuple(map(str.strip, found[2].decode(errors="replace").split(",")))
    return found[1].decode(), Macro(found[3].strip().decode(errors="replace"), names)


def from_command_line(defines: Iterable[str]) -> dict[str, Macro]:
    """Those that `-D` gives: `NAME` or `NAME=VALUE`."""
    parts = (define.partition("=") for define in defines)
    return {name: Macro(body if has_value else "1") for name, has_value, body in parts}


def directive_name(source: Source, index: int) -> bytes:
    """That of the directive which holds this token; empty for a token of the code."""
    return source.tokens[source.directive_start(index) + 1] if source.in_directive(index) else b""


def is_defined_here(source: Source, index: int) -> bool:
    """The token is the name in a `#define`."""
    return source.tokens[index - 1] == b"define" and source.tokens[index - 3 : index - 1] == [b"", b"#"]


def macro_around(source: Source, index: int) -> bytes:
    """The name of the macro in whose body a token stands, or nothing."""
    if directive_name(source, index) != b"define":
        return b""
    name = source.directive_start(index) + 2
    return source.tokens[name] if index > name else b""


def is_code(source: Source, index: int) -> bool:
    """In a statement or a macro's body, and not in a condition, an include or a message."""
    return not source.in_directive(index) or bool(macro_around(source, index))


def is_tested_for_definition(source: Source, index: int) -> bool:
    """As in `#ifdef X` and `defined(X)`."""
    previous = source.tokens[index - 1 - (source.tokens[index - 1] == b"(")]
    return source.in_directive(index) and previous in (
        b"defined",
        b"ifdef",
        b"ifndef",
        b"elifdef",
        b"elifndef",
    )


def is_pasted(source: Source, index: int) -> bool:
    """The token is only a part of a name."""
    return b"##" in (source.tokens[index - 1], source.tokens[index + 1])


def rest_of_directive(source: Source, index: int) -> list[bytes]:
    """The tokens that follow this one."""
    return source.tokens[index + 1 : source.tokens.index(b"", index)]
