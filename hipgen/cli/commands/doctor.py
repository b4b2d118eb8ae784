"""`hipgen doctor`: what this machine can build and run, why not, and the remedy."""

from __future__ import annotations

import argparse

from hipgen.doctor.examine import examine
from hipgen.doctor.output import as_json, as_text
from hipgen.doctor.own_build import own_build_section
from hipgen.doctor.tree import read_wishes
from hipgen.migrate.own_build import about_own_build
from hipgen.pipeline.project import load


def run(arguments: argparse.Namespace) -> int:
    project = load(arguments.directory)
    sections = examine(read_wishes(project, arguments.arch or ()))
    if about_own_build(project):
        rocm = next(section for section in sections if section.preset == "rocm")
        sections.append(own_build_section(arguments.directory, rocm))
    print(as_json(sections) if arguments.json else as_text(sections))
    return int(any(finding.level == "error" for section in sections for finding in section.findings))
