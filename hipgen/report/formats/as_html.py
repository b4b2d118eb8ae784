"""The report as one page that loads nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from hipgen import __version__
from hipgen.base.diagnostics import printable
from hipgen.base.phrases import count
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.codes import load_codes
from hipgen.report.costs import costs, folder_tree
from hipgen.report.formats.as_text import exclusions
from hipgen.report.model import LEVELS, STATUSES, Finding, Report, TargetState

_DEAREST_FILES = 8


class TargetRow(NamedTuple):
    target: TargetState
    codes: list[str]  # of what blocks it, or else of its warnings


def render(report: Report) -> str:
    import jinja2
    from markupsafe import Markup

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    by_file: dict[str, list[tuple[int, Finding]]] = defaultdict(list)
    for index, finding in enumerate(report.findings):
        by_file[finding.path].append((index, finding))
    page = environment.get_template("page.html.j2").render(
        report=report,
        version=__version__,
        codes=load_codes(),
        count=count,
        levels=LEVELS,
        statuses=STATUSES,
        targets=sorted((_row(target, report) for target in report.targets), key=_worst_first),
        target_counts=Counter(target.status for target in report.targets),
        by_code=costs(report, lambda finding: finding.code),
        dearest_files=costs(report, lambda finding: finding.path)[:_DEAREST_FILES],
        top=folder_tree(report.sources),
        files=sorted(by_file.items(), key=lambda item: min(_rank(finding) for _, finding in item[1])),
        present_codes=sorted(Counter(finding.code for finding in report.findings).items()),
        suppressed=sum(bool(finding.suppressed_by) for finding in report.findings),
        exclusions=exclusions(report.proposals),
        style=Markup((TEMPLATES / "report" / "page.css").read_text(encoding="utf-8")),
        script=Markup((TEMPLATES / "report" / "page.js").read_text(encoding="utf-8")),
    )
    # Whatever the encoding of standard output, the page is the same.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _rank(finding: Finding) -> int:
    return len(LEVELS) if finding.suppressed_by else LEVELS.index(finding.level)


def _row(target: TargetState, report: Report) -> TargetRow:
    findings = [report.findings[index] for index in target.findings]
    return TargetRow(target, sorted({it.code for it in findings if it.blocks or target.status != "blocked"}))


def _worst_first(row: TargetRow) -> tuple[int, bool, str]:
    return STATUSES.index(row.target.status), not row.codes, row.target.name
