"""What an old build supplied and hipgen cannot know of, noticed before a compiler trips over it."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import some
from hipgen.migrate.missing_headers import missing_headers
from hipgen.migrate.unset_macros import unset_macros, unset_module_names, unset_switches
from hipgen.plan.project import Project


def all_hints(project: Project) -> Iterator[Diagnostic]:
    yield from unset_switches(project)
    yield from unset_module_names(project)
    yield from missing_headers(project)
    yield from _uncompiled_cython(project)
    yield from unset_macros(project)


def _uncompiled_cython(project: Project) -> Iterator[Diagnostic]:
    files = project.scan.files
    stated = {entry.cython for entry in project.settings.generate.values()}
    paths = [
        path
        for path in project.scan.listing.files
        if path.endswith(".pyx") and path not in stated
        if not any(path[:-3] + suffix in files for suffix in ("c", "cpp", "cu"))
    ]
    if paths and project.settings.infer_targets:
        message = f"no module is built from {some(paths)}"
        remedy = f'add cython = "{paths[0]}" under [generate."{paths[0][:-3]}cpp"]'
        yield Diagnostic(paths[0], 0, "note", "cython", message, remedy)
