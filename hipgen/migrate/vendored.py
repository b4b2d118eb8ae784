"""Other projects' code inside a tree, and the parts of it that the tree itself has no use for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from hipgen.scan import Scan

_VENDORED = re.compile(
    r"(.*?/)??_?(third[-_]?party|3rd[-_]?party|extern(als?)?|vendor(ed)?|deps|dependencies|submodules)/",
    re.IGNORECASE,
)


def unused_vendored(scan: Scan) -> list[str]:
    """Folders (with a closing slash) and files. Nothing that the tree's own code may need to link is here."""
    projects: dict[str, list[str]] = defaultdict(list)
    own = []
    for path in scan.files:
        found = _VENDORED.match(path)
        if found:
            name, slash, _ = path[found.end() :].partition("/")
            projects[found[0] + (name + slash if slash else "")].append(path)
        else:
            own.append(path)
    reached = set(scan.tree.includes.reach(own))
    used = {top for top, paths in projects.items() if not reached.isdisjoint(paths)}
    # What one of them builds may in turn need another.
    while True:
        sources = [path for top in used for path in projects[top] if scan.files[path].role == "source"]
        reached.update(scan.tree.includes.reach(sources))
        now_used = {top for top, paths in projects.items() if not reached.isdisjoint(paths)}
        if now_used == used:
            break
        used = now_used

    def is_spare(path: str, top: str) -> bool:
        role = scan.files[path].role
        return path not in reached and (top not in used or role != "source")

    spare = {path for top, paths in projects.items() for path in paths if is_spare(path, top)}
    compiled = [path for path in spare if scan.files[path].role != "header"]
    kept = {folder for path in scan.files.keys() - spare for folder in _folders(path)}
    return sorted({_widest(path, kept) for path in compiled})


def _folders(path: str) -> Iterator[str]:
    """Outermost first."""
    return (path[: slash.end()] for slash in re.finditer("/", path))


def _widest(path: str, kept: Collection[str]) -> str:
    inside = (folder for folder in _folders(path) if _VENDORED.match(folder))
    return next((folder for folder in inside if folder not in kept), path)
