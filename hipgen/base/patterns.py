"""Gitignore patterns, for the settings and for `.gitignore` files."""

from __future__ import annotations

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_WILDCARD = re.compile(r"[*?\[\\]")
_TRAILING_SPACES = re.compile(r"(?<![\\\s])\s+$")
_END = "\x01"


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = tuple(line for line in lines if line.strip() and not line.startswith("#"))

    def __contains__(self, path: str) -> bool:
        """Whether the path, or a folder around it, is matched."""
        return bool(self.lines) and self._whole.match_file(path)

    def verdicts(self, folder: str, names: Collection[str]) -> dict[str, bool]:
        """Maps an entry of `folder` to True if a pattern matches it, and to False if `!` takes it back.

        The names of folders end in a slash, and so does `folder` unless it is empty.
        """
        found = {}
        for name, suspects in self._sieve.suspects(folder, names).items() if self.lines else ():
            for index in sorted(suspects):
                verdict = _verdict(self.lines[index], folder + name)
                if verdict is not None:
                    found[name] = verdict
        return found

    @cached_property
    def _whole(self) -> GitIgnoreSpec:
        return _spec(self.lines)

    @cached_property
    def _sieve(self) -> _Sieve:
        return _Sieve(self.lines)


class _Sieve:
    """Finds the few patterns that may match a name. pathspec alone would try each pattern on each path."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._names: dict[str, list[int]] = defaultdict(list)
        self._endings: dict[str, list[int]] = defaultdict(list)
        # How the folder starts, the name's expression, and the line.
        self._others: list[tuple[str, str, int]] = []
        for index, line in enumerate(lines):
            folder, _, last = line.removeprefix("!").rstrip().rstrip("/").rpartition("/")
            if not _WILDCARD.search(last):
                self._names[last].append(index)
            elif not folder and last[0] == "*" and not _WILDCARD.search(last, 1):
                self._endings[last[1:]].append(index)
            else:
                start = _WILDCARD.split(folder.lstrip("/"))[0]
                self._others.append((start, fnmatch.translate(re.sub(r"\[.*\]|\\.?", "*", last)), index))
        self._starts = {start for start, _, _ in self._others}
        self._others_in = cache(self._find_others)

    def _find_others(self, starts: tuple[str, ...]) -> tuple[list[tuple[str, int]], Callable[[str], object]]:
        others = [(expression, at) for start, expression, at in self._others if start in starts]
        return others, re.compile("|".join(expression for expression, _ in others) or "/").match

    def suspects(self, folder: str, names: Collection[str]) -> dict[str, list[int]]:
        """For some of a folder's entries, the lines that may match the entry itself."""
        others, is_other = self._others_in(tuple(filter(folder.startswith, self._starts)))
        endings = tuple(self._endings)
        found = {}
        for entry in names:
            name = entry.removesuffix("/")
            if name in self._names or name.endswith(endings) or is_other(name):
                found[entry] = [
                    *self._names.get(name, ()),
                    *(at for ending, lines in self._endings.items() if name.endswith(ending) for at in lines),
                    *(at for expression, at in others if re.match(expression, name)),
                ]
        return found


def _verdict(line: str, path: str) -> bool | None:
    """Judges only the entry itself. The mark at both ends keeps pathspec from matching a folder around it."""
    pattern = _TRAILING_SPACES.sub("", line)
    if pattern.endswith("/") and not path.endswith("/"):
        return None
    pattern = pattern.rstrip("/")
    if pattern.removeprefix("!").rpartition("/")[2] == "**":
        pattern += "/*"
    return _spec((pattern + _END,)).check_file(path.removesuffix("/") + _END).include


@cache
def _spec(lines: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except (ValueError, re.error):
            continue  # as git does, with a line that is no pattern
    return GitIgnoreSpec(patterns)
