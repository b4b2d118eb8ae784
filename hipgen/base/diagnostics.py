"""Messages about a place in the user's tree."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Literal, NamedTuple

Level = Literal["error", "warning", "note"]


class Diagnostic(NamedTuple):
    path: str
    line: int
    level: Level
    code: str
    message: str
    remedy: str = ""

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path or "hipgen"
        text = f"{self.message}; {self.remedy}" if self.remedy else self.message
        return printable(f"{place}: {self.level}: {text} [{self.code}]")


def printable(text: str) -> str:
    """Escape control characters, so that a file name cannot forge a line or drive the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def emit(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        print(diagnostic, file=sys.stderr)
