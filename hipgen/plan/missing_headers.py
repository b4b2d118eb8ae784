"""Includes that neither the tree nor a known library has."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hipgen.base.graph import Graph
from hipgen.base.watch import ABSENT
from hipgen.catalog.system_headers import is_system_header
from hipgen.plan.model import Target, TargetSource
from hipgen.plan.project import Project
from hipgen.scan.branches import ALWAYS
from hipgen.scan.includes import is_outside, normal

# The compiler's, the system's and Python's, beyond those that a file of the tree must not hide.
_COMES_WITH_A_TOOLCHAIN = re.compile(
    r"\w*intrin\.h|arm_\w+\.h|(cxxabi|mm_malloc|paths|sysexits|syscall|aio|mqueue|unwind|quadmath|values)\.h"
    r"|(ext|experimental|tr1|parallel|net|mach|sanitizer)/.*|[a-z_]+|(direct|conio|winsock2?|tchar)\.h"
    r"|(structmember|pythread|compile|traceback|datetime|marshal|longintrepr|[a-z]+object)\.h"
)
_SYSTEM_FOLDERS = ("/usr/include", "/usr/local/include")
_TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmake.in", ".cmakein", ".template", ".tmpl", ".meson")


class MissingHeader(NamedTuple):
    spelling: str
    places: list[tuple[str, int]]
    outside: str  # the file, if a folder outside the tree that the settings name has it
    is_installed: bool  # the compiler finds it by itself
    template: str  # the file that the old build seems to make it from


def find_missing_headers(project: Project, targets: Sequence[Target]) -> Iterator[MissingHeader]:
    """Those that a compiler will certainly meet in these targets."""
    folders = [folder for table in project.settings.all_options() for folder in table.include_dirs]
    folders += _folders_in_flags(project)
    outside = [folder for folder in folders if is_outside(normal(folder))]
    links_others = any(table.link_libraries for table in project.settings.all_options())
    missing = _unknown_includes(project, targets)
    templates = _templates(project, missing)
    for spelling, places in missing.items():
        tried = [spelling] if os.path.isabs(spelling) else [os.path.join(each, spelling) for each in outside]
        found = next((path for path in tried if project.watch.file(path) != ABSENT), "")
        is_installed = any(os.path.exists(os.path.join(each, spelling)) for each in _SYSTEM_FOLDERS)
        if not (is_installed and links_others):
            yield MissingHeader(spelling, places, found, is_installed, templates.get(spelling, ""))


def _folders_in_flags(project: Project) -> Iterator[str]:
    for table in project.settings.all_options():
        flags = " ".join([*table.flags, *getattr(table, "host_flags", ())])
        yield from re.findall(r"(?:^| )(?:-I|-isystem) ?(\S+)", flags)


def _unknown_includes(project: Project, targets: Sequence[Target]) -> dict[str, list[tuple[str, int]]]:
    tree = project.scan.tree
    compiled: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for target in targets:
        compiled[target.defines].update(
            each.path for each in target.sources if not _needs_windows(target, each)
        )
    guards = {edge.guard for edges in tree.edges.values() for edge in edges}
    by_switches: dict[frozenset[str], set[str]] = defaultdict(set)
    for defines, paths in compiled.items():
        on = {define.partition("=")[0] for define in defines if not define.endswith("=0")}
        by_switches[frozenset([ALWAYS, *(on & guards)])] |= paths
    places: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for switches, paths in by_switches.items():
        graph = tree.certain_includes
        if len(switches) > 1:
            graph = Graph(
                {
                    p: [e.path for e in edges if e.path and e.guard in switches]
                    for p, edges in tree.edges.items()
                }
            )
        for path in graph.reach(paths):
            for edge in tree.outside_includes[path]:
                if edge.guard in switches:
                    places[edge.spelling].add((path, edge.line))
    unknown = {
        spelling: sorted(found)
        for spelling, found in places.items()
        if not is_system_header(spelling)
        and not _COMES_WITH_A_TOOLCHAIN.fullmatch(spelling)
        and project.catalog.of_header(spelling) is None
        and project.scan.table.header(spelling) is None
    }
    return dict(sorted(unknown.items(), key=lambda item: item[1]))


def _needs_windows(target: Target, source: TargetSource) -> bool:
    return any(condition.windows for condition in (*target.conditions, *source.conditions))


def _templates(project: Project, missing: Collection[str]) -> dict[str, str]:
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
