"""The rows of data/compat: what the compatibility layer renames, and which header supplies it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from hipgen.base.resources import DATA


class Rule(NamedTuple):
    """`becomes` is empty where the name table decides, `topic` where no header is needed."""

    becomes: str
    topic: str


@cache
def load_rules() -> Mapping[str, Rule]:
    """By identifier, or by `<header>`."""
    rules = {}
    for path in sorted((DATA / "compat").glob("*.tsv")):
        lines = path.read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("#")]
        for row in rows[1:]:
            name, becomes, topic = [*row, "", ""][:3]
            for each in _expanded(name):
                rules[each] = Rule(
                    becomes.replace("*", each.rpartition("::")[2]) if "::" in name else becomes, topic
                )
    return rules


def _expanded(pattern: str) -> Iterator[str]:
    """`a{b,c}` stands for `ab` and `ac`."""
    parts = pattern.replace("}", "{").split("{")
    return map("".join, product(*(part.split(",") for part in parts)))


@cache
def load_list(name: str) -> frozenset[bytes]:
    """The identifiers in `data/compat/NAME.txt`."""
    lines = (DATA / "compat" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(each.encode() for line in lines if line and line[0] != "#" for each in _expanded(line))
