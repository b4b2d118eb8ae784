"""Includes that neither the tree nor a known library has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.base.watch import ABSENT
from hipgen.migrate.old_build import read_start
from hipgen.plan.project import Project
from hipgen.scan.branches import ALWAYS
from hipgen.scan.includes import is_outside, is_system_header, normal

_Place = tuple[str, int]
# The compiler's, the system's and Python's, beyond those that a file of the tree must not hide.
_COMES_WITH_A_TOOLCHAIN = re.compile(
    r"\w*intrin\.h|arm_\w+\.h|(cxxabi|mm_malloc|paths|sysexits|syscall|aio|mqueue|unwind|quadmath|values)\.h"
    r"|(ext|experimental|tr1|parallel|net|mach|sanitizer)/.*|[a-z_]+|(direct|conio|winsock2?|tchar)\.h"
    r"|(structmember|pythread|compile|traceback|datetime|marshal|longintrepr|[a-z]+object)\.h"
)
_TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmake.in", ".cmakein", ".template", ".tmpl", ".meson")
_BLANK = re.compile(rb"@(\w+)@|\$\{(\w+)\}|#\s*(?:cmakedefine(?:01)?|mesondefine)\s+(\w+)")
_USES_CUDA = re.compile(rb"\bcuda[A-Z]\w+|include\s*[<\"]cuda")


def missing_headers(project: Project) -> Iterator[Diagnostic]:
    tables = project.settings.all_options()
    outside = [folder for table in tables for folder in table.include_dirs if is_outside(normal(folder))]
    missing = _unknown_includes(project)
    templates = _templates(project, missing)
    unknown = []
    for spelling, place in missing.items():
        tried = (os.path.join(folder, spelling) for folder in outside)
        found = next((path for path in tried if project.watch.file(path) != ABSENT), None)
        if found:
            yield from _untranslated(project, spelling, found, place)
        elif spelling in templates:
            yield _generated(project, spelling, templates[spelling], place)
        else:
            unknown.append(spelling)
    if unknown:
        message = f"neither the tree nor a library that hipgen knows has {some(unknown)}"
        remedy = "unless the compiler finds it by itself, declare its library under [libraries]"
        remedy += ", or generate it and name its folder in 'include_dirs'"
        yield Diagnostic(*missing[unknown[0]], "note", "header-not-in-tree", message, remedy)


def _unknown_includes(project: Project) -> dict[str, _Place]:
    """Those that a compiler will certainly meet, each with its first place."""
    tree = project.scan.tree
    compiled = {source.path for target in project.plan.targets for source in target.sources}
    places: dict[str, _Place] = {}
    for path in sorted(tree.certain_includes.reach(compiled)):
        for edge in tree.outside_includes[path]:
            if edge.guard == ALWAYS and edge.spelling not in places:
                places[edge.spelling] = path, edge.line
    return {
        spelling: place
        for spelling, place in places.items()
        if not is_system_header(spelling)
        and not _COMES_WITH_A_TOOLCHAIN.fullmatch(spelling)
        and project.catalog.of_header(spelling) is None
        and project.scan.table.header(spelling) is None
    }


def _templates(project: Project, missing: Mapping[str, _Place]) -> dict[str, str]:
    """For a header, the file that the old build makes it from: `config.h.in` for `lib/config.h`."""
    files: Sequence[str] = project.scan.listing.files if missing else ()
    candidates = [path for path in files if path.endswith(_TEMPLATE_SUFFIXES)]
    by_name = {path.rpartition("/")[2]: path for path in reversed(candidates)}
    found = {}
    for spelling in missing:
        names = (spelling.rpartition("/")[2] + suffix for suffix in _TEMPLATE_SUFFIXES)
        name = next((name for name in names if name in by_name), None)
        if name:
            tail = f"/{spelling.rpartition('/')[0]}/{name}"
            found[spelling] = next((path for path in candidates if f"/{path}".endswith(tail)), by_name[name])
    return found


def _generated(project: Project, spelling: str, template: str, place: _Place) -> Diagnostic:
    found = _BLANK.findall(read_start(project, template))
    blanks = list(dict.fromkeys(b"".join(groups).decode() for groups in found))
    message = f"{spelling} is missing: the old build makes it from {template}"
    remedy = f"copy that to a path in the tree that ends in {spelling} and that git does not ignore"
    remedy += f", and fill in {some(blanks)}" if blanks else ""
    return Diagnostic(*place, "warning", "generated-header", message, remedy)


def _untranslated(project: Project, spelling: str, path: str, place: _Place) -> Iterator[Diagnostic]:
    if project.plan.on("rocm") and (path.endswith(".cuh") or _USES_CUDA.search(read_start(project, path))):
        message = f"{spelling} uses CUDA but is outside the tree, so ROCm targets get it untranslated"
        yield Diagnostic(*place, "warning", "outside-include", message, "copy its folder into the tree")
