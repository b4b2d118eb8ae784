"""Reads the text of an `asm` statement as PTX, in one pass and without recursion."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Words = tuple[str, ...]

NAME = re.compile(r"(?:[A-Za-z]|[_$%][A-Za-z_$]|[_$]\d)[\w$]*", re.ASCII)

_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | /\*.*?\*/
    | (?P<token> /\*.* | "[^"]*"?
      | 0[xXfFdD][0-9a-fA-F]+U? | (?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?
      | \.?%?[\w$]+(?:::\w+)*(?:\.\w+(?:::\w+)*)* | << | >> | . )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CLOSERS = {"{": "}", "[": "]"}
_LONGEST_QUOTE = 40
_MOST_REGISTERS = 1024


class Unportable(Exception):
    """The statement stays as it is. `instruction` is the one at fault, if there is one."""

    def __init__(self, reason: str = "", instruction: str = "") -> None:
        super().__init__(reason)
        self.reason, self.instruction = reason, instruction


class PtxOperand(NamedTuple):
    """Each part is the words of one value. A "pair" is a destination such as `d|p`."""

    kind: Literal["value", "vector", "address", "pair"]
    parts: tuple[Words, ...]


class Instruction(NamedTuple):
    name: str
    operands: tuple[PtxOperand, ...]
    guard: Words = ()  # the predicate after `@`


class Declaration(NamedTuple):
    name: str
    type: str
    numbered: int = 0  # `r<4>` declares r0 to r3
    lanes: int = 0  # of a vector register


class Label(NamedTuple):
    name: str


class Brace(NamedTuple):
    opens: bool


Statement = Instruction | Declaration | Label | Brace


def quoted(words: Words | list[str]) -> str:
    text = " ".join(" ".join(words[:_LONGEST_QUOTE]).split())
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '...'}`"


def parse(text: str) -> list[Statement]:
    # `%=` is a number that differs for each statement, which C++'s scopes make needless.
    text = re.sub(r"%[%=]", lambda escape: "%" if escape[0] == "%%" else "0", text)
    statements: list[Statement] = []
    words: list[str] = []
    for token in (match["token"] for match in _TOKEN.finditer(text) if match["token"]):
        if token in ("{", "}") and not words:
            statements.append(Brace(token == "{"))
        elif token == ":" and len(words) == 1 and NAME.fullmatch(words[0]):
            statements.append(Label(words.pop()))
        elif token == ";":
            statements += _statement(words)
            words = []
        else:
            words.append(token)
    if words:
        raise Unportable(f"{quoted(words)} does not end in a semicolon")
    return statements


def _statement(words: list[str]) -> Iterator[Statement]:
    if not words or words[0] == ".pragma":
        return
    if words[0].split(".")[:2] == ["", "reg"]:
        yield from _declarations(words)
        return
    if words[0].startswith("."):
        raise Unportable("of the directives, only .reg and .pragma are translated", words[0])
    start = 2 + (words[1:2] == ["!"]) if words[0] == "@" else 0
    end = start + 1
    while end < len(words) and re.match(r"\.[A-Za-z]", words[end]):
        end += 1
    name = "".join(words[start:end])
    if not name[:1].isalpha():
        raise Unportable(f"{quoted(words)} is no instruction")
    operands = tuple(map(_operand, _split(words[end:], ","))) if words[end:] else ()
    yield Instruction(name, operands, tuple(words[1:start]))


def _declarations(words: list[str]) -> Iterator[Declaration]:
    start = next((at for at, word in enumerate(words) if not word.startswith(".")), len(words))
    found = re.fullmatch(r"\.reg(?:\.v([24]))?\.(\w+)", "".join(words[:start]))
    for part in _split(words[start:], ","):
        numbered = re.fullmatch(r"(?:< (\d{1,4}) >)?", " ".join(part[1:]))
        if not (found and part and numbered and NAME.fullmatch(part[0])):
            raise Unportable(f"{quoted(words)} is no declaration of registers")
        if int(numbered[1] or 0) > _MOST_REGISTERS:
            raise Unportable(f"{quoted(part)} is more than {_MOST_REGISTERS} registers")
        yield Declaration(part[0], found[2], int(numbered[1] or 0), int(found[1] or 0))


def _operand(words: Words) -> PtxOperand:
    if words and words[-1] == _CLOSERS.get(words[0]):
        return PtxOperand("vector" if words[0] == "{" else "address", tuple(_split(words[1:-1], ",")))
    if len(words) == 3 and words[1] == "|" and not words[0][0].isdigit():
        return PtxOperand("pair", (words[:1], words[2:]))
    return PtxOperand("value", (words,))


def _split(words: Words | list[str], separator: str) -> Iterator[Words]:
    depth = start = 0
    for at, word in enumerate(words):
        depth += (word in _CLOSERS) - (word in ("}", "]"))
        if word == separator and depth == 0:
            yield tuple(words[start:at])
            start = at + 1
    yield tuple(words[start:])
