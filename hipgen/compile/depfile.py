"""The rules that a compiler writes for Make under `-M`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_ESCAPE = re.compile(r"\\([ #])|\$(\$)")


class DependencyRequest(NamedTuple):
    path: str  # empty for standard output
    targets: tuple[str, ...]  # as Make reads them
    plain_targets: tuple[str, ...]  # file names, which need escaping
    with_system_headers: bool
    with_empty_rules: bool  # one for each header, so that Make goes on when a header is removed
    colon: str = ":"

    def rules(self, prerequisites: Iterable[str]) -> str:
        """The source comes first among the `prerequisites`."""
        paths = [_escape(path) for path in prerequisites]
        targets = " ".join([*self.targets, *map(_escape, self.plain_targets)])
        empty_rules = [f"{path}:\n" for path in paths[1:]] if self.with_empty_rules else []
        return "".join([targets, self.colon, " ", " \\\n    ".join(paths), "\n", *empty_rules])


def prerequisites(rules: str) -> list[str]:
    lines = (line.partition(": ")[2] for line in rules.replace("\\\n", " ").split("\n"))
    return list(dict.fromkeys(_ESCAPE.sub(r"\1\2", word) for line in lines for word in _WORD.findall(line)))


def _escape(path: str) -> str:
    return path.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ")
