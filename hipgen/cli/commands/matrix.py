from __future__ import annotations

import sys
from argparse import Namespace

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.matrix import formats, matrix, workflow
from hipgen.pipeline.project import load


def run(arguments: Namespace) -> int:
    project = load(arguments.directory)
    jobs, diagnostics = matrix(project)
    emit(diagnostics)
    if not arguments.workflow:
        sys.stdout.write(formats.github(jobs) if arguments.format == "github" else formats.gitlab(jobs))
        return 0

    sys.stdout.write(workflow.workflow(project, jobs, arguments.format))
    if not workflow.requirement(project):
        message = "the workflow does not know where to install hipgen from"
        remedy = "set 'matrix.requirement', or the CI variable HIPGEN_REQUIREMENT, to a git URL or a wheel"
        emit([Diagnostic("", 0, "warning", "no-requirement", message, remedy)])
    return 0
