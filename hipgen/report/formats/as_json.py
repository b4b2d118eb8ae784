"""The report for scripts. docs/guides/report.md describes the keys."""

from __future__ import annotations

import json
from collections import defaultdict

from hipgen.report.costs import blockers
from hipgen.report.model import LEVELS, Report


def render(report: Report) -> str:
    blocked: dict[int, list[str]] = defaultdict(list)
    for target, errors in sorted(blockers(report, lambda index: index).items()):
        for index in errors:
            blocked[index].append(target)
    document = {
        "name": report.name,
        "rocm_version": report.rocm_version,
        "architectures": report.architectures,
        "totals": {f"{level}s": report.count(level) for level in LEVELS},
        "findings": [
            {
                "path": finding.path,
                "line": finding.line,
                "level": finding.level,
                "code": finding.code,
                "message": finding.message,
                "remedy": finding.remedy,
                "blocks": blocked[index],
            }
            for index, finding in enumerate(report.findings)
            if not finding.suppressed_by
        ],
        "suppressed": [
            {"path": it.path, "line": it.line, "code": it.code, "by": it.suppressed_by, "reason": it.reason}
            for it in report.findings
            if it.suppressed_by
        ],
        "targets": [{"name": it.name, "type": it.type, "status": it.status} for it in report.targets],
        "sources": [{"path": path, "status": status} for path, status in report.sources.items()],
        "exclusions": [proposal._asdict() for proposal in report.proposals],
        "zluda": [gap._asdict() for gap in report.zluda],
    }
    return json.dumps(document, indent=2) + "\n"
