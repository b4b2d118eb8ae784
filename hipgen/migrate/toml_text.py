"""Writes settings as TOML that reads well."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_WIDTH = 100
_NAMED_TABLES = ("options", "generate", "libraries", "targets")
_BARE_KEY = re.compile(r"[\w-]+", re.ASCII)


def exact_pattern(path: str) -> str:
    """The gitignore pattern of this one path."""
    return "/" + re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", path)


def document(settings: Mapping[str, Any]) -> list[str]:
    """The lines. Empty values are left out."""
    lines = list(_pairs({key: value for key, value in settings.items() if not isinstance(value, dict)}))
    for key, table in settings.items():
        if key in _NAMED_TABLES:
            for name, entry in table.items():
                lines += _table(f"{key}.{_key(name)}", entry)
        elif isinstance(table, dict) and any(table.values()):
            lines += _table(key, table)
    return lines


def _table(heading: str, table: Mapping[str, Any]) -> Iterator[str]:
    yield from ("", f"[{heading}]")
    yield from _pairs({key: value for key, value in table.items() if key not in ("files", "values")})
    yield from (f"values.{_key(name)} = {string(value)}" for name, value in table.get("values", {}).items())
    for entry in table.get("files", ()):
        yield from ("", f"[[{heading}.files]]", *_pairs(entry))


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, list):
            yield from array(key, value) if value else ()
        elif (
            isinstance(value, str)
            and "\n" in value
            and "'''" not in value
            and value.replace("\n", "").replace("\t", "").isprintable()
        ):
            yield f"{key} = '''\n{value}'''"
        elif isinstance(value, str):
            yield from [f"{key} = {string(value)}"] if value else []
        elif value is not None:
            yield f"{key} = {json.dumps(value)}"


def array(key: str, values: Iterable[str]) -> list[str]:
    items = [string(value) for value in values]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) + 2 <= _WIDTH:
        return [line]
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1]) + len(item) + 4 > _WIDTH:
            rows.append("")
        rows[-1] += f" {item},"
    return [f"{key} = [", *(f" {row}" for row in rows), "]"]


def string(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else _escape(char) for char in quoted)


def comment(text: str) -> list[str]:
    plain = "".join(char if char.isprintable() else "?" for char in text)
    return textwrap.wrap(plain, _WIDTH, initial_indent="## ", subsequent_indent="## ", break_on_hyphens=False)


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else string(name)


def _escape(char: str) -> str:
    """A byte of a file name that is not UTF-8 has no spelling in TOML, so a wildcard stands for it."""
    return "?" if "\ud800" <= char <= "\udfff" else f"\\U{ord(char):08x}"
