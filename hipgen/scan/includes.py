"""Resolves includes in the tree, nearest match first, and names the include folder that each needs."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from hipgen.base.watch import ABSENT, Watch
from hipgen.catalog.system_headers import is_system_header
from hipgen.scan.naming import folder_of
from hipgen.scan.walk import Listing


class Resolved(NamedTuple):
    path: str
    folder: str | None  # the include folder it is found through; None when it is beside the includer


@cache
def ancestors(folder: str) -> tuple[str, ...]:
    """The folder, then each one around it, up to the tree's top, which is the empty string."""
    return (folder, *ancestors(folder_of(folder))) if folder else ("",)


def normal(path: str) -> str:
    path = posixpath.normpath(path)
    return "" if path == "." else path


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../") or os.path.isabs(path)


def join(folder: str, spelling: str) -> str:
    path = f"{folder}/{spelling}" if folder else spelling
    return normal(path) if "./" in path or "//" in path else path


class Resolver:
    mapped: Mapping[str, str] = {}  # the setting `rocm.header_mappings`

    def __init__(
        self, listing: Listing, watch: Watch, configured: Iterable[str], is_vendor: Callable[[str], bool]
    ) -> None:
        self._listing, self._watch, self._is_vendor = listing, watch, is_vendor
        self._configured = [folder for folder in map(normal, configured) if not is_outside(folder)]
        self._files = {*listing.files, *listing.links}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._files):
            self._by_name[path.rpartition("/")[2]].append(path)
        self._nearest: dict[str, dict[str, str]] = {}
        self._answers: dict[tuple[str, str, bool], Resolved | None] = {}
        self._holders: dict[frozenset[str], frozenset[str]] = {}  # shared, so that they compare at once
        self.ambiguous: dict[str, frozenset[str]] = {}  # spelling -> the folders that have it

    def resolve(self, folder: str, spelling: str, angled: bool) -> Resolved | None:
        question = folder, spelling, angled
        if question not in self._answers:
            self._answers[question] = self._resolve(folder, spelling.replace("\\", "/"), angled)
        return self._answers[question]

    def with_any_macros(self, spelling: str) -> list[str]:
        """The spellings of the tree's files that this can be, if its folders in capitals are macros."""
        *folders, name = spelling.split("/")
        if not any(map(str.isupper, folders)):
            return []
        pattern = "".join("[^/]+/" if folder.isupper() else re.escape(folder + "/") for folder in folders)
        tail = re.compile(f"(?:^|/)({pattern}{re.escape(name)})$")
        return sorted({found[1] for found in map(tail.search, self._by_name.get(name, ())) if found})

    def _resolve(self, folder: str, spelling: str, angled: bool) -> Resolved | None:
        if spelling.startswith("/"):
            return None
        if not angled and self._exists(path := join(folder, spelling)):
            return Resolved(path, None)
        nearest = self._nearest.get(spelling)
        if nearest is None:
            nearest = self._nearest[spelling] = self._nearest_folders(spelling)
        for base in self._configured:
            if self._exists(path := join(base, spelling)):
                return Resolved(path, base)
        if nearest:
            for around in ancestors(folder):
                if around in nearest:
                    return Resolved(join(nearest[around], spelling), nearest[around])
        elif "/" in spelling:  # it climbs with `..`, or leads into a folder that was not listed
            for base in ancestors(folder) if spelling.startswith("../") else [""]:
                if self._exists(path := join(base, spelling)):
                    return Resolved(path, base)
        return None

    def _nearest_folders(self, spelling: str) -> dict[str, str]:
        """For each folder with a match somewhere below it, the include folder of the best such match."""
        tail = "/" + join("", spelling)
        matches = self._by_name.get(tail.rpartition("/")[2], ())
        bases = [("/" + path)[1 : -len(tail)] for path in matches if ("/" + path).endswith(tail)]
        if len(bases) > 1:
            holders = frozenset(bases)
            self.ambiguous[spelling] = self._holders.setdefault(holders, holders)
        if bases and is_system_header(spelling):
            return {}
        if bases and self._is_vendor(spelling):
            # A stray `backend/cuda.h` is not what <cuda.h> means, but a copy of a library is.
            bases = [base for base in bases if "/" in spelling and _is_named_include(base)]
        nearest: dict[str, str] = {}
        for base in sorted(bases, key=lambda base: (_depth(base), not _is_named_include(base), base)):
            for around in ancestors(base):
                if around in nearest:
                    break
                nearest[around] = base
        return nearest

    def _exists(self, path: str) -> bool:
        """Files that the walk skipped are not searched for, but an include that names one finds it."""
        if path in self._files:
            return True
        if not self._listing.why_skipped(path) or is_outside(path):
            return False
        full = os.path.join(self._watch.root, path)
        inside = os.path.realpath(full).startswith(self._watch.root.rstrip(os.sep) + os.sep)
        is_there = self._watch.file(path) != ABSENT and inside and os.path.isfile(full)
        return is_there and self._listing.counts(path)


def _depth(folder: str) -> int:
    return folder.count("/") + bool(folder)


def _is_named_include(folder: str) -> bool:
    return folder.rpartition("/")[2] in ("include", "inc")
