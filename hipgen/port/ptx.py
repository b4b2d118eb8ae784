"""Replaces the inline PTX that only reads a special register or stands for one of CUDA's intrinsics."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hipgen.catalog.rules import Rule
from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, find_words

ASM_WORDS = frozenset({b"asm", b"__asm", b"__asm__"})

_OPERAND = re.compile(rb'"+\s*\([ \t]*((?:[^()"\x27;{}\n]|\([^()"\x27;{}\n]*\))+?)[ \t]*\)')
_PLAIN = re.compile(rb"\*?[\w.\[\]]+")
_STATEMENT = re.compile(
    rb'(\w+(?:[ \t]+(?:volatile|__volatile__))?[ \t]*\()\s*("+(?:\s+"+)*)'
    rb'((?:[\s:,]+%s)*[\s:]*(?:"+\s*)?\))?' % _OPERAND.pattern
)
_SPACING = re.compile(rb'\\[nt]|["{};,\s]')
_MOVE = re.compile(rb"\Amov\.[usb](?:32|64) %0 %?%")
_PLACEHOLDER = re.compile(rb"%(\d)")


class Assembly(NamedTuple):
    """An `asm` statement with instructions. `edit` is None where they have no counterpart."""

    start: int
    edit: Edit | None = None
    topic: str = ""


def assembly(source: Source, words: frozenset[bytes], rules: Mapping[str, Rule]) -> Iterator[Assembly]:
    for word in find_words(source.code, words):
        statement = _STATEMENT.match(source.code, word.start, word.start + 2 * NEAR)
        if statement is None:
            yield Assembly(word.start)
        elif instruction := b" ".join(_SPACING.sub(b" ", source.text[slice(*statement.span(2))]).split()):
            rule = rules.get("asm " + _MOVE.sub(b"mov %0 %", instruction).decode(errors="replace"))
            operands = _OPERAND.findall(statement[3] or b"")
            is_simple = statement[3] and b"\n" not in source.text[slice(*statement.span(1))]
            if rule is None or not is_simple or len(operands) != len(_PLACEHOLDER.findall(instruction)):
                yield Assembly(word.start)
            else:
                # The instruction stays in the text, as an argument that the macro drops.
                call = b"HIPGEN_PTX(%s, " % _fill(rule.becomes.encode(), operands)
                yield Assembly(word.start, Edit(*statement.span(1), call), rule.topic)


def _fill(template: bytes, operands: list[bytes]) -> bytes:
    operands = [operand if _PLAIN.fullmatch(operand) else b"(%s)" % operand for operand in operands]
    return _PLACEHOLDER.sub(lambda placeholder: operands[int(placeholder[1])], template)
