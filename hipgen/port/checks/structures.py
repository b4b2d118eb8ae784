"""Structures whose twins lack a member, or have their members in another order.

Without types, only the variables that the same file declares can be followed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from hipgen.catalog.names.builtin import read_rows
from hipgen.catalog.rules import load_rules
from hipgen.cxx.declarations import declarators
from hipgen.cxx.source import MEMBER_ACCESS
from hipgen.cxx.variables import Variables
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_ZERO = re.compile(rb"0|NULL|nullptr|\{ (?:0 )?\}")


@cache
def _lacking() -> Mapping[bytes, Mapping[bytes, str]]:
    """By structure and member, the first ROCm that has it, if any."""
    found: dict[bytes, dict[bytes, str]] = defaultdict(dict)
    for name, member, *since in read_rows("members.tsv"):
        if member not in load_rules():
            found[name.encode()][member.encode()] = "".join(since)
    return found


@cache
def _in_the_same_order() -> Mapping[bytes, int]:
    """By structure, how many of its first members are."""
    return {name.encode(): int(count) for name, count in read_rows("reordered.tsv")}


@check(lambda _: _lacking())
def missing_members(file: File) -> Iterator[Site]:
    source, tokens, aimed = file.source, file.tokens, file.destination.rocm_version
    for use, type_name, _ in Variables(source, file.find(_lacking())).uses():
        access = source.after(use + 1) if tokens[use + 1] == b"[" else use + 1
        since = (
            _lacking()[tokens[type_name]].get(tokens[access + 1]) if tokens[access] in MEMBER_ACCESS else None
        )
        if since is None or (since and release(since) <= release(aimed)):
            continue
        member = f"{tokens[type_name].decode()}::{tokens[access + 1].decode()}"
        message = f"ROCm {aimed} has no {member}; {since} has" if since else f"ROCm has no {member}"
        yield file.site(access + 1, "newer-rocm" if since else "no-twin", "error", message, subject=member)


@check(lambda _: _in_the_same_order())
def values_in_order(file: File) -> Iterator[Site]:
    source, tokens = file.source, file.tokens
    for index in file.find(_in_the_same_order()):
        for declarator in declarators(source, index):
            brace = declarator.braces(source) if declarator.name and not declarator.extents else 0
            values = source.inside(brace)[_in_the_same_order()[tokens[index]] :] if brace else []
            if any(
                tokens[value.start] != b"." and not _ZERO.fullmatch(source.spelled(value)) for value in values
            ):
                message = f"the twin of {tokens[index].decode()} has its members in another order"
                yield file.site(declarator.name, "member-order", "error", message)
