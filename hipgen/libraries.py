"""The libraries that includes stand for: the records of `data/libraries/`, and the user's own."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hipgen import toml
from hipgen.graph import Graph
from hipgen.resources import DATA
from hipgen.settings import Config
from hipgen.settings.model import BACKENDS, Backend, LibrarySettings, Strings
from hipgen.settings.schema import did_you_mean

_DATA_FILES = ("cuda.toml", "rocm.toml", "common.toml", "others.toml")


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


def load_catalog(config: Config) -> Catalog:
    records = _built_in()
    wishes = config.settings.libraries
    for key, wish in wishes.items():
        if key not in records and not (wish.package or wish.files or wish.headers):
            remedy = f"declare it with headers, and package or files; or {did_you_mean(key, records)}"
            raise config.error(("libraries", key), "is not a library that hipgen knows", remedy)
    for key, wish in wishes.items():
        records[key] = _as_wished(records.get(key, Library(key=key, title=key)), wish, config)
        _refuse_impossible(records[key], config)
    if wishes:
        _refuse_bad_references(records, config)
    for key in wishes:
        _pass_on_to_twin(records, records[key], config)
    for options in config.settings.all_options():
        for key in options.links:
            if key not in records:
                remedy = f"declare [libraries.{key}]; or {did_you_mean(key, records)}"
                raise config.error(("links",), f"names the unknown library '{key}'", remedy)
    return Catalog(records.values())


def _built_in() -> dict[str, Library]:
    records = {}
    for name in _DATA_FILES:
        for key, table in toml.loads((DATA / "libraries" / name).read_text(encoding="utf-8")).items():
            fields: dict[str, Any] = {
                field: tuple(value) if isinstance(value, list) else value for field, value in table.items()
            }
            records[key] = Library(key=key, **fields)
    return records


def _as_wished(record: Library, wish: LibrarySettings, config: Config) -> Library:
    if wish.package and wish.files:
        raise config.error(("libraries", record.key), "has both package and files", "keep one of them")
    changes = {name: value for name, value in vars(wish).items() if value}
    changes["headers"] = tuple(dict.fromkeys((*record.headers, *wish.headers)))
    changes["third_party"] = False
    if wish.package:
        known = record.targets if wish.package == record.package else ()
        changes |= {"files": (), "targets": wish.targets or known or (f"{wish.package}::{wish.package}",)}
    elif wish.files:
        changes |= {"package": "", "targets": wish.targets}
    if "twin" in changes and not wish.backends:
        changes["backends"] = ("cuda",)
    if wish.optional and not wish.define:
        changes["define"] = f"{config.settings.macro_prefix}_HAS_{record.key.upper()}"
    return dataclasses.replace(record, **changes)


def _refuse_impossible(library: Library, config: Config) -> None:
    key = ("libraries", library.key)
    if library.runtime and (library.link != "normal" or library.optional):
        message = f"is {library.title}, which every GPU target links"
        raise config.error(key, message, "remove it; to do without a GPU toolkit, build the cpu backend")
    if library.link == "lazy" and not (library.files or library.package):
        remedy = "remove it from a library of headers alone, or add its files or package"
        raise config.error((*key, "link"), "is lazy, but there is no library file to load", remedy)
    if (library.targets or library.components) and not library.package:
        raise config.error(key, "has targets or components, but no package", "name their CMake package")


def _refuse_bad_references(records: Mapping[str, Library], config: Config) -> None:
    for key in config.settings.libraries:
        library = records[key]
        for field, other in [("twin", library.twin), *(("requires", other) for other in library.requires)]:
            if other and other not in records:
                remedy = f"declare [libraries.{other}]; or {did_you_mean(other, records)}"
                raise config.error(("libraries", key, field), f"names the unknown library '{other}'", remedy)
        if library.twin and "rocm" not in records[library.twin].backends:
            message = f"names '{library.twin}', which is not a library of ROCm"
            raise config.error(("libraries", key, "twin"), message, 'give that one backends = ["rocm"]')
    for keys in Graph({key: record.requires for key, record in records.items()}).components():
        if len(keys) > 1 or keys[0] in records[keys[0]].requires:
            declared = min(key for key in keys if key in config.settings.libraries)
            message = "goes round in a circle: " + ", ".join(sorted(keys))
            raise config.error(("libraries", declared, "requires"), message, "drop one of the requirements")


def _pass_on_to_twin(records: dict[str, Library], library: Library, config: Config) -> None:
    """It is the same code, so what is asked of cuBLAS holds for hipBLAS, where that is not asked more."""
    twin = records.get(library.twin)
    if twin and twin.runtime:
        records[twin.key] = dataclasses.replace(twin, define=library.define or twin.define)
    elif twin:
        own = config.settings.libraries.get(twin.key)
        # A table that only declares the twin asks nothing of it.
        declares = own and (own.headers or own.files or own.package)
        if own is None or (declares and own.link == "normal" and not own.optional and not own.define):
            records[twin.key] = dataclasses.replace(
                twin, link=library.link, optional=library.optional, define=library.define
            )
