"""The integer constants and type aliases of a file, for sizes of shared memory."""

from __future__ import annotations

import re
from collections import Counter

from hipgen.report.view import View

UNKNOWN = "?"

_INTEGER = rb"\b(?:int|long|short|unsigned|auto|size_t|u?int\d*(?:_t)?)\s+(?:const\s+)?"
_DECLARED = re.compile(_INTEGER + rb"(\w+)\s*(?:=([^;{},]{1,300});|\{([^;{}]{1,300})\}\s*;|[^\w\s(])")
_ASSIGNED = re.compile(rb"\b(\w+)\s*(?:(?:[-+*/%|&]|<<|>>)?=(?!=)|\+\+|--)|(?:[(,]\s*&|\+\+|--)\s*(\w+)")
_ENUM = re.compile(rb"\benum\b[^;{}()]{0,100}\{([^{}]*)\}")
_ENUMERATOR = re.compile(rb"\b(\w+)\s*=([^,]+)")
_ALIAS = re.compile(rb"\btypedef\s+([\w :*]{1,100}?)\s*\b(\w+)\s*;|\busing\s+(\w+)\s*=([^;]{1,100});")
_TYPE_PARAMETER = re.compile(rb"\b(?:typename|class)\s+(\w+)\s*[,>=]")


def constants(view: View) -> dict[str, list[tuple[int, str]]]:
    """Each name's declarations, by line. A type is entered as `sizeof(NAME)`."""
    code = view.statements
    entries: list[tuple[int, bytes, bytes | None]] = []
    declared = list(_DECLARED.finditer(code))
    changes = Counter(found[1] or found[2] for found in _ASSIGNED.finditer(code))
    changes.subtract(found[1] for found in declared if found[2])
    for found in declared:
        is_constant = b"const" in code[max(0, found.start() - 30) : found.start(1)].rpartition(b";")[2]
        value = found[2] or found[3]
        entries.append((found.start(1), found[1], value if is_constant or changes[found[1]] <= 0 else None))
    for enum in _ENUM.finditer(code):
        entries += [(enum.start(), name, value) for name, value in _ENUMERATOR.findall(enum[1])]
    for found in _ALIAS.finditer(code):
        name, meaning = found[2] or found[3], found[1] or found[4]
        entries.append((found.start(), b"sizeof(%s)" % name, b"sizeof(%s)" % meaning))
    entries += [(found.start(), b"sizeof(%s)" % found[1], None) for found in _TYPE_PARAMETER.finditer(code)]

    table: dict[str, list[tuple[int, str]]] = {}
    for offset, name, value in sorted(entries, key=lambda entry: entry[0]):
        text = value.decode(errors="replace") if value else UNKNOWN
        table.setdefault(name.decode(), []).append((view.line(offset), text))
    return table
