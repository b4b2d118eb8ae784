"""Makes the report of a project."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from hipgen.mirror.translations import Translations
from hipgen.plan.model import linked_sources
from hipgen.plan.project import Project
from hipgen.report import left_out
from hipgen.report.analysis import Analysis
from hipgen.report.destination import destination_of
from hipgen.report.files import Files
from hipgen.report.missing_headers import missing_headers
from hipgen.report.model import LEVELS, Finding, Report, Status, TargetState
from hipgen.report.suppression import suppressed
from hipgen.report.units import ReportedUnit, units_of


def make_report(
    project: Project,
    architectures: Sequence[str] = (),
    translations: Translations | None = None,
    added: Iterable[Finding] = (),
) -> tuple[Report, Mapping[str, bytes]]:
    """`added` are findings from elsewhere, such as a compiler. Also gives the cache files worth storing."""
    destination = destination_of(project, architectures)
    units, files = units_of(project), Files(translations or Translations(project), destination)
    compiled, if_compiled = Analysis(project, units, destination, files).findings()
    explained = {(each.path, each.line) for each in compiled if each.level == "error"}
    found = [
        *compiled,
        *added,
        *(each for each in missing_headers(project) if (each.path, each.line) not in explained),
        *left_out.without_miopen(project, files),
        *left_out.about_exclusions(project, if_compiled),
    ]
    findings = tuple(sorted(suppressed(sorted(found, key=_order), project, files), key=_order))
    concerns: dict[str, list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        for source in finding.sources if finding.level != "note" and not finding.suppressed_by else ():
            concerns[source].append(index)
    sources = sorted({unit.path for unit in units if unit.target}.union(concerns))
    statuses = {path: _status([findings[index] for index in concerns[path]]) for path in sources}
    # Exclusions are of no use where they would leave nothing to build.
    spared = (source.path for target in project.plan.on("rocm") for source in target.sources)
    has_a_rest = any(statuses.get(path) != "blocked" for path in spared)
    report = Report(
        name=project.settings.name,
        rocm_version=destination.rocm_version,
        architectures=destination.gpus,
        findings=findings,
        targets=tuple(_targets(project, units, findings, concerns)),
        sources=statuses,
        proposals=tuple(left_out.proposals(findings)) if has_a_rest else (),
        zluda=(),
    )
    return report, files.caches()


def _order(finding: Finding) -> tuple[str, int, int, str]:
    return finding.path, finding.line, LEVELS.index(finding.level), finding.code


def _status(findings: Sequence[Finding]) -> Status:
    return "blocked" if any(finding.blocks for finding in findings) else "check" if findings else "ready"


def _targets(
    project: Project,
    units: Sequence[ReportedUnit],
    findings: Sequence[Finding],
    concerns: Mapping[str, list[int]],
) -> Iterator[TargetState]:
    own: dict[str, set[int]] = {}
    for unit in units:
        own.setdefault(unit.target, set()).update(concerns.get(unit.path, ()))
    statuses = {name: _status([findings[index] for index in indices]) for name, indices in own.items()}
    sources_of = linked_sources(project.plan.targets)
    library_of = {source.part: each.name for each in project.plan.targets for source in each.sources}

    @cache
    def stopping(name: str) -> set[int]:
        """The findings that keep a library, or a part of one, from being built."""
        indices = (index for source in sources_of[name] for index in concerns.get(source.path, ()))
        return {index for index in indices if findings[index].stops_the_build}

    for target in project.plan.on("rocm"):
        if target.name in own:
            through = tuple(
                dict.fromkeys(library_of.get(name, name) for name in target.depends if stopping(name))
            )
            linked = tuple(sorted(set().union(*map(stopping, target.depends))))
            status = "blocked" if through else statuses[target.name]
            yield TargetState(
                target.name, target.type, status, tuple(sorted(own[target.name])), through, linked
            )
