"""The name table and the compatibility rules, merged into what translation looks up."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from hipgen.catalog.names import ROCBLAS, USER, NameTable
from hipgen.catalog.names.builtin import builtin_headers
from hipgen.catalog.rules import Rule, load_rules

_WARP_TOPICS = ("warp/intrinsics", "warp/cub", "warp/cub_items")


class Vocabulary:
    """The rules override the table, except for the user's own mappings and rocBLAS's names in it."""

    _made: ClassVar[dict[object, Vocabulary]] = {}

    def __init__(self, table: NameTable) -> None:
        self.table = table
        twins = {name: entry.hip for name, entry in table.names.items()}
        topics = {}
        for name, rule in load_rules().items():
            entry = table.names.get(name)
            if name.startswith("<") or (entry and entry.library in (USER, ROCBLAS)):
                continue
            twins[name] = rule.becomes or twins.get(name) or name
            if rule.topic:
                topics[name] = rule.topic
        qualified = [name for name in twins if "::" in name and twins[name]]
        self.qualified = {name: Rule(twins.pop(name), topics.pop(name, "")) for name in qualified}
        self.renames = {name.encode(): twin.encode() for name, twin in twins.items() if twin and twin != name}
        self.topics = {name.encode(): topic for name, topic in topics.items()}
        self.without_twin = frozenset(name.encode() for name, twin in twins.items() if not twin)
        self.known = self.without_twin.union(self.renames)  # other names only call for a topic
        self._headers: dict[bytes, Rule | None] = {}

    @staticmethod
    def of(table: NameTable) -> Vocabulary:
        key = table.fingerprint, table.torch_prefixes
        if key not in Vocabulary._made:
            Vocabulary._made[key] = Vocabulary(table)
        return Vocabulary._made[key]

    def header(self, spelling: bytes) -> Rule | None:
        if spelling not in self._headers:
            self._headers[spelling] = header_rule(self.table, spelling.decode(errors="replace"))
        return self._headers[spelling]

    @cached_property
    def warp_names(self) -> frozenset[bytes]:
        """The identifiers whose meaning depends on the width of a warp."""
        return frozenset(name for name, topic in self.topics.items() if topic in _WARP_TOPICS) - {
            b"__syncwarp"
        }

    @cached_property
    def warp_members(self) -> frozenset[str]:
        """The qualified names of which the same holds."""
        return frozenset(name for name, rule in self.qualified.items() if rule.topic in _WARP_TOPICS)

    @cached_property
    def members(self) -> Mapping[tuple[bytes, ...], Mapping[bytes, Rule]]:
        """The qualified names by qualifier, then by member. The longest come first, and so win."""
        found: dict[tuple[bytes, ...], dict[bytes, Rule]] = {}
        for name, rule in sorted(self.qualified.items(), key=lambda item: -item[0].count("::")):
            *qualifier, member = name.encode().split(b"::")
            found.setdefault(tuple(qualifier), {})[member] = rule
        return found


def header_rule(table: NameTable, spelling: str) -> Rule | None:
    """None for a header that is not the toolkit's. `becomes` is empty for one without a twin."""
    twin = table.header(spelling)
    rule = load_rules().get(f"<{spelling}>")
    if rule is None or twin != NameTable({}, builtin_headers(), frozenset(), "").header(spelling):
        return None if twin is None else Rule(twin, "")
    return Rule(rule.becomes.strip("<>") or twin or spelling, rule.topic)
