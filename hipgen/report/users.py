"""The files that can use what one file defines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from hipgen.report.files import Files
from hipgen.report.includes import Includes

# An index of every word makes the search linear, but costs about as much as this many looks at each file.
_WORTH_AN_INDEX = 40


class Users:
    def __init__(self, includes: Includes, files: Files) -> None:
        self._includes, self._files = includes, files
        self._looks_left = _WORTH_AN_INDEX * len(includes.units)

    def of(self, path: str, name: str) -> Iterator[str]:
        """The likeliest come first. Some of them do not have the name."""
        yield path
        includes = self._includes
        if self._looks_left > 0:
            above = includes.around(path)
        else:
            above = {each for each in self._index.get(name.encode(), ()) if includes.leads_to(each, [path])}
        self._looks_left -= len(above)
        yield from sorted(above - {path}, key=lambda each: (each not in includes.compiled, each))
        # A fragment relies on what its includer has defined or included before it.
        edges = includes.tree.edges
        later = [edge.path for edge in edges[path] if edge.path]
        for includer, through in includes.includers(path):
            later += [edge.path for edge in edges[includer] if edge.path and edge.line > through.line]
        yield from sorted(set(later) - above - {path})

    @cached_property
    def _index(self) -> Mapping[bytes, list[str]]:
        found = defaultdict(list)
        for path in self._includes.units:
            for word in self._files.words(path):
                found[word].append(path)
        return found
