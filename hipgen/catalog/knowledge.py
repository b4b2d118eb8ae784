"""The lists of `data/report/knowledge.toml`."""

from __future__ import annotations

from functools import cache
from typing import Any

from hipgen.base.resources import DATA
from hipgen.catalog.rules import load_list


@cache
def knowledge() -> dict[str, Any]:
    from hipgen.base import toml

    return toml.loads((DATA / "report" / "knowledge.toml").read_text(encoding="utf-8"))


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(knowledge()[key])


@cache
def missing_names() -> frozenset[str]:
    """Device names that ROCm lacks. The name table has only the host's."""
    return listed("missing") | {name.decode() for name in load_list("unportable")}


@cache
def words_of(*keys: str) -> frozenset[bytes]:
    """The same lists, as tokens."""
    return frozenset(word.encode() for key in keys for word in listed(key))
