"""Gitignore patterns, for the settings and for `.gitignore` files."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_WILDCARD = re.compile(r"[*?\[\\]")


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = [line for line in lines if line.strip() and not line.startswith("#")]

    def __contains__(self, path: str) -> bool:
        """Whether the path, or a folder around it, is matched."""
        return bool(self.lines) and self._spec.match_file(path)

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """For a walk that has let the path's folders pass: matched, taken back by `!`, or not mentioned."""
        names, endings, others = self._sieve
        name = path.rpartition("/")[2]
        if name in names or name.endswith(endings) or (others and others.match(path)):
            return self._spec.check_file(path + "/" if is_folder else path).include
        return None

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in self.lines:
            try:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
            except (ValueError, re.error):
                continue  # as git does, with a line that is no pattern
        return GitIgnoreSpec(patterns)

    @cached_property
    def _sieve(self) -> tuple[set[str], tuple[str, ...], re.Pattern[str] | None]:
        """Cheap tests that let every match through. pathspec tries each pattern on each path in turn."""
        names, endings, others = set(), [], []
        for line in self.lines:
            pattern = line.removeprefix("!").rstrip().rstrip("/")
            folder, _, last = pattern.rpartition("/")
            if not _WILDCARD.search(last):
                names.add(last)
            elif not folder and last[0] == "*" and not _WILDCARD.search(last, 1):
                endings.append(last[1:])
            else:
                start = _WILDCARD.split(folder.lstrip("/"))[0]
                end = re.sub(r"\[.*\]|\\.?", "*", last)
                others.append(fnmatch.translate(f"{start}*{end}"))
        return names, tuple(endings), re.compile("|".join(others)) if others else None
