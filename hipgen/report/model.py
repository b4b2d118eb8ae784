"""What a report consists of."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from hipgen.base.diagnostics import Diagnostic, Level
from hipgen.catalog.codes import load_codes

LEVELS: tuple[Level, ...] = ("error", "warning", "note")
Status = Literal["blocked", "check", "ready"]
STATUSES: tuple[Status, ...] = ("blocked", "check", "ready")


class Finding(NamedTuple):
    path: str
    line: int
    level: Level
    code: str
    message: str
    remedy: str
    sources: frozenset[str] = frozenset()  # the compiled files that it concerns
    suppressed_by: Literal["", "comment", "config"] = ""
    reason: str = ""  # why it is suppressed
    excerpt: str = ""  # the text of its line

    @property
    def blocks(self) -> bool:
        return self.level == "error" and not self.suppressed_by

    @property
    def stops_the_build(self) -> bool:
        return self.blocks and not load_codes()[self.code].at_run_time

    @property
    def diagnostic(self) -> Diagnostic:
        return Diagnostic(self.path, self.line, self.level, self.code, self.message, self.remedy)


class TargetState(NamedTuple):
    name: str
    type: str
    status: Status
    findings: tuple[int, ...]  # indices of the errors and warnings in its own sources
    blocked_through: tuple[str, ...]  # the libraries that it links and that do not build
    linked_findings: tuple[int, ...] = ()  # indices of the errors in what it links of those


class Proposal(NamedTuple):
    """An entry for `[[rocm.exclude]]`."""

    paths: tuple[str, ...]
    reason: str


class ZludaGap(NamedTuple):
    library: str
    support: str
    message: str
    path: str
    line: int


class Report(NamedTuple):
    name: str
    rocm_version: str
    architectures: tuple[str, ...]
    findings: tuple[Finding, ...]  # by file and line, with the suppressed ones
    targets: tuple[TargetState, ...]
    sources: Mapping[str, Status]  # every file that ROCm targets compile
    proposals: tuple[Proposal, ...]
    zluda: tuple[ZludaGap, ...]

    def count(self, level: Level) -> int:
        return sum(finding.level == level and not finding.suppressed_by for finding in self.findings)
