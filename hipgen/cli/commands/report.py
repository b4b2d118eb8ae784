from __future__ import annotations

import sys
from argparse import Namespace

from hipgen.base.diagnostics import emit
from hipgen.base.git import folder_in_repository
from hipgen.doctor import zluda
from hipgen.migrate.hints import all_hints
from hipgen.pipeline.project import load
from hipgen.plan.project import Project
from hipgen.report.formats import as_html, as_json, as_sarif, as_text
from hipgen.report.make import make_report
from hipgen.report.model import ZludaGap


def run(arguments: Namespace) -> int:
    project = load(arguments.directory)
    emit([*project.scan.diagnostics, *project.plan.diagnostics, *all_hints(project)])
    report = make_report(project, arguments.arch)[0]._replace(zluda=_zluda_gaps(project))
    if arguments.format == "sarif":
        output = as_sarif.render(report, folder_in_repository(project.root))
    else:
        output = {"text": as_text, "json": as_json, "html": as_html}[arguments.format].render(report)
    sys.stdout.write(output)
    return 1 if report.count("error") else 0


def _zluda_gaps(project: Project) -> tuple[ZludaGap, ...]:
    """The libraries of the CUDA build that ZLUDA does not have in full."""
    needs = project.plan.needs("cuda")
    return tuple(
        ZludaGap(
            key, gap, zluda.describe_gap(project.catalog[key].title, gap), needs[key].path, needs[key].line
        )
        for key, gap in zluda.zluda_gaps(needs).items()
    )
