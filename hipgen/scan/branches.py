"""Divides a file by its `#if` branches into what always counts, what may, and what never does."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from hipgen.cxx.conditionals import Branch, Conditionals, conditionals
from hipgen.cxx.expressions import evaluate
from hipgen.cxx.lexer import Directive, squeeze
from hipgen.cxx.source import Source

# What a piece of text depends on: one of these, or the name of the one macro that switches it on.
ALWAYS = ""
MAYBE = "?"
NEVER = "0"

_SWITCH = re.compile(r"(?:defined\b[\s(]*)?([A-Za-z]\w*)[\s)]*")
_CONSTANT = re.compile(r"\b(?:\d|true\b|false\b)")


class Branches(NamedTuple):
    guards: Mapping[Branch | None, str]
    directives: Mapping[bytes, list[Directive]]  # by name, without those that never count
    pieces: list[tuple[bytes, str]]  # the code between directives, each with its guard
    conditions: bytes
    has_dead_code: bool


def divide(source: Source) -> Branches:
    chains, code = conditionals(source), source.code
    guards = _guards(source, chains)
    directives: dict[bytes, list[Directive]] = defaultdict(list)
    pieces: list[tuple[bytes, str]] = []
    branch, guard, position = None, ALWAYS, 0
    for directive, following in zip(source.directives, chains.following, strict=True):
        if guard != NEVER:
            directives[directive.name].append(directive)
            if directive.start - position > 1:
                text = squeeze(code[position : directive.start])
                # When every branch opens the same block, only the first one's brace may count.
                is_whole = branch and branch.body == position and branch.end == directive.start
                if (
                    branch
                    and is_whole
                    and text.count(b"{") != text.count(b"}")
                    and _is_alternative(branch, guards)
                ):
                    text = text.replace(b"{", b" ").replace(b"}", b" ")
                pieces.append((text, guard))
        branch, guard, position = following, guards[following], directive.end
    if guard != NEVER:
        pieces.append((squeeze(code[position:]), guard))
    conditions = b" ".join([each.directive.rest for each in chains.branches])
    return Branches(guards, directives, pieces, conditions, NEVER in guards.values())


def _is_alternative(branch: Branch, guards: Mapping[Branch | None, str]) -> bool:
    return next(each for each in branch.chain if guards[each] != NEVER) is not branch


def _guards(source: Source, chains: Conditionals) -> dict[Branch | None, str]:
    guards: dict[Branch | None, str] = {None: ALWAYS}
    refused = {
        each for line, each in zip(source.directives, chains.following, strict=True) if line.name == b"error"
    }
    for first in chains.branches:
        if first is not first.chain[0]:
            continue
        chain, outer = first.chain, guards[first.outer]
        own = [ALWAYS if each is chains.include_guard else _guard_of(each.condition) for each in chain]
        earlier = NEVER  # whether a build takes one of the branches so far
        for at, guard in enumerate(own):
            own[at] = NEVER if earlier == ALWAYS else guard if earlier == NEVER else _both(MAYBE, guard)
            earlier = ALWAYS if ALWAYS in (earlier, guard) else earlier if guard == NEVER else MAYBE
        # A build must take a branch if every other way leads to an #error.
        usable = [
            each for each, guard in zip(chain, own, strict=True) if guard != NEVER and each not in refused
        ]
        inevitable = usable[0] if len(usable) == 1 and earlier == ALWAYS else None
        for each, guard in zip(chain, own, strict=True):
            guards[each] = outer if each is inevitable else _both(outer, guard)
    return guards


@lru_cache(maxsize=4096)
def _guard_of(condition: str) -> str:
    value = evaluate(condition, lambda _: None) if _CONSTANT.search(condition) else None
    if value is not None:
        return ALWAYS if value else NEVER
    switch = _SWITCH.fullmatch(condition)
    return switch[1] if switch else MAYBE


def _both(outer: str, inner: str) -> str:
    if NEVER in (outer, inner):
        return NEVER
    return inner or outer if outer in (ALWAYS, MAYBE) else outer
