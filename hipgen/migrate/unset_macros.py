"""Macros that the sources count on, and that only the old build defined."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.migrate.old_build import passed_macros
from hipgen.migrate.switches import for_backend, given_macros, gpu_only_sources, switches
from hipgen.plan.project import Project


def unset_switches(project: Project) -> Iterator[Diagnostic]:
    """Without its switch a GPU target still builds, but with the GPU code compiled out."""
    every = switches(project)
    found = for_backend(every, "cuda")
    if found and given_macros(project).isdisjoint(switch.macro for switch in found):
        macro, facts = found[0].macro, project.scan.tree.facts
        path = next(path for path in project.scan.files if macro in facts[path].tested_macros)
        message = (
            f"nothing defines {some([switch.macro for switch in found])}, which GPU code seems to depend on"
        )
        remedy = f'if so, add defines = ["{macro}"] under [cuda] and [rocm] in hipgen.toml'
        yield Diagnostic(path, 0, "warning", "unset-switch", message, remedy)
    if paths := gpu_only_sources(project, every):
        message = f"the CPU target has {some(paths)}, whose declarations seem to need a GPU switch"
        remedy = "list them as cuda under [classify], or as cpu if they do build there"
        yield Diagnostic(paths[0], 0, "note", "gpu-only-source", message, remedy)


def unset_module_names(project: Project) -> Iterator[Diagnostic]:
    """Such a module builds, under a name that nothing imports."""
    for macro, path in _module_macros(project).items():
        if macro not in given_macros(project):
            message = f"nothing defines {macro}, so that will be the module's name"
            remedy = f'add defines = ["{macro}=NAME"] to hipgen.toml'
            yield Diagnostic(path, 0, "warning", "unset-macro", message, remedy)


def _module_macros(project: Project) -> dict[str, str]:
    facts = project.scan.tree.facts
    return {
        target.output: source.path
        for target in project.plan.targets
        if target.type == "module" and target.output.isupper() and "NAME" in target.output
        for source in target.sources
        if facts[source.path].python_module
    }


def unset_macros(project: Project) -> Iterator[Diagnostic]:
    for passed in passed_macros(project):
        if passed.needed_by and passed.macro not in _module_macros(project):
            message = f"this uses {passed.macro}, which only {passed.path}:{passed.line} defines"
            remedy = f'add defines = ["{passed.define or passed.macro + "=VALUE"}"] to hipgen.toml'
            yield Diagnostic(passed.needed_by, 0, "warning", "unset-macro", message, remedy)
