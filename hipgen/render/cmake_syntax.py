"""Writes values and calls in CMake's syntax, so that text stays text."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

_BARE = re.compile(r"[\w./+:=,|-]+", re.ASCII)
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "$": "\\$", "\n": " ", "\r": " "})
_LINE_LENGTH = 100

Arguments = Mapping[str, Sequence[str] | str | int | bool | None]


def quote(text: str) -> str:
    return text if _BARE.fullmatch(text) else f'"{text.translate(_ESCAPES)}"'


def bracketed(text: str) -> str:
    """An argument that is exactly this text, but for a first line end."""
    equals = "=" * next(count for count in itertools.count() if "]" + "=" * count + "]" not in text + "]")
    return f"[{equals}[{text}]{equals}]"


def call(command: str, first: Iterable[str], arguments: Arguments, indent: int = 0) -> str:
    """One call, on one line if it fits. Empty arguments are left out, and True gives a bare keyword."""
    groups = []
    for keyword, value in arguments.items():
        if value is True:
            groups.append([keyword])
        elif value:
            values = [str(value)] if isinstance(value, str | int) else value
            groups.append([keyword, *map(quote, values)])
    opening = f"{command}({' '.join(map(quote, first))}"
    line = " ".join([opening, *(" ".join(group) for group in groups)]).replace("( ", "(", not first) + ")"
    if indent + len(line) <= _LINE_LENGTH:
        return line
    lines = [opening]
    for keyword, *values in groups:
        together = " ".join([keyword, *values])
        # A file to a line keeps the diffs of committed CMake small.
        if len(values) > 1 and (
            keyword.endswith(("SOURCES", "HEADERS")) or indent + len(together) > _LINE_LENGTH
        ):
            lines += [f"  {keyword}", *(f"    {value}" for value in values)]
        else:
            lines.append(f"  {together}")
    return f"\n{' ' * indent}".join([*lines, ")"])


def pattern_as_regex(pattern: str) -> str:
    """A gitignore pattern in CMake's dialect. It may match too much, but never too little."""
    pattern = pattern.strip().rstrip("/")
    start = "^" if "/" in pattern else "(^|/)"
    parts = re.split(r"(\*\*/?|\*|\?|\[.*\]|\\)", pattern.lstrip("/"))
    wildcards = {"*": "[^/]*", "?": "[^/]", "\\": ""}
    literal = (re.sub(r"[^\w/-]", ".", part) for part in parts[::2])
    between = [wildcards.get(part, ".*") for part in parts[1::2]]
    return (
        start
        + "".join(text + wildcard for text, wildcard in zip(literal, [*between, ""], strict=True))
        + "(/|$)"
    )
