"""What each source asks of its target, itself or through its includes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from hipgen.libraries import Catalog
from hipgen.plan.model import Need
from hipgen.scan.branches import ALWAYS, MAYBE
from hipgen.scan.tree import Tree
from hipgen.settings.model import Backend, Strings

_OPENMP = "openmp"
_WINDOWS_HEADER = re.compile(r"(windows|winsock2?|tchar|d3d\w+|dxgi\w*|wrl)\.h", re.IGNORECASE)


class Usage:
    def __init__(self, tree: Tree, catalog: Catalog) -> None:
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
        self._folders = tree.includes.gather(
            {path: [edge.folder or "" for edge in edges] for path, edges in through.items() if edges}
        )
        self._choices = tree.includes.gather(
            {
                path: choices
                for path, edges in through.items()
                if (choices := [(e.spelling, e.folder or "") for e in edges if e.spelling in tree.ambiguous])
            }
        )

    def include_dirs(self, paths: Iterable[str]) -> Strings:
        return tuple(sorted(set().union(*{self._folders[path] for path in paths})))

    def own_include_dirs(self, source: str, target_dirs: Sequence[str]) -> Strings:
        """Folders to put first, where the target's order would find another header of the same name."""
        choices = sorted(self._choices[source])
        holders = self._tree.ambiguous
        if all(next(d for d in target_dirs if d in holders[name] or d == f) == f for name, f in choices):
            return ()
        pending, ordered = sorted({folder for _, folder in choices}), []
        while pending:
            hiding = {
                other for name, folder in choices if folder in pending for other in holders[name] - {folder}
            }
            ordered.append(next((folder for folder in pending if folder not in hiding), pending[0]))
            pending.remove(ordered[-1])
        return tuple(ordered)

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
