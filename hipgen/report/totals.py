"""The line in which `configure` sums up the report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hipgen.base.phrases import count
from hipgen.mirror.translations import Translations
from hipgen.report.destination import destination_of
from hipgen.report.files import Files
from hipgen.report.make import make_report
from hipgen.report.model import LEVELS, Report


class Totals(NamedTuple):
    line: str  # empty where there is nothing to port
    caches: Mapping[str, bytes]


def totals(translations: Translations) -> Totals:
    project = translations.project
    if all(file.kind == "cpu" for file in project.scan.files.values()) and not project.plan.on("rocm"):
        return Totals("", {})
    report, caches = make_report(project, translations=translations)
    advice = ": see hipgen report" if any(map(report.count, LEVELS)) else ""
    return Totals(describe(report) + advice, caches)


def prepare(translations: Translations, sources: Iterable[str]) -> Mapping[str, bytes]:
    """Reads ahead in what these sources include, and gives the cache that lets `totals` skip that."""
    project = translations.project
    files = Files(translations, destination_of(project, ()))
    files.observe(sorted(project.scan.tree.includes.reach(sources)))
    return files.caches()


def describe(report: Report) -> str:
    counts = [count(report.count(level), level) for level in LEVELS if report.count(level)]
    hidden = sum(bool(finding.suppressed_by) for finding in report.findings)
    found = (", ".join(counts) or "no findings") + (f" ({hidden} suppressed)" if hidden else "")
    unblocked = sum(target.status != "blocked" for target in report.targets)
    if not report.targets:
        return f"{found}; no ROCm targets"
    return f"{found}; {unblocked} of {count(len(report.targets), 'ROCm target')} without a known blocker"
