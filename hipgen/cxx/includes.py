"""The headers that a file names."""

from __future__ import annotations

import re
from typing import NamedTuple

from hipgen.cxx import lexer
from hipgen.cxx.source import Source, once

_PROBE = re.compile(rb"__has_include(?:_next)?\s*\(\s*")


class Include(NamedTuple):
    """`start` and `end` are the offsets of the header's name, without its delimiters."""

    start: int
    end: int
    spelling: bytes
    is_angled: bool
    is_probe: bool  # `__has_include`


@once
def includes(source: Source) -> list[Include]:
    """Those that are written out, and not given by a macro."""
    text, found = source.text, []
    has_probes = b"__has_include" in source.code
    for directive in source.directives:
        if directive.name in lexer.INCLUDE_DIRECTIVES:
            names, is_probe = [lexer.header_name(text, directive.end - len(directive.rest.lstrip()))], False
        elif has_probes:
            probes = _PROBE.finditer(source.code, directive.start, directive.end)
            names, is_probe = [lexer.header_name(text, probe.end()) for probe in probes], True
        else:
            continue
        for name in names:
            if name:
                start, end = name.span()
                found.append(Include(start + 1, end - 1, name[0][1:-1], text[start] == ord("<"), is_probe))
    return found
