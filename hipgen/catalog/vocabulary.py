"""The name table and the compatibility rules, merged into what translation looks up."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from hipgen.catalog.names import USER, NameTable
from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.rules import Rule, load_rules


class Vocabulary(NamedTuple):
    renames: Mapping[bytes, bytes]
    topics: Mapping[bytes, str]
    without_twin: frozenset[bytes]
    qualified: Mapping[str, Rule]


def vocabulary(table: NameTable) -> Vocabulary:
    """The rules override the table, except for the user's own mappings in it."""
    twins = {name: entry.hip for name, entry in table.names.items()}
    topics = {}
    for name, rule in load_rules().items():
        entry = table.names.get(name)
        if name.startswith(("<", "asm ")) or (entry and entry.library == USER):
            continue
        twins[name] = rule.becomes or twins.get(name) or name
        if rule.topic:
            topics[name] = rule.topic
    qualified = {
        name: Rule(twin, topics.pop(name, "")) for name, twin in twins.items() if "::" in name and twin
    }
    for name in qualified:
        del twins[name]
    return Vocabulary(
        {name.encode(): twin.encode() for name, twin in twins.items() if twin and twin != name},
        {name.encode(): topic for name, topic in topics.items()},
        frozenset(name.encode() for name, twin in twins.items() if not twin),
        qualified,
    )


def header_rule(table: NameTable, spelling: str) -> Rule | None:
    """None for a header that is not the toolkit's. `becomes` is empty for one without a twin."""
    twin = table.header(spelling)
    rule = load_rules().get(f"<{spelling}>")
    if rule is None or twin != builtin_table().header(spelling):
        return None if twin is None else Rule(twin, "")
    return Rule(rule.becomes.strip("<>") or twin or spelling, rule.topic)
