"""Kernel launches, also where they are spelled `<< <` and `>> >`."""

from __future__ import annotations

import re
from typing import NamedTuple

from hipgen.cxx.scopes import before_template_arguments
from hipgen.cxx.source import LONGEST_STATEMENT, Source, once

_CHEVRONS = re.compile(rb"<\s*<\s*<")
_OPENING, _CLOSING = [b"<"] * 3, [b">", b">", b">", b"("]


class Launch(NamedTuple):
    kernel: int  # the last token of its name
    opening: int  # the first `<`
    closing: int  # the first `>`

    def configuration(self, source: Source) -> list[range]:
        """The grid, the block, and perhaps the bytes of shared memory and the stream."""
        return source.items(self.opening + 3, self.closing)


@once
def launches(source: Source) -> list[Launch]:
    found = []
    for chevrons in _CHEVRONS.finditer(source.code):
        opening, tokens = source.token_at(chevrons.start()), source.tokens
        if tokens[opening : opening + 3] == _OPENING and tokens[opening - 1] != b"operator":
            closing = _closing(source, opening + 3) if tokens[opening + 3] != b"<" else 0
            if closing:
                found.append(Launch(before_template_arguments(source, opening - 1), opening, closing))
    return found


def _closing(source: Source, index: int) -> int:
    """The last candidate, since one before it closes template arguments of the configuration."""
    tokens, found = source.tokens, 0
    for _ in range(LONGEST_STATEMENT):
        token = tokens[index]
        if token in (b";", b")", b"}", b"") or (token == b"<" and tokens[index : index + 3] == _OPENING):
            break
        if token == b">" and tokens[index : index + 3] == _CLOSING[:3]:
            # In a macro, the arguments may follow its use, or be its parameter.
            found = index if tokens[index + 3] == b"(" or not found or tokens[found + 3] != b"(" else found
        index = source.after(index)
    return found
