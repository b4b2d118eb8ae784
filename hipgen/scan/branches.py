"""Divides a file by its `#if` branches into what always counts, what may, and what never does."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hipgen.cxx.lexer import INCLUDE_DIRECTIVES, Directive

# What a piece of text depends on: one of these, or the name of the one macro that switches it on.
ALWAYS = ""
MAYBE = "?"
_NEVER = "0"

_NO_BRANCH = -1  # the way past an `#if` that has no `#else`
_OPENERS = (b"if", b"ifdef", b"ifndef")
_ALTERNATIVES = (b"elif", b"else", b"elifdef", b"elifndef")
_SWITCH = re.compile(rb"(?:defined\b[\s(]*)?([A-Za-z]\w*)[\s)]*")
_NEGATION = re.compile(rb"!\s*defined\b[\s(]*(\w+)[\s)]*")


class Branches(NamedTuple):
    includes: list[tuple[Directive, str]]  # each with its guard
    directives: Mapping[bytes, list[Directive]]  # by name, but for includes and conditionals
    pieces: list[tuple[bytes, str]]  # the code between directives, each with its guard
    conditions: bytes
    has_dead_code: bool


class _Open(NamedTuple):
    outer: str
    decided: bool  # an earlier branch is always taken
    all_false: bool  # no earlier branch is ever taken
    first_piece: int
    is_alternative: bool


def divide(code: bytes, directives: list[Directive]) -> Branches:
    includes: list[tuple[Directive, str]] = []
    others: dict[bytes, list[Directive]] = defaultdict(list)
    pieces: list[tuple[bytes, str]] = []
    conditions: list[bytes] = []
    stack: list[_Open] = []
    include_guard = _include_guard(directives)
    inevitable = _inevitable(directives)
    guard, position, has_dead_code = ALWAYS, 0, False
    for directive in directives:
        name, _, start, end = directive
        if guard == _NEVER:
            has_dead_code = True
        elif start - position > 1:
            pieces.append((code[position:start], guard))
        position = end
        if name in INCLUDE_DIRECTIVES:
            includes += [(directive, guard)] if guard != _NEVER else ()
        elif name in _OPENERS:
            own = ALWAYS if directive is include_guard else _guard_of(directive)
            stack.append(_Open(guard, own == ALWAYS, own == _NEVER, len(pieces), False))
            conditions.append(directive.rest)
            guard = guard if start in inevitable else _both(guard, own)
        elif stack and (name == b"endif" or name in _ALTERNATIVES):
            branch = stack.pop()
            if branch.is_alternative:
                _drop_unmatched_braces(pieces, branch.first_piece)
            guard = branch.outer
            if name != b"endif":
                own = _NEVER if branch.decided else _guard_of(directive)
                decided, all_false = branch.decided or own == ALWAYS, branch.all_false and own == _NEVER
                stack.append(_Open(guard, decided, all_false, len(pieces), not branch.all_false))
                conditions.append(directive.rest)
                if start not in inevitable or own == _NEVER:
                    guard = _both(guard, own if branch.all_false else _both(MAYBE, own))
        elif guard != _NEVER:
            others[name].append(directive)
    if guard != _NEVER:
        pieces.append((code[position:], guard))
    return Branches(includes, others, pieces, b" ".join(conditions), has_dead_code)


def _inevitable(directives: list[Directive]) -> set[int]:
    """Where the branches start that a build must take, because every other way leads to an `#error`."""
    found: set[int] = set()
    if b"error" not in [directive.name for directive in directives]:
        return found
    chains: list[dict[int, bool]] = []  # for each open `#if`, by branch: whether a build can take it
    for name, condition, start, _ in directives:
        if name in _OPENERS:
            chains.append({_NO_BRANCH: True})
        if chains and name in (*_OPENERS, *_ALTERNATIVES):
            chains[-1][start] = condition.strip() not in (b"0", b"false")
            chains[-1][_NO_BRANCH] = name != b"else"
        elif chains and name == b"error":
            chains[-1][next(reversed(chains[-1]))] = False
        elif chains and name == b"endif":
            usable = [branch for branch, is_usable in chains.pop().items() if is_usable]
            found.update(usable if len(usable) == 1 else [])
    return found


def _guard_of(directive: Directive) -> str:
    condition = directive.rest.strip()
    if directive.name == b"else" or condition in (b"1", b"true"):
        return ALWAYS
    if condition in (b"0", b"false"):
        return _NEVER
    switch = None if directive.name.endswith(b"ndef") else _SWITCH.fullmatch(condition)
    return switch[1].decode() if switch else MAYBE


def _both(outer: str, inner: str) -> str:
    if _NEVER in (outer, inner):
        return _NEVER
    return inner or outer if outer in (ALWAYS, MAYBE) else outer


def _drop_unmatched_braces(pieces: list[tuple[bytes, str]], first: int) -> None:
    """When every branch opens the same block, only the first one's brace may count."""
    if len(pieces) == first + 1:
        text, guard = pieces[first]
        if text.count(b"{") != text.count(b"}"):
            pieces[first] = text.replace(b"{", b" ").replace(b"}", b" "), guard


def _include_guard(directives: list[Directive]) -> Directive | None:
    """The first `#ifndef X`, when `#define X` follows it at once."""
    for index, opener in enumerate(directives[:-1]):
        if opener.name in _OPENERS:
            negated = _NEGATION.fullmatch(opener.rest.strip()) if opener.name == b"if" else None
            macro = opener.rest.strip() if opener.name == b"ifndef" else negated and negated[1]
            follower = directives[index + 1]
            if macro and follower.name == b"define" and follower.rest.split()[:1] == [macro]:
                return opener
            return None
    return None
