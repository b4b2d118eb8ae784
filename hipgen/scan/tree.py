"""The files of a tree with their facts, joined by their includes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hipgen.base.graph import Graph
from hipgen.port.ownership import visible_names
from hipgen.scan.branches import ALWAYS, MAYBE
from hipgen.scan.facts import ARGUMENT, Facts, Include
from hipgen.scan.includes import Resolver
from hipgen.scan.naming import folder_of
from hipgen.scan.reader import Reader

_OUTSIDE = "", None


class Edge(NamedTuple):
    """An include. `path` is empty when it is not a file of the tree."""

    spelling: str
    line: int
    guard: str
    path: str
    folder: str | None


@dataclass(frozen=True)
class Tree:
    facts: Mapping[str, Facts]
    edges: Mapping[str, Sequence[Edge]]
    ambiguous: Mapping[str, frozenset[str]]
    rocm_switches: frozenset[str] = frozenset()

    @cached_property
    def includes(self) -> Graph:
        return Graph({path: [edge.path for edge in edges if edge.path] for path, edges in self.edges.items()})

    @cached_property
    def certain_includes(self) -> Graph:
        """Without the includes under an `#if`."""
        return Graph(
            {
                path: [edge.path for edge in edges if edge.path and edge.guard == ALWAYS]
                for path, edges in self.edges.items()
            }
        )

    @cached_property
    def outside_includes(self) -> Mapping[str, Sequence[Edge]]:
        return {path: [edge for edge in edges if not edge.path] for path, edges in self.edges.items()}

    @cached_property
    def own_names(self) -> Mapping[str, frozenset[str]]:
        """For each file, the CUDA names that mean something of the project's own there."""
        defined = {name for facts in self.facts.values() for name in facts.own_defined}
        labels = {
            path: [*facts.own_defined, *defined.intersection(facts.own_declared)]
            for path, facts in self.facts.items()
            if facts.own_defined or facts.own_declared
        }
        certain, switches = self.certain_includes, {ALWAYS, *self.rocm_switches}
        if self.rocm_switches:  # a project's own port for HIP is included behind such a switch
            edges = self.edges.items()
            certain = Graph(
                {
                    path: [each.path for each in own if each.path and each.guard in switches]
                    for path, own in edges
                }
            )
        return visible_names(labels, certain, self.includes)


def read_tree(
    paths: Sequence[str],
    reader: Reader,
    resolver: Resolver,
    defines: Sequence[str],
    rocm_switches: frozenset[str],
) -> Tree:
    """Read these files and everything that they include, whatever its extension."""
    facts: dict[str, Facts] = {}
    edges: dict[str, list[Edge]] = {}
    tried: set[str] = set()
    path_macros: dict[str, set[str]] = defaultdict(set)
    for name, _, value in (define.partition("=") for define in defines):
        if value[:1] in ('"', "<"):
            path_macros[name].add(value)
    while paths:
        tried.update(paths)
        new = []
        for path, found in reader.read(paths):  # resolved while the other cores read on
            facts[path], edges[path] = found, _edges(path, found, path_macros, resolver)
            new.append(path)
            for name, value in found.path_macros:
                path_macros[name].add(value)
        computing = [path for path, found in facts.items() if found.computed_includes]
        for path in computing:
            edges[path] = _edges(path, facts[path], path_macros, resolver)
        paths = sorted({edge.path for path in (*new, *computing) for edge in edges[path]} - tried - {""})
    not_text = tried - facts.keys()
    if not_text:
        edges = {path: [edge for edge in found if edge.path not in not_text] for path, found in edges.items()}
    return Tree(facts, edges, resolver.ambiguous, rocm_switches)


def _edges(path: str, facts: Facts, path_macros: Mapping[str, set[str]], resolver: Resolver) -> list[Edge]:
    folder = folder_of(path)
    includes = facts.includes
    if facts.computed_includes:
        includes += tuple(_computed_includes(facts, path_macros, resolver))
    # The mirror must also hold the tree's headers that are only asked for, and those that replace others.
    extra = [*facts.probes, *_replacements(includes, resolver.mapped)] if resolver.mapped else facts.probes
    includes += tuple(each for each in extra if resolver.resolve(folder, *each[:2]))
    edges = [
        Edge(spelling, line, guard, *resolver.resolve(folder, spelling, angled) or _OUTSIDE)
        for spelling, angled, line, guard in includes
    ]
    return [edge._replace(path="", folder=None) if _means_a_namesake(edge, edges) else edge for edge in edges]


def _replacements(includes: Sequence[Include], mapped: Mapping[str, str]) -> list[Include]:
    return [(mapped[old], angled, line, MAYBE) for old, angled, line, _ in includes if old in mapped]


def _means_a_namesake(edge: Edge, edges: Sequence[Edge]) -> bool:
    """A file that always includes `util/numa.h` means another header by a <numa.h> under an `#if`."""
    if edge.guard == ALWAYS or edge.folder is None or "/" in edge.spelling:
        return False
    return any(each.path == edge.path and each.guard == ALWAYS and "/" in each.spelling for each in edges)


def _computed_includes(
    facts: Facts, path_macros: Mapping[str, set[str]], resolver: Resolver
) -> Iterator[Include]:
    """`#include X` may mean any file that X is defined as: in this file if there, else anywhere."""
    for macro, file in facts.computed_includes:
        here = {value for name, value in facts.path_macros if name == macro}
        # A macro that is no path itself puts its argument in quotes.
        for value in sorted(here or path_macros.get(macro) or ([f'"{file}"'] if file else [])):
            spelling, angled = value[1:-1].replace(ARGUMENT, file), value.startswith("<")
            for meant in resolver.with_any_macros(spelling) or [spelling]:
                yield meant, angled, 0, MAYBE
