"""The test step of `hipgen build`, which passes only if there are tests and none was quietly left out."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from hipgen.base import executables
from hipgen.base.phrases import count, some
from hipgen.plan.project import Project

_RESULTS = "CMakeFiles/hipgen-tests.xml"


class TestRun(NamedTuple):
    passed: bool
    tests: int
    remark: str  # for the line that sums up the backend


def run_tests(folder: Path, project: Project, backend: str) -> TestRun:
    results = folder / _RESULTS
    results.unlink(missing_ok=True)
    command = [executables.ctest(), "--test-dir", str(folder), "-C", "Release", "--output-on-failure"]
    status = subprocess.run([*command, "--output-junit", str(results)], env=executables.environment())
    totals = ElementTree.parse(results).getroot().attrib if results.exists() else {}
    tests, skipped = int(totals.get("tests", 0)), int(totals.get("skipped", 0))
    if status.returncode:
        return TestRun(False, tests, ", but tests failed")
    if unbuilt := sorted(set(_unbuilt_tests(project, backend))):
        return TestRun(
            False, tests, f", but not the tests in {some(unbuilt)}; 'hipgen explain FILE' says why"
        )
    if skipped:
        return TestRun(True, tests, f"; {skipped} of {count(tests, 'test')} did not run, for lack of a GPU")
    return TestRun(True, tests, "" if tests else "; it has no tests")


def _unbuilt_tests(project: Project, backend: str) -> Iterator[str]:
    """Not those that the settings exclude, nor those of another backend."""
    plan = project.plan
    yield from (
        each.path for each in plan.diagnostics if each.code in ("test-without-main", "tests-not-built")
    )
    left_out = next(omissions for each, omissions in plan.left_out.items() if each == backend)
    for path, why in left_out.items():
        while why.cause == "calls" and why.because_of in left_out:
            why = left_out[why.because_of]
        if project.scan.files[path].role == "test" and why.cause == "no-twin":
            yield path
