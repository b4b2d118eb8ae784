"""Macros that a tree tests but never defines, and whose names say that they switch a backend on."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.plan.project import Project
from hipgen.scan import naming

_SUBJECT = "CUDA|GPU|HIP|ROCM"
_SWITCH = re.compile(
    rf"(?:\w+_)?(?:USE|USING|WITH|HAVE|HAS|ENABLE|BUILD|BACKEND)_({_SUBJECT})_*"
    rf"|(?:\w+_)?({_SUBJECT})_(?:ENABLED?|FOUND|AVAILABLE|SUPPORT|BACKEND|BUILD)_*"
)
_MAYBE_SWITCH = re.compile(r"(?:\w+_)?(CUDA|GPU)")  # `DEMO_CUDA` may as well be a constant
_GPU_IN_A_NAME = re.compile(r"cuda|gpu", re.IGNORECASE)
_NEGATION = re.compile(r"(^|_)(NO|NOT|DONT|WITHOUT|DISABLED?)_")
_CPU_ONLY = re.compile(r"(\w+_)?(CPU_ONLY|ONLY_CPU)")


class Switch(NamedTuple):
    macro: str
    subject: str  # CUDA, GPU, HIP, ROCM or CPU
    files: int  # how many test it


def given_macros(project: Project) -> set[str]:
    """Those that the settings define."""
    settings = project.settings
    given = {define.partition("=")[0] for table in settings.all_options() for define in table.defines}
    return given.union(probe.define for probe in settings.probes)


def switches(project: Project) -> list[Switch]:
    """The most tested first."""
    facts = [project.scan.tree.facts[path] for path in project.scan.files]
    tested = Counter(macro for each in facts for macro in each.tested_macros)
    subjects = {macro: subject for macro in tested if (subject := _subject(macro, project))}
    for backend in BACKENDS:
        subjects.pop(project.settings.backend_define(backend), None)
    defined = subjects.keys() & {macro for each in facts for macro in each.macros} if subjects else ()
    found = [
        Switch(macro, subject, tested[macro])
        for macro, subject in subjects.items()
        if macro not in defined or _is_defined_too_locally(macro, project)
    ]
    return sorted(found, key=lambda each: (-each.files, each.macro))


def _subject(macro: str, project: Project) -> str:
    if macro.startswith("__") or _NEGATION.search(macro):
        return ""
    found = _SWITCH.fullmatch(macro)
    if found:
        return found[1] or found[2]
    found = _MAYBE_SWITCH.fullmatch(macro)
    if found and _guards_gpu_includes(macro, project):
        return found[1]
    return "CPU" if _CPU_ONLY.fullmatch(macro) else ""


def _guards_gpu_includes(macro: str, project: Project) -> bool:
    scan = project.scan
    return any(
        _GPU_IN_A_NAME.search(edge.spelling)
        or (edge.path in scan.files and scan.files[edge.path].kind == "cuda")
        or scan.table.header(edge.spelling) is not None
        for path, facts in scan.tree.facts.items()
        if macro in facts.tested_macros
        for edge in scan.tree.edges[path]
        if edge.guard == macro
    )


def _is_defined_too_locally(macro: str, project: Project) -> bool:
    """Only GPU sources define it, each for itself, and another source tests it too."""
    facts, files = project.scan.tree.facts, project.scan.files
    definers = {path for path, each in facts.items() if macro in each.macros}
    if any(
        path not in files or files[path].role == "header" or files[path].kind == "cpu" for path in definers
    ):
        return False
    others = (path for path, file in files.items() if file.role != "header" and path not in definers)
    return any(macro in facts[path].tested_macros for path in others)


def for_backend(found: list[Switch], backend: Backend) -> list[Switch]:
    """ROCm gets the CUDA branches, translated, unless the tree has branches of its own for it."""
    has_port = any(switch.subject in ("HIP", "ROCM") for switch in found)
    subjects = {
        "cpu": ("CPU",),
        "cuda": ("CUDA", "GPU"),
        "rocm": ("HIP", "ROCM", "GPU") if has_port else ("CUDA", "GPU"),
    }
    return [switch for switch in found if switch.subject in subjects[backend]]


def gpu_only_sources(project: Project, found: list[Switch]) -> list[str]:
    """CPU sources that are named for the GPU and test no switch, although their own header does.

    The header likely declares nothing without it, and the old build compiled them only with it.
    """
    facts, files = project.scan.tree.facts, project.scan.files
    macros = {switch.macro for switch in found if switch.subject in ("CUDA", "GPU")}
    return [
        path
        for path, file in (files.items() if macros else ())
        if file.kind == "cpu" and file.role == "source" and _GPU_IN_A_NAME.search(naming.parse(path).base)
        if facts[path].exports and macros.isdisjoint(facts[path].tested_macros)
        if path not in project.plan.left_out["cpu"] and not file.kind_reason.startswith("the setting")
        if any(
            naming.parse(header).base == naming.parse(path).base
            and macros.intersection(facts[header].tested_macros)
            for header in project.scan.tree.includes.edges[path]
        )
    ]
