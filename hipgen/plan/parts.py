"""Divides each library into the parts that its users link, so that a fault reaches only its users."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.phrases import count, some
from hipgen.plan import target_names
from hipgen.plan.definitions import Definitions
from hipgen.plan.linking import Clash, Linker
from hipgen.plan.model import LIBRARY_TYPES, Target
from hipgen.plan.references import References
from hipgen.scan.tree import Tree

_FIRST_WINS = "-Wl,--allow-multiple-definition"
_MOST_CLASHES = 8
_OUTCOMES = {
    "overridden": "so this file is not linked with {users}",
    "passed over": "and hipgen guessed that it is the one to link with {users}",
    "dropped": "so this file, which may register something, is not linked with {users}",
    "both": "and both files must be linked with {users}",
}


class Parts:
    """`targets` are those given, with parts in their libraries and in what their users depend on.

    The users in `stated` have a `depends` setting, and link those libraries whole.
    """

    def __init__(
        self, targets: Sequence[Target], stated: Collection[str], tree: Tree, definitions: Definitions
    ) -> None:
        self._libraries = {
            target.name: frozenset(source.path for source in target.sources)
            for target in targets
            if target.type in LIBRARY_TYPES and target.sources and _may_have_parts(target)
        }
        self._clashes: dict[Clash, dict[str, None]] = defaultdict(dict)
        self._overriding: set[str] = set()
        self._left_to_the_linker: set[Clash] = set()
        users = [
            target
            for target in targets
            if target.type not in LIBRARY_TYPES and not self._libraries.keys().isdisjoint(target.depends)
        ]
        self._linked = dict(self._choose(users, stated, tree, definitions)) if users else {}
        self._part_of = self._divide()
        self._names = cache(self._names_for)
        self.targets = tuple(map(self._with_parts, targets))

    def _choose(
        self, users: Sequence[Target], stated: Collection[str], tree: Tree, definitions: Definitions
    ) -> Iterator[tuple[str, dict[str, frozenset[str]]]]:
        """Each user with the sources that it links of each library."""
        references = References(tree, definitions, frozenset().union(*self._libraries.values()))
        linker_of = cache(lambda sources: Linker(tree, definitions, references, sources))
        for backend in dict.fromkeys(user.backend for user in users):
            there = [user for user in users if user.backend == backend]
            names = self._libraries.keys() & {name for user in there for name in user.depends}
            linker = linker_of(frozenset().union(*(self._libraries[name] for name in names)))
            masks = {name: linker.mask(self._libraries[name]) for name in names}
            decoded: dict[int, frozenset[str]] = {}
            for user in there:
                own = [source.path for source in user.sources]
                linked = [name for name in user.depends if name in masks]
                offered = 0
                for name in linked:
                    offered |= masks[name]
                choice = linker.choose(own, offered, offered if user.name in stated else 0)
                for mask in {masks[name] & choice.sources for name in linked} - decoded.keys():
                    decoded[mask] = frozenset(linker.paths(mask))
                yield user.name, {name: decoded[masks[name] & choice.sources] for name in linked}
                self._note(user, own, choice.clashes)

    def _note(self, user: Target, own: Sequence[str], clashes: Sequence[Clash]) -> None:
        # One line for each source is enough, and what finally became of it comes last.
        for clash in {clash.source: clash for clash in clashes}.values():
            self._clashes[clash][user.entry] = None
            if clash.outcome == "both" and clash.rival in own and not clash.is_about_a_class:
                self._overriding.add(user.name)
                self._left_to_the_linker.add(clash)

    def _divide(self) -> dict[str, dict[str, str]]:
        """In each library, the sources that have the same users form a part. Those without one form none."""
        subsets: dict[str, set[frozenset[str]]] = defaultdict(set)
        for linked in self._linked.values():
            for library, paths in linked.items():
                if len(paths) < len(self._libraries[library]):
                    subsets[library].add(paths)
        parts: dict[str, dict[str, str]] = defaultdict(dict)
        for library, sets in subsets.items():
            memberships: dict[str, list[int]] = defaultdict(list)
            for index, paths in enumerate(sets):
                for path in paths:
                    memberships[path].append(index)
            names: dict[tuple[int, ...], str] = {}
            for path, indices in sorted(memberships.items()):
                parts[library][path] = names.setdefault(tuple(indices), target_names.of_part(library, path))
        return parts

    def _names_for(self, library: str, paths: frozenset[str]) -> list[str]:
        if len(paths) == len(self._libraries[library]):
            return [library]
        return sorted({self._part_of[library][path] for path in paths})

    def _with_parts(self, target: Target) -> Target:
        if target.name in self._part_of:
            part_of = self._part_of[target.name]
            sources = tuple(source._replace(part=part_of.get(source.path, "")) for source in target.sources)
            return dataclasses.replace(target, sources=sources)
        linked: Mapping[str, frozenset[str]] = self._linked.get(target.name, {})
        if not linked:
            return target
        depends = [
            name
            for library in target.depends
            for name in (self._names(library, linked[library]) if library in linked else [library])
        ]
        flags = (*target.link_flags, *([_FIRST_WINS] if target.name in self._overriding else []))
        return dataclasses.replace(target, depends=tuple(depends), link_flags=flags)

    def clashes(self) -> Iterator[Diagnostic]:
        for clash, users in sorted(self._clashes.items()):
            outcome = _OUTCOMES[clash.outcome].format(users=some(list(users)))
            if clash in self._left_to_the_linker:
                outcome += f"; the linker is told to take the one in {clash.rival}"
            yield Diagnostic(
                clash.source,
                0,
                "note" if clash.outcome == "overridden" else "warning",
                "duplicate-definition",
                f"{clash.rival} also defines {clash.name}, {outcome}",
                "to decide, list each program's sources under [targets], or add one file to 'exclude'",
            )


def most_important(clashes: Sequence[Diagnostic]) -> list[Diagnostic]:
    """One for each source, warnings first, and no more than a person will read."""
    by_source: dict[str, Diagnostic] = {}
    for clash in sorted(clashes, key=lambda each: each.level != "warning"):
        by_source.setdefault(clash.path, clash)
    shown, rest = list(by_source.values())[:_MOST_CLASHES], list(by_source.values())[_MOST_CLASHES:]
    if rest:
        message = (
            f"{count(len(rest), 'more source')} with such a definition: {some([each.path for each in rest])}"
        )
        remedy = "'hipgen explain FILE' gives all that concerns a file"
        shown.append(Diagnostic("", 0, rest[0].level, "duplicate-definition", message, remedy))
    return shown


def _may_have_parts(library: Target) -> bool:
    """Not one that the linker chooses from, a shared one, or one that brings other libraries along."""
    return library.whole_archive and not library.shared and not library.link_libraries
