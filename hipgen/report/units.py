"""The sources that ROCm targets compile, and the macros that each starts with."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple

from hipgen.base.patterns import Patterns
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.knowledge import knowledge
from hipgen.compile.recipe import Recipe
from hipgen.cxx.macros import OPAQUE, UNDEFINED, Macro, from_command_line
from hipgen.plan.model import Condition, Target
from hipgen.plan.project import Project
from hipgen.port.context import release
from hipgen.port.translator import Translator

# The host's C and C++ compilers, and the HIP compiler's passes for the host and for the GPU.
Pass = Literal["c", "c++", "host", "device"]

_VERSION_MACRO = re.compile(r"^#define (HIPGEN_\w+)(?:\((\w+)\))? (\d+|(?(2)\2|$))$", re.MULTILINE)


class Compilation(NamedTuple):
    """One pass of a compiler with one command line, which many sources may share."""

    step: Pass
    defines: tuple[str, ...]
    standard: int


class ReportedUnit(NamedTuple):
    path: str
    target: str  # empty for a source that is excluded, and is looked at only to see if it still must be
    compilations: tuple[Compilation, ...]


def units_of(project: Project) -> list[ReportedUnit]:
    settings, files = project.settings, project.scan.files
    found = [
        ReportedUnit(
            source.path, target.name, _compilations(source.path, source.device, target, source.flags)
        )
        for target in project.plan.on("rocm")
        for source in target.sources
        if all(_holds(condition, project) for condition in (*target.conditions, *source.conditions))
    ]
    if not found:  # a library of headers alone: its users compile them
        found = [
            ReportedUnit(path, target.name, _compilations(path, True, target))
            for target in project.plan.on("rocm")
            if target.interface and not target.sources
            for path in target.interface.headers
        ]
    excluded = [Patterns(exclusion.paths) for exclusion in settings.rocm.exclude]
    if excluded:
        compiled = {unit.path for unit in found}
        defines = (settings.backend_define("rocm"), *settings.defines, *settings.rocm.defines)
        plain = Target(name="", type="library", backend="rocm", sources=(), defines=defines)
        found += [
            ReportedUnit(path, "", _compilations(path, file.device, plain))
            for path, file in files.items()
            if file.role != "header" and path not in compiled and any(path in each for each in excluded)
        ]
    return found


def _holds(condition: Condition, project: Project) -> bool:
    if condition.windows:
        return False
    if condition.option:  # any user may switch it on
        return True
    if condition.library:
        return project.catalog.on("rocm", condition.library) is not None
    return release(project.settings.report.rocm_version) >= release(condition.min_version)


def _compilations(
    path: str, device: bool, target: Target, own_flags: tuple[str, ...] = ()
) -> tuple[Compilation, ...]:
    flags = (*(target.device_flags if device else target.host_flags), *own_flags)
    defines = (*target.defines, *(flag[2:] for flag in flags if flag.startswith("-D")))
    steps: tuple[Pass, ...] = ("device", "host") if device else ("c",) if path.endswith(".c") else ("c++",)
    return tuple(Compilation(step, defines, target.standard) for step in steps)


def predefined(
    compilation: Compilation, project: Project, translator: Translator
) -> Mapping[str, Macro | None]:
    """The macros of the compiler, the compatibility layer and the command line. None: only CMake knows."""
    tables, step = knowledge()["macros"], compilation.step
    is_hip = step in ("host", "device")
    major, minor = release(project.settings.report.rocm_version)
    macros: dict[str, Macro | None] = dict(_layer_versions(step))
    for table, applies in (("everywhere", True), ("hip", is_hip), ("device", step == "device")):
        macros |= {name: Macro(body) if applies else UNDEFINED for name, body in tables[table].items()}
    if is_hip:
        macros["HIP_VERSION_MAJOR"], macros["HIP_VERSION_MINOR"] = Macro(str(major)), Macro(str(minor))
        macros["HIP_VERSION"] = Macro(str(major * 10_000_000 + minor * 100_000))
    else:  # the host compiler may be clang, and may have been given HIP's headers
        macros |= {name: None for name in tables["hip"] if name == "__clang__" or name.startswith("HIP_")}
    macros["__cplusplus"] = UNDEFINED if step == "c" else Macro(f"20{compilation.standard}03")
    for probe in project.plan.probes:
        if probe.backend == "rocm":
            macros[probe.define] = None
    for library in project.catalog.records.values():
        if library.define and project.catalog.on("rocm", library.key):
            macros[library.define] = None
    for switch in project.settings.options.values():
        macros |= dict.fromkeys(define.partition("=")[0] for define in switch.defines)
    translated = (translator.translate_define(define)[0] for define in compilation.defines)
    return macros | from_command_line([*Recipe.of(torch=project.scan.uses_torch).defines, *translated])


def _layer_versions(step: Pass) -> Iterator[tuple[str, Macro]]:
    for name, macro in _version_header().items():
        if "_ARCH" in name and step != "device":
            yield name, Macro("0", macro.parameters) if macro.parameters else UNDEFINED
        else:
            yield name, UNDEFINED if "CUDACC" in name and step in ("c", "c++") else macro
    yield "HIPGEN_CALLBACK", OPAQUE


@cache
def _version_header() -> Mapping[str, Macro]:
    """The first plain definition of each macro in <hipgen/version.h>, which is the one for AMD's GPUs."""
    text = (TEMPLATES / "compat" / "hipgen" / "version.h").read_text(encoding="utf-8")
    found: dict[str, Macro] = {}
    for name, parameter, body in _VERSION_MACRO.findall(text):
        found.setdefault(name, Macro(body, (parameter,) if parameter else None))
    return found
