"""A library that only conditional sources need is required only when they are compiled."""

from __future__ import annotations

from collections import defaultdict

from hipgen.plan.model import Condition, Target
from hipgen.plan.usage import Usage


def conditional_needs(target: Target, usage: Usage) -> dict[tuple[Condition, ...], list[str]]:
    """For each set of conditions, the required libraries that the unconditional sources do not need."""
    sources: dict[tuple[Condition, ...], list[str]] = defaultdict(list)
    for source in target.sources:
        sources[source.conditions].append(source.path)

    def required_by(paths: list[str]) -> set[str]:
        return {need.library for need in usage.needs(paths, target.backend) if need.required}

    from_includes = {need.library for need in target.needs if need.required and need.line}
    candidates = from_includes - required_by(sources.pop((), []))
    return {conditions: sorted(required_by(paths) & candidates) for conditions, paths in sources.items()}
