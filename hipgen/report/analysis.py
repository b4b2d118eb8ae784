"""Joins the sites of single files with what each compilation reaches, into findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from hipgen.catalog.codes import advise
from hipgen.plan.project import Project
from hipgen.report.aim import Aim
from hipgen.report.detect import Detected
from hipgen.report.files import Files
from hipgen.report.includes import Includes, Units
from hipgen.report.model import LEVELS, Finding, Site
from hipgen.report.preprocessor import Preprocessor
from hipgen.report.reach import Reach, Tracer, each_unit
from hipgen.report.sizes import Sizes, oversized
from hipgen.report.units import Compilation, Unit, predefined

_UNSURE = "if this branch is compiled: "
_UNCALLED = "in a function that nothing calls: "
# Reached or not, these say nothing to a reader who cannot be sure of it.
_ONLY_WHEN_SURE = ("error-directive",)


class Analysis:
    def __init__(self, project: Project, units: Sequence[Unit], aim: Aim, files: Files) -> None:
        self._units, self._aim, self._files = units, aim, files
        self._includes = includes = Includes(project, units)
        self._detected = files.detect(sorted(includes.units))
        sharing: dict[Compilation, Units] = defaultdict(int)
        for index, unit in enumerate(units):
            for compilation in unit.compilations:
                sharing[compilation] |= 1 << index
        self._tracers = [
            (
                compilation.step,
                Tracer(
                    Preprocessor(members, predefined(compilation, project), includes, files.directives),
                    includes,
                    files,
                ),
            )
            for compilation, members in sharing.items()
        ]
        self._stand_ins: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for path, detected in self._detected.items():
            for name, line in detected.stand_ins:
                self._stand_ins[name].append((path, line))

    def findings(self) -> tuple[list[Finding], list[Finding]]:
        """Those of the sources that are compiled, and those that the excluded sources would have."""
        real = sum(1 << index for index, unit in enumerate(self._units) if unit.target)
        compiled: list[Finding] = []
        excluded: list[Finding] = []
        for path, detected in self._detected.items():
            reaches = self._reaches(path, detected)
            compiled += _merged(self._judge(path, reaches, real))
            excluded += self._judge(path, reaches, ~real)
        return compiled, excluded

    def _reaches(self, path: str, detected: Detected) -> dict[Site, tuple[Reach, Reach]]:
        """For each site: where it is compiled, and where it also does harm."""
        found: dict[Site, tuple[Reach, Reach]] = {}
        for step, tracer in self._tracers if any(detected) else ():
            preprocessor = tracer.preprocessor
            if not preprocessor.units & self._includes.units[path]:
                continue
            sites = list(detected.sites)
            if detected.demands and step != "host":
                sizes = Sizes(preprocessor, self._includes, self._files)
                sites += oversized(path, detected.demands, sizes, preprocessor, self._aim)
            for site in sites:
                earlier = found.get(site, (Reach(), Reach()))
                undecided = preprocessor.units & self._includes.units[path] & ~earlier[1].sure
                if undecided and (step == "device" or not site.device_only):
                    compiled, harmful = self._trace(tracer, path, site)
                    found[site] = earlier[0].either(compiled), earlier[1].either(harmful)
        return found

    def _trace(self, tracer: Tracer, path: str, site: Site) -> tuple[Reach, Reach]:
        compiled = tracer.place(path, site.place, once=site.level == "note")
        for definer, line in self._stand_ins.get(site.subject, ()) if compiled.possible else ():
            compiled = compiled.without(tracer.line(definer, line))
        harmful = compiled
        if site.needs_caller and compiled.possible:
            harmful = harmful.both(tracer.place(path, site.place, needs_caller=True))
        if site.proofs and harmful.sure:
            proven = Reach()
            for line in site.proofs:
                proven = proven.either(tracer.line(path, line))
            harmful = Reach(harmful.sure & proven.sure, harmful.possible)
        return compiled, harmful

    def _judge(
        self, path: str, reaches: Mapping[Site, tuple[Reach, Reach]], among: Units
    ) -> Iterator[Finding]:
        for site, (compiled, harmful) in reaches.items():
            level, message, units = site.level, site.message, harmful.sure & among
            if not units:
                units = harmful.possible & among
                if site.code in _ONLY_WHEN_SURE or not compiled.possible & among:
                    continue
                if not units and level != "error":
                    continue
                level = "warning" if level == "error" and units else level if units else "note"
                message = (_UNSURE if units else _UNCALLED) + message
            code, remedy = advise(site.code, site.subject)
            sources = frozenset(self._units[index].path for index in each_unit(units))
            yield Finding(path, site.place.line, level, code, message, remedy, sources)


def _merged(findings: Iterator[Finding]) -> list[Finding]:
    """One finding for a line and a code: the gravest, with the names of its equals."""
    groups: dict[tuple[int, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.line, finding.code].append(finding)
    merged = []
    for group in groups.values():
        first = min(group, key=lambda finding: LEVELS.index(finding.level))
        equals = [finding for finding in group if finding.level == first.level]
        lead, _, name = first.message.rpartition(" has no ")
        others = (finding.message.removeprefix(f"{lead} has no ") for finding in equals)
        names = dict.fromkeys(other for other in others if " " not in other)
        message = f"{lead} has no {', '.join(names)}" if name in names else first.message
        merged.append(
            first._replace(message=message, sources=frozenset().union(*(f.sources for f in equals)))
        )
    return merged
