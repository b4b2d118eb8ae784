"""Kernel launches: nvcc accepts `<< <`, `>> >` and a size in braces, and clang does not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.port.source import Source
from hipgen.port.text import FAR, Edit, before, last_word

_OPENING = re.compile(rb"<\s*<\s*<")
_BRACE = re.compile(rb"[<,]\s*\{")
_INSIDE = re.compile(rb"[(){};]|>\s*>\s*>(?=\s*\()")


def chevron_edits(source: Source) -> Iterator[Edit]:
    code = source.code
    for opening in _OPENING.finditer(code):
        if last_word(before(code, opening.start())) == b"operator":
            continue
        closing = _closing(code, opening.end())
        if closing is None:
            continue
        # What stood between the chevrons, a line end perhaps, moves inside them.
        if opening[0] != b"<<<":
            yield Edit(*opening.span(), b"<<<" + _between(source, opening))
        if closing[0] != b">>>":
            yield Edit(*closing.span(), _between(source, closing) + b">>>")
        yield from _braced_sizes(code, opening.end(), closing.start())


def _braced_sizes(code: bytes, start: int, end: int) -> Iterator[Edit]:
    for brace in _BRACE.finditer(code, start - 1, end):
        lead = code[start : brace.end() - 1]
        if lead.count(b"(") + lead.count(b"{") == lead.count(b")") + lead.count(b"}"):
            yield Edit(brace.end() - 1, brace.end(), b"dim3{")


def _closing(code: bytes, start: int) -> re.Match[bytes] | None:
    """The last candidate: one before it closes template arguments of the launch configuration."""
    found, depth = None, 0
    following = _OPENING.search(code, start, start + FAR)
    for match in _INSIDE.finditer(code, start, following.start() if following else start + FAR):
        depth += (match[0] in b"({") - (match[0] in b")}")
        if depth < 0 or match[0] == b";":
            break
        if depth == 0 and match[0].startswith(b">"):
            found = match
    return found


def _between(source: Source, chevrons: re.Match[bytes]) -> bytes:
    text = source.text[chevrons.start() : chevrons.end()]
    return bytes(byte for byte, masked in zip(text, chevrons[0], strict=True) if masked not in b"<>")
