"""What each source asks of its target, itself or through its includes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from hipgen.catalog.backends import Backend
from hipgen.catalog.libraries import Catalog
from hipgen.plan.model import Need
from hipgen.scan.branches import ALWAYS, MAYBE
from hipgen.scan.naming import folder_of
from hipgen.scan.tree import Tree
from hipgen.settings.model import Strings

_Choice = tuple[frozenset[str], str]
_OPENMP = "openmp"
_WINDOWS_HEADER = re.compile(r"(windows|winsock2?|tchar|d3d\w+|dxgi\w*|wrl)\.h", re.IGNORECASE)


class Usage:
    def __init__(self, tree: Tree, catalog: Catalog, generated: Collection[str] = ()) -> None:
        self._tree, self._catalog = tree, catalog
        self._origin = cache(self._find_origin)
        library_of = cache(catalog.of_header)
        self._direct: dict[str, list[tuple[str, int, str]]] = {}
        for path, edges in tree.outside_includes.items():
            found = [(lib.key, edge.line, edge.guard) for edge in edges if (lib := library_of(edge.spelling))]
            if tree.facts[path].openmp_pragmas:
                found.append((_OPENMP, 0, MAYBE))
            if found:
                self._direct[path] = found
        self.possible = tree.includes.gather(
            {path: [key for key, _, _ in found] for path, found in self._direct.items()}
        )
        self.required = tree.certain_includes.gather(
            {
                path: [key for key, _, guard in found if guard == ALWAYS]
                for path, found in self._direct.items()
            }
        )
        spellings = {edge.spelling for edges in tree.outside_includes.values() for edge in edges}
        of_windows = set(filter(_WINDOWS_HEADER.fullmatch, spellings))
        self.needs_windows = tree.certain_includes.gather(
            {
                path: [True]
                for path, edges in tree.outside_includes.items()
                if any(edge.spelling in of_windows and edge.guard == ALWAYS for edge in edges)
            }
        )
        through = {
            path: [edge for edge in edges if edge.folder is not None] for path, edges in tree.edges.items()
        }
        # A generated file is not really beside the tree's files, so each finds the other through a folder.
        for path, edges in tree.edges.items() if generated else ():
            beside = (edge for edge in edges if edge.path and edge.folder is None)
            apart = (edge for edge in beside if (edge.path in generated) != (path in generated))
            through[path] += [edge._replace(folder=folder_of(path)) for edge in apart]
        self._folders = tree.includes.gather(
            {path: [edge.folder or "" for edge in edges] for path, edges in through.items() if edges}
        )
        # For headers of which the tree has several: the folders that hold one, and the folder that is meant.
        self._choices = tree.includes.gather(
            {
                path: choices
                for path, edges in through.items()
                if (
                    choices := [
                        (tree.ambiguous[edge.spelling], edge.folder or "")
                        for edge in edges
                        if edge.spelling in tree.ambiguous
                    ]
                )
            }
        )

    def include_dirs(self, paths: Iterable[str]) -> Strings:
        return tuple(sorted(set().union(*{self._folders[path] for path in paths})))

    def search_first(self, sources: Iterable[str], target_dirs: Sequence[str]) -> dict[str, Strings]:
        """For each source, the folders to put before the target's, which would give it a namesake."""

        @cache
        def is_found(choice: _Choice) -> bool:
            holders, meant = choice
            return next(folder for folder in target_dirs if folder in holders or folder == meant) == meant

        @cache
        def folders_for(choices: frozenset[_Choice]) -> Strings:
            return () if all(map(is_found, choices)) else _in_search_order(choices)

        return {source: folders_for(self._choices[source]) for source in sources}

    def needs(self, sources: Sequence[str], backend: Backend) -> Iterator[Need]:
        """A CUDA library without a twin stays in a ROCm target's needs, for CMake to refuse."""
        seen: set[str] = set()
        for is_required, keys_of in ((True, self.required), (False, self.possible)):
            for source in sources:
                for key in sorted(keys_of[source] - seen):
                    seen.add(key)
                    library = self._catalog.on(backend, key)
                    if library is None and is_required and backend == "rocm":
                        library = self._catalog[key] if "cpu" not in self._catalog[key].backends else None
                    if library and not library.runtime:
                        yield Need(library.key, is_required, *self._origin(source, key, is_required))

    def _find_origin(self, path: str, key: str, is_required: bool) -> tuple[str, int]:
        """The include that brings a library into a source."""
        graph = self._tree.certain_includes if is_required else self._tree.includes
        reached = self.required if is_required else self.possible
        pending, seen = [path], {path}
        while True:
            path = pending.pop()
            for found, line, guard in self._direct.get(path, ()):
                if found == key and (guard == ALWAYS or not is_required):
                    return path, line
            more = [node for node in graph.edges[path] if key in reached[node] and node not in seen]
            seen.update(more)
            pending += reversed(more)


def _in_search_order(choices: frozenset[_Choice]) -> Strings:
    """Each folder before those that would hide a header that is meant to come from it."""
    hidden_by: dict[str, set[str]] = defaultdict(set)
    for holders, meant in choices:
        hidden_by[meant] |= holders - {meant}
    ordered = []
    while hidden_by:
        hiding = set().union(*hidden_by.values())
        ordered.append(min(hidden_by, key=lambda folder: (folder in hiding, folder)))
        del hidden_by[ordered[-1]]
    return tuple(ordered)
