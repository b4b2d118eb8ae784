"""The libraries that includes stand for: the records of `data/libraries.toml`, and the user's own."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hipgen import toml
from hipgen.resources import DATA
from hipgen.settings import Config
from hipgen.settings.model import BACKENDS, Backend, LibrarySettings, Strings
from hipgen.settings.schema import did_you_mean


@dataclass(frozen=True, kw_only=True)
class Library:
    """One record; `data/libraries.toml` explains the fields up to `install`, the settings the rest."""

    key: str
    title: str
    backends: tuple[Backend, ...] = BACKENDS
    twin: str = ""
    headers: Strings = ()
    files: Strings = ()
    package: str = ""
    components: Strings = ()
    targets: Strings = ()
    requires: Strings = ()
    prefixes: Strings = ()
    device: bool = False
    runtime: bool = False
    main: str = ""
    install: str = ""
    link: str = "normal"
    optional: bool = False
    define: str = ""


class Catalog:
    def __init__(self, records: Iterable[Library]) -> None:
        self.records: Mapping[str, Library] = {record.key: record for record in records}
        self._by_header = {header: record for record in self.records.values() for header in record.headers}

    def __getitem__(self, key: str) -> Library:
        return self.records[key]

    def of_header(self, spelling: str) -> Library | None:
        """The library with this header, or else the one with the innermost folder around it."""
        found = self._by_header.get(spelling)
        while found is None and "/" in spelling:
            spelling = spelling.rpartition("/")[0]
            found = self._by_header.get(spelling + "/")
        return found

    def on(self, backend: Backend, key: str) -> Library | None:
        """What stands for a library on a backend: itself, its twin, or nothing."""
        record = self.records[key]
        if backend == "rocm" and record.twin:
            return self.records[record.twin]
        return record if backend in record.backends else None

    def with_requirements(self, keys: Iterable[str]) -> list[Library]:
        """These libraries and all that they need, each after what it needs."""
        ordered: dict[str, Library] = {}
        for key in sorted(keys):
            for record in (*self.with_requirements(self.records[key].requires), self.records[key]):
                ordered.setdefault(record.key, record)
        return list(ordered.values())


def load_catalog(config: Config) -> Catalog:
    tables = toml.loads((DATA / "libraries.toml").read_text(encoding="utf-8"))
    records = {}
    for key, table in tables.items():
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in table.items()
        }
        records[key] = Library(key=key, **fields)
    for key, wish in config.settings.libraries.items():
        if key not in records and not (wish.package or wish.files or wish.headers):
            remedy = f"declare it with headers, and package or files; or {did_you_mean(key, tables)}"
            raise config.error(("libraries", key), "is not a library that hipgen knows", remedy)
        records[key] = _as_wished(records.get(key, Library(key=key, title=key)), wish, config)
    for key, wish in config.settings.libraries.items():
        _pass_on_to_twin(records, key, wish, config)
    for options in config.settings.all_options():
        for key in options.links:
            if key not in records:
                remedy = f"declare [libraries.{key}]; or {did_you_mean(key, records)}"
                raise config.error(("links",), f"names the unknown library '{key}'", remedy)
    return Catalog(records.values())


def _as_wished(record: Library, wish: LibrarySettings, config: Config) -> Library:
    changes = {name: value for name, value in vars(wish).items() if value}
    changes["headers"] = (*wish.headers, *record.headers)
    if wish.package and not (wish.targets or record.targets):
        changes["targets"] = (f"{wish.package}::{wish.package}",)
    if wish.optional and not wish.define:
        changes["define"] = f"{config.settings.macro_prefix}_HAS_{record.key.upper()}"
    return dataclasses.replace(record, **changes)


def _pass_on_to_twin(records: dict[str, Library], key: str, wish: LibrarySettings, config: Config) -> None:
    """It is the same code, so what is asked of cuBLAS holds for hipBLAS unless that is set too."""
    twin = records.get(records[key].twin)
    if twin and not twin.runtime and twin.key not in config.settings.libraries:
        records[twin.key] = dataclasses.replace(
            twin, link=wish.link, optional=wish.optional, define=records[key].define
        )
