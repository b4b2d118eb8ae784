"""Renames the includes of toolkit headers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.port.source import Source

_INCLUDE = re.compile(rb'#[ \t]*(?:include|include_next|import)[ \t]*(<[^<>\n]+>|"+)')
_HAS_INCLUDE = re.compile(rb'__has_include[ \t]*\([ \t]*(<[^<>\n]+>|"+)')
_MESSAGE = re.compile(rb"#[ \t]*(?:error|warning)\b[^\n]*")


class Include(NamedTuple):
    """The header's name, without its delimiters."""

    start: int
    end: int
    spelling: bytes


def includes(source: Source, *, has_include: bool) -> Iterator[Include]:
    for pattern in (_INCLUDE, _HAS_INCLUDE) if has_include else (_INCLUDE,):
        for match in pattern.finditer(source.code):
            start, end = match.span(1)
            yield Include(start + 1, end - 1, source.text[start + 1 : end - 1])


def messages(code: bytes) -> Iterator[tuple[int, int]]:
    """The ranges of `#error` and `#warning` lines, which are prose."""
    return (match.span() for match in _MESSAGE.finditer(code))
