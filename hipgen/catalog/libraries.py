"""The libraries that includes stand for: the records of `data/libraries/`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hipgen.base import toml
from hipgen.base.resources import DATA
from hipgen.catalog.backends import BACKENDS, Backend

Strings = tuple[str, ...]
_DATA_FILES = ("cuda.toml", "rocm.toml", "common.toml", "others.toml", "torch.toml")


@dataclass(frozen=True, kw_only=True)
class Library:
    """One record; `data/libraries/common.toml` explains the fields up to `install`, the settings the rest."""

    key: str
    title: str
    backends: tuple[Backend, ...] = BACKENDS
    twin: str = ""
    headers: Strings = ()
    files: Strings = ()
    package: str = ""
    components: Strings = ()
    targets: Strings = ()
    python: str = ""
    driver: str = ""
    requires: Strings = ()
    bundles: Strings = ()
    prefixes: Strings = ()
    device: bool = False
    runtime: bool = False
    amd_only: bool = False
    on_nvidia: str = ""
    main: str = ""
    third_party: bool = False
    install: str = ""
    link: str = "normal"
    optional: bool = False
    define: str = ""

    @property
    def query_header(self) -> str:
        """The generated header through which a program asks whether the library can be loaded."""
        return f"hipgen/lazy/{self.key}.h"


class Catalog:
    def __init__(self, records: Iterable[Library]) -> None:
        self.records: Mapping[str, Library] = {record.key: record for record in records}
        self._by_header = {
            header: record
            for record in self.records.values()
            for header in (*record.headers, record.query_header)
        }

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


def built_in_libraries() -> dict[str, Library]:
    records = {}
    for name in _DATA_FILES:
        for key, table in toml.loads((DATA / "libraries" / name).read_text(encoding="utf-8")).items():
            fields: dict[str, Any] = {
                field: tuple(value) if isinstance(value, list) else value for field, value in table.items()
            }
            records[key] = Library(key=key, **fields)
    return records
