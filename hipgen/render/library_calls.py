"""The calls that ask CMake about the machine: libraries, probes and exclusions by version."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from hipgen.catalog.backends import Backend
from hipgen.catalog.libraries import Catalog, Library
from hipgen.plan.model import Need, Plan, PlannedProbe
from hipgen.render.cmake_syntax import Arguments, call
from hipgen.scan.includes import normal
from hipgen.settings.model import Settings


def libraries_of(plan: Plan, backend: Backend, catalog: Catalog, included: Collection[str]) -> list[Library]:
    """All that CMake looks for on a backend. `included` holds the tree's includes from outside."""
    targets = plan.on(backend)
    keys = {*plan.needs(backend), *(probe.library for probe in plan.probes if probe.backend == backend)}
    for target in targets:
        keys.update(condition.library for condition in target.conditions)
        keys.update(condition.library for source in target.sources for condition in source.conditions)
    for library in catalog.records.values():
        # A define may be tested where nothing includes its library, and a runtime is never among the needs.
        there = catalog.on(backend, library.key)
        if there and targets and (there.define or library.query_header in included):
            keys.add(there.key)
    return catalog.with_requirements(keys - {""})


def library_calls(
    plan: Plan, backend: Backend, catalog: Catalog, indent: int, included: Collection[str] = ()
) -> Iterator[str]:
    needs = plan.needs(backend)
    for library in libraries_of(plan, backend, catalog, included):
        exists = backend in library.backends
        arguments: Arguments = {
            "BACKEND": backend,
            "TITLE": _prose(library.title),
            **(_where(library, catalog, included) if exists else {"UNAVAILABLE": True}),
            **(_how_linked(library, backend, catalog, included) if exists else {}),
            "DEFINE": library.define and f"{library.define}=1",
            "NEEDED_BY": _place(needs.get(library.key)),
            "REMEDY": _prose(library.install) if exists else _remedy_without(library, backend),
        }
        yield call("hipgen_find_library", [library.key], arguments, indent)


def _where(library: Library, catalog: Catalog, included: Collection[str]) -> Arguments:
    if library.runtime:
        return {}
    if library.package:
        return {"PACKAGE": library.package, "COMPONENTS": library.components, "TARGETS": library.targets}
    header = _looked_for(library)
    stand_in = catalog[library.on_nvidia] if library.on_nvidia else None
    flat = (name for name in library.headers if "/" not in name)
    return {
        "PYTHON": library.python,
        "HEADER": header,
        "FLAT_HEADERS": "/" in header and any(name in included for name in flat),
        "FILES": library.files,
        "DRIVER": library.driver,
        "AMD_ONLY": library.amd_only,
        "NVIDIA_HEADER": _looked_for(stand_in) if stand_in else "",
        "NVIDIA_FILES": stand_in.files if stand_in else (),
    }


def _looked_for(library: Library) -> str:
    """A header by its full name, or else a folder of headers."""
    return min(library.headers, key=lambda name: name.endswith("/"), default="").rstrip("/")


def _how_linked(library: Library, backend: Backend, catalog: Catalog, included: Collection[str]) -> Arguments:
    is_lazy = library.link == "lazy"
    may_be_lazy = is_lazy or bool(library.driver and library.link == "normal")
    names = [other for other in catalog.records.values() if catalog.on(backend, other.key) is library]
    queries = [other.key for other in names if is_lazy or other.query_header in included]
    return {
        "REQUIRES": library.requires,
        "LINK": library.link != "normal" and library.link,
        "PREFIXES": may_be_lazy and library.prefixes,
        "MORE_HEADERS": may_be_lazy and [name for name in library.headers[1:] if name in included],
        "QUERIES": library.link != "none" and sorted(queries),
    }


def _place(need: Need | None) -> str:
    if need is None or not need.required:
        return ""
    return f"{need.path}:{need.line}" if need.line else need.path


def _remedy_without(library: Library, backend: Backend) -> str:
    if library.key == "cudnn":
        return "keep cuDNN in _cudnn files and give them _miopen twins, or add that file to [[rocm.exclude]]"
    if backend == "cpu":
        return f"add cpu to libraries.{library.key}.backends, or make the library optional"
    return f"add that file to [[{backend}.exclude]], or set libraries.{library.key}.optional"


def probe_call(probe: PlannedProbe, settings: Settings, indent: int) -> str:
    """A probe's header is compiled as the backend's sources are, since a define may hide a name."""
    tables = [settings, settings.backend(probe.backend)] if probe.header else []
    defines = (define for table in tables for define in table.defines)
    arguments: Arguments = {
        "BACKEND": probe.backend,
        "HEADER": probe.header,
        "SYMBOL": probe.symbol,
        "MIN_VERSION": probe.min_version,
        "LIBRARY": probe.library,
        "DEFINES": [define if "=" in define else f"{define}=1" for define in defines],
        "INCLUDE_DIRS": [_folder(folder) for table in tables for folder in table.include_dirs],
        "STANDARD": next((table.standard for table in reversed(tables) if table.standard), None),
    }
    return call("hipgen_probe", [probe.define], arguments, indent)


def exclusion_calls(settings: Settings, backend: Backend, indent: int) -> Iterator[str]:
    for exclusion in settings.gpu(backend).exclude if backend != "cpu" else ():
        if exclusion.below:
            because = f": {exclusion.reason}" if exclusion.reason else ""
            text = f"excludes {', '.join(exclusion.paths)} below version {exclusion.below}{because}"
            arguments = {"BACKEND": backend, "BELOW": exclusion.below, "TEXT": _prose(text)}
            yield call("hipgen_note_exclusion", [], arguments, indent)


def _folder(path: str) -> str:
    """With `./`, no folder can be taken for a keyword."""
    return normal(path) if path.startswith("/") else f"./{normal(path)}"


def _prose(text: str) -> str:
    """Messages travel in CMake lists, which these characters would split or join."""
    balanced = text if text.count("[") == text.count("]") else text.replace("[", "(").replace("]", ")")
    return balanced.replace(";", ",").rstrip("\\")
