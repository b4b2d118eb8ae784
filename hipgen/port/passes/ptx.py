"""Puts C++ in the place of inline PTX."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import assembly
from hipgen.port.file import File
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Result, Topic


@rewrite(assembly.KEYWORDS, stage=Stage.COPY)
def replace_ptx(file: File) -> Iterator[Result]:
    """The statement stays in the text, as the last arguments of a macro that only nvcc makes use of."""
    from hipgen.port.ptx.lowering import outcomes

    for outcome in outcomes(file):
        if outcome.macro:
            statement, colon = outcome.statement, outcome.statement.colon
            head = range(statement.keyword, statement.opener + 1)
            yield from file.replace_all(head, b"%s(%s" % (outcome.macro, outcome.arguments))
            yield from map(Topic, sorted(outcome.topics))
            if outcome.macro == b"HIPGEN_ASM_ONE_OF":  # takes the template as an argument of its own
                yield file.replace(colon, b"," + file.tokens[colon].removeprefix(b":"))
