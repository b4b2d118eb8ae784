"""Finds the template that a generated file was filled in from, with the values that were put in."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hipgen.scan.generated import BLANK, CMAKE_DEFINE, filled_in

_SUFFIXES = (".in", ".cmake", ".cmakein", ".template", ".tmpl")
_LARGEST = 1 << 20


def find_template(made: Path, originals: Iterable[Path]) -> tuple[Path, dict[str, str]] | None:
    """One that CMake's `configure_file` turns into exactly this file. It may have no blanks at all."""
    text = _text(made)
    stem = made.name.partition(".")[0]
    candidates = [
        path for path in originals if path.name.endswith(_SUFFIXES) or path.name.startswith(f"{stem}.")
    ]
    for path in sorted(candidates, key=lambda path: (not path.name.startswith(made.name), path)):
        template = _text(path) if path.is_file() and path.stat().st_size < _LARGEST else ""
        if template and template.count("\n") == text.count("\n"):
            for with_braces in (False, True):
                values = dict(_values(template, text, with_braces))
                if filled_in(template, values) == text:
                    return path, values
    return None


def _text(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).replace("\r\n", "\n").rstrip("\n").removeprefix("\ufeff")


def _values(template: str, text: str, with_braces: bool) -> Iterator[tuple[str, str]]:
    """The switches come first, since a later line may give one of them a more exact value."""
    blanks = []
    for pattern, line in zip(template.split("\n"), text.split("\n"), strict=True):
        if switch := CMAKE_DEFINE.search(pattern):
            is_on = line.rstrip().endswith(" 1") if switch[2] else "#undef" not in line
            yield switch[3], "ON" if is_on else "OFF"
        as_defined = CMAKE_DEFINE.sub(r"#\1define \3\4", pattern)
        blanks += _blanks(as_defined, line, with_braces)
    yield from blanks


def _blanks(pattern: str, line: str, with_braces: bool) -> list[tuple[str, str]]:
    names, expression, position = [], "", 0
    for blank in BLANK.finditer(pattern):
        if blank[1] or with_braces:
            names.append(blank[1] or blank[2])
            expression += re.escape(pattern[position : blank.start()]) + "(.*?)"
            position = blank.end()
    found = re.fullmatch(expression + re.escape(pattern[position:]), line) if 0 < len(names) < 8 else None
    return list(zip(names, found.groups(), strict=True)) if found else []
