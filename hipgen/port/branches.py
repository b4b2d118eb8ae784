"""The `#if` chains of a file, and which of their branches were written for HIP."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from hipgen.cxx.lexer import Directive
from hipgen.port.conditions import UNDEFINED, Macros, evaluate

_CONDITIONS = {
    b"if": b"%s",
    b"elif": b"%s",
    b"ifdef": b"defined %s",
    b"elifdef": b"defined %s",
    b"ifndef": b"!defined %s",
    b"elifndef": b"!defined %s",
}
_HIP_MACRO = re.compile(rb"(?<![A-Za-z0-9])(?:HIP|HIPCC|ROCM|AMDGCN|GFX\d+)(?![A-Za-z0-9])(?!_PLATFORM_NV)")
_NOT_DEFINED = re.compile(rb"\s*!\s*defined[\s(]*(\w+)[\s)]*")


class Branch(NamedTuple):
    """Its directive runs from `start` to `body`, and its lines from there to `end`."""

    condition: bytes
    start: int
    body: int
    end: int


Chain = tuple[Branch, ...]


def chains(directives: Sequence[Directive]) -> list[Chain]:
    """Inner chains come before the chain that holds them. One with no `#endif` is left out."""
    found = []
    unfinished: list[list[Directive]] = []
    for directive in directives:
        if directive.name in (b"if", b"ifdef", b"ifndef"):
            unfinished.append([directive])
        elif unfinished and (directive.name == b"else" or directive.name in _CONDITIONS):
            unfinished[-1].append(directive)
        elif unfinished and directive.name == b"endif":
            heads = unfinished.pop()
            found.append(tuple(map(_branch, heads, [*heads[1:], directive])))
    return found


def _branch(head: Directive, following: Directive) -> Branch:
    condition = b"1" if head.name == b"else" else _CONDITIONS[head.name] % head.rest
    return Branch(condition, head.start, head.end, following.start)


def is_include_guard(chain: Chain, directives: Sequence[Directive]) -> bool:
    macro = _NOT_DEFINED.fullmatch(chain[0].condition)
    if macro is None or len(chain) > 1:
        return False
    # `#pragma once` may stand on either side of the guard.
    first = [directive for directive in directives[:4] if directive.name != b"pragma"]
    return (
        len(first) > 1
        and first[0].start == chain[0].start
        and first[1].name == b"define"
        and first[1].rest.split() in ([macro[1]], [macro[1], b"1"])
    )


def possible(chain: Chain, macros: Macros) -> list[Branch]:
    """The branches that may be taken."""
    found = []
    for branch in chain:
        taken = evaluate(branch.condition, macros)
        if taken is not False:
            found.append(branch)
        if taken:
            break
    return found


def hip_only(chain: Chain) -> list[Branch]:
    """The branches that no build without HIP takes."""
    if not any(_HIP_MACRO.search(branch.condition) for branch in chain):
        return []
    others = set(possible(chain, lambda name: UNDEFINED if _HIP_MACRO.search(name) else None))
    return [branch for branch in chain if branch not in others]
