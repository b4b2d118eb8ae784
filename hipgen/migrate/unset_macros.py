"""Macros that the sources count on, and that only the old build defined."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.catalog.backends import GPU_BACKENDS
from hipgen.migrate.old_build import passed_flags, passed_macros
from hipgen.migrate.switches import for_backend, given_macros, gpu_only_sources, switches
from hipgen.plan.project import Project
from hipgen.plan.torch_modules import NAME_MACRO

_MOST_FLAGS = 8


def unset_switches(project: Project) -> Iterator[Diagnostic]:
    """Without its switch a GPU target still builds, but with the GPU code compiled out."""
    every = switches(project)
    settings, facts = project.settings, project.scan.tree.facts
    lacking: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for backend in GPU_BACKENDS if settings.read_old_build else ():
        tables = [settings, settings.gpu(backend)]
        given = given_macros(
            project,
            [*tables, *(t for each in settings.targets.values() for t in (each, getattr(each, backend)))],
        )
        for group in for_backend(every, backend, project):
            macros = tuple(switch.macro for switch in group)
            # Whether to use a tree's own port is the user's choice, and PyTorch's rules rename its switch.
            is_needed = group[0].subject in ("CUDA", "GPU") and not (
                backend == "rocm" and macros[0] in project.scan.table.names
            )
            if is_needed and given.isdisjoint(macros):
                lacking[macros].append(backend)
    for macros, backends in lacking.items():
        path = next(path for path in project.scan.files if macros[0] in facts[path].tested_macros)
        where = " and ".join(f"[{backend}]" for backend in backends)
        message = f"nothing defines {some(list(macros))} for {where}, although GPU code seems to depend on it"
        remedy = f'if so, add defines = ["{macros[0]}"] under {where} in hipgen.toml'
        yield Diagnostic(path, 0, "warning", "unset-switch", message, remedy)
    if paths := gpu_only_sources(project, every):
        message = f"the CPU target has {some(paths)}, whose declarations seem to need a GPU switch"
        remedy = "list them as cuda under [classify], or as cpu if they do build there"
        yield Diagnostic(paths[0], 0, "note", "gpu-only-source", message, remedy)


def unset_module_names(project: Project) -> Iterator[Diagnostic]:
    """Such a module builds, under a name that nothing imports. PyTorch's macro gets a value from the plan."""
    for macro, path in _module_macros(project).items():
        if macro != NAME_MACRO and macro not in given_macros(project):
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
    """What the old build passes, and the sources need or would be changed by."""
    every, modules = passed_macros(project), _module_macros(project)
    for passed in every:
        if passed.needed_by and passed.macro not in modules:
            message = f"this uses {passed.macro}, which only {passed.path}:{passed.line} defines"
            remedy = f'add defines = ["{passed.define or passed.macro + "=VALUE"}"] to hipgen.toml'
            yield Diagnostic(passed.needed_by, 0, "warning", "unset-macro", message, remedy)
    tested = [each for each in every if each.is_always and not each.needed_by]
    if tested:  # `unset_switches` speaks of those
        of_backends = {switch.macro for switch in switches(project)}
        tested = [each for each in tested if each.macro not in of_backends]
    dropped = [(each.path, each.line, f"-D{each.define or each.macro}") for each in tested]
    dropped += [(each.path, each.line, each.flag) for each in passed_flags(project)]
    if dropped:
        path, line, _ = min(dropped)
        message = f"your own build always passes {', '.join(flag for *_, flag in dropped[:_MOST_FLAGS])}"
        message += f" and {len(dropped) - _MOST_FLAGS} more" if len(dropped) > _MOST_FLAGS else ""
        remedy = "add them to 'defines' and 'nvcc_flags', as 'hipgen init' does"
        remedy += ", or set read_old_build = false"
        yield Diagnostic(path, line, "warning", "dropped-flags", message + ", and hipgen does not", remedy)
