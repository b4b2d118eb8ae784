"""Runs a project's own build in a copy of its tree, with compilers that only take notes."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen.base import executables, layout
from hipgen.base.errors import InputError
from hipgen.base.watch import Signature, signature
from hipgen.catalog.libraries import built_in_libraries
from hipgen.catalog.names.builtin import builtin_table
from hipgen.compile.command import HipCompiler
from hipgen.compile.makefiles import fixed_in_cmake, fixed_variables, make_flags, with_toolkit
from hipgen.compile.store import TranslationSettings
from hipgen.compile.toolkit import CUDA_RELEASE, Toolkit
from hipgen.compile.toolkit.environment import variables
from hipgen.compile.toolkit.layout import CMAKE_TOOLCHAIN, find_host_compilers, write_toolkit
from hipgen.record import tools
from hipgen.record.journal import BLANK_NUMBER, MARK, Compiled, Journal

_BUILD_MARKS = ("CMakeCache.txt", "meson-private")
_NEVER_COPIED = (".o", ".obj", ".lo", ".pyc")
_RUNTIME_LIBRARIES = ("cudart", "cudadevrt", "culibos", "nvToolsExt")
_SEPARATE_FROM_CUDA = ("cudnn", "nccl", "cudss")  # a build takes their presence for a wish to use them
_PLACEHOLDER = """#include <stdlib.h>
#include <string.h>
#include <unistd.h>
__attribute__((used)) static char mark[] = "%(mark)s";
#ifdef PROGRAM
int main(int count, char** words) {
  char** all = (char**)calloc(count + 2, sizeof *all);
  all[0] = (char*)%(run)s;
  all[1] = strchr(*(char* volatile*)&(char*){mark}, ':') + 1;
  memcpy(all + 2, words + 1, (count - 1) * sizeof *all);
  return execv(all[0], all);
}
#endif
"""
# Make runs each line of a recipe through this. The times of its two files tell what the line wrote.
# A file's time moves in ticks of up to 10 ms, and the pause keeps two lines from sharing one.
_SHELL = """#!/bin/sh
sleep 0.011
note=$(mktemp %(folder)s/XXXXXXXX)
for line; do :; done
printf '%%s\\0%%s' "$(pwd -P)" "$line" >"$note"
%(shell)s "$@"
status=$?
: >"$note.end"
exit $status
"""


class Recording(NamedTuple):
    tree: Path  # the copy
    toolkit: Toolkit
    journal: Journal
    recipes: Path  # the notes of the shell
    made: frozenset[str]  # the files that are new or changed, relative to the copy
    build_folders: tuple[str, ...]  # of CMake and Meson, relative to the copy


def record(root: Path, command: Sequence[str], scratch: Path) -> Recording:
    _refuse_to_install(command)
    tree = scratch / tools.TREE / root.name
    copy_tree(root, tree)
    (scratch / tools.ORIGINAL).symlink_to(root)
    before = dict(_signatures(tree))
    toolkit, journal = _make_toolkit(scratch)
    recipes = scratch / "recipes"
    recipes.mkdir()
    environment = _environment(toolkit, tree, recipes)
    _run([with_toolkit(word, toolkit.folder) for word in for_copy(command, root, tree)], tree, environment)
    folders = _build_folders(tree)
    if all(tools.is_check(note.source) for note in journal.all().values() if isinstance(note, Compiled)):
        for folder in folders:  # the command has only configured
            is_cmake = (tree / folder / "CMakeCache.txt").exists()
            _run([executables.cmake(), "--build", "."] if is_cmake else ["ninja"], tree / folder, environment)
    made = frozenset(path for path, seen in _signatures(tree) if before.get(path) != seen)
    return Recording(tree, toolkit, journal, recipes, made, folders)


def _refuse_to_install(command: Sequence[str]) -> None:
    words = {word for each in command for word in re.split(r"[\s;&|]+", each)}
    if found := words & {"install", "--install", "develop", "install/strip"}:
        message = f"'{min(found)}' would install placeholders, since a recording compiles nothing"
        remedy = "give only the command that builds, such as 'make' or 'python setup.py build_ext'"
        raise InputError(message, code="record-failed", remedy=remedy)


def for_copy(command: Sequence[str], root: Path, copy: Path) -> list[str]:
    """With the copy's path wherever the command names the project's."""
    inside = re.compile(re.escape(str(root)) + r"(?![\w.-])")
    return [inside.sub(lambda _: str(copy), word) for word in command]


def copy_tree(root: Path, tree: Path) -> None:
    """Without what an earlier build left, which would make this one skip steps or work in the original."""
    for folder, folders, names in os.walk(root):
        here = tree / os.path.relpath(folder, root)
        here.mkdir(parents=True, exist_ok=True)
        links = [name for name in folders if os.path.islink(f"{folder}/{name}")]
        folders[:] = [
            name for name in folders if name not in links and not _is_left_out(Path(folder, name), root)
        ]
        for name in (*names, *links):
            path = Path(folder, name)
            if path.is_symlink():
                target = Path(os.path.realpath(path))
                is_inside = target.is_relative_to(root)
                (here / name).symlink_to(os.path.relpath(target, folder) if is_inside else target)
            elif path.is_file() and name != "CMakeCache.txt" and not _is_built(path):
                shutil.copy2(path, here / name)
                (here / name).chmod(path.stat().st_mode | 0o200)
    if (root / ".git/objects").is_dir():  # builds ask git for their version
        (tree / ".git/objects/info").mkdir(parents=True)
        (tree / ".git/objects/info/alternates").write_bytes(os.fsencode(f"{root}/.git/objects\n"))


def _is_left_out(folder: Path, root: Path) -> bool:
    if folder in (root / ".git/objects", root / layout.GENERATED, root / layout.CACHE):
        return True
    marks = (*_BUILD_MARKS, "pyvenv.cfg", "conda-meta")
    is_output = any((folder / mark).exists() for mark in marks) and not (folder / layout.CMAKE_LISTS).exists()
    return is_output or folder.name in ("CMakeFiles", "__pycache__", "hipified")


def _is_built(path: Path) -> bool:
    """A library may have come with the tree. One that was built is built again, as its objects are gone."""
    if path.name.endswith(_NEVER_COPIED):
        return True
    if ".so" in path.name or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _signatures(tree: Path) -> Iterator[tuple[str, Signature]]:
    for folder, folders, names in os.walk(tree):
        folders[:] = [name for name in folders if name != ".git"]
        for name in names:
            yield os.path.relpath(f"{folder}/{name}", tree), signature(f"{folder}/{name}")[:2]


def _build_folders(tree: Path) -> tuple[str, ...]:
    found = []
    for folder, folders, names in os.walk(tree):
        if not {*folders, *names}.isdisjoint(_BUILD_MARKS):
            found.append(os.path.relpath(folder, tree))
            folders.clear()
    return tuple(found)


def _make_toolkit(scratch: Path) -> tuple[Toolkit, Journal]:
    compilers = find_host_compilers(os.environ)
    if not {"cc", "c++"} <= compilers.keys():
        remedy = "install them, as with: apt install build-essential"
        raise InputError("recording needs a C and a C++ compiler", code="missing-tool", remedy=remedy)
    of_cuda = [each for each in built_in_libraries().values() if each.backends == ("cuda",)]
    bundled = [each for each in of_cuda if each.key not in _SEPARATE_FROM_CUDA]
    libraries = dict.fromkeys([*_RUNTIME_LIBRARIES, *(name for each in bundled for name in each.files)])
    no_rocm = HipCompiler(compilers["c++"], 0, (), (), str(scratch / "no-rocm"), "", "")
    toolkit = Toolkit(
        str(scratch / "cuda"),
        no_rocm,
        TranslationSettings(),
        compilers,
        {tools.RUN: ""},
        {name: [] for name in libraries},
        {},
    )
    write_toolkit(toolkit, tools.__name__)
    version = CUDA_RELEASE[0] * 1000 + CUDA_RELEASE[1] * 10
    headers = {*builtin_table().headers, *(name for each in bundled for name in each.headers)}
    for name in headers:
        if name.endswith((".h", ".cuh", ".hpp")) and not any(each in name for each in _SEPARATE_FROM_CUDA):
            path = Path(toolkit.include, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(
                f"#define CUDA_VERSION {version}\n#define CUDART_VERSION {version}\n", encoding="ascii"
            )

    journal = Journal(str(scratch / tools.JOURNAL))
    os.mkdir(journal.folder)
    source = _PLACEHOLDER % {
        "mark": (MARK + BLANK_NUMBER).decode(),
        "run": json.dumps(f"{toolkit.bin}/{tools.RUN}"),
    }
    for kind, flags in {"object": ["-c"], "program": ["-DPROGRAM"], "shared": ["-shared"]}.items():
        command = [compilers["cc"], "-fPIC", *flags, "-x", "c", "-", "-o", f"{journal.folder}/{kind}"]
        if subprocess.run(command, input=source.encode(), check=False).returncode:
            raise InputError(
                "the C compiler does not work", code="missing-tool", remedy="see its messages above"
            )
    return toolkit, journal


def _environment(toolkit: Toolkit, tree: Path, recipes: Path) -> dict[str, str]:
    environment = dict(executables.environment())
    environment["PATH"] += os.pathsep + os.path.dirname(executables.cmake())
    environment |= variables(toolkit, environment, is_architecture_named=False)
    shell = recipes.parent / "shell"
    real_shell = shutil.which("bash") or "/bin/sh"  # some Makefiles ask for bash, and the others work with it
    shell.write_text(_SHELL % {"folder": shlex.quote(str(recipes)), "shell": real_shell}, encoding="utf-8")
    shell.chmod(0o777)
    fixed = [each for each in fixed_variables(str(tree), toolkit.folder) if each.is_safe_to_set]
    environment["MAKEFLAGS"] = f"{make_flags(fixed, os.environ.get('MAKEFLAGS', ''))} SHELL={shell}"
    if any(fixed_in_cmake(str(tree))):
        environment.setdefault("CMAKE_TOOLCHAIN_FILE", f"{toolkit.folder}/{CMAKE_TOOLCHAIN}")
    # A compiler cache would store placeholders, and an install step must stay in the scratch folder.
    return environment | {
        "CCACHE_DISABLE": "1",
        "DESTDIR": str(recipes.parent / "installed"),
        "PWD": str(tree),
    }


def _run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
    sys.stderr.flush()
    try:
        status = subprocess.run(command, cwd=folder, env=environment, stdout=2, check=False).returncode
    except FileNotFoundError:
        remedy = "check its spelling, or install it; for a shell's line, write: sh -c 'LINE'"
        raise InputError(f"there is no program '{command[0]}'", code="missing-tool", remedy=remedy) from None
    if status:
        message = f"the build ended with status {status}, so nothing was written"
        remedy = "see its messages above; it ran in a copy of the project, without the folders around it"
        raise InputError(message, code="record-failed", remedy=remedy)
