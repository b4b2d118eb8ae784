"""The calls of hipgen's CMake functions that stand for the parts of a plan."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hipgen.libraries import Catalog, Library
from hipgen.plan.model import Condition, Need, Plan, PlannedProbe, Source, Target
from hipgen.render.cmake_syntax import Arguments, call
from hipgen.settings.model import Backend

_COMMANDS = {
    "library": "hipgen_add_library",
    "support": "hipgen_add_library",
    "program": "hipgen_add_program",
    "test": "hipgen_add_program",
    "module": "hipgen_add_module",
}


def library_calls(plan: Plan, backend: Backend, catalog: Catalog, indent: int) -> Iterator[str]:
    needs = plan.needs(backend)
    optional = {
        key for key, library in catalog.records.items() if library.optional and backend in library.backends
    }
    probed = {probe.library for probe in plan.probes if probe.backend == backend and probe.library}
    for library in catalog.with_requirements({*needs, *optional, *probed}):
        yield call(
            "hipgen_find_library", [library.key], _library(library, backend, needs.get(library.key)), indent
        )


def _library(library: Library, backend: Backend, need: Need | None) -> Arguments:
    common: Arguments = {
        "BACKEND": backend,
        "TITLE": _prose(library.title),
        "NEEDED_BY": need and need.required and (f"{need.path}:{need.line}" if need.line else need.path),
    }
    if backend not in library.backends:
        remedy = "ROCm has no twin of it, so use it in _cudnn files with _miopen twins, or exclude that file"
        if library.key != "cudnn":
            remedy = f"it is not available on {backend}, so add that file to [[{backend}.exclude]]"
        return {**common, "UNAVAILABLE": True, "REMEDY": remedy}
    return {
        **common,
        "HEADER": not library.package
        and next((name for name in library.headers if not name.endswith("/")), ""),
        "FILES": library.files,
        "PACKAGE": library.package,
        "COMPONENTS": library.components,
        "TARGETS": library.targets,
        "REQUIRES": library.requires,
        "LINK": library.link != "normal" and library.link,
        "DEFINE": library.define and f"{library.define}=1",
        "REMEDY": _prose(library.install),
    }


def probe_call(probe: PlannedProbe, indent: int) -> str:
    arguments = {
        "BACKEND": probe.backend,
        "HEADER": probe.header,
        "SYMBOL": probe.symbol,
        "MIN_VERSION": probe.min_version,
        "LIBRARY": probe.library,
    }
    return call("hipgen_probe", [probe.define], arguments, indent)


def target_calls(target: Target, indent: int) -> str:
    """A target, inside the `if` of its conditions, with an `if` for each set of conditional sources."""
    inner = indent + 2 * bool(target.conditions)
    by_condition: dict[tuple[Condition, ...], list[Source]] = defaultdict(list)
    for source in target.sources:
        by_condition[source.conditions].append(source)
    calls = [call(_COMMANDS[target.type], [target.name], _target(target, by_condition.pop((), [])), inner)]
    for conditions, sources in sorted(by_condition.items()):
        body = call("hipgen_add_sources", [target.name], _sources(sources), inner + 2)
        calls.append(_if(conditions, target.backend, body, inner))
    for source in target.sources:
        if source.include_dirs:
            arguments = {"SOURCE": source.path, "INCLUDE_DIRS": _folders(source.include_dirs)}
            calls.append(call("hipgen_search_first", [target.name], arguments, inner))
    if target.interface:
        interface = {
            "HEADERS_ROOT": _folders([target.interface.root]),
            "INCLUDE_DIRS": _folders(target.interface.include_dirs),
            "HEADERS": [_path(header) for header in target.interface.headers],
        }
        calls.append(call("hipgen_publish_library", [target.name], interface, inner))
    text = f"\n{' ' * inner}".join(calls)
    return _if(target.conditions, target.backend, text, indent) if target.conditions else text


def _target(target: Target, sources: Sequence[Source]) -> Arguments:
    return {
        "BACKEND": target.backend,
        "TEST": target.type == "test",
        "FOR_TESTS": target.type == "support",
        "OUTPUT": _path(target.output) if target.type != "module" else target.output,
        **_sources(sources),
        "INCLUDE_DIRS": _folders(target.include_dirs),
        "DEFINES": [define if "=" in define else f"{define}=1" for define in target.defines],
        "STANDARD": target.standard,
        "RELOCATABLE": target.relocatable,
        "HOST_FLAGS": _flags(target.host_flags),
        "DEVICE_FLAGS": _flags(target.device_flags),
        "LINK_FLAGS": _flags(target.link_flags),
        "DEPENDS": target.depends,
        "LIBRARIES": [need.library for need in target.needs if need.required],
        "IF_FOUND": [need.library for need in target.needs if not need.required],
        "ARGS": _flags(target.args),
    }


def _sources(sources: Sequence[Source]) -> Arguments:
    return {
        "SOURCES": [source.path for source in sources if not source.device],
        "DEVICE_SOURCES": [source.path for source in sources if source.device],
    }


def _if(conditions: Iterable[Condition], backend: Backend, body: str, indent: int) -> str:
    tests = [
        f"TARGET hipgen::{condition.library}"
        if condition.library
        else f"HIPGEN_{backend.upper()}_VERSION VERSION_GREATER_EQUAL {condition.min_version}"
        for condition in conditions
    ]
    margin = " " * indent
    return f"if({' AND '.join(tests)})\n{margin}  {body}\n{margin}endif()"


def _path(path: str) -> str:
    """A path in capitals could be taken for a keyword."""
    return f"./{path}" if path.isupper() and "/" not in path else path


def _folders(folders: Iterable[str]) -> list[str]:
    return [_path(folder) or "." for folder in folders]


def _flags(flags: Sequence[str]) -> str:
    """One command line: from a list, CMake would drop the repeat in `-Xcompiler a -Xcompiler b`."""
    words = (shlex.quote(flag).replace("\\", "\\\\") for flag in flags)
    return " ".join(f"'{word}'" if word.isupper() and word.isidentifier() else word for word in words)


def _prose(text: str) -> str:
    """Messages travel in CMake lists, which these characters would split or join."""
    balanced = text if text.count("[") == text.count("]") else text.replace("[", "(").replace("]", ")")
    return balanced.replace(";", ",").rstrip("\\")
