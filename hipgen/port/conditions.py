"""Evaluates an `#if` expression when only some of the macros are known."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

# Gives a macro's value, UNDEFINED, or None when nothing is known about it.
Macros = Callable[[bytes], "int | None"]
UNDEFINED = -(2**63)

_LONGEST = 200  # tokens; also bounds the recursion
_TOKEN = re.compile(rb"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_NUMBER = re.compile(rb"(0[xX][0-9a-fA-F]{1,16}|\d{1,20})[uUlL]*")
_ARITHMETIC: dict[bytes, tuple[int, Callable[[int, int], int]]] = {
    b"==": (3, operator.eq),
    b"!=": (3, operator.ne),
    b"<": (4, operator.lt),
    b"<=": (4, operator.le),
    b">": (4, operator.gt),
    b">=": (4, operator.ge),
    b"+": (5, operator.add),
    b"-": (5, operator.sub),
    b"*": (6, operator.mul),
    b"/": (6, operator.floordiv),
    b"%": (6, operator.mod),
}
_PRECEDENCE = {b"||": 1, b"&&": 2} | {sign: level for sign, (level, _) in _ARITHMETIC.items()}


def evaluate(expression: bytes, macros: Macros) -> bool | None:
    """None when the answer depends on an unknown macro, or the expression is not understood."""
    tokens = _TOKEN.findall(expression)[::-1]
    if len(tokens) > _LONGEST:
        return None
    try:
        value = _binary(tokens, macros, 0)
    except (IndexError, ZeroDivisionError):
        return None
    return None if tokens or value is None else bool(value)


def _binary(tokens: list[bytes], macros: Macros, above: int) -> int | None:
    left = _operand(tokens, macros)
    while tokens and _PRECEDENCE.get(tokens[-1], 0) > above:
        sign = tokens.pop()
        left = _combine(sign, left, _binary(tokens, macros, _PRECEDENCE[sign]))
    return left


def _combine(sign: bytes, left: int | None, right: int | None) -> int | None:
    unknown = left is None or right is None
    if sign == b"&&":
        return 0 if 0 in (left, right) else None if unknown else 1
    if sign == b"||":
        return 1 if left or right else None if unknown else 0
    return None if left is None or right is None else _ARITHMETIC[sign][1](left, right)


def _operand(tokens: list[bytes], macros: Macros) -> int | None:
    token = tokens.pop()
    if token == b"(":
        value = _binary(tokens, macros, 0)
        if tokens.pop() != b")":
            raise IndexError
        return value
    if token == b"!":
        value = _operand(tokens, macros)
        return None if value is None else not value
    if token == b"defined":
        value = macros(b"".join(_arguments(tokens)) if tokens[-1] == b"(" else tokens.pop())
        return None if value is None else value != UNDEFINED
    if number := _NUMBER.fullmatch(token):
        return int(number[1], 16 if number[1][1:2] in (b"x", b"X") else 10)
    if tokens and tokens[-1] == b"(":
        _arguments(tokens)
        return None
    value = macros(token)
    return 0 if value == UNDEFINED else value


def _arguments(tokens: list[bytes]) -> list[bytes]:
    """Take a parenthesised group and give what is inside."""
    group = [tokens.pop()]
    depth = 1
    while depth:
        group.append(tokens.pop())
        depth += (group[-1] == b"(") - (group[-1] == b")")
    return group[1:-1]
