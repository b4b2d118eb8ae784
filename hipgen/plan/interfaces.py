"""The headers and include folders that a library offers to other projects."""

from __future__ import annotations

from collections.abc import Sequence

from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import Backend
from hipgen.plan.model import Group, Interface
from hipgen.plan.usage import Usage
from hipgen.scan import Scan, naming
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.settings.model import Strings

_PUBLIC = "include"
_HIDDEN_KINDS = {"cpu": ("hip",), "cuda": ("hip",), "rocm": ()}


class Interfaces:
    def __init__(self, scan: Scan, usage: Usage) -> None:
        self._scan, self._usage = scan, usage
        self._headers = [path for path, file in scan.files.items() if file.role == "header"]
        self._reached_through: dict[str, set[str]] = {}
        for edges in scan.tree.edges.values():
            for edge in edges:
                if edge.folder is not None:
                    self._reached_through.setdefault(edge.path, set()).add(edge.folder)

    def of(self, group: Group, sources: Sequence[str], backend: Backend, defines: Strings) -> Interface:
        """A top-level `include/` says what is public; without one, all the library's headers are."""
        files, graph = self._scan.files, self._scan.tree.includes
        offered = self._offered(group, sources)
        offered = [
            path for path in offered if path not in files or files[path].kind not in _HIDDEN_KINDS[backend]
        ]
        if backend == "rocm":  # with no twin, a header of cuDNN's cannot be used there
            offered = [path for path in offered if "cudnn" not in self._usage.required[path]]
        headers = sorted(graph.reach(offered))
        root = _PUBLIC if all(path.startswith(_PUBLIC + "/") for path in headers) and headers else ""
        folders = {folder for path in headers for folder in self._reached_through.get(path, ())}
        if any(path.startswith(_PUBLIC + "/") for path in headers):
            folders.add(_PUBLIC)
        inside = sorted(folder for folder in folders | {root} if root in ancestors(folder))
        return Interface(tuple(headers), root, tuple(inside) if headers else (), defines)

    def _offered(self, group: Group, sources: Sequence[str]) -> list[str]:
        if group.headers:
            return list(group.headers)
        reached = self._scan.tree.includes.reach(sources).difference(sources)
        if group.settings:
            patterns = Patterns(group.settings.sources)
            own = reached.union(path for path in self._headers if path in patterns)
        else:
            folders = {folder_of(path) for path in group.sources}
            own = reached.union(
                path
                for path in self._headers
                if path.startswith(_PUBLIC + "/")
                or (folder_of(path) in folders and not naming.is_source(path))
            )
        return [path for path in own if path.startswith(_PUBLIC + "/")] or list(own)
