"""The macros and flags that a project's own build files pass to the compiler. They are never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.base import stamps
from hipgen.cxx import lexer
from hipgen.migrate.switches import given_macros
from hipgen.migrate.unconditional import unconditional_lines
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
_PER_THREAD = "CUDA_API_PER_THREAD_DEFAULT_STREAM"
# nvcc's flags that change what a program computes, by the ways in which they are written.
_CHANGES_RESULTS = {
    r"--?use_fast_math": "--use_fast_math",
    r"--?ftz[= ]true": "--ftz=true",
    r"--?fmad[= ]false": "--fmad=false",
    r"--?prec-div[= ]false": "--prec-div=false",
    r"--?prec-sqrt[= ]false": "--prec-sqrt=false",
    r"""--?default-stream[=\s"',;]+per-thread""": "--default-stream=per-thread",
}


class PassedFlag(NamedTuple):
    flag: str
    path: str
    line: int


class Passed(NamedTuple):
    macro: str
    define: str  # as in the settings; empty where the value is worked out at build time
    path: str
    line: int
    needed_by: str  # a source that uses it outside any `#if`; empty if it is only tested
    is_always: bool  # no condition or option decides


def passed_macros(project: Project) -> list[Passed]:
    """Those that the sources use or test, and that neither they nor the settings define."""
    facts, known = project.scan.tree.facts, given_macros(project)
    passed: dict[str, Passed] = {}
    for path, text in _build_files(project):
        for each in _in_file(path, text):
            is_new = each.macro not in passed or each.is_always > passed[each.macro].is_always
            if is_new and each.macro not in known and not _OF_THE_TOOLCHAIN.fullmatch(each.macro):
                passed[each.macro] = each
    if not passed:
        return []
    # Other words may be options of CMake's, or the names of targets.
    words = {macro.encode() for macro in passed if macro.isupper()}
    wanted = lexer.WordSet(words)
    users: dict[str, str] = {}
    compiled = {source.path for target in project.plan.targets for source in target.sources}
    defined = {path: own for path, each in facts.items() if (own := passed.keys() & each.macros)}
    sees = project.scan.tree.includes.gather(defined)  # a header's default serves only its includers
    for path in sorted(compiled) if words else ():
        for word in wanted.among(facts[path].mentions):
            if word.decode() not in sees[path]:
                users.setdefault(word.decode(), path)
    tested = set().union(*(each.tested_macros for each in facts.values()))
    # A macro with a default in the sources still changes them when the build gives it a value.
    tested -= {macro for own in defined.values() for macro in own if "=" not in passed[macro].define}
    return [
        each._replace(needed_by=users.get(macro, ""))
        for macro, each in sorted(passed.items())
        if macro in users or macro in tested
    ]


def passed_flags(project: Project) -> list[PassedFlag]:
    """Those that change results, that the old build always passes and that the settings lack."""
    given = " ".join(
        flag for table in project.settings.all_options() for flag in (*table.flags, *table.nvcc_flags)
    )
    given += " --default-stream per-thread" if _PER_THREAD in given_macros(project) else ""
    found: dict[str, PassedFlag] = {}
    for path, text in _build_files(project) if project.plan.on("cuda") else ():
        for pattern, flag in _CHANGES_RESULTS.items():
            lines = {text.count("\n", 0, each.start()) + 1 for each in re.finditer(pattern, text)}
            if (
                lines
                and not re.search(pattern, given)
                and (always := lines & unconditional_lines(path, text))
            ):
                found.setdefault(flag, PassedFlag(flag, path, min(always)))
    return list(found.values())


def _build_files(project: Project) -> Iterator[tuple[str, str]]:
    """Each with its text, without comments."""
    files = project.scan.listing.files if project.settings.read_old_build else []
    for path in sorted(filter(_BUILD_FILE.search, files), key=_outermost_first):
        content = read_start(project, path)
        if not stamps.read(content):
            yield path, _COMMENT.sub(r"\1", content.decode(errors="replace"))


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


def _in_file(path: str, text: str) -> Iterator[Passed]:
    definitions = sorted(_definitions(text))
    always = unconditional_lines(path, text) if definitions else set()
    for offset, macro, value in definitions:
        define = macro
        if value:
            plain = _plain_value(value[1:], text)
            define = plain and f"{macro}={plain}"
        line = text.count("\n", 0, offset) + 1
        yield Passed(macro, define, path, line, "", line in always)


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
