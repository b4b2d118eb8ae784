"""The macros that a project's own build files pass to the compiler. Those files are searched, never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.base import stamps
from hipgen.migrate.switches import given_macros
from hipgen.plan.project import Project

_BUILD_FILE = re.compile(
    r"(^|/)(CMakeLists\.txt|(GNUm|[Mm])akefile(\.\w+)?|setup\.py|meson\.build|[^/]+\.(cmake|mk))$"
)
_LONGEST_READ = 1 << 20
_COMMENT = re.compile(r"(?m)(^|\s)#.*")
_VALUE = r"(?:\$\([^()\s]*\)|[^\s\"',()])*"
_FLAG = re.compile(rf"""(?<![\w-])-D([A-Za-z_]\w*)(={_VALUE})?""")
_CMAKE_CALL = re.compile(r"(?i)\b(?:target|add)_compile_definitions\s*\(([^()]*)\)")
_CMAKE_ITEM = re.compile(rf"(?<![^\s\"(>:])([A-Za-z_]\w*)(={_VALUE}|(?![^\s\">]))")
_SETUP_LIST = re.compile(r"define_macros\s*\+?=\s*\[([^\[\]]*)\]")
_SETUP_ITEM = re.compile(r"""\(\s*["']([A-Za-z_]\w*)["']\s*,\s*(?:["']([\w.+-]+)["']|(None))?""")
_VARIABLE = re.compile(r"\$[({](\w+)[)}]")
_PLAIN = re.compile(r"[\w.+-]+", re.ASCII)
_OF_THE_TOOLCHAIN = re.compile(r"_.*|NDEBUG|DEBUG|PRIVATE|PUBLIC|INTERFACE|CMAKE_.*")


class Passed(NamedTuple):
    macro: str
    define: str  # as in the settings; empty where the value is worked out at build time
    path: str
    line: int
    needed_by: str  # a source that uses it outside any `#if`; empty if it is only tested


def passed_macros(project: Project) -> list[Passed]:
    """Those that the sources use or test, and that neither they nor the settings define."""
    facts, known = project.scan.tree.facts, given_macros(project)
    passed: dict[str, Passed] = {}
    for path in sorted(filter(_BUILD_FILE.search, project.scan.listing.files), key=_outermost_first):
        for each in _in_file(project, path):
            if each.macro not in known and not _OF_THE_TOOLCHAIN.fullmatch(each.macro):
                passed.setdefault(each.macro, each)
    # Other words may be options of CMake's, or the names of targets.
    words = {macro.encode() for macro in passed if macro.isupper()}
    users: dict[str, str] = {}
    compiled = {source.path for target in project.plan.targets for source in target.sources}
    defined = {path: own for path, each in facts.items() if (own := passed.keys() & each.macros)}
    sees = project.scan.tree.includes.gather(defined)  # a header's default serves only its includers
    for path in sorted(compiled) if words else ():
        for word in words.intersection(facts[path].mentions.replace(b"(", b" ").split()):
            if word.decode() not in sees[path]:
                users.setdefault(word.decode(), path)
    tested = set().union(*(each.tested_macros for each in facts.values())).difference(*defined.values())
    return [
        each._replace(needed_by=users.get(macro, ""))
        for macro, each in sorted(passed.items())
        if macro in users or macro in tested
    ]


def _outermost_first(path: str) -> tuple[int, str]:
    return path.count("/"), path


def read_start(project: Project, path: str) -> bytes:
    """For a file that only gives hints, so one that cannot be read is empty."""
    project.watch.file(path)
    file = project.root / path
    try:
        if not file.is_file():
            return b""
        with file.open("rb") as opened:
            return opened.read(_LONGEST_READ)
    except OSError:
        return b""


def _in_file(project: Project, path: str) -> Iterator[Passed]:
    content = read_start(project, path)
    text = "" if stamps.read(content) else _COMMENT.sub(r"\1", content.decode(errors="replace"))
    for offset, macro, value in sorted(_definitions(text)):
        define = macro
        if value:
            plain = _plain_value(value[1:], text)
            define = plain and f"{macro}={plain}"
        yield Passed(macro, define, path, text.count("\n", 0, offset) + 1, "")


def _definitions(text: str) -> Iterator[tuple[int, str, str]]:
    """Where each is, its macro, and its value with the `=`."""
    for found in _FLAG.finditer(text):
        yield found.start(), found[1], found[2] or ""
    for call in _CMAKE_CALL.finditer(text):
        for found in _CMAKE_ITEM.finditer(text, *call.span(1)):
            yield found.start(), found[1], found[2]
    for call in _SETUP_LIST.finditer(text):
        for found in _SETUP_ITEM.finditer(text, *call.span(1)):
            yield found.start(), found[1], "" if found[3] else f"={found[2] or ''}"


def _plain_value(value: str, text: str) -> str:
    """A word or a number, also through a variable that the file sets to just one."""
    variable = _VARIABLE.fullmatch(value)
    if variable:
        setting = rf"(?m)\b(?i:set)\s*\(\s*{variable[1]}\s+([^\s)]*)|^{variable[1]}[ \t]*[:?]?=[ \t]*(.*)"
        values = {"".join(groups).strip().strip('"') for groups in re.findall(setting, text)}
        value = values.pop() if len(values) == 1 else ""
    return value if _PLAIN.fullmatch(value) else ""
