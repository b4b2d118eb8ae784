"""Marks the findings that a comment or the settings suppress."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hipgen.base.patterns import Patterns
from hipgen.cxx.source import Source
from hipgen.plan.project import Project
from hipgen.report.files import Files
from hipgen.report.left_out import about_setting
from hipgen.report.model import Finding

_COMMENT = re.compile(r"(?://|/\*)[^\n]*?hipgen: ?ignore\b(?:\[([^\]]*)\])?(.*?)(?:\*/|\\?$)")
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
    """The comment stands on the finding's line, or alone on the line above."""
    own, above = (source.line_text(finding.line - up).decode(errors="replace").strip() for up in (0, 1))
    finding = finding._replace(excerpt=own.removesuffix("\\").rstrip()[:_LONGEST_EXCERPT])
    for line in (own, above if above.startswith(("//", "/*")) else ""):
        comment = _COMMENT.search(line) if "hipgen:" in line else None
        if comment and (comment[1] is None or finding.code in comment[1].replace(",", " ").split()):
            return finding._replace(suppressed_by="comment", reason=comment[2].strip(" :-"))
    return finding
