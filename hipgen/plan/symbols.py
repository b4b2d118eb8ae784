"""Which sources call the functions that other sources define.

Names stand in for linker symbols, so a call counts only where the caller also sees a declaration.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from hipgen.scan.tree import Tree


class Symbols:
    def __init__(self, tree: Tree, sources: Iterable[str]) -> None:
        self._tree = tree
        self.exports = {
            path: {*tree.facts[path].exports, *tree.facts[path].device_exports} for path in sources
        }
        self._reach = lru_cache(maxsize=64)(lambda path: tree.includes.reach([path]))
        self._declarers: dict[str, set[str]] = defaultdict(set)
        self._inliners: dict[str, set[str]] = defaultdict(set)
        # A word in the caller -> the functions that it may mean, each with the scope it must also mention.
        self._meanings: dict[bytes, list[tuple[str, bytes]]] = defaultdict(list)
        exported = self.exported_by(self.exports)
        self._class_files: dict[str, set[str]] = defaultdict(set)
        self._definers: dict[str, list[str]] = defaultdict(list)
        for path, names in self.exports.items():
            for name in names:
                self._definers[name].append(path)
        for path, facts in tree.facts.items():
            for name in facts.classes:
                self._class_files[name].add(path)
            for name in facts.device_exports:  # device code often takes a function's address
                self._meanings[name.encode()].append((name, b""))
            for name in exported.intersection(facts.prototypes):
                self._declarers[name].add(path)
            for name in exported.intersection(facts.inlines):
                self._inliners[name].add(path)
            for wrapper, called in facts.wrappers:
                for name in exported.intersection(called):
                    self._meanings[f"{wrapper}(".encode()].append((name, b""))
        for name in exported:
            scope, _, function = name.encode().rpartition(b"::")
            if scope or name in self._declarers:
                self._meanings[function + b"("].append((name, scope))
            if scope:
                self._meanings[function if function == scope else b"." + function + b"("].append(
                    (name, scope)
                )
        self._calls: dict[tuple[str, bool], set[str]] = {}

    def exported_by(self, paths: Iterable[str]) -> set[str]:
        return {name for path in paths for name in self.exports[path]}

    def called(self, path: str, among: set[str], *, also_conditionally: bool = False) -> str | None:
        """The first of these functions that the source calls."""
        if not among:
            return None
        hits = self.candidates(path, also_conditionally=also_conditionally) & among
        return next((name for name in sorted(hits) if self._needs_definition(path, name)), None)

    def declarers(self, source: str) -> set[str]:
        """The files with a declaration of something that the source defines."""
        return {path for name in self.exports[source] for path in self._declarers.get(name, ())}

    def candidates(self, path: str, *, also_conditionally: bool = False) -> set[str]:
        """The functions of other sources whose names it mentions in a call."""
        facts = self._tree.facts[path]
        key = path, also_conditionally and bool(facts.maybe_mentions)
        if key not in self._calls:
            words = set((facts.mentions + b" " + facts.maybe_mentions if key[1] else facts.mentions).split())
            self._calls[key] = {
                name
                for word in words & self._meanings.keys()
                for name, scope in self._meanings[word]
                if not scope or scope in words or scope + b"(" in words
            } - self.exports[path]
        return self._calls[key]

    def _needs_definition(self, path: str, name: str) -> bool:
        reach = self._reach(path)
        if not reach.isdisjoint(self._inliners.get(name, ())):
            return False
        scope, _, function = name.rpartition("::")
        if not scope:
            return not reach.isdisjoint(self._declarers.get(name, ()))
        declaring = reach & self._class_files[scope] or {
            header for header in reach if function in self._tree.facts[header].prototypes
        }
        return any(not declaring.isdisjoint(self._reach(source)) for source in self._definers[name])
