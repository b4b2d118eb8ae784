"""Replaces the inline PTX that only reads a special register or stands for an intrinsic."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hipgen.translate.rules import Rule
from hipgen.translate.source import Source
from hipgen.translate.text import NEAR, Edit, find_words

ASM_WORDS = frozenset({b"asm", b"__asm", b"__asm__"})

_STATEMENT = re.compile(rb'(\w+(?:[ \t]+(?:volatile|__volatile__))?[ \t]*\()\s*("+(?:\s+"+)*)\s*')
_ONE_OUTPUT = re.compile(rb':\s*"+\s*\([ \t]*(\*?[a-zA-Z_][\w.\[\]]*)[ \t]*\)[\s:]*(?:"+\s*)?\)')
_NO_OPERANDS = re.compile(rb'[\s:]*(?:"+\s*)?\)')
_SPACING = re.compile(rb'\\[nt]|["{};\s]')
_MOVE = re.compile(rb"mov\.[usb](?:32|64) %0 ?, ?%?(%[\w.]+)")


class Assembly(NamedTuple):
    """An `asm` statement with instructions. `edit` is None where they have no counterpart."""

    start: int
    edit: Edit | None
    topic: str


def assembly(source: Source, words: frozenset[bytes], rules: Mapping[str, Rule]) -> Iterator[Assembly]:
    for word in find_words(source.code, words):
        statement = _STATEMENT.match(source.code, word.start, word.start + NEAR)
        if statement is None:
            yield Assembly(word.start, None, "")
            continue
        instruction = b" ".join(_SPACING.sub(b" ", source.text[slice(*statement.span(2))]).split())
        if not instruction:
            continue
        move = _MOVE.fullmatch(instruction)
        operands = (_ONE_OUTPUT if move else _NO_OPERANDS).match(
            source.code, statement.end(), statement.end() + NEAR
        )
        rule = rules.get("asm " + (move[1] if move else instruction).decode(errors="replace"))
        if rule is None or operands is None or b"\n" in source.text[slice(*statement.span(1))]:
            yield Assembly(word.start, None, "")
            continue
        # The instruction stays in the text, as an argument that the macro drops.
        action = (operands[1] + b" = " if move else b"") + rule.becomes.encode()
        yield Assembly(word.start, Edit(*statement.span(1), b"HIPGEN_PTX(%s, " % action), rule.topic)
