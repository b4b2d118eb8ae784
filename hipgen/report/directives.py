"""The `#if` branches and macro definitions of one file, by line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from hipgen.report.expressions import UNDEFINED, Macro
from hipgen.report.view import View

OUTSIDE = -1  # in no branch
_CONDITIONS = {
    b"if": "{}",
    b"elif": "{}",
    b"ifdef": "defined {}",
    b"elifdef": "defined {}",
    b"ifndef": "!defined {}",
    b"elifndef": "!defined {}",
    b"else": "1",
}
_DEFINITION = re.compile(r"\s*(\w+)(?:\(([^()]*)\))?(.*)", re.DOTALL)
_NOT_DEFINED = re.compile(r"\s*!\s*defined[\s(]*(\w+)[\s)]*")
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


def read_directives(view: View, is_absent: Callable[[str], bool]) -> Directives:
    """`is_absent` knows the headers for which `__has_include` is false."""
    found = Directives([], [], [], {})
    current = OUTSIDE
    for directive in view.directives:
        name = directive.name
        if name not in _CONDITIONS and name not in (b"endif", b"define", b"undef"):
            continue
        line, rest = view.line(directive.start), directive.rest.decode(errors="replace")
        if name in (b"define", b"undef"):
            if definition := _DEFINITION.match(rest):
                macro = UNDEFINED if name == b"undef" else _macro(definition)
                found.definitions.setdefault(definition[1], []).append((line, *macro))
            continue
        opens = name.startswith(b"if")
        if not opens and current == OUTSIDE:
            continue
        around = current if opens else found.branches[current][2]
        if name == b"endif":
            current = around
        else:
            condition = _CONDITIONS[name].format(rest)
            if "__has_include" in condition:
                condition = _HAS_INCLUDE.sub(lambda test: "0" if is_absent(test[1]) else test[0], condition)
            found.branches.append((line, condition, around, OUTSIDE if opens else current))
            current = len(found.branches) - 1
        found.lines.append(line)
        found.following.append(current)
    _open_include_guard(found)
    return found


def _macro(definition: re.Match[str]) -> Macro:
    parameters = definition[2]
    names = None if parameters is None else tuple(name.strip() for name in parameters.split(","))
    return Macro(definition[3].strip(), names)


def _open_include_guard(found: Directives) -> None:
    """Only the first time that a file is included matters."""
    if not found.branches or found.following.count(OUTSIDE) != 1:
        return
    line, condition, around, earlier = found.branches[0]
    tested = _NOT_DEFINED.fullmatch(condition)
    definitions = found.changes(tested[1]) if tested else []
    has_alternative = any(branch[3] == 0 for branch in found.branches)
    if definitions and not has_alternative:
        defined_at, macro = definitions[0]
        if found.branch_at(defined_at) == 0 and macro.body in ("", "1"):
            found.branches[0] = line, "1", around, earlier
