"""The lists of `data/report/knowledge.toml`."""

from __future__ import annotations

from functools import cache
from typing import Any

from hipgen.base import toml
from hipgen.base.resources import DATA
from hipgen.catalog.rules import load_list

SHARED = "__shared__"
_WATCHED_LISTS = (
    "missing",
    "library_loaders",
    "shared_memory_opt_ins",
    "texture_functions",
    "wave_wide",
    "vector_types",
)


@cache
def knowledge() -> dict[str, Any]:
    return toml.loads((DATA / "report" / "knowledge.toml").read_text(encoding="utf-8"))


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(knowledge()[key])


@cache
def missing_names() -> frozenset[str]:
    """Device names that ROCm lacks. The name table has only the host's."""
    return listed("missing") | {name.decode() for name in load_list("unportable")}


def watched_words() -> frozenset[bytes]:
    """What the scan notes besides the translator's names, so that the report reads only files with a hit."""
    words = {SHARED, *missing_names()}.union(*map(listed, _WATCHED_LISTS))
    return frozenset(word.encode() for word in words)
