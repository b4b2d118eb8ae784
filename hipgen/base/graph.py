"""Questions about a directed graph that may have cycles, answered without recursion."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Label = TypeVar("Label", bound=Hashable)


class Graph:
    def __init__(self, edges: Mapping[str, Sequence[str]]) -> None:
        self.edges = edges
        self._components: list[list[str]] | None = None

    def reach(self, starts: Iterable[str]) -> set[str]:
        """The starts and all that they lead to."""
        seen = set(starts)
        pending = list(seen)
        while pending:
            for node in self.edges[pending.pop()]:
                if node not in seen:
                    seen.add(node)
                    pending.append(node)
        return seen

    def gather(self, labels: Mapping[str, Iterable[Label]]) -> dict[str, frozenset[Label]]:
        """For each node, the labels of everything in its reach."""
        empty: frozenset[Label] = frozenset()
        gathered = dict.fromkeys(self.edges, empty)
        unions: dict[tuple[frozenset[Label], frozenset[Label]], frozenset[Label]] = {}
        for component in self.components() if labels else ():
            found = empty
            for node in component:
                for successor in self.edges[node]:
                    more = gathered[successor]
                    if more and more is not found:
                        # Nodes share few distinct sets, so each union is worked out once.
                        pair = found, more
                        found = unions.get(pair) or unions.setdefault(pair, _union(found, more))
                if node in labels and not found.issuperset(labels[node]):
                    found = found.union(labels[node])
            if found:
                for node in component:
                    gathered[node] = found
        return gathered

    def bits(self, marked: Container[str]) -> tuple[dict[str, int], dict[str, int]]:
        """A bit for each marked node, and for every node the bits of those in its reach.

        Unlike `gather`, this stays fast with thousands of marks.
        """
        position: dict[str, int] = {}
        reached = dict.fromkeys(self.edges, 0)
        for component in self.components():
            found = 0
            for node in component:
                for successor in self.edges[node]:
                    found |= reached[successor]
                if node in marked:
                    found |= 1 << position.setdefault(node, len(position))
            for node in component:
                reached[node] = found
        return position, reached

    def components(self) -> list[list[str]]:
        """The strongly connected components, each after those it leads to (Tarjan's algorithm)."""
        if self._components is not None:
            return self._components
        components = self._components = []
        finished = len(self.edges)
        lowest: dict[str, int] = {}
        unassigned: list[str] = []
        for start in self.edges:
            if start in lowest:
                continue
            lowest[start] = len(unassigned)
            path = [(start, iter(self.edges[start]), len(unassigned))]
            unassigned.append(start)
            while path:
                node, successors, index = path[-1]
                for successor in successors:
                    if successor not in lowest:
                        lowest[successor] = len(unassigned)
                        path.append((successor, iter(self.edges[successor]), len(unassigned)))
                        unassigned.append(successor)
                        break
                    if lowest[successor] < lowest[node]:
                        lowest[node] = lowest[successor]
                else:
                    path.pop()
                    if lowest[node] == index == len(unassigned) - 1:  # on no cycle, like nearly all
                        components.append([unassigned.pop()])
                        lowest[node] = finished
                    elif lowest[node] == index:
                        components.append(unassigned[index:])
                        lowest.update(dict.fromkeys(unassigned[index:], finished))
                        del unassigned[index:]
                    else:
                        lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
        return components


def _union(one: frozenset[Label], other: frozenset[Label]) -> frozenset[Label]:
    return one if other <= one else other if one <= other else one | other
