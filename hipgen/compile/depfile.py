"""The rules that a compiler writes for Make under `-M`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_ESCAPE = re.compile(r"\\([ #])|\$(\$)")


def prerequisites(text: str) -> list[str]:
    return list(dict.fromkeys(path for _, paths in _rules(text) for path in paths))


def rename(text: str, name_of: Callable[[str], str]) -> str:
    """Give each prerequisite the name that `name_of` says, or leave it out where that is empty.

    Clang writes a rule for each of its passes over a file, and they become one.
    """
    rules: dict[str, dict[str, None]] = {}
    for targets, paths in _rules(text):
        if not paths:  # -MP adds such a rule for each header
            targets = _escape(name_of(_unescape(targets)))
        if targets:
            rules.setdefault(targets, {}).update(dict.fromkeys(filter(None, map(name_of, paths))))
    return "".join(
        f"{targets}:" + " \\\n".join(f" {_escape(path)}" for path in paths) + "\n"
        for targets, paths in rules.items()
    )


def _rules(text: str) -> Iterator[tuple[str, list[str]]]:
    for line in text.replace("\\\n", " ").split("\n"):
        targets, colon, rest = f"{line} ".partition(": ")
        if colon and not line.startswith("#"):
            yield targets.strip(), [_unescape(word) for word in _WORD.findall(rest)]


def _unescape(word: str) -> str:
    return _ESCAPE.sub(r"\1\2", word)


def _escape(path: str) -> str:
    return path.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ")
