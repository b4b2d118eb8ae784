"""Finds the groups whose device code crosses files, and so needs a device link."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hipgen.plan.model import Group
from hipgen.plan.symbols import Symbols
from hipgen.scan import Scan


def relocatable_groups(
    groups: Mapping[str, Group], links: Mapping[str, Sequence[str]], scan: Scan, symbols: Symbols
) -> set[str]:
    facts = scan.tree.facts
    asks = scan.tree.includes.gather(
        {path: [True] for path, found in facts.items() if found.needs_device_link}
    )
    offered = {
        name: {function for path in group.sources for function in facts[path].device_exports}
        for name, group in groups.items()
    }
    found = set()
    for name, group in groups.items():
        for path in group.sources:
            for provider in (name, *links[name]) if scan.files[path].device else ():
                if (asks[path] and provider == name) or symbols.called(
                    path, offered[provider], also_conditionally=True
                ):
                    found |= {name, provider}
    return found | {name for name in groups if not found.isdisjoint(links[name])}
