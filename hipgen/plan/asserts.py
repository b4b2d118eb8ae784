"""Keeps `assert` on in the helpers of tests that were placed in a library."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Sequence

from hipgen.plan.model import Target, TargetSource, linked_sources

_KEEP_ASSERTS = "-UNDEBUG"
_NAMED_FOR_TESTS = re.compile(
    r"(?<![A-Za-z])(?i:g?tests?|testing|unit_?tests?|test_?(?:util|help|lib|supp|suite)\w*|mocks?|fixtures?)(?![a-z])"
    r"|(?<=[a-z])Test(?:s|ing)?(?![a-z])"
)


def with_asserts(targets: Sequence[Target], with_framework: frozenset[str]) -> tuple[Target, ...]:
    """Tests and the libraries of test folders keep theirs anyway. A product's own sources do not."""
    sources_of = linked_sources(targets)

    def linked_by(*types: str) -> set[str]:
        names = {name for target in targets if target.type in types for name in target.depends}
        return {source.path for name in names for source in sources_of[name]}

    only_for_tests = linked_by("test") - linked_by("program", "module")

    def adjusted(target: Target) -> Target:
        is_named_so = bool(_NAMED_FOR_TESTS.search(target.name)) and target.is_named
        sources = tuple(
            _with_flag(source)
            if source.path in only_for_tests
            and (is_named_so or _NAMED_FOR_TESTS.search(source.path) or source.path in with_framework)
            else source
            for source in target.sources
        )
        return dataclasses.replace(target, sources=sources)

    return tuple(adjusted(each) if each.type == "library" and only_for_tests else each for each in targets)


def _with_flag(source: TargetSource) -> TargetSource:
    on_nvidia = source.nvidia_flags and (*source.nvidia_flags, _KEEP_ASSERTS)
    return source._replace(flags=(*source.flags, _KEEP_ASSERTS), nvidia_flags=on_nvidia)
