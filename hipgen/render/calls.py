"""The calls of hipgen's CMake functions that stand for the targets of a plan."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hipgen.catalog.backends import Backend
from hipgen.plan.model import Condition, Target, TargetSource
from hipgen.plan.modules import Module
from hipgen.render.cmake_syntax import Arguments, call

_COMMANDS = {
    "library": "hipgen_add_library",
    "support": "hipgen_add_library",
    "program": "hipgen_add_program",
    "test": "hipgen_add_program",
    "module": "hipgen_add_module",
    "kernels": "hipgen_add_kernels",
}


def target_calls(
    target: Target,
    indent: int,
    conditional_needs: Mapping[tuple[Condition, ...], Sequence[str]],
    module: Module | None,
) -> str:
    """A target, inside the `if` of its conditions, with an `if` for each set of conditional sources."""
    inner = indent + 2 * bool(target.conditions)
    by_condition: dict[tuple[Condition, ...], list[TargetSource]] = defaultdict(list)
    for source in target.sources:
        by_condition[source.conditions].append(source)
    later = {key for keys in conditional_needs.values() for key in keys}
    parts = _by_part(by_condition.pop((), []))
    arguments = _target(target, parts.pop("", []), later, module)
    calls = [call(_COMMANDS[target.type], [target.name], arguments, inner)]
    for part in sorted({source.part for source in target.sources} - {""}):
        calls.append(_part(part, target, parts.get(part, []), (), inner))
    for conditions, sources in sorted(by_condition.items()):
        libraries = conditional_needs.get(conditions, ())
        body = [
            _part(part, target, its, libraries, inner + 2)
            if part
            else call("hipgen_add_sources", [target.name], _sources(its), inner + 2)
            for part, its in _by_part(sources).items()
        ]
        body += [call("hipgen_add_libraries", [target.name, *libraries], {})] if libraries else []
        calls.append(_if(conditions, target.backend, f"\n{' ' * inner}  ".join(body), inner))
    if target.file_name:
        calls.append(call("hipgen_name_file", [target.name, target.file_name.rpartition("/")[2]], {}, inner))
    if target.link_libraries:
        calls.append(call("hipgen_link_files", [target.name, *target.link_libraries], {}, inner))
    by_flags: dict[tuple[str, str], list[str]] = defaultdict(list)
    for source in target.sources:
        if source.flags or source.nvidia_flags:
            by_flags[_flags(source.flags), _flags(source.nvidia_flags)].append(source.path)
    for (flags, on_nvidia), paths in by_flags.items():
        arguments = {"SOURCES": paths, "FLAGS": flags, "NVIDIA_FLAGS": on_nvidia}
        calls.append(call("hipgen_add_source_flags", [target.name], arguments, inner))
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
    if module:
        place = {"PACKAGE": module.package, "PYTHON_FILES": _path(module.python_files)}
        calls.append(call("hipgen_place_module", [target.name], place, inner))
    text = f"\n{' ' * inner}".join(calls)
    return _if(target.conditions, target.backend, text, indent) if target.conditions else text


def _target(
    target: Target, sources: Sequence[TargetSource], later: set[str], module: Module | None
) -> Arguments:
    required = [need.library for need in target.needs if need.required and need.library not in later]
    return {
        "BACKEND": target.backend,
        "TEST": target.type == "test",
        "FOR_TESTS": target.type == "support",
        "SHARED": target.shared is True,
        "STATIC": target.shared is False,
        "AS_NEEDED": not target.whole_archive,
        "ASSERTS": target.asserts,
        "OUTPUT": module.name if module else _path(target.output),
        **_sources(sources),
        "GENERATED": [_path(path) for path in target.generated],
        "INCLUDE_DIRS": _folders(target.include_dirs),
        "DEFINES": [define if "=" in define else f"{define}=1" for define in target.defines],
        "STANDARD": target.standard,
        "RELOCATABLE": target.relocatable,
        "HOST_FLAGS": _flags(target.host_flags),
        "DEVICE_FLAGS": _flags(target.device_flags),
        "NVIDIA_FLAGS": _flags(target.nvidia_flags),
        "LINK_FLAGS": _flags(target.link_flags),
        "DEPENDS": target.depends,
        "LIBRARIES": required,
        "IF_FOUND": [need.library for need in target.needs if need.library not in required],
        "ARGS": _flags(target.args),
    }


def _by_part(sources: Iterable[TargetSource]) -> dict[str, list[TargetSource]]:
    parts = defaultdict(list)
    for source in sources:
        parts[source.part].append(source)
    return parts


def _part(
    name: str, library: Target, sources: Sequence[TargetSource], keys: Sequence[str], indent: int
) -> str:
    return call(
        "hipgen_add_part", [name], {"LIBRARY": library.name, **_sources(sources), "LIBRARIES": keys}, indent
    )


def _sources(sources: Sequence[TargetSource]) -> Arguments:
    return {
        "SOURCES": [source.path for source in sources if not source.device],
        "DEVICE_SOURCES": [source.path for source in sources if source.device],
    }


def _if(conditions: Iterable[Condition], backend: Backend, body: str, indent: int) -> str:
    tests = [_test(condition, backend) for condition in conditions]
    margin = " " * indent
    return f"if({' AND '.join(tests)})\n{margin}  {body}\n{margin}endif()"


def _test(condition: Condition, backend: Backend) -> str:
    if condition.min_version:
        return f"HIPGEN_{backend.upper()}_VERSION VERSION_GREATER_EQUAL {condition.min_version}"
    if condition.option:
        return condition.option
    return "WIN32" if condition.windows else f"HIPGEN_{condition.library}_FOUND"


def _path(path: str) -> str:
    """A path in capitals could be taken for a keyword."""
    return f"./{path}" if path.isupper() and "/" not in path else path


def _folders(folders: Iterable[str]) -> list[str]:
    return [_path(folder) or "." for folder in folders]


def _flags(flags: Sequence[str]) -> str:
    """One command line: from a list, CMake would drop the repeat in `-Xcompiler a -Xcompiler b`."""
    words = (shlex.quote(flag).replace("\\", "\\\\") for flag in flags)
    return " ".join(f"'{word}'" if word.isupper() and word.isidentifier() else word for word in words)
