"""The report for a terminal or an editor's list of errors."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import printable
from hipgen.base.phrases import count
from hipgen.catalog.codes import load_codes
from hipgen.report.costs import costs
from hipgen.report.model import Proposal, Report
from hipgen.report.totals import describe


def render(report: Report) -> str:
    entries = exclusions(report.proposals)
    aim = f"ROCm {report.rocm_version} ({', '.join(report.architectures)})"
    sections = [
        list(_findings(report)),
        list(_costs(report)),
        ["To build the rest, add to hipgen.toml:", "", *entries] if entries else [],
        list(_zluda(report)),
        [f"{report.name} on {aim}: {describe(report)}"],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines) + "\n"


def exclusions(proposals: Sequence[Proposal]) -> list[str]:
    """The lines of TOML. JSON's strings are TOML's too."""
    lines: list[str] = []
    for proposal in proposals:
        paths = [json.dumps(path, ensure_ascii=False) for path in proposal.paths]
        listed = (
            [f"paths = [{paths[0]}]"] if len(paths) == 1 else ["paths = [", *(f"  {p}," for p in paths), "]"]
        )
        lines += ["", "[[rocm.exclude]]", *listed, f"reason = {json.dumps(proposal.reason)}"]
    return lines[1:]


def _findings(report: Report) -> Iterator[str]:
    """A remedy is given once in each file."""
    given = set()
    for finding in report.findings:
        if not finding.suppressed_by:
            advice = finding.path, finding.remedy
            yield str(finding.diagnostic._replace(remedy="" if advice in given else finding.remedy))
            given.add(advice)


def _costs(report: Report) -> Iterator[str]:
    found = costs(report, lambda finding: finding.code)
    if len(found) > 1:
        yield "What blocks the most:"
        for cost in found:
            blocked = f"{count(cost.targets, 'target')}, {count(cost.sources, 'source')}"
            yield f"  {load_codes()[cost.cause].title:<30}{blocked}, {count(cost.errors, 'error')}"


def _zluda(report: Report) -> Iterator[str]:
    if report.zluda:
        yield "If you run the CUDA build on ZLUDA instead:"
        yield from (f"  {gap.message}, which {gap.path} uses" for gap in report.zluda)
