"""The macros with which test frameworks, and the projects that wrap them, start a test case."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from hipgen.base.graph import Graph
from hipgen.cxx import lexer

_GOOGLETEST = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST GTEST_TEST_F GTEST_TEST_"
_CATCH2 = """TEST_CASE TEST_CASE_METHOD TEST_CASE_PERSISTENT_FIXTURE SCENARIO SCENARIO_METHOD
    TEMPLATE_TEST_CASE TEMPLATE_TEST_CASE_SIG TEMPLATE_TEST_CASE_METHOD TEMPLATE_TEST_CASE_METHOD_SIG
    TEMPLATE_PRODUCT_TEST_CASE TEMPLATE_PRODUCT_TEST_CASE_SIG TEMPLATE_PRODUCT_TEST_CASE_METHOD
    TEMPLATE_PRODUCT_TEST_CASE_METHOD_SIG TEMPLATE_LIST_TEST_CASE TEMPLATE_LIST_TEST_CASE_METHOD"""
_DOCTEST = """TEST_CASE TEST_CASE_FIXTURE TEST_CASE_TEMPLATE TEST_CASE_TEMPLATE_DEFINE TEST_SUITE SCENARIO
    SCENARIO_TEMPLATE SCENARIO_TEMPLATE_DEFINE"""
_BOOST = """AUTO_TEST_CASE AUTO_TEST_CASE_TEMPLATE FIXTURE_TEST_CASE FIXTURE_TEST_CASE_TEMPLATE DATA_TEST_CASE
    DATA_TEST_CASE_F"""
MACROS = frozenset(
    f"{prefix}{name}".encode()
    for prefixes, names in [
        ([""], _GOOGLETEST),
        (["", "CATCH_"], _CATCH2),
        (["", "DOCTEST_"], _DOCTEST),
        (["BOOST_"], _BOOST),
    ]
    for prefix in prefixes
    for name in names.split()
)
_FRAMEWORK_HEADER = re.compile(
    r"(^|/)(gtest/.*|gmock/.*|catch2/.*|boost/test/.*|g(test|mock)\.h|catch(_amalgamated)?\.hpp|doctest(_fwd)?\.h)$"
)
_ABOUT_CASES = re.compile(rb"\b[A-Z0-9_]*(?:TEST|SCENARIO)[A-Z0-9_]*\b")
_DEFINED = re.compile(rb"\s*(\w+)")


def is_framework_header(spelling: str) -> bool:
    return bool(_FRAMEWORK_HEADER.search(spelling))


def macro_starts(defines: Iterable[lexer.Directive]) -> Iterator[tuple[str, str]]:
    """Each macro whose body uses one that is named like a test's, with that one."""
    for directive in defines:
        if (b"TEST" in directive.rest or b"SCENARIO" in directive.rest) and (
            name := _DEFINED.match(directive.rest)
        ):
            for used in sorted(set(_ABOUT_CASES.findall(directive.rest, name.end()))):
                yield name[1].decode(), used.decode()


def own_macros(starts: Iterable[tuple[str, str]]) -> set[str]:
    """The project's macros that lead to one of a framework's."""
    known = {name.decode() for name in MACROS}
    users: dict[str, list[str]] = {name: [] for name in known}
    for macro, used in starts:
        users.setdefault(macro, [])
        users.setdefault(used, []).append(macro)
    return Graph(users).reach(known) - known
