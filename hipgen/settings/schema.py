"""Turns TOML values into the dataclasses of the settings model, or says what is wrong with them."""

from __future__ import annotations

import dataclasses
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

Section = TypeVar("Section")
Key = tuple[str | int, ...]

_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false"}


class SettingError(Exception):
    """A wrong value. A check raises it without a key, and `convert` adds where it stands."""

    def __init__(self, message: str, remedy: str = "", key: Key = (), code: str = "bad-setting") -> None:
        super().__init__(message)
        self.message, self.remedy, self.key, self.code = message, remedy, key, code


def option(default: Any, doc: str, check: Callable[[Any], object] | None = None) -> Any:
    """A setting with its line in the reference. `check` sees its value, each item of a list, or each key."""
    metadata = {"doc": doc, "check": check}
    if callable(default):
        return dataclasses.field(default_factory=default, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def required(doc: str, check: Callable[[Any], object] | None = None) -> Any:
    return dataclasses.field(metadata={"doc": doc, "check": check})


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    import difflib

    known = sorted(choices)
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean '{close[0]}'?" if close else "use one of " + ", ".join(known)


def convert(section: type[Section], table: object, key: Key = ()) -> Section:
    given = _table(table, key)
    fields = {field.name: field for field in dataclasses.fields(section)}  # type: ignore[arg-type]
    for name in given:
        if name not in fields:
            raise SettingError(
                "is not a setting", did_you_mean(name, fields), (*key, name), "unknown-setting"
            )
    hints = typing.get_type_hints(section) if given else {}
    values = {}
    for name, field in fields.items():
        if name in given:
            values[name] = _value(hints[name], given[name], (*key, name))
            _check(field.metadata.get("check"), values[name], (*key, name))
        elif field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
            raise SettingError(f"lacks '{name}'", f"add it: {field.metadata['doc']}", key)
    try:
        return section(**values)
    except SettingError as error:
        raise SettingError(error.message, error.remedy, (*key, *error.key)) from None


def _table(value: object, key: Key) -> dict[str, object]:
    if not isinstance(value, dict):
        raise SettingError(f"must be a table, not {value!r}", "", key)
    return value


def _check(check: Callable[[Any], object] | None, value: object, key: Key) -> None:
    if check is None:
        return
    try:
        for item in value if isinstance(value, tuple | Mapping) else [value]:
            check(item)
    except SettingError as error:
        raise SettingError(error.message, error.remedy, key) from None


def _value(hint: Any, value: object, key: Key) -> object:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):  # `X | None`, and TOML has no null
        return _value(arguments[0], value, key)
    if origin is Literal:
        if not any(value == choice and type(value) is type(choice) for choice in arguments):
            raise SettingError(f"cannot be {value!r}", "use one of " + ", ".join(map(repr, arguments)), key)
        return value
    if origin is tuple:
        if not isinstance(value, list):
            is_table = dataclasses.is_dataclass(arguments[0])
            remedy = "write its heading in [[double brackets]]" if is_table else "put it in [brackets]"
            raise SettingError("must be a list", remedy, key)
        return tuple(_value(arguments[0], item, (*key, index)) for index, item in enumerate(value))
    if origin is Mapping:
        return {name: _value(arguments[1], item, (*key, name)) for name, item in _table(value, key).items()}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return convert(hint, value, key)
    if type(value) is not hint:
        remedy = "put it in quotes" if hint is str and isinstance(value, int | float) else ""
        raise SettingError(f"must be {_TYPE_NAMES[hint]}, not {value!r}", remedy, key)
    return value
