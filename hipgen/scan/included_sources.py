"""Sources that another file includes. Most are mere fragments, but some are compiled by themselves too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from hipgen.scan import naming
from hipgen.scan.branches import ALWAYS
from hipgen.scan.definitions import CERTAIN, UNIQUE
from hipgen.scan.tree import Tree


def is_switched_by(includer: str, source: str, tree: Tree) -> bool:
    """Whether the includer defines a macro that decides which of its definitions the source gives."""
    facts = tree.facts[source]
    switches = set(facts.tested_macros).difference(facts.macros).intersection(tree.facts[includer].macros)
    return bool(switches) and not any(flags & CERTAIN and flags & UNIQUE for *_, flags in facts.definitions)


class IncludedSources:
    def __init__(self, tree: Tree, with_cases: frozenset[str], may_be_on: Callable[[str], bool]) -> None:
        self._tree, self._with_cases = tree, with_cases
        includers: dict[str, dict[str, str]] = defaultdict(dict)
        for path, edges in tree.edges.items():
            for edge in edges:
                if naming.is_source(edge.path) and edge.path != path and may_be_on(edge.guard):
                    includers[edge.path][path] = edge.guard
        self.includers: Mapping[str, Mapping[str, str]] = dict(includers)  # each with the include's guard
        self._direct_users: dict[str, list[str]] = defaultdict(list)
        self._declared: set[str] = set()
        for path, edges in tree.edges.items() if includers else ():
            self._declared.update(tree.facts[path].prototypes)
            for edge in edges:
                self._direct_users[edge.path].append(path)

    def why_compiled_too(self, path: str) -> str:
        """Nothing, for a fragment."""
        tree, includers = self._tree, self.includers[path]
        defined = [name for name, _, _, flags in tree.facts[path].definitions if flags & UNIQUE]
        if not defined:
            return ""
        first = min(includers)
        if all(map(self._is_for_tests, includers)) and not self._is_for_tests(path):
            return f"only tests such as {first} include it, to reach what it keeps to itself"
        if all(is_switched_by(each, path, tree) for each in includers) and self._is_announced(defined):
            return f"{first} includes it with a macro that leaves its functions out"
        if all(guard != ALWAYS and each in tree.includes.edges[path] for each, guard in includers.items()):
            return f"its own header {first} includes it only under an #if"
        if all(tree.facts[each].main_guard is not None for each in includers):
            user = self._user_of_its_header(path, defined)
            return user and f"{first} includes it, but {user} includes only its header"
        return ""

    def _is_for_tests(self, path: str) -> bool:
        return naming.test_folder(naming.parse(path)) is not None or path in self._with_cases

    def _is_announced(self, defined: Sequence[str]) -> bool:
        return any("::" in name or name in self._declared for name in defined)

    def _user_of_its_header(self, path: str, defined: Sequence[str]) -> str:
        """Another program that calls it and has no copy of it."""
        facts = self._tree.facts
        names = {name.rpartition("::")[2] for name in defined}
        headers = [
            header
            for header in self._tree.includes.edges[path]
            if naming.parse(header).base == naming.parse(path).base or names & set(facts[header].prototypes)
        ]
        users = (user for header in headers for user in self._direct_users[header])
        return min(
            (
                user
                for user in users
                if facts[user].main_guard is not None and user not in self.includers[path]
                if not any(map(naming.is_source, self._tree.includes.edges[user]))
                if any(f"{name}(".encode() in facts[user].mentions for name in names)
            ),
            default="",
        )
