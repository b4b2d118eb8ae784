"""Macros that a tree tests but never defines, and whose names say that they switch a backend on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.plan.project import Project
from hipgen.scan import naming
from hipgen.settings.model import Options

_SUBJECT = "CUDA|GPU|HIP|ROCM"
_SWITCH = re.compile(
    rf"(?:\w+_)?(?:USE|USING|WITH|HAVE|HAS|ENABLE|BUILD|BACKEND)_({_SUBJECT})_*"
    rf"|(?:\w+_)?({_SUBJECT})_(?:ENABLED?|FOUND|AVAILABLE|SUPPORT|BACKEND|BUILD)_*"
)
_MAYBE_SWITCH = re.compile(r"(?:\w+_)?(CUDA|GPU)")  # `DEMO_CUDA` may as well be a constant
_GPU_IN_A_NAME = re.compile(r"cuda|gpu", re.IGNORECASE)
_NEGATION = re.compile(r"(^|_)(NO|NOT|DONT|WITHOUT|DISABLED?)_")
_CPU_ONLY = re.compile(r"(\w+_)?(CPU_ONLY|ONLY_CPU)")


class OldBuildSwitch(NamedTuple):
    macro: str
    subject: str  # CUDA, GPU, HIP, ROCM or CPU
    files: int  # how many test it


def given_macros(project: Project, tables: Sequence[Options] = ()) -> set[str]:
    """Those that the settings define, in these tables or in any."""
    settings = project.settings
    defines = [define for table in tables for define in table.defines] if tables else settings.all_defines()
    defines += [define for switch in settings.options.values() for define in switch.defines]
    given = {define.partition("=")[0] for define in defines}
    return given.union(probe.define for probe in settings.probes)


def switches(project: Project) -> list[OldBuildSwitch]:
    """The most tested first."""
    facts = [project.scan.tree.facts[path] for path in project.scan.files]
    tested = Counter(macro for each in facts for macro in each.tested_macros)
    subjects = {macro: subject for macro in tested if (subject := _subject(macro, project))}
    for backend in BACKENDS:
        subjects.pop(project.settings.backend_define(backend), None)
    defined = subjects.keys() & {macro for each in facts for macro in each.macros} if subjects else ()
    found = [
        OldBuildSwitch(macro, subject, tested[macro])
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


def for_backend(
    found: list[OldBuildSwitch], backend: Backend, project: Project
) -> list[list[OldBuildSwitch]]:
    """The groups of switches of each of which a backend needs one.

    ROCm gets the CUDA branches, translated, unless the tree has a branch of its own beside each of them.
    """
    ported = [switch for switch in found if switch.subject in ("HIP", "ROCM")]
    of_cuda = [switch for switch in found if switch.subject in ("CUDA", "GPU")]
    macros = {switch.macro for switch in ported}
    shared = [
        switch
        for switch in of_cuda
        if not ported or switch.subject == "GPU" or _stands_for_any_gpu(switch.macro, macros, project)
    ]
    groups = {
        "cpu": [[each for each in found if each.subject == "CPU"]],
        "cuda": [of_cuda],
        "rocm": [shared, ported],
    }
    return [group for group in groups[backend] if group]


def _stands_for_any_gpu(macro: str, of_rocm: set[str], project: Project) -> bool:
    """Some file tests it with no branch for ROCm, or includes HIP's headers inside its branch."""
    tree, files = project.scan.tree, project.scan.files
    # A file that hand-written HIP replaces, or that serves only such files, is none of ROCm's business.
    compiled = [path for path, file in files.items() if file.role != "header"]
    reached = tree.includes.reach(path for path in compiled if path not in project.plan.left_out["rocm"])
    return any(
        of_rocm.isdisjoint(tree.facts[path].tested_macros)
        or any(edge.guard == macro and edge.spelling.startswith("hip/") for edge in tree.edges[path])
        for path in reached
        if macro in tree.facts[path].tested_macros
    )


def gpu_only_sources(project: Project, found: list[OldBuildSwitch]) -> list[str]:
    """CPU sources that are named for the GPU and test no switch, although their own header does.

    The header likely declares nothing without it, and the old build compiled them only with it.
    """
    facts, files = project.scan.tree.facts, project.scan.files
    macros = {switch.macro for switch in found if switch.subject in ("CUDA", "GPU")}
    stated = Patterns(project.settings.classify.cpu)
    return [
        path
        for path, file in (files.items() if macros else ())
        if file.kind == "cpu" and file.role == "source" and _GPU_IN_A_NAME.search(naming.parse(path).base)
        if facts[path].exports and macros.isdisjoint(facts[path].tested_macros)
        if path not in project.plan.left_out["cpu"] and path not in stated
        if any(
            naming.parse(header).base == naming.parse(path).base
            and macros.intersection(facts[header].tested_macros)
            for header in project.scan.tree.includes.edges[path]
        )
    ]
