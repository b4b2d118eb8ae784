"""Replaces the inline PTX for which there is a rule."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx import assembly
from hipgen.port.file import File
from hipgen.port.ptx import PLACEHOLDER, rule_for
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Result, Topic

_PLAIN = re.compile(rb"\*?[\w.\[\]]+")


@rewrite(assembly.KEYWORDS, stage=Stage.COPY)
def replace_ptx(file: File) -> Iterator[Result]:
    source = file.source
    for statement in assembly.statements(source):
        if rule := rule_for(source, statement):
            operands = [_operand(file, each.expression) for each in (*statement.outputs, *statement.inputs)]
            # The instruction stays in the text, as an argument that the macro drops.
            call = b"HIPGEN_PTX(%s, " % _filled(rule.becomes.encode(), operands)
            yield from file.replace_all(
                range(statement.keyword, statement.opener + 1), call, "ptx/replacement"
            )
            yield Topic(rule.topic)


def _operand(file: File, tokens: range) -> bytes:
    text = b" ".join(file.translated(file.source.starts[tokens[0]], file.source.end(tokens[-1])).split())
    return text if _PLAIN.fullmatch(text.replace(b" ", b"")) else b"(%s)" % text


def _filled(template: bytes, operands: list[bytes]) -> bytes:
    return PLACEHOLDER.sub(lambda placeholder: operands[int(placeholder[1])], template)
