"""Integer expressions, of `#if` lines and of array sizes, when only some of their names are known.

evaluate("010 == 8", ...)          1
evaluate("(0 - 7) / 2", ...)       -3, since C rounds towards zero
evaluate("-1 < 0u", ...)           0, since the left side becomes unsigned
evaluate("UNKNOWN && 0", ...)      0
evaluate("UNKNOWN && 1", ...)      None
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hipgen.cxx.macros import OPAQUE, UNDEFINED, Macro

# None where it is not even known whether the macro is defined.
Macros = Callable[[str], "Macro | None"]
# The value of a name that is no macro, or of `sizeof(TYPE)`.
Constants = Callable[[str], "int | None"]

_MOST_TOKENS = 300  # also bounds the recursion
_BITS = 64
_UNKNOWN = "@"
_TOKEN = re.compile(r"(?:\w+::)*\w[\w.]*|&&|\|\||[<>=!]=|<<|>>|##|\S")
_SEPARATOR = re.compile(r"(?<=[0-9a-fA-F])'(?=[0-9a-fA-F])")
_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[0-7]{0,22}|[1-9][0-9]{0,19})([uUlL]*)")
_INTEGER_TYPE = re.compile(r"(std::)?(unsigned|int|long|size_t|u?int(32|64)_t)")
_PRECEDENCE = {
    sign: level
    for level, signs in enumerate(
        ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"], 1
    )
    for sign in signs.split()
}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1),
    "%": lambda left, right: abs(left) % abs(right) * (-1 if left < 0 else 1),
}
_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}


class _Value(NamedTuple):
    number: int | None
    is_unsigned: bool = False


def evaluate(expression: str, macros: Macros, constants: Constants = lambda _: 0) -> int | None:
    """None when the value depends on something unknown, or the expression is not understood."""
    try:
        tokens = _expand(_tokens(expression), macros, frozenset(), [_MOST_TOKENS])[::-1]
        if not any(token[0].isalpha() or token[0] == "_" for token in tokens):
            return _value_of_numbers(tuple(tokens))
        value = _conditional(tokens, constants)
    except IndexError:
        return None
    return None if tokens else value.number


@lru_cache(maxsize=4096)
def _tokens(expression: str) -> list[str]:
    return _TOKEN.findall(_SEPARATOR.sub("", expression))


@lru_cache(maxsize=4096)
def _value_of_numbers(reversed_tokens: tuple[str, ...]) -> int | None:
    """A tree repeats few conditions many times."""
    tokens = list(reversed_tokens)
    value = _conditional(tokens, lambda _: None)
    return None if tokens else value.number


def _expand(tokens: Sequence[str], macros: Macros, active: frozenset[str], budget: list[int]) -> list[str]:
    budget[0] -= len(tokens)
    if budget[0] < 0:
        raise IndexError
    pending, done = list(reversed(tokens)), []
    while pending:
        token = pending.pop()
        if token == "defined":
            macro = macros("".join(*_arguments(pending)[:1]) if pending[-1] == "(" else pending.pop())
            done.append(_UNKNOWN if macro is None else str(int(macro != UNDEFINED)))
            continue
        is_name = token.isidentifier() and token not in active and token not in ("true", "false")
        macro = macros(token) if is_name else UNDEFINED
        if macro is None or macro == OPAQUE:
            done.append(_UNKNOWN)
        elif macro == UNDEFINED or (macro.parameters is not None and pending[-1:] != ["("]):
            done.append(token)
        else:
            body = _tokens(macro.body)
            if macro.parameters is not None:
                given = [_expand(each, macros, active, budget) for each in _arguments(pending)]
                arguments = dict(zip(macro.parameters, given, strict=False))
                body = [part for word in body for part in arguments.get(word, [word])]
            done += _expand(body, macros, active | {token}, budget)
    return done


def _arguments(pending: list[str]) -> list[list[str]]:
    """Takes a group in parentheses. Macros have made these tokens, so no source has matched them."""
    pending.pop()
    found: list[list[str]] = [[]]
    depth = 0
    while (token := pending.pop()) != ")" or depth:
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            found.append([])
        else:
            found[-1].append(token)
    return found


def _typed(number: int | None, is_unsigned: bool) -> _Value:
    """The preprocessor computes in 64 bits."""
    offset = 0 if is_unsigned else 1 << (_BITS - 1)
    return _Value(None if number is None else (number + offset) % (1 << _BITS) - offset, is_unsigned)


def _conditional(tokens: list[str], constants: Constants) -> _Value:
    condition = _binary(tokens, constants, 0)
    if tokens[-1:] != ["?"]:
        return condition
    tokens.pop()
    chosen = _conditional(tokens, constants)
    _expect(tokens, ":")
    otherwise = _conditional(tokens, constants)
    number = None if condition.number is None else (chosen if condition.number else otherwise).number
    return _typed(number, chosen.is_unsigned or otherwise.is_unsigned)


def _binary(tokens: list[str], constants: Constants, above: int) -> _Value:
    left = _operand(tokens, constants)
    while tokens and _PRECEDENCE.get(tokens[-1], 0) > above:
        sign = tokens.pop()
        left = _combined(sign, left, _binary(tokens, constants, _PRECEDENCE[sign]))
    return left


def _combined(sign: str, left: _Value, right: _Value) -> _Value:
    if sign in ("&&", "||"):
        truths = {None if side.number is None else bool(side.number) for side in (left, right)}
        decisive = sign == "||"
        return _Value(int(decisive) if decisive in truths else None if None in truths else int(not decisive))
    if sign in ("<<", ">>"):
        if left.number is None or right.number is None or not 0 <= right.number < _BITS:
            return _Value(None, left.is_unsigned)
        return _typed(left.number << right.number if sign == "<<" else left.number >> right.number, left[1])
    is_unsigned = left.is_unsigned or right.is_unsigned
    first, second = (_typed(side.number, is_unsigned).number for side in (left, right))
    if first is None or second is None or (sign in "/%" and not second):
        return _Value(None, is_unsigned and sign in _ARITHMETIC)
    if sign in _COMPARISONS:
        return _Value(int(_COMPARISONS[sign](first, second)))
    return _typed(_ARITHMETIC[sign](first, second), is_unsigned)


def _operand(tokens: list[str], constants: Constants) -> _Value:
    token = tokens.pop()
    if token == "(":
        if _INTEGER_TYPE.fullmatch(tokens[-1]) and (tokens[-2] == ")" or _INTEGER_TYPE.fullmatch(tokens[-2])):
            tokens.append(token)
            _arguments(tokens)  # a cast
            return _operand(tokens, constants)
        value = _conditional(tokens, constants)
        _expect(tokens, ")")
        return value
    if token == "!" or token in _UNARY:
        number, is_unsigned = _operand(tokens, constants)
        if token == "!":
            return _Value(None if number is None else int(not number))
        return _typed(None if number is None else _UNARY[token](number), is_unsigned)
    if digits := _NUMBER.fullmatch(token):
        number = int(digits[1], 8 if digits[1].isdigit() and digits[1][0] == "0" else 0)
        return _typed(number, "u" in digits[2].lower() or number >= 1 << (_BITS - 1))
    if token == "static_cast":
        while tokens.pop() != ">":
            pass
        return _operand(tokens, constants)
    if tokens[-1:] == ["("]:
        if _INTEGER_TYPE.fullmatch(token):
            return _operand(tokens, constants)
        inside = " , ".join(map(" ".join, _arguments(tokens)))
        return _Value(constants(f"sizeof({inside})") if token == "sizeof" else None)
    if token in ("true", "false"):
        return _Value(int(token == "true"))
    return _Value(constants(token) if token.replace("::", "").isidentifier() else None)


def _expect(tokens: list[str], token: str) -> None:
    if tokens.pop() != token:
        raise IndexError
