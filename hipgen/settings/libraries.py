"""Applies the `[libraries]` settings to the built-in records."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from hipgen.base.graph import Graph
from hipgen.catalog.libraries import Catalog, Library, built_in_libraries
from hipgen.settings import Config
from hipgen.settings.model import LibrarySettings
from hipgen.settings.schema import did_you_mean


def load_catalog(config: Config, *, is_torch: bool = False) -> Catalog:
    """No include in PyTorch's own sources means an installed PyTorch, which would define everything again."""
    records = built_in_libraries()
    if is_torch:
        records["torch"] = dataclasses.replace(records["torch"], headers=())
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
