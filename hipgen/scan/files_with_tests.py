"""Which files have test cases or a test framework, themselves or through what they include."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from hipgen.scan import cases
from hipgen.scan.branches import ALWAYS
from hipgen.scan.tree import Tree


class FilesWithTests(NamedTuple):
    cases: frozenset[str]
    framework: frozenset[str]  # without one, `TEST` may be anyone's macro


def find_files_with_tests(tree: Tree) -> FilesWithTests:
    def with_includers(paths: Iterable[str]) -> frozenset[str]:
        reached = tree.certain_includes.gather({path: [True] for path in paths})
        return frozenset(path for path, found in reached.items() if found)

    own = cases.own_macros(pair for facts in tree.facts.values() for pair in facts.macro_starts)
    spellings = {edge.spelling for edges in tree.edges.values() for edge in edges}
    headers = set(filter(cases.is_framework_header, spellings))
    return FilesWithTests(
        with_includers(
            path
            for path, facts in tree.facts.items()
            if facts.has_test_cases or not own.isdisjoint(facts.block_macros)
        ),
        with_includers(
            path
            for path, edges in tree.edges.items()
            if any(edge.spelling in headers and edge.guard == ALWAYS for edge in edges)
        ),
    )
