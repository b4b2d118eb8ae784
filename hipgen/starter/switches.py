"""Macros that a tree tests but never defines, and whose names say that they switch a backend on."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from hipgen.project import Project
from hipgen.settings.model import BACKENDS, Backend

_SUBJECT = "CUDA|GPU|HIP|ROCM"
_SWITCH = re.compile(
    rf"(?:\w+_)?(?:USE|USING|WITH|HAVE|HAS|ENABLE|BUILD|BACKEND)_({_SUBJECT})_*"
    rf"|(?:\w+_)?({_SUBJECT})_(?:ENABLED?|FOUND|AVAILABLE|SUPPORT|BACKEND|BUILD)_*"
)
_NEGATION = re.compile(r"(^|_)(NO|NOT|DONT|WITHOUT|DISABLED?)_")
_CPU_ONLY = re.compile(r"(\w+_)?(CPU_ONLY|ONLY_CPU)")


class Switch(NamedTuple):
    macro: str
    subject: str  # CUDA, GPU, HIP, ROCM or CPU
    files: int  # how many test it


def switches(project: Project) -> list[Switch]:
    """The most tested first."""
    facts = [project.scan.tree.facts[path] for path in project.scan.files]
    defined = {macro for each in facts for macro in each.macros}
    defined.update(map(project.settings.backend_define, BACKENDS))
    tested = Counter(macro for each in facts for macro in each.tested_macros if macro not in defined)
    found = [Switch(macro, _subject(macro), files) for macro, files in tested.items()]
    return sorted((each for each in found if each.subject), key=lambda each: (-each.files, each.macro))


def _subject(macro: str) -> str:
    if macro.startswith("__") or _NEGATION.search(macro):
        return ""
    found = _SWITCH.fullmatch(macro)
    return found[1] or found[2] if found else "CPU" if _CPU_ONLY.fullmatch(macro) else ""


def for_backend(found: list[Switch], backend: Backend) -> list[Switch]:
    """ROCm gets the CUDA branches, translated, unless the tree has branches of its own for it."""
    has_port = any(switch.subject in ("HIP", "ROCM") for switch in found)
    subjects = {
        "cpu": ("CPU",),
        "cuda": ("CUDA", "GPU"),
        "rocm": ("HIP", "ROCM", "GPU") if has_port else ("CUDA", "GPU"),
    }
    return [switch for switch in found if switch.subject in subjects[backend]]
