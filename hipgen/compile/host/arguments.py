"""Reads the command line of GCC or Clang, as far as translation needs to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hipgen.compile.command import CompileCommand, Language
from hipgen.compile.depfile import DependencyRequest
from hipgen.compile.response_files import read_words

# The value of these may also be attached, as in `-Iinclude`.
_READ = ("-I", "-isystem", "-iquote", "-include", "-D", "-U", "-o", "-x", "-MF", "-MT", "-MQ", "-L", "-l")
_WITH_VALUE = {
    *("-idirafter", "-imacros", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-isysroot", "-imultilib"),
    *("-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-Xarch_host", "-Xarch_device", "-mllvm"),
    *("-A", "-B", "-T", "-e", "-u", "-z", "-MJ", "-target", "--param", "--sysroot", "-specs", "-rpath"),
    *("-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-wrapper", "-include-pch", "-ivfsoverlay"),
    "--serialize-diagnostics",
}
_FOLDER_FLAGS = ("-I", "-isystem", "-iquote")
_LINK_FLAGS = (
    "-L",
    "-l",
    "-Xlinker",
    "-Wl,",
    "-T",
    "-z",
    "-u",
    "-rdynamic",
    "-shared",
    "-static-lib",
    "-pie",
)
_DEPENDENCY_FLAGS = ("-M", "-MM", "-MD", "-MMD", "-MP", "-MF", "-MT", "-MQ")
_MODES = {
    "-M": "dependencies",
    "-MM": "dependencies",
    "-E": "preprocess",
    "-fsyntax-only": "check",
    "-S": "assemble",
    "-c": "compile",
}
_LANGUAGES: Mapping[str, Language] = {
    ".c": "c",
    "c": "c",
    "c++": "c++",
    "cuda": "cuda",
    ".cu": "cuda",
    **dict.fromkeys((".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"), "c++"),
}
_QUESTIONS = (
    *("-###", "--version", "--help", "-print-", "--print-", "-cc1"),
    *("-dumpversion", "-dumpfullversion", "-dumpmachine"),
)


class Argument(NamedTuple):
    """A file has no flag, and a flag such as `-O2` has no value."""

    flag: str
    value: str | None = None
    language: Language | None = None  # of a file that is a source

    @property
    def words(self) -> list[str]:
        if self.flag in ("-l", "-L", "-I", "-D", "-U") and self.value:
            return [self.flag + self.value]
        return [*([self.flag] if self.flag else []), *([] if self.value is None else [self.value])]

    @property
    def is_for_linker(self) -> bool:
        return self.flag.startswith(_LINK_FLAGS) and self.flag != "-undef"


class HostCall(NamedTuple):
    arguments: list[Argument]

    def has(self, *flags: str) -> bool:
        return any(argument.flag in flags for argument in self.arguments)

    def all(self, flag: str) -> tuple[str, ...]:
        return tuple(argument.value or "" for argument in self.arguments if argument.flag == flag)

    def last(self, flag: str) -> str:
        return ("", *self.all(flag))[-1]

    @property
    def mode(self) -> str:
        return next((mode for flag, mode in _MODES.items() if self.has(flag)), "link")

    @property
    def words(self) -> list[str]:
        return [word for argument in self.arguments for word in argument.words]

    @property
    def is_question(self) -> bool:
        """The compiler answers, and reads no file."""
        return any(argument.flag.startswith(_QUESTIONS) for argument in self.arguments)

    @property
    def may_read_headers(self) -> bool:
        """False for a call that only links or assembles, where Clang would warn of an include folder."""
        files = (each.value or "" for each in self.arguments if not each.flag)
        suffixes = {os.path.splitext(file)[1] for file in files}
        return self.has("-x", "-E") or not suffixes.isdisjoint((*_LANGUAGES, ".h", ".hh", ".hpp", ".hxx"))

    def command(self, source: str, language: Language) -> CompileCommand:
        """For one source, without what says which outputs to make."""
        defines: list[str] = []
        for flag, value, _ in self.arguments:
            if flag == "-U":
                defines = [define for define in defines if define.partition("=")[0] != value]
            elif flag == "-D" and value:
                defines.append(value)
        others = [
            each
            for each in self.arguments
            if each.flag not in ("", *_READ, *_DEPENDENCY_FLAGS, *_MODES) and not each.is_for_linker
        ]
        return CompileCommand(
            source,
            language,
            include_folders=self.all("-I"),
            quote_folders=self.all("-iquote"),
            system_folders=self.all("-isystem"),
            forced_includes=self.all("-include"),
            defines=tuple(defines),
            undefines=self.all("-U"),
            flags=tuple(HostCall(others).words),
        )

    def dependency_request(self, output: str) -> DependencyRequest | None:
        """`output` is the object that the rule is for."""
        if not self.has("-M", "-MM", "-MD", "-MMD"):
            return None
        default = self.last("-o") if self.mode == "dependencies" else os.path.splitext(output)[0] + ".d"
        return DependencyRequest(
            path=self.last("-MF") or default,
            targets=self.all("-MT"),
            plain_targets=self.all("-MQ") or (() if self.has("-MT") else (output,)),
            with_system_headers=self.has("-M", "-MD"),
            with_empty_rules=self.has("-MP"),
        )


def parse(words: Sequence[str], *, is_cxx: bool = True) -> HostCall:
    """`is_cxx`: the compiler is one such as g++, which reads a `.c` file as C++."""
    arguments = []
    named = "none"
    rest = _expanded(words, 0)
    for word in rest:
        if word in _READ or word in _WITH_VALUE:
            argument = Argument(word, next(rest, None))
        elif flag := next((flag for flag in _READ if word.startswith(flag)), ""):
            argument = Argument(flag, word[len(flag) :])
        elif word.startswith("-") and word != "-":
            argument = Argument(word)
        else:
            language = _LANGUAGES.get(os.path.splitext(word)[1] if named == "none" else named)
            is_promoted = is_cxx and named == "none" and language == "c"
            argument = Argument("", word, "c++" if is_promoted else language)
        if argument.flag == "-x":
            named = argument.value or "none"
        arguments.append(argument)
    return HostCall(arguments)


def is_folder_flag(argument: Argument) -> bool:
    return argument.flag in _FOLDER_FLAGS


def _expanded(words: Sequence[str], depth: int) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and os.path.isfile(word[1:]):
            yield from _expanded(read_words(word[1:], depth), depth + 1)
        elif word.startswith(("-Wp,-MD,", "-Wp,-MMD,")):
            _, flag, path = word.split(",", 2)
            yield from (flag, "-MF", path)
        else:
            yield word
