"""The rows of data/compat: what the compatibility layer renames, and which header supplies it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hipgen.resources import DATA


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
            rules[name] = Rule(becomes, topic)
    return rules


@cache
def load_list(name: str) -> frozenset[bytes]:
    """The identifiers in `data/compat/NAME.txt`."""
    lines = (DATA / "compat" / f"{name}.txt").read_bytes().splitlines()
    return frozenset(line for line in lines if line and not line.startswith(b"#"))
