"""The `#if` chains of a file. Places here are offsets, since no tokens are needed to find them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from hipgen.cxx.expressions import Macros, evaluate
from hipgen.cxx.lexer import Directive
from hipgen.cxx.source import Source, once

_CONDITIONS = {
    **dict.fromkeys([b"if", b"elif"], b"%s"),
    **dict.fromkeys([b"ifdef", b"elifdef"], b"defined %s"),
    **dict.fromkeys([b"ifndef", b"elifndef"], b"!defined %s"),
    b"else": b"1%.0s",
}
_NOT_DEFINED = re.compile(r"\s*!\s*defined[\s(]*(\w+)[\s)]*")


class Branch:
    """Its directive runs from `start` to `body`, and its lines from there to `end`."""

    __slots__ = ("body", "chain", "condition", "directive", "end", "outer", "start")

    def __init__(self, directive: Directive, chain: Chain, outer: Branch | None, end: int) -> None:
        self.directive, self.chain, self.outer = directive, chain, outer
        self.condition = condition_of(directive.name, directive.rest)
        self.start, self.body, self.end = directive.start, directive.end, end


Chain = list[Branch]


def condition_of(name: bytes, rest: bytes) -> str:
    """A conditional directive as an expression: `ifndef X` gives `!defined X`, and `else` gives 1."""
    return (_CONDITIONS[name] % rest.strip()).decode(errors="replace")


class Conditionals:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.branches: list[Branch] = []  # in the order of the text
        self.chains: list[Chain] = []  # an inner one before the one that holds it
        self.following: list[Branch | None] = []  # for each directive, the branch of the text after it
        current: Branch | None = None
        for directive in source.directives:
            name = directive.name
            if name in (b"if", b"ifdef", b"ifndef"):
                current = self._add(Branch(directive, [], current, len(source.code)))
            elif current and name == b"endif":
                current.end = directive.start
                self.chains.append(current.chain)
                current = current.outer
            elif current and name in _CONDITIONS:
                current.end = directive.start
                current = self._add(Branch(directive, current.chain, current.outer, len(source.code)))
            self.following.append(current)

    def _add(self, branch: Branch) -> Branch:
        branch.chain.append(branch)
        self.branches.append(branch)
        return branch

    def branch_at(self, offset: int) -> Branch | None:
        """The innermost one. A conditional directive itself is in the branch before it."""
        index = bisect_right(self._ends, offset)
        return self.following[index - 1] if index else None

    def is_conditional(self, offset: int) -> bool:
        """Whether some build may not compile what stands here."""
        return self.branch_at(offset) not in (None, self.include_guard)

    def directives_in(self, branch: Branch) -> list[Directive]:
        """With those of inner branches."""
        first, end = (bisect_right(self._ends, offset) for offset in (branch.body, branch.end))
        return self._source.directives[first:end]

    @cached_property
    def _ends(self) -> list[int]:
        return [directive.end for directive in self._source.directives]

    @cached_property
    def include_guard(self) -> Branch | None:
        """The `#ifndef X` that defines X and holds the file's first code."""
        outermost = [chain for chain in self.chains if chain[0].outer is None]
        for branch, *others in outermost:
            tested = None if others else _NOT_DEFINED.fullmatch(branch.condition)
            inside = self.directives_in(branch) if tested else []
            define = next((each for each in inside if each.name == b"define"), None)
            if (
                tested
                and define
                and define.rest.split() in ([tested[1].encode()], [tested[1].encode(), b"1"])
            ):
                if self._has_code(0, branch.start):
                    return None
                if self._has_code(branch.body, branch.end) or (len(outermost) == 1 and self._is_all(branch)):
                    return branch
        return None

    def _is_all(self, branch: Branch) -> bool:
        return not self._has_code(branch.end, len(self._source.code))

    def _has_code(self, start: int, end: int) -> bool:
        code, directives = self._source.code, self._source.directives
        for index in range(bisect_right(self._ends, start), bisect_right(self._ends, end)):
            if code[start : directives[index].start].strip():
                return True
            start = directives[index].end
        return bool(code[start:end].strip())

    @cached_property
    def has_pragma_once(self) -> bool:
        return any(
            line.name == b"pragma" and line.rest.strip() == b"once" for line in self._source.directives
        )

    @property
    def guards_against_repeats(self) -> bool:
        """The file is a header that counts only the first time that it is included."""
        return self.has_pragma_once or self.include_guard is not None


conditionals = once(Conditionals)


def possible(chain: Chain, macros: Macros) -> list[Branch]:
    """The branches that may be taken."""
    found = []
    for branch in chain:
        value = evaluate(branch.condition, macros)
        if value != 0:
            found.append(branch)
        if value:
            break
    return found


def enclosing(branch: Branch | None) -> Iterator[Branch]:
    """A branch and those around it, the innermost first."""
    while branch:
        yield branch
        branch = branch.outer
