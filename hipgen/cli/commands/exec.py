"""`hipgen exec`: runs a project's own build with a CUDA toolkit that is ROCm underneath."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.cli.stand_in import StandIn, set_up
from hipgen.compile.makefiles import with_toolkit
from hipgen.compile.nvidia_files import nvidia_code_in
from hipgen.compile.session import shell_status

_MOST_LEAKS = 5


def run(arguments: Namespace) -> int:
    command: list[str] = arguments.build_command
    if not command:
        raise InputError("there is no command to run", code="usage", remedy="write: hipgen exec -- make")
    folder = _source_folder(command)
    stand_in = set_up(arguments.arch, folder)
    command = [_with_toolkit(word, stand_in.toolkit.folder) for word in command]
    started = time.time()
    status = _run(command, {**os.environ, **stand_in.variables})
    if status:
        emit(_hints(stand_in))
        return status
    leaks = list(_leaks(started, stand_in))
    emit(leaks[:_MOST_LEAKS])
    return int(bool(leaks))


def _source_folder(command: Sequence[str]) -> str:
    """Where the build's own files are: `make -C src`, `cmake ..` and `cmake -S src` each say so."""
    program, *words = command
    if os.path.basename(program) == "cmake":
        named = [word.removeprefix("-S") for word in words]
        return next((word for word in named if word and os.path.isfile(f"{word}/CMakeLists.txt")), os.curdir)
    folder = words[words.index("-C") + 1] if program.endswith("make") and "-C" in words[:-1] else os.curdir
    return folder if os.path.isdir(folder) else os.curdir


def _with_toolkit(word: str, toolkit: str) -> str:
    """A project's manual may say `--with-cuda=/usr/local/cuda`."""
    name, equals, value = word.partition("=")
    changed = word if " " in name else name + equals + with_toolkit(value, toolkit)
    if changed != word:
        emit([Diagnostic("", 0, "note", "fixed-toolkit", f"the command gets {changed} instead")])
    return changed


def _run(command: Sequence[str], environment: Mapping[str, str]) -> int:
    try:
        process = subprocess.Popen(command, env=environment, close_fds=False)
    except FileNotFoundError:
        remedy = "check its spelling, or install it; for a shell's line, write: sh -c 'LINE'"
        raise InputError(f"there is no program '{command[0]}'", code="missing-tool", remedy=remedy) from None
    # A terminal sends its interrupt to the build too, which decides what becomes of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: process.send_signal(received))
    return shell_status(process.wait())


def _hints(stand_in: StandIn) -> Iterator[Diagnostic]:
    for each in stand_in.fixed_variables:
        message = f"{each.name} fixes the place of CUDA, and has other values too, so hipgen left it"
        remedy = f"if the build stopped for that, add {each.name}='{each.value}' to make's command line"
        yield Diagnostic(each.path, each.line, "note", "fixed-toolkit", message, remedy)


def _leaks(started: float, stand_in: StandIn) -> Iterator[Diagnostic]:
    """A compiler that the build names by its absolute path passes the wrappers by."""
    for folder, folders, names in os.walk(os.curdir):
        folders[:] = sorted(name for name in folders if not name.startswith(".") or name == ".libs")
        for path in (os.path.normpath(os.path.join(folder, name)) for name in sorted(names)):
            is_binary = (
                "." not in os.path.basename(path)
                or path.endswith((".o", ".out", ".exe", ".bin"))
                or ".so" in path
            )
            if not is_binary or not os.path.isfile(path) or os.path.getmtime(path) < started - 1:
                continue
            if leak := nvidia_code_in(path, stand_in.toolkit):
                remedy = "name the compilers without their folder, as in: make CC=gcc CXX=g++ NVCC=nvcc"
                yield Diagnostic(
                    path, 0, "error", "nvidia-code", f"the build made a file that {leak}", remedy
                )
