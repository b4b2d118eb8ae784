"""What the string literals of a source hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx import macros
from hipgen.cxx.source import Source


def in_strings(source: Source, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each match in a string of the code, with the index of that string."""
    for match in pattern.finditer(source.text):
        index = source.token_at(match.start())
        if source.tokens[index].startswith(b'"') and macros.is_code(source, index):
            yield index, match[0]
