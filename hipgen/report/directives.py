"""The `#if` branches and macro definitions of one file as ROCm sees them, by line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from hipgen.cxx.conditionals import Branch, condition_of, conditionals
from hipgen.cxx.lexer import Directive
from hipgen.cxx.macros import UNDEFINED, Macro, parse_definition
from hipgen.cxx.source import Source
from hipgen.port.file import File

OUTSIDE = -1  # in no branch
_HAS_INCLUDE = re.compile(r"__has_include\s*\(\s*<([^<>]+)>\s*\)")


class Directives(NamedTuple):
    """Plain values, so that they go to the cache as they are."""

    branches: list[tuple[int, str, int, int]]  # line, condition, the branch around it, the one before it
    lines: list[int]  # of each conditional directive
    following: list[int]  # the branch that the text after it is in
    definitions: dict[str, list[tuple[int, str, tuple[str, ...] | None]]]  # line, body, parameters

    def branch_at(self, line: int) -> int:
        index = bisect_left(self.lines, line)
        return self.following[index - 1] if index else OUTSIDE

    def changes(self, name: str) -> list[tuple[int, Macro]]:
        return [(line, Macro(body, parameters)) for line, body, parameters in self.definitions.get(name, ())]


def read_directives(source: Source, translated: File | None, is_absent: Callable[[str], bool]) -> Directives:
    """`is_absent` knows the headers for which `__has_include` is false."""

    def rest(directive: Directive) -> bytes:
        start = directive.end - len(directive.rest)
        return translated.translated(start, directive.end) if translated else directive.rest

    found, chains = Directives([], [], [], {}), conditionals(source)
    numbers: dict[Branch | None, int] = {None: OUTSIDE}
    current: Branch | None = None
    for directive, branch in zip(source.directives, chains.following, strict=True):
        if directive.name in (b"define", b"undef") and (definition := parse_definition(rest(directive))):
            macro = UNDEFINED if directive.name == b"undef" else definition[1]
            found.definitions.setdefault(definition[0], []).append((source.line(directive.start), *macro))
        if branch is current:
            continue
        line = source.line(directive.start)
        if branch and branch not in numbers:
            # Only the first time that a file is included matters.
            condition = (
                "1" if branch is chains.include_guard else condition_of(directive.name, rest(directive))
            )
            condition = _HAS_INCLUDE.sub(lambda test: "0" if is_absent(test[1]) else test[0], condition)
            earlier = OUTSIDE if branch is branch.chain[0] else numbers[current]
            numbers[branch] = len(found.branches)
            found.branches.append((line, condition, numbers[branch.outer], earlier))
        current = branch
        found.lines.append(line)
        found.following.append(numbers[branch])
    return found
