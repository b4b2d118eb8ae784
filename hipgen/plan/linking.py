"""Chooses the library sources that a program, test or module links.

It gets those that it may use, and those that act without being used, such as an operator that registers
itself. Sets of sources are the bits of an integer, so thousands of programs stay cheap.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from hipgen.base.graph import Graph
from hipgen.plan.definitions import Definitions, Symbol
from hipgen.plan.references import References
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.scan.tree import Tree

# The graph has a node for each file, and more whose names start with these.
_LINKED = "\0"  # before a source that is linked, not just included
_CONTESTED = "\1"  # before a symbol whose definition depends on the program
_USED = "\2"  # before a key of `References`


class Clash(NamedTuple):
    """Two sources define one thing, and `outcome` says what a program does about `source`."""

    source: str
    rival: str
    name: str
    outcome: Literal["overridden", "passed over", "dropped", "both"]

    @property
    def is_about_a_class(self) -> bool:
        return " " in self.name


class Choice(NamedTuple):
    sources: int
    clashes: list[Clash]


class Linker:
    """For one set of library sources, which are those of a backend."""

    def __init__(
        self, tree: Tree, definitions: Definitions, references: References, sources: Collection[str]
    ) -> None:
        self._tree, self._definitions, self._sources = tree, definitions, sources
        self._references = references
        self._contested: dict[str, Symbol] = {}
        self._library_definers: dict[Symbol, list[str]] = {}
        self._class_users = self._rival_classes(references)
        edges = {
            path: [*tree.includes.edges[path], *(_USED + key for key in references.of[path])]
            for path in tree.facts
        }
        edges |= {_USED + key: list(self._nodes(symbols)) for key, symbols in references.symbols.items()}
        edges |= {_LINKED + path: [path] for path in sources}
        edges |= {node: [] for node in self._contested}
        class_files = {path for files in self._class_users.values() for path in files}
        self._bit, self._reach = Graph(edges).bits(
            {*(_LINKED + path for path in sources), *self._contested, *class_files}
        )
        self._nodes_by_bit = sorted(self._bit, key=self._bit.__getitem__)
        self._contested_bits = sum(1 << self._bit[node] for node in self._contested)
        self._class_bits = sum(1 << self._bit[path] for path in class_files)
        self._with_rivals = self.mask(
            path
            for symbol, paths in definitions.rivals.items()
            for path in paths
            if definitions.of[path][symbol]
        )
        self._self_acting = self.mask(filter(definitions.acts_by_itself, sources))
        # Only these nodes decide whether two definitions meet.
        implementers = self.mask(
            path for files in self._class_users.values() for paths in files.values() for path in paths
        )
        self._risks = self._with_rivals | self._class_bits | self._contested_bits | implementers
        self._wanted = {*self._contested.values(), *definitions.rivals}
        self._additions: dict[object, tuple[int, list[Clash]]] = {}
        self._alike, self._nearest_first = cache(self._find_alike), cache(self._sort_by_nearness)
        self._rivals_of, self._rivals_of_class = cache(self._find_rivals), cache(self._find_rivals_of_class)
        self._opposed = self._find_opposed()
        self._closures: dict[int, int] = {}

    def mask(self, paths: Iterable[str]) -> int:
        return sum(1 << self._bit[_LINKED + path] for path in set(paths) if path in self._sources)

    def paths(self, mask: int) -> list[str]:
        return [node[1:] for node in self._members(mask) if node.startswith(_LINKED)]

    def choose(self, own: Sequence[str], offered: int, whole: int) -> Choice:
        """For the program of the sources `own`, from the `offered` ones. It links `whole` in any case."""
        offered &= ~self.mask(path for source in own for path in self._definitions.embedded[source])
        clashes: list[Clash] = []
        start = self._closure(whole)
        for path in own:
            start |= self._reach[path]
        needed = self._settle(start, 0, own, offered, clashes)
        optional = self._self_acting & offered & ~needed
        known = self._conflicts(own, needed, offered)
        # Programs of one folder mostly come to the same answer about these.
        rivalling = tuple(
            path for path in own if not self._definitions.of[path].keys().isdisjoint(self._wanted)
        )
        question = needed & self._risks, offered, folder_of(own[0]), rivalling
        if question not in self._additions:
            self._additions[question] = self._add_self_acting(own, needed & self._risks, offered, known)
        added, more = self._additions[question]
        dropped = [each for each in more if each.outcome != "dropped" or self.mask([each.source]) & optional]
        return Choice((needed | added) & offered, [*clashes, *dropped, *known.values()])

    def _add_self_acting(
        self, own: Sequence[str], needed: int, offered: int, known: Mapping[str, Clash]
    ) -> tuple[int, list[Clash]]:
        """Adds the sources that act by themselves, the nearest first, unless one brings a clash."""
        clashes: list[Clash] = []
        with_all = self._settle(
            needed | self._closure(self._self_acting & offered), needed, own, offered, clashes
        )
        if self._conflicts(own, with_all & self._risks, offered).keys() <= known.keys():
            return with_all, clashes
        clashes = []
        for sources in self._nearest_first(offered, folder_of(own[0])):
            more: list[Clash] = []
            trial = self._settle(needed | self._closure(sources), needed, own, offered, more)
            fresh = trial & ~needed & self._risks
            found = (
                self._conflicts(own, trial, offered)
                if fresh and self._may_clash(fresh, trial, own)
                else known
            )
            if new := sorted(found.keys() - known.keys()):
                for path in self.paths(sources):
                    clash = found[path if path in new else new[0]]
                    clashes.append(
                        Clash(
                            path, clash.source if clash.rival == path else clash.rival, clash.name, "dropped"
                        )
                    )
            else:
                needed, clashes = trial, clashes + more
        return needed, clashes

    def _may_clash(self, fresh: int, needed: int, own: Sequence[str]) -> bool:
        """Whether one of the `fresh` nodes has a rival among the `needed` ones, or in the program itself."""
        if any(self._rivals_of(path)[0] & fresh for path in own):
            return True
        return any(self._opposed.get(node, 0) & needed for node in self._members(fresh))

    def _sort_by_nearness(self, offered: int, folder: str) -> list[int]:
        """The offered sources that act by themselves, in sets that lead to the same possible clashes."""

        def distance(paths: Mapping[str, str]) -> tuple[int, str]:
            near = next(around for around in ancestors(folder) if around in paths)
            return -len(near), paths[near]

        return [sources for sources, _ in sorted(self._alike(offered), key=lambda each: distance(each[1]))]

    def _find_alike(self, offered: int) -> list[tuple[int, dict[str, str]]]:
        """Each such set, with its first source below every folder that has one."""
        groups: dict[int, list[str]] = defaultdict(list)
        for path in sorted(self.paths(self._self_acting & offered), reverse=True):
            groups[self._reach[_LINKED + path] & self._risks].append(path)
        return [
            (self.mask(paths), {around: path for path in paths for around in ancestors(folder_of(path))})
            for paths in groups.values()
        ]

    def _nodes(self, symbols: Iterable[Symbol]) -> set[str]:
        nodes = set()
        for symbol in symbols:
            definers = self._definitions.definers[symbol]
            if len(definers) > 1 and self._is_contested(symbol):
                node = f"{_CONTESTED}{symbol.name} {symbol.signature}"
                self._contested[node] = symbol
                nodes.add(node)
            else:
                nodes.update(_LINKED + path for path in self._offering(symbol))
        return nodes

    def _is_contested(self, symbol: Symbol) -> bool:
        """Libraries may well define a template, or a function under an `#if`, in several sources."""
        offering, of = self._offering(symbol), self._definitions.of
        return len(offering) < len(self._definitions.definers[symbol]) or any(of[p][symbol] for p in offering)

    def _rival_classes(self, references: References) -> dict[str, dict[str, set[str]]]:
        """For a class that several files declare: each of those, with the sources that define its members."""
        files: dict[str, dict[str, set[str]]] = defaultdict(dict)
        for path, facts in self._tree.facts.items():
            for name in facts.scoped_classes:
                files[name][path] = set()
        repeated = {name.rpartition("::")[2] for name, paths in files.items() if len(paths) > 1}
        for source in self._sources if repeated else ():
            for symbol in self._definitions.of[source]:
                scope = symbol.name.rpartition("::")[0]
                for path in references.class_files_of(symbol, source) if scope in repeated else ():
                    for name in self._tree.facts[path].scoped_classes:
                        if name.endswith(f"::{scope}"):
                            files[name][path].add(source)
        return {name: paths for name, paths in files.items() if len(paths) > 1 and any(paths.values())}

    def _members(self, mask: int) -> Iterator[str]:
        while mask:
            highest = mask.bit_length() - 1
            yield self._nodes_by_bit[highest]
            mask ^= 1 << highest

    def _closure(self, sources: int) -> int:
        if sources not in self._closures:
            reached = 0
            for node in self._members(sources):
                reached |= self._reach[node]
            self._closures[sources] = reached
        return self._closures[sources]

    def _settle(self, reached: int, done: int, own: Sequence[str], offered: int, clashes: list[Clash]) -> int:
        """Adds a definition for each symbol in reach that has several, and all that those lead to."""
        while pending := reached & self._contested_bits & ~done:
            done |= pending
            for node in sorted(self._members(pending)):
                for path in self._definers_to_link(self._contested[node], own, reached, offered, clashes):
                    reached |= self._reach[_LINKED + path]
        return reached

    def _definers_to_link(
        self, symbol: Symbol, own: Sequence[str], reached: int, offered: int, clashes: list[Clash]
    ) -> list[str]:
        of = self._definitions.of
        candidates = [path for path in self._offering(symbol) if self.mask([path]) & offered]
        file_names = {os.path.basename(path) for path in candidates}
        for path in own:
            if symbol in of[path] and (of[path][symbol] or os.path.basename(path) in file_names):
                if symbol.name not in self._definitions.variables:
                    rivals = self._of_the_class_in_reach(symbol, candidates, reached)
                    clashes += [Clash(other, path, symbol.name, "overridden") for other in rivals]
                return []
        candidates = self._of_the_class_in_reach(symbol, candidates, reached) or candidates
        certain = [path for path in candidates if of[path][symbol]]
        if len(certain) < 2:
            return candidates
        if self.mask(certain) & reached:
            return []
        best = max(certain, key=lambda path: _nearness(path, own[0]))
        clashes += [Clash(other, best, symbol.name, "passed over") for other in certain if other != best]
        return [best]

    def _of_the_class_in_reach(self, symbol: Symbol, definers: list[str], reached: int) -> list[str]:
        """Where several classes have one name, the definers of the one that the program sees."""

        def is_seen(class_file: str) -> bool:
            return class_file not in self._bit or bool(reached >> self._bit[class_file] & 1)

        files_of = self._references.class_files_of
        return [path for path in definers if all(map(is_seen, files_of(symbol, path)))]

    def _offering(self, symbol: Symbol) -> list[str]:
        if symbol not in self._library_definers:
            definers = self._definitions.definers[symbol]
            self._library_definers[symbol] = [path for path in definers if path in self._sources]
        return self._library_definers[symbol]

    def _conflicts(self, own: Sequence[str], needed: int, offered: int) -> dict[str, Clash]:
        """The `needed` sources that define something which the program gets elsewhere too."""
        linked = needed & offered
        found: dict[str, Clash] = {}
        for path in (*self.paths(linked & self._with_rivals), *own):
            rivals, clashes = self._rivals_of(path)
            for other in self.paths(rivals & linked) if rivals & linked else ():
                found[other] = clashes[other]
        for path in self._members(needed & self._class_bits):
            rivals, clashes = self._rivals_of_class(path)
            for other in self.paths(rivals & linked) if rivals & linked else ():
                found.setdefault(other, clashes[other])
        return found

    def _find_rivals(self, path: str) -> tuple[int, dict[str, Clash]]:
        """The library sources that are sure to define something that this source is sure to define."""
        of = self._definitions.of
        found: dict[str, Clash] = {}
        for symbol in of[path].keys() & self._wanted:
            for other in self._offering(symbol) if of[path][symbol] else ():
                if other != path and of[other][symbol]:
                    clash = Clash(other, path, symbol.name, "both")
                    found[other] = min(clash, found.get(other, clash))
        return self.mask(found), found

    def _find_rivals_of_class(self, path: str) -> tuple[int, dict[str, Clash]]:
        """The library sources that define the members of another class with the name of one in this file."""
        found: dict[str, Clash] = {}
        for name in self._tree.facts[path].scoped_classes:
            for other_file, sources in self._class_users.get(name, {}).items():
                is_copy = self._references.likeness(other_file) == self._references.likeness(path)
                if not is_copy or self._class_users[name][path]:
                    for other in sources - self._class_users[name][path]:
                        found.setdefault(other, Clash(other, path, f"class {name.lstrip(':')}", "both"))
        return self.mask(found), found

    def _find_opposed(self) -> dict[str, int]:
        """For each node, those that it clashes with."""
        opposed: dict[str, int] = defaultdict(int)
        for node in self._members(self._with_rivals | self._class_bits):
            rivals, _ = self._rivals_of(node[1:]) if node.startswith(_LINKED) else self._rivals_of_class(node)
            opposed[node] |= rivals
            for other in self._members(rivals):
                opposed[other] |= 1 << self._bit[node]
        return opposed


def _nearness(path: str, other: str) -> int:
    return len(set(ancestors(folder_of(path))) & set(ancestors(folder_of(other))))
