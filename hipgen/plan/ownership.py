"""Decides which sources are private to the one program of their folder."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from hipgen.plan.symbols import Symbols
from hipgen.scan import naming
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.scan.tree import Tree

_SEVERAL = "\0"


def headers_of(source: str, tree: Tree, symbols: Symbols) -> set[str]:
    """The headers that a source includes and implements: named like it, or declaring what it defines."""
    base = naming.parse(source).base
    return {
        path
        for path in tree.includes.edges[source]
        if naming.parse(path).base == base or symbols.declares_exports(path, source)
    }


def private_sources(
    loose: Collection[str], programs: Collection[str], others: Collection[str], tree: Tree, symbols: Symbols
) -> tuple[dict[str, str], dict[str, str]]:
    """Of the `loose` sources: those that a program owns, with it; and those that it would, with why not.

    `others` are all the compiled files that are neither.
    """
    owners = _by_folder(loose, programs)
    users = _Users(tree)
    for path in (*programs, *others, *loose):
        users.add(path, owners.get(path, path))
    own_headers = {source: headers_of(source, tree, symbols) for source in owners}
    shared: dict[str, str] = {}
    shared_calls: dict[str, set[str]] = defaultdict(set)
    while True:
        count = len(shared)
        for source, program in list(owners.items()):
            # One that no header announces registers itself, through a header of the program's folder.
            headers = own_headers[source] or {
                path
                for path in tree.includes.edges[source]
                if folder_of(program) in ancestors(folder_of(path))
            }
            outside = min((header for header in headers if users.of[header] != program), default="")
            called = min(shared_calls[program] & symbols.exports[source], default="")
            if outside or called:
                shared[source] = (
                    f"code outside includes {outside}" if outside else f"shared code calls {called}"
                )
                shared_calls[program] |= symbols.candidates(source, also_conditionally=True)
                users.add(source, _SEVERAL)
                del owners[source]
        if len(shared) == count:
            return owners, shared


def _by_folder(loose: Collection[str], programs: Collection[str]) -> dict[str, str]:
    """A program's folder takes in the subfolders that have no program, but the top folder does not."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for program in programs:
        by_folder[folder_of(program)].append(program)
    owners = {}
    for source in loose:
        home = next((folder for folder in ancestors(folder_of(source)) if folder in by_folder), None)
        if home is not None and len(by_folder[home]) == 1 and (home or folder_of(source) in ("", "hip")):
            owners[source] = by_folder[home][0]
    return owners


class _Users:
    """For each file, the one owner whose sources reach it, or that there are several."""

    def __init__(self, tree: Tree) -> None:
        self._edges: Mapping[str, Collection[str]] = tree.includes.edges
        self.of: dict[str, str] = {}

    def add(self, source: str, owner: str) -> None:
        pending = [source]
        while pending:
            path = pending.pop()
            known = self.of.get(path)
            if known not in (owner, _SEVERAL):
                self.of[path] = owner if known is None else _SEVERAL
                pending += self._edges[path]
