"""Checks of single settings. What passes them can be handed to CMake as plain text."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from hipgen.settings.schema import SettingError

# CMake splits lists at `;` and at an open bracket, and Make and nvcc hand the rest to a shell.
_NOT_ON_A_COMMAND_LINE = re.compile(r"[;`#\x00-\x1f]|\$(?!ORIGIN\b)|\[(?![^\[\]]*\])|\\$")
NOT_IN_A_PATH = re.compile(r'[;`$"\\|<>*?:\[\]\x00-\x1f\x7f\ud800-\udfff]')
NOT_FOR_NVCC = re.compile(r"[',]")  # it splits and quotes paths again for its own steps
_OWN_OPTIONS = ("USE_CUDA", "USE_ROCM", "BUILD_SHARED_LIBS", "BUILD_TESTING", "WIN32", "UNIX", "APPLE")


def _matching(pattern: str, what: str) -> Callable[[str], None]:
    def check(value: str) -> None:
        if not re.fullmatch(pattern, value, re.ASCII):
            raise SettingError(f"cannot hold {value!r}", f"use {what}")

    return check


identifier = _matching(r"[A-Za-z_]\w*", "a C identifier")
variable = _matching(r"[\w./+-]+", "the name of a CMake variable")
output = _matching(r"\w[\w.+-]*(/\w[\w.+-]*)*", "a file name, with folders for a program if you like")
symbol = _matching(r"[A-Za-z_]\w*(::\w+)*", "a C or C++ name")
name = _matching(r"\w[\w.+-]*", "only ASCII letters, digits and _ . + -, as CMake's target names do")
cmake_target = _matching(r"\w[\w.+-]*(::[\w.+-]+)*", "a CMake target such as ZLIB::ZLIB")
version = _matching(r"\d+(\.\d+){0,3}", 'a version such as "6.2"')
header = _matching(r"[\w.+-]+(/[\w.+-]+)*/?", "a header as #include spells it, without quotes or brackets")


def argument(value: str) -> None:
    found = _NOT_ON_A_COMMAND_LINE.search(value)
    if found or not value:
        raise SettingError(
            f"cannot hold {value!r}: CMake does not pass {found[0] if found else 'nothing'!r} on as text",
            "define it in a header, or set the flag in CMakeUserPresets.json",
        )


def define(value: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", value, re.ASCII | re.DOTALL):
        raise SettingError(f"cannot hold {value!r}", "write NAME or NAME=value, without -D")
    argument(value)


def folder(value: str) -> None:
    found = NOT_IN_A_PATH.search(value)
    if found or not value:
        raise SettingError(f"cannot hold {value!r}", "use a plain folder name with forward slashes")


def folder_inside_tree(value: str) -> None:
    folder(value)
    if posixpath.isabs(value) or posixpath.normpath(value).split("/")[0] in (".", "..", ".git"):
        raise SettingError(f"cannot be {value!r}", "name a folder of its own inside the project")


def file_in_tree(value: str) -> None:
    if NOT_IN_A_PATH.search(value) or posixpath.normpath(value) != value or value.startswith(("/", "../")):
        raise SettingError(f"cannot hold {value!r}", "give a plain path from the project's top folder")


def option_name(value: str) -> None:
    identifier(value)
    if value in _OWN_OPTIONS or value.startswith(("CMAKE_", "HIPGEN_")):
        raise SettingError(f"cannot hold {value!r}, which CMake or hipgen uses", "choose another name")


def pattern(value: str) -> None:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([value])
    except (ValueError, re.error):
        raise SettingError(f"cannot hold {value!r}", "use a pattern as in .gitignore") from None
    if value.startswith(("./", "../")):
        raise SettingError(f"cannot hold {value!r}", "start the pattern with / for the project's top folder")


def architecture_of(backend: str) -> Callable[[str], None]:
    def check(value: str) -> None:
        from hipgen.base.errors import InputError
        from hipgen.catalog.architectures import resolve

        try:
            found = resolve(value)
        except InputError as error:
            raise SettingError(f"cannot hold {value!r}: {error}", error.diagnostic.remedy) from None
        if found.backend and found.backend != backend and found.name != "native":
            raise SettingError(f"cannot hold {value!r}", f"move it to {found.backend}.architectures")

    return check
