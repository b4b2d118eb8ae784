"""Marks the findings that a comment or the settings suppress."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from hipgen.base.patterns import Patterns
from hipgen.cxx.source import Source
from hipgen.plan.project import Project
from hipgen.port.ignore_comments import reason_to_ignore
from hipgen.report.files import Files
from hipgen.report.left_out import about_setting
from hipgen.report.model import Finding

_LONGEST_EXCERPT = 200


def suppressed(findings: Sequence[Finding], project: Project, files: Files) -> Iterator[Finding]:
    """The findings, which are sorted by file, each with its line's text; then notes on idle entries."""
    entries = [(entry, Patterns(entry.paths)) for entry in project.settings.report.suppress]
    idle = set(range(len(entries)))
    for path, group in groupby(findings, lambda finding: finding.path):
        is_source = path in project.scan.tree.facts
        applying = [
            (index, entry) for index, (entry, paths) in enumerate(entries) if not entry.paths or path in paths
        ]
        for finding in group:
            if is_source and finding.line:
                finding = _with_comment(finding, files.source(path))
            for index, entry in applying:
                if finding.code in entry.codes:
                    idle.discard(index)
                    if not finding.suppressed_by:
                        finding = finding._replace(suppressed_by="config", reason=entry.reason)
            yield finding
    for index in sorted(idle):
        yield about_setting(
            project, ("report", "suppress", index), "unused-suppression", "matches no finding"
        )


def _with_comment(finding: Finding, source: Source) -> Finding:
    text = source.line_text(finding.line).decode(errors="replace").strip()
    finding = finding._replace(excerpt=text.removesuffix("\\").rstrip()[:_LONGEST_EXCERPT])
    reason = reason_to_ignore(source, finding.line, finding.code)
    return finding if reason is None else finding._replace(suppressed_by="comment", reason=reason)
