"""One file, with the views of it that translation needs. Each is computed when first asked for."""

from __future__ import annotations

from functools import cached_property

from hipgen.cxx import lexer
from hipgen.port import branches
from hipgen.port.blocks import Blocks, without_directives
from hipgen.port.text import Spans


class Source:
    """`code` is `text` masked; offsets are the same in every view."""

    def __init__(self, text: bytes, code: bytes) -> None:
        self.text = text
        self.code = code

    @cached_property
    def statements(self) -> bytes:
        """The code without its directives."""
        return without_directives(self.code)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.statements)

    @cached_property
    def directives(self) -> list[lexer.Directive]:
        return lexer.directives(self.code)

    @cached_property
    def chains(self) -> list[branches.Chain]:
        return branches.chains(self.directives)

    @cached_property
    def conditional(self) -> Spans:
        """What some build may not compile."""
        return Spans(
            (chain[0].start, chain[-1].end)
            for chain in self.chains
            if not branches.is_include_guard(chain, self.directives)
        )

    @cached_property
    def hip_only(self) -> Spans:
        return Spans(
            (branch.body, branch.end) for chain in self.chains for branch in branches.hip_only(chain)
        )

    @cached_property
    def is_header(self) -> bool:
        """It guards against being included twice."""
        once = any(line.name == b"pragma" and line.rest.strip() == b"once" for line in self.directives[:4])
        return once or any(branches.is_include_guard(chain, self.directives) for chain in self.chains[-1:])

    def in_directive(self, offset: int) -> bool:
        return self.statements[offset] != self.code[offset]
