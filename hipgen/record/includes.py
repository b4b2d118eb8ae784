"""What the recorded sources include, as far as their own include folders find it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.record.journal import Compiled


class IncludedFiles(NamedTuple):
    files: set[str]  # in the copy
    outside: set[str]  # the spellings of the other includes


class RecordedIncludes:
    def __init__(self, tree: str) -> None:
        self._tree = tree + "/"
        self._includes = cache(_includes)
        self._is_file = cache(os.path.isfile)

    def reach(self, sources: Iterable[Compiled]) -> IncludedFiles:
        """Under any `#if`."""
        found = IncludedFiles(set(), set())
        seen: set[tuple[str, tuple[str, ...]]] = set()
        for source in sources:
            folders = tuple(source.include_dirs)
            pending = [
                source.source,
                *(word for word in source.flags if word.startswith(self._tree) and self._is_file(word)),
            ]
            while pending:
                path = pending.pop()
                if (path, folders) not in seen:
                    seen.add((path, folders))
                    found.files.add(path)
                    pending += self._included(path, folders, found.outside)
        return found

    def _included(self, path: str, folders: tuple[str, ...], outside: set[str]) -> Iterator[str]:
        for spelling, is_angled in self._includes(path):
            searched = folders if is_angled else (os.path.dirname(path), *folders)
            tried = (os.path.normpath(os.path.join(folder, spelling)) for folder in searched)
            file = next(filter(self._is_file, tried), "")
            if file.startswith(self._tree):
                yield file
            else:
                outside.add(spelling)


def _includes(path: str) -> list[tuple[str, bool]]:
    if not os.path.isfile(path):  # the build has removed its own intermediate file
        return []
    with open(path, "rb") as file:
        found = includes(Source(file.read()))
    return [(os.fsdecode(each.spelling), each.is_angled) for each in found]
