"""What an old build supplied and hipgen cannot know of, noticed before a compiler trips over it."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.diagnostics import Diagnostic
from hipgen.project import Project
from hipgen.scan.branches import ALWAYS
from hipgen.scan.includes import is_outside, is_system_header, normal
from hipgen.starter.switches import for_backend, switches
from hipgen.summary import some


def hints(project: Project) -> Iterator[Diagnostic]:
    yield from _unset_switches(project)
    yield from _missing_headers(project)


def _unset_switches(project: Project) -> Iterator[Diagnostic]:
    """Without its switch a GPU target still builds, but with the GPU code compiled out."""
    given = {define.partition("=")[0] for table in project.settings.all_options() for define in table.defines}
    given.update(probe.define for probe in project.settings.probes)
    found = for_backend(switches(project), "cuda")
    if found and given.isdisjoint(switch.macro for switch in found):
        macro = found[0].macro
        path = next(
            path for path in project.scan.files if macro in project.scan.tree.facts[path].tested_macros
        )
        message = (
            f"nothing defines {some([switch.macro for switch in found])}, which GPU code seems to depend on"
        )
        remedy = f'if so, add defines = ["{macro}"] under [cuda] and [rocm] in hipgen.toml'
        yield Diagnostic(path, 0, "warning", "unset-switch", message, remedy)


def _missing_headers(project: Project) -> Iterator[Diagnostic]:
    """A quoted include is meant to be the project's own, so one that is not there is likely generated."""
    tree, tables = project.scan.tree, project.settings.all_options()
    if any(is_outside(normal(folder)) for table in tables for folder in table.include_dirs):
        return
    compiled = {source.path for target in project.plan.targets for source in target.sources}
    missing: dict[str, tuple[str, int]] = {}
    for path in sorted(tree.certain_includes.reach(compiled)):
        outside = {edge.spelling for edge in tree.outside_includes[path]}
        for spelling, angled, line, guard in tree.facts[path].includes if outside else ():
            if not angled and guard == ALWAYS and spelling in outside:
                missing.setdefault(spelling, (path, line))
    unknown = [
        spelling
        for spelling in missing
        if not is_system_header(spelling)
        and project.catalog.of_header(spelling) is None
        and project.scan.table.header(spelling) is None
    ]
    if unknown:
        message = f"the tree does not have {some(unknown)}"
        remedy = "unless the compiler finds them itself, generate them or name their folder in 'include_dirs'"
        yield Diagnostic(*missing[unknown[0]], "note", "header-not-in-tree", message, remedy)
