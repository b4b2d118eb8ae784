"""Rewrites the tables at the end of docs/reference/configuration.md from the settings model.

python -m tools.settings_reference
"""

from __future__ import annotations

import dataclasses
import json
import types
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from hipgen.settings.model import GpuOptions, Options, Settings

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "configuration.md"
HEADING = "## Reference\n"
_PLAIN = {str: "string", int: "number", bool: "`true`, `false`"}
_SHARED = {Options: "build options", GpuOptions: "GPU build options"}


def page() -> str:
    sections = [
        *_section("Build options", Options, ""),
        *_section("GPU build options", GpuOptions, ""),
        *_section("Top level", Settings, ""),
    ]
    return PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + HEADING + "\n".join(["", *sections])


def _section(title: str, section: Any, prefix: str) -> Iterator[str]:
    base = section.__base__
    inherited = {field.name for field in dataclasses.fields(base)} if base in _SHARED else set()
    hints = typing.get_type_hints(section)
    lines = [f"### {title}", "", *([f"The {_SHARED[base]}, and:", ""] if inherited else [])]
    lines += ["| Key | Value | Meaning |", "|---|---|---|"]
    nested: list[str] = []
    for field in dataclasses.fields(section):
        if field.name in inherited:
            continue
        hint = hints[field.name]
        inner = next(filter(dataclasses.is_dataclass, (hint, *typing.get_args(hint))), None)
        if inner is None or inner in _SHARED:
            lines.append(f"| `{field.name}` | {_value(hint, field)} | {field.metadata['doc']} |")
            continue
        origin = typing.get_origin(hint)
        key = prefix + field.name + (".NAME" if origin is Mapping else "")
        nested += _section(f"`[[{key}]]`" if origin is tuple else f"`[{key}]`", inner, key + ".")
    yield "\n".join(lines) + "\n"
    yield from nested


def _value(hint: Any, field: dataclasses.Field[Any]) -> str:
    if field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
        return f"{_type(hint)}; required"
    has_default = field.default not in (dataclasses.MISSING, None, "", ())
    return _type(hint) + (f"; `{json.dumps(field.default)}` by default" if has_default else "")


def _type(hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return _type(arguments[0])
    if origin is Literal:
        return ", ".join(f"`{json.dumps(choice)}`" for choice in arguments)
    if origin is tuple:
        return "list" if arguments[0] is str else f"list of {_type(arguments[0])}"
    return "table" if origin is Mapping else _SHARED.get(hint) or _PLAIN[hint]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
