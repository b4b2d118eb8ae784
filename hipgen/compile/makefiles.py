"""Finds where Makefiles and CMake files fix the place of CUDA, as in `CUDA_PATH = /usr/local/cuda`."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

_NAME = re.compile(r"(?i:(?:GNU)?makefile.*|make\.\w.*|.*\.(?:mk|mak|make|config))")
_ASSIGNMENT = re.compile(r"^[ \t]*(?:(?:export|override)[ \t]+)*(\w+)[ \t]*([:?+!]*=)[ \t]*([^#\n]*)", re.M)
_CUDA_FOLDER = re.compile(
    r"(?:(?<![\w/.)}])|(?<=-[IL]))/(?:usr/local|opt|usr/lib)/cuda(?:-[0-9.]+)?(?![\w-])"
)
_SYSTEM_NVCC = re.compile(r"(?<![\w/.)}])/usr/(?:local/)?bin/nvcc\b")
_CMAKE_NAME = re.compile(r"CMakeLists\.txt|.*\.cmake")
# templates/toolkit/toolchain.cmake watches the same variables.
_CMAKE_SETTING = re.compile(
    r"^[ \t]*(?i:set)[ \t]*\(\s*"
    r"(CMAKE_CUDA_COMPILER|CUDA_NVCC_EXECUTABLE|CUDA_TOOLKIT_ROOT_DIR|CUDAToolkit_ROOT)"
    r'\s+"?/',
    re.MULTILINE,
)
_MOST_FOLDERS = 2000


class FixedVariable(NamedTuple):
    name: str
    path: str
    line: int
    value: str  # with the toolkit in place of the fixed folder
    is_default: bool  # it is set with `?=`, so the environment decides
    # Every Makefile gives it this one value, so setting it from outside changes nothing else.
    is_safe_to_set: bool


def with_toolkit(text: str, toolkit: str) -> str:
    """The text with the toolkit's folder in each of CUDA's usual places."""
    return _SYSTEM_NVCC.sub(lambda _: f"{toolkit}/bin/nvcc", _CUDA_FOLDER.sub(lambda _: toolkit, text))


def fixed_in_cmake(folder: str) -> Iterator[tuple[str, str, int]]:
    """Each variable's name, file and line."""
    for path, text in _files(folder, _CMAKE_NAME):
        for match in _CMAKE_SETTING.finditer(text):
            yield match[1], path, text.count("\n", 0, match.start()) + 1


def fixed_variables(folder: str, toolkit: str) -> list[FixedVariable]:
    """Those of the Makefiles below `folder`. `toolkit` is the folder to put in place of CUDA's."""
    values: dict[str, set[str]] = defaultdict(set)
    fixed: dict[str, FixedVariable] = {}
    for path, text in _files(folder, _NAME):
        for match in _ASSIGNMENT.finditer(text):
            name, operator, written = match[1], match[2], match[3].strip()
            value = with_toolkit(written, toolkit)
            is_plain = "+" not in operator and "!" not in operator and not re.search(r"[$\\]", written)
            # Distributions install CUDA in /usr, so that is no other value for a variable of CUDA's.
            meant = toolkit if written == "/usr" and "CUDA" in name.upper() else value
            values[name].add(re.sub(r"/(?=\s|$)", "", meant) if is_plain else "")
            # The wrappers see to flags such as `-I/usr/local/cuda/include` by themselves.
            if value != written and not written.startswith("-"):
                line = text.count("\n", 0, match.start()) + 1
                if name not in fixed or fixed[name].is_default:
                    fixed[name] = FixedVariable(name, path, line, value, operator == "?=", is_plain)
    return [
        each._replace(is_safe_to_set=each.is_safe_to_set and len(values[name]) == 1)
        for name, each in sorted(fixed.items())
    ]


def make_flags(variables: list[FixedVariable], flags: str) -> str:
    """A value of MAKEFLAGS that sets these variables, unless `flags` or Make's command line sets them."""
    settings = [each.name + "=" + re.sub(r"(\s)", r"\\\1", each.value) for each in variables]
    options, _, earlier = f" {flags}".partition(" -- ")
    return " ".join([options.strip(), "--", *settings, earlier]).strip()


def _files(top: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    for folder, folders, names in islice(os.walk(top), _MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "CMakeFiles")
        for path in (os.path.join(folder, name) for name in sorted(names) if pattern.fullmatch(name)):
            if os.path.isfile(path):
                with suppress(OSError), open(path, "rb") as file:
                    yield os.path.relpath(path), os.fsdecode(file.read())
