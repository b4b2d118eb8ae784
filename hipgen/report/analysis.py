"""Joins the sites of single files with what each compilation reaches, into findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename

from hipgen.catalog.codes import advise
from hipgen.plan.project import Project
from hipgen.port.context import Destination
from hipgen.port.results import Place, Site
from hipgen.report.files import Files, Observed
from hipgen.report.includes import Includes, Units
from hipgen.report.model import LEVELS, Finding
from hipgen.report.preprocessor import Preprocessor
from hipgen.report.reach import Reach, Tracer, each_unit
from hipgen.report.sizes import Sizes, oversized
from hipgen.report.units import Compilation, ReportedUnit, predefined
from hipgen.report.users import Users

_UNSURE = "if this branch is compiled: "
_UNCALLED = "in a function that nothing calls: "
# Reached or not, these say nothing to a reader who cannot be sure of it.
_ONLY_WHEN_SURE = ("error-directive",)


class Analysis:
    def __init__(
        self, project: Project, units: Sequence[ReportedUnit], destination: Destination, files: Files
    ) -> None:
        self._units, self._destination, self._files = units, destination, files
        self._includes = includes = Includes(project, units)
        self._observed = files.observe(sorted(includes.units))
        built = {basename(each.output) for each in project.plan.on("rocm") if each.type == "kernels"}
        self._loading_own_code = {
            path
            for path, facts in (project.scan.tree.facts.items() if built else ())
            if facts.module_files and built.issuperset(facts.module_files)
        }
        sharing: dict[Compilation, Units] = defaultdict(int)
        for index, unit in enumerate(units):
            for compilation in unit.compilations:
                sharing[compilation] |= 1 << index
        users = Users(includes, files)
        self._tracers = [
            (
                compilation.step,
                Tracer(
                    Preprocessor(
                        members,
                        predefined(compilation, project, files.translator),
                        includes,
                        files.directives,
                    ),
                    includes,
                    files,
                    users,
                ),
            )
            for compilation, members in sharing.items()
        ]
        self._stand_ins: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self._marks: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        for path, observed in self._observed.items():
            for place, name in observed.stand_ins:
                self._stand_ins[name].append((path, place.line))
            for place, name in observed.marks:
                self._marks[name].append((path, place))

    def findings(self) -> tuple[list[Finding], list[Finding]]:
        """Those of the sources that are compiled, and those that the excluded sources would have."""
        real = sum(1 << index for index, unit in enumerate(self._units) if unit.target)
        compiled: list[Finding] = []
        excluded: list[Finding] = []
        for path, observed in self._observed.items():
            reaches = self._reaches(path, observed)
            compiled += _merged(self._judge(path, reaches, real))
            excluded += [finding for finding, _ in self._judge(path, reaches, ~real)]
        return compiled, excluded

    def _reaches(self, path: str, observed: Observed) -> dict[Site, tuple[Reach, Reach]]:
        """For each site: where it is compiled, and where it also does harm."""
        found: dict[Site, tuple[Reach, Reach]] = {}
        for step, tracer in self._tracers if observed.sites or observed.shared_memory else ():
            preprocessor = tracer.preprocessor
            if not preprocessor.units & self._includes.units[path]:
                continue
            is_own = path in self._loading_own_code
            sites = [site for site in observed.sites if not is_own or site.code != "nvidia-binary"]
            if observed.shared_memory and step != "host":
                sizes = Sizes(preprocessor, self._includes, self._files)
                sites += oversized(path, observed.shared_memory, sizes, preprocessor, self._destination)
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
        if site.only_with:
            both = self._marked(tracer, site.only_with, harmful.sure)
            return Reach(both, both), Reach(both, both)
        return compiled, harmful

    def _marked(self, tracer: Tracer, name: str, among: Units) -> Units:
        """Those of these units that are sure to compile a mark of this name."""
        found = 0
        for path, place in self._marks[name]:
            if self._includes.units[path] & among & ~found:
                found |= tracer.place(path, place, needs_caller=True).sure & among
        return found

    def _judge(
        self, path: str, reaches: Mapping[Site, tuple[Reach, Reach]], among: Units
    ) -> Iterator[tuple[Finding, str]]:
        """Each finding with its subject."""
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
            yield Finding(path, site.place.line, level, code, message, remedy, sources), site.subject


def _merged(findings: Iterator[tuple[Finding, str]]) -> list[Finding]:
    """One finding for a line and a code: the gravest, with the subjects of those that say the same."""
    groups: dict[tuple[int, str], list[tuple[Finding, str]]] = defaultdict(list)
    for finding, subject in findings:
        groups[finding.line, finding.code].append((finding, subject))
    merged = []
    for group in groups.values():
        first, first_subject = min(group, key=lambda each: LEVELS.index(each[0].level))
        equals = [(finding, subject) for finding, subject in group if finding.level == first.level]
        lead = first.message.removesuffix(first_subject)
        subjects = dict.fromkeys(subject for finding, subject in equals if finding.message == lead + subject)
        sources = frozenset().union(*(finding.sources for finding, _ in equals))
        merged.append(first._replace(message=lead + ", ".join(subjects), sources=sources))
    return merged
