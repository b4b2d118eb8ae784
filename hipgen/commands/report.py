from __future__ import annotations

import sys
from argparse import Namespace

from hipgen.diagnostics import emit
from hipgen.git import folder_in_repository
from hipgen.hints import all_hints
from hipgen.project import load
from hipgen.report.formats import as_html, as_json, as_sarif, as_text
from hipgen.report.make import make_report, zluda_gaps


def run(arguments: Namespace) -> int:
    project = load(arguments.directory)
    emit([*project.scan.diagnostics, *project.plan.diagnostics, *all_hints(project)])
    report = make_report(project, arguments.arch)[0]._replace(zluda=zluda_gaps(project))
    if arguments.format == "sarif":
        output = as_sarif.render(report, folder_in_repository(project.root))
    else:
        output = {"text": as_text, "json": as_json, "html": as_html}[arguments.format].render(report)
    sys.stdout.write(output)
    return 1 if report.count("error") else 0
