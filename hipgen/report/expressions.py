"""Integer expressions of `#if` lines and array sizes, when only some of their names are known."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Macro(NamedTuple):
    body: str
    parameters: tuple[str, ...] | None = None


UNDEFINED = Macro("", ("undefined",))
# Defined, as something that is not known: `?` alone is no expression.
OPAQUE = Macro("?")
# None where it is not even known whether the macro is defined.
Macros = Callable[[str], "Macro | None"]
# The value of a name that is no macro, or of `sizeof(TYPE)`.
Constants = Callable[[str], "int | None"]

_MOST_TOKENS = 300  # also bounds the recursion
_UNKNOWN = "@"
_TOKEN = re.compile(r"(?:\w+::)*\w[\w.]*|&&|\|\||[<>=!]=|<<|>>|##|\S")
_SEPARATOR = re.compile(r"(?<=[0-9a-fA-F])'(?=[0-9a-fA-F])")
_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[0-7]{0,22}|[1-9][0-9]{0,19})[uUlL]*")
_INTEGER_TYPE = re.compile(r"(std::)?(unsigned|int|long|size_t|u?int(32|64)_t)")
_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (1, lambda left, right: bool(left or right)),
    "&&": (2, lambda left, right: bool(left and right)),
    "|": (3, operator.or_),
    "^": (4, operator.xor),
    "&": (5, operator.and_),
    "==": (6, operator.eq),
    "!=": (6, operator.ne),
    "<": (7, operator.lt),
    "<=": (7, operator.le),
    ">": (7, operator.gt),
    ">=": (7, operator.ge),
    "<<": (8, lambda left, right: left << (right % 64)),
    ">>": (8, lambda left, right: left >> (right % 64)),
    "+": (9, operator.add),
    "-": (9, operator.sub),
    "*": (10, operator.mul),
    "/": (10, operator.floordiv),
    "%": (10, operator.mod),
}
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}


def evaluate(expression: str, macros: Macros, constants: Constants) -> int | None:
    """None when the value depends on something unknown, or the expression is not understood."""
    try:
        written = _TOKEN.findall(_SEPARATOR.sub("", expression))
        tokens = _expand(written, macros, frozenset(), [_MOST_TOKENS])[::-1]
        value = _conditional(tokens, constants)
    except (IndexError, ZeroDivisionError):
        return None
    return None if tokens else value


def _expand(tokens: Sequence[str], macros: Macros, active: frozenset[str], budget: list[int]) -> list[str]:
    budget[0] -= len(tokens)
    if budget[0] < 0:
        raise IndexError
    pending, done = list(reversed(tokens)), []
    while pending:
        token = pending.pop()
        if token == "defined":
            macro = macros("".join(_group(pending)) if pending[-1] == "(" else pending.pop())
            done.append(_UNKNOWN if macro is None else str(int(macro != UNDEFINED)))
            continue
        macro = macros(token) if token.isidentifier() and token not in active else UNDEFINED
        is_called = pending[-1:] == ["("]
        if macro is None or macro == OPAQUE:
            done.append(_UNKNOWN)
        elif macro == UNDEFINED or (macro.parameters is not None and not is_called):
            done.append(token)
        else:
            body = _TOKEN.findall(macro.body)
            if macro.parameters is not None:
                given = [_expand(each, macros, active, budget) for each in _split(_group(pending))]
                arguments = dict(zip(macro.parameters, given, strict=False))
                body = [part for word in body for part in arguments.get(word, [word])]
            done += _expand(body, macros, active | {token}, budget)
    return done


def _group(pending: list[str]) -> list[str]:
    """Take a parenthesised group and give what is inside."""
    group, depth = [pending.pop()], 1
    while depth:
        group.append(pending.pop())
        depth += (group[-1] == "(") - (group[-1] == ")")
    return group[1:-1]


def _split(tokens: Sequence[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _conditional(tokens: list[str], constants: Constants) -> int | None:
    condition = _binary(tokens, constants, 0)
    if tokens[-1:] != ["?"]:
        return condition
    tokens.pop()
    chosen = _conditional(tokens, constants)
    _expect(tokens, ":")
    otherwise = _conditional(tokens, constants)
    return None if condition is None else chosen if condition else otherwise


def _binary(tokens: list[str], constants: Constants, above: int) -> int | None:
    left = _operand(tokens, constants)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] > above:
        sign = tokens.pop()
        precedence, operation = _BINARY[sign]
        right = _binary(tokens, constants, precedence)
        if left is not None and right is not None:
            left = operation(left, right)
        elif sign == "&&" and 0 in (left, right):
            left = 0
        else:
            left = 1 if sign == "||" and (left or right) else None
    return left


def _operand(tokens: list[str], constants: Constants) -> int | None:
    token = tokens.pop()
    if token == "(":
        if _INTEGER_TYPE.fullmatch(tokens[-1]) and (tokens[-2] == ")" or _INTEGER_TYPE.fullmatch(tokens[-2])):
            tokens.append(token)
            _group(tokens)  # a cast
            return _operand(tokens, constants)
        value = _conditional(tokens, constants)
        _expect(tokens, ")")
        return value
    if token in _UNARY:
        value = _operand(tokens, constants)
        return None if value is None else _UNARY[token](value)
    if number := _NUMBER.fullmatch(token):
        return int(number[1], 8 if number[1].isdigit() and number[1][0] == "0" else 0)
    if token == "static_cast":
        while tokens.pop() != ">":
            pass
        return _operand(tokens, constants)
    if tokens[-1:] == ["("]:
        if _INTEGER_TYPE.fullmatch(token):
            return _operand(tokens, constants)
        inside = _group(tokens)
        return constants(f"sizeof({' '.join(inside)})") if token == "sizeof" else None
    if token in ("true", "false"):
        return token == "true"
    return constants(token) if token.replace("::", "").isidentifier() else None


def _expect(tokens: list[str], token: str) -> None:
    if tokens.pop() != token:
        raise IndexError
