"""Tells which lines of a build file count in a plain build, with no option or target given."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hipgen.base.graph import Graph

_MAKE_OPENER = re.compile(r"\s*(ifn?eq|ifn?def|define)\b")
_MAKE_CLOSER = re.compile(r"\s*(endif|endef)\b")
_ASSIGNMENT = re.compile(r"\s*(?:(?:export|override)\s+)*([\w.-]+)\s*[:?+]*=")
_RULE = re.compile(r"([^\t:=][^:=]*)::?([^=]*)$")
_REFERENCE = re.compile(r"\$[({]([\w.-]+)")
_IMPLICIT_VARIABLES = ("CFLAGS", "CXXFLAGS", "CPPFLAGS")
_CMAKE_OPENER = re.compile(r"\s*(if|function|macro)\s*\(", re.IGNORECASE)
_CMAKE_CLOSER = re.compile(r"\s*end(if|function|macro)\s*\(", re.IGNORECASE)
_CMAKE_OPTIONAL = re.compile(r"\$<\$<(?!COMPILE_LANG)|_DEBUG\b|_RELWITHDEBINFO\b")


def unconditional_lines(path: str, text: str) -> set[int]:
    """Their numbers, from 1."""
    name, lines = path.rpartition("/")[2], text.split("\n")
    if name == "CMakeLists.txt":
        outside = _outside(lines, _CMAKE_OPENER, _CMAKE_CLOSER)
        return {number for number in outside if not _CMAKE_OPTIONAL.search(lines[number - 1])}
    if name.lower() in ("makefile", "gnumakefile"):
        return _of_makefile(lines)
    if name == "meson.build":
        return set(_outside(lines, re.compile(r"\s*if\b"), re.compile(r"\s*endif\b")))
    return _of_python(text) if name == "setup.py" else set()


def _outside(lines: Sequence[str], opener: re.Pattern[str], closer: re.Pattern[str]) -> Iterator[int]:
    depth = 0
    for number, line in enumerate(lines, 1):
        depth += bool(opener.match(line))
        if depth <= 0:
            yield number
        depth -= bool(closer.match(line))


def _of_makefile(lines: Sequence[str]) -> set[int]:
    """The recipes that the first target leads to, and the assignments that those use."""
    edges: dict[str, list[str]] = defaultdict(list, {"": [f"${name}" for name in _IMPLICIT_VARIABLES]})
    owners: dict[int, str] = {}
    rule, owner, has_goal = "\0", "\0", False
    for number, line in enumerate(lines, 1):
        if number > 1 and lines[number - 2].rstrip("\r").endswith("\\"):
            pass
        elif line.startswith("\t") and rule != "\0":
            owner = rule
        elif assignment := _ASSIGNMENT.match(line):
            owner = f"${assignment[1]}"
        elif found := _RULE.match(line):
            owner = rule = found[1].strip()
            edges[rule] += found[2].split()
            is_pattern = bool(re.search(r"[$%]|^\.\w+\.o$|\.o\b", rule))
            if is_pattern or not (has_goal or rule.startswith(".")):
                edges[""].append(rule)
                has_goal |= "%" not in rule and not rule.startswith(".")
        else:
            owner = "\0"
        owners[number] = owner
        edges[owner] += [f"${name}" for name in _REFERENCE.findall(line)]
    used = Graph(edges).reach([""])
    return {number for number in _outside(lines, _MAKE_OPENER, _MAKE_CLOSER) if owners[number] in used}


def _of_python(text: str) -> set[int]:
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return set()
    lines = set(range(1, text.count("\n") + 2))
    for node in ast.walk(module):
        if isinstance(node, ast.If | ast.IfExp):
            lines -= set(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    return lines
