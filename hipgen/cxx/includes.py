"""The headers that a file names."""

from __future__ import annotations

import re
from typing import NamedTuple

from hipgen.cxx import lexer
from hipgen.cxx.conditionals import Branch, conditionals
from hipgen.cxx.source import Source, once

_PROBE = re.compile(rb"__has_include(?:_next)?\s*\(\s*")


class Include(NamedTuple):
    """`start` and `end` are the offsets of the header's name, without its delimiters."""

    start: int
    end: int
    spelling: bytes
    is_angled: bool
    is_probe: bool  # `__has_include`
    branch: Branch | None


@once
def includes(source: Source) -> list[Include]:
    """Those that are written out, and not given by a macro."""
    text, found = source.text, []
    has_probes = b"__has_include" in source.code
    for (name, rest, start, end), branch in zip(
        source.directives, conditionals(source).following, strict=True
    ):
        if name in lexer.INCLUDE_DIRECTIVES:
            if header := lexer.header_name(text, end - len(rest.lstrip())):
                found.append(_include(header, False, branch))
        elif has_probes:
            headers = (
                lexer.header_name(text, probe.end()) for probe in _PROBE.finditer(source.code, start, end)
            )
            found += [_include(header, True, branch) for header in headers if header]
    return found


def _include(header: re.Match[bytes], is_probe: bool, branch: Branch | None) -> Include:
    start, end = header.span()
    return Include(start + 1, end - 1, header[0][1:-1], header[0][0] == ord("<"), is_probe, branch)
