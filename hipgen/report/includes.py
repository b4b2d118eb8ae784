"""What the include graph says about macros, whatever the `#if` around each include."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from hipgen.base.graph import Graph
from hipgen.catalog.knowledge import knowledge
from hipgen.catalog.rules import load_rules
from hipgen.catalog.system_headers import is_system_header
from hipgen.cxx.macros import UNDEFINED, Macro
from hipgen.plan.project import Project
from hipgen.report.units import ReportedUnit
from hipgen.scan.branches import ALWAYS
from hipgen.scan.tree import Edge

# A set of units, as the bits of their indices.
Units = int

_CONFIGURES = re.compile(r"(?i)config|macros|version|defs|options|settings|features")
_FIRST_WORD = re.compile(r"[A-Za-z0-9]+")


class Includes:
    def __init__(self, project: Project, units: Sequence[ReportedUnit]) -> None:
        self._project, self.tree = project, project.scan.tree
        self.compiled: dict[str, Units] = defaultdict(int)
        for index, unit in enumerate(units):
            self.compiled[unit.path] |= 1 << index
        self.units = self._units_by_file(self.tree.includes)  # that may include each file
        self.certain = self._units_by_file(self.tree.certain_includes)  # that do, under no #if
        self.plain_includers: dict[str, list[str]] = {path: [] for path in self.units}
        self.guarded_includers: dict[str, list[tuple[str, Edge]]] = {path: [] for path in self.units}
        for path in sorted(self.units):
            for edge in self.tree.edges[path]:
                if edge.path and edge.guard == ALWAYS:
                    self.plain_includers[edge.path].append(path)
                elif edge.path:
                    self.guarded_includers[edge.path].append((path, edge))
        self._around: dict[str, set[str]] = {}
        self._foreign: dict[str, Units] = {}

    def _units_by_file(self, graph: Graph) -> dict[str, Units]:
        found = dict(self.compiled)
        for component in reversed(graph.components()):
            units = 0
            for path in component:
                units |= found.get(path, 0)
            for path in component if units else ():
                found[path] = units
                for included in graph.edges[path]:
                    found[included] = found.get(included, 0) | units
        return found

    def includers(self, path: str) -> Iterator[tuple[str, Edge]]:
        for includer in dict.fromkeys(self._upwards.edges[path]):
            yield from ((includer, edge) for edge in self.tree.edges[includer] if edge.path == path)

    @cached_property
    def _upwards(self) -> Graph:
        guarded = self.guarded_includers
        return Graph(
            {
                path: [*plain, *(each for each, _ in guarded[path])]
                for path, plain in self.plain_includers.items()
            }
        )

    def around(self, path: str) -> set[str]:
        """This file, and all that include it, directly or not."""
        if path not in self._around:
            self._around[path] = self._upwards.reach([path])
        return self._around[path]

    def leads_to(self, path: str, others: Sequence[str]) -> bool:
        """Whether a file is one of the others, or includes one, directly or not."""
        position, reached = self._bits
        return any(reached[path] >> position[other] & 1 for other in others)

    @cached_property
    def _bits(self) -> tuple[dict[str, int], dict[str, int]]:
        return self.tree.includes.bits(self.units)

    @cached_property
    def _definers(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in self.units:
            facts = self.tree.facts[path]
            for macro in {*facts.macros, *facts.undefined_macros}:
                found[macro].append(path)
        return found

    def definers(self, macro: str) -> tuple[str, ...]:
        """The files that define or undefine it."""
        return tuple(self._definers.get(macro, ()))

    def is_contested(self, macro: str) -> bool:
        """One file may take back what another has defined, so it matters when each is first included."""
        definers = self.definers(macro)
        return len(definers) > 1 and any(macro in self.tree.facts[path].undefined_macros for path in definers)

    def may_repeat(self, path: str, units: Units) -> bool:
        """Whether these units have more than one include of the file, of which only the first may count."""
        return sum(bool(self.units[includer] & units) for includer in self._upwards.edges[path]) > 1

    def is_renamed(self, macro: str) -> bool:
        return macro in self._project.scan.table.names or macro in load_rules()

    def units_with(self, paths: Sequence[str]) -> Units:
        found = 0
        for path in paths:
            found |= self.units[path]
        return found

    def outside(self, name: str, units: Units) -> Macro | None:
        """A macro that neither the tree nor the command line defines, though another header may."""
        patterns = knowledge()["macros"]
        if re.fullmatch(patterns["absent"], name, re.VERBOSE):
            return UNDEFINED
        is_the_projects = name in self._definers and not name.startswith(("__", "HIP"))
        if not is_the_projects and re.fullmatch(patterns["unknown"], name, re.VERBOSE):
            return None
        prefixes = self._foreign_prefixes
        if name not in self._foreign:
            given = (found for prefix, found in prefixes.items() if name.upper().startswith(prefix))
            self._foreign[name] = 0
            for found in given:
                self._foreign[name] |= found
        return None if self._foreign[name] & units else UNDEFINED

    @cached_property
    def _foreign_prefixes(self) -> Mapping[str, Units]:
        """How the macros of unseen headers start: <boost/any.hpp> has BOOST_, and a config.h anything."""
        includers: dict[str, Units] = defaultdict(int)
        for path, units in self.units.items():
            for edge in self.tree.outside_includes[path]:
                includers[edge.spelling] |= units
        found: dict[str, Units] = defaultdict(int)
        for spelling, units in includers.items():
            first = _FIRST_WORD.search(spelling)
            if first and not is_system_header(spelling) and self._project.scan.table.header(spelling) is None:
                is_config = _CONFIGURES.search(spelling) and not self._project.catalog.of_header(spelling)
                found["" if is_config else first[0].upper()] |= units
        return found
