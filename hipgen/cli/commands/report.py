from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.git import folder_in_repository
from hipgen.doctor import zluda
from hipgen.migrate.hints import all_hints
from hipgen.migrate.own_build import about_own_build
from hipgen.pipeline.project import load
from hipgen.plan.project import Project
from hipgen.report.formats import as_html, as_json, as_sarif, as_text
from hipgen.report.make import make_report
from hipgen.report.model import Finding, Report, ZludaGap


def run(arguments: Namespace) -> int:
    if not arguments.build_command:
        project = load(arguments.directory)
        emit([*project.scan.diagnostics, *project.plan.diagnostics, *all_hints(project)])
        if about_own_build(project):
            message = "the targets and macros are guessed, and the project has a build of its own"
            remedy = "to report on what that compiles, add its command: hipgen report -- make"
            emit([Diagnostic("", 0, "note", "own-build", message, remedy)])
        return _report(project, arguments)
    from hipgen.record.preview import recorded_project

    with recorded_project(arguments.directory, arguments.build_command) as project:
        emit([*project.scan.diagnostics, *project.plan.diagnostics])
        return _report(project, arguments)


def _report(project: Project, arguments: Namespace) -> int:
    report = make_report(project, arguments.arch)[0]
    if arguments.compile and report.targets:
        added = _ask_the_compiler(project, report, arguments.arch)
        report = make_report(project, arguments.arch, added=added)[0]
    report = report._replace(zluda=_zluda_gaps(project))
    if arguments.format == "sarif":
        output = as_sarif.render(report, folder_in_repository(arguments.directory))
    else:
        output = {"text": as_text, "json": as_json, "html": as_html}[arguments.format].render(report)
    sys.stdout.write(output)
    return 1 if report.count("error") else 0


def _ask_the_compiler(project: Project, report: Report, architectures: Sequence[str]) -> list[Finding]:
    from hipgen.compile import Store, TranslationSettings, cache_folder
    from hipgen.doctor.machine import machine_for
    from hipgen.doctor.rocm import find_hip_compiler
    from hipgen.report.compiling import compiler_findings

    rocm, uses_torch = project.settings.rocm, project.scan.uses_torch
    named = architectures or rocm.architectures
    compiler = find_hip_compiler(named)
    # Each GPU costs another pass over every source, and they seldom differ in what compiles.
    compiler = compiler if named else compiler._replace(architectures=compiler.architectures[:1])
    translation = TranslationSettings.of(rocm, torch=uses_torch)._replace(
        root=str(project.root), fingerprint=project.scan.table.fingerprint
    )
    store = Store(cache_folder(), translation)
    store.remove_old_stores()
    machine = machine_for(project, compiler, Path(store.path("libraries", str(project.root))))
    return compiler_findings(project, report, machine, store)


def _zluda_gaps(project: Project) -> tuple[ZludaGap, ...]:
    """The libraries of the CUDA build that ZLUDA does not have in full."""
    needs = project.plan.needs("cuda")
    return tuple(
        ZludaGap(
            key, gap, zluda.describe_gap(project.catalog[key].title, gap), needs[key].path, needs[key].line
        )
        for key, gap in zluda.zluda_gaps(needs).items()
    )
