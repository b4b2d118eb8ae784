"""Gitignore patterns, for the settings and for `.gitignore` files."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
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
        if not self.lines:
            return None
        names, endings, others = self._sieve
        folder, _, name = path.rpartition("/")
        if name in names or name.endswith(endings) or others(folder).match(name):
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
    def _sieve(self) -> tuple[set[str], tuple[str, ...], Callable[[str], re.Pattern[str]]]:
        """Cheap tests of a name that let every match through: pathspec tries each pattern on each path."""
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
                others.append((start, fnmatch.translate(re.sub(r"\[.*\]|\\.?", "*", last))))

        @cache
        def others_in(folder: str) -> re.Pattern[str]:
            return re.compile(
                "|".join(name for start, name in others if f"{folder}/".startswith(start)) or "/"
            )

        return names, tuple(endings), others_in
