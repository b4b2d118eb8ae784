"""The inline PTX that only reads a special register or stands for one of CUDA's intrinsics."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.rules import Rule, load_rules
from hipgen.cxx import assembly
from hipgen.cxx.assembly import Assembly
from hipgen.cxx.source import Source

PLACEHOLDER = re.compile(rb"%(\d)")

_SPACING = re.compile(rb"[{};,\s]+")
_MOVE = re.compile(rb"\Amov\.[usb](?:32|64) %0 %?%")


def rule_for(source: Source, statement: Assembly) -> Rule | None:
    instruction = _SPACING.sub(b" ", statement.template).strip()
    operands = [operand.expression for operand in (*statement.outputs, *statement.inputs)]
    # The replacement repeats the operands from the masked text, in which a literal is lost.
    is_simple = all(each and not any(source.tokens[at][:1] in b"\"';{" for at in each) for each in operands)
    is_whole = statement.is_literal and source.tokens[source.partners[statement.opener]] == b")"
    if not is_simple or not is_whole or len(operands) != len(PLACEHOLDER.findall(instruction)):
        return None
    if source.tokens[statement.keyword] not in assembly.KEYWORDS:
        return None
    return load_rules().get("asm " + _MOVE.sub(b"mov %0 %", instruction).decode(errors="replace"))


def unportable(source: Source) -> Iterator[tuple[Assembly, str]]:
    """The statements of PTX that have no replacement, each with its first instruction."""
    for statement in assembly.statements(source):
        if rule_for(source, statement) is None and (
            instruction := assembly.ptx_instruction(source, statement)
        ):
            yield statement, instruction
