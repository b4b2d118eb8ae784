"""Runs the compiler on one translated file, so that its messages and rules name the user's files."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen.compile import depfile
from hipgen.compile.command import CompileCommand
from hipgen.compile.depfile import DependencyRequest
from hipgen.compile.findings import despite_compiling
from hipgen.compile.messages import with_causes
from hipgen.compile.module_text import rewrite_as_text
from hipgen.compile.prepare import Prepared, prepare
from hipgen.compile.second_tries import Failure, second_try
from hipgen.compile.session import Session
from hipgen.compile.unit import is_installed

# nvcc's names for device code that a program loads while it runs.
MODULE_MODES = ("ptx", "cubin", "fatbin")
# The compiler's flags and the output's suffix in each mode. With no suffix, the default is standard output.
MODES = {
    "compile": (["-c"], ".o"),
    "assemble": (["-S"], ".s"),
    "preprocess": (["-E"], ""),
    "check": (["-fsyntax-only"], ""),
    "dependencies": ([], ""),
    **{mode: (["--cuda-device-only", "-fno-gpu-rdc", "-c"], f".{mode}") for mode in MODULE_MODES},
}


class Step(NamedTuple):
    command: CompileCommand
    mode: str
    output: str
    dependencies: DependencyRequest | None = None


def default_output(source: str, suffix: str) -> str:
    return os.path.splitext(os.path.basename(source))[0] + suffix


def prepare_in_toolkit(command: CompileCommand, session: Session, host_compiler: str) -> Prepared:
    toolkit = session.toolkit
    # A compiler searches the folders of CPATH after those of -I.
    implied = [folder for folder in os.environ.get("CPATH", "").split(os.pathsep) if folder]
    command = command._replace(
        include_folders=(*command.include_folders, *implied),
        flags=(*command.flags, "-isystem", toolkit.include),
    )
    return prepare(
        command, toolkit.compiler, session.store, host_compiler=[host_compiler] if host_compiler else []
    )


def run_step(step: Step, prepared: Prepared, session: Session) -> None:
    listing = session.temporary_path("listed.d") if step.dependencies else ""
    # A first try that fails must leave nothing on standard output.
    is_printed = step.mode in ("preprocess", "assemble", "ptx") and step.output in ("", "-")
    output = session.temporary_path("output") if is_printed else step.output
    flags = list(_output_flags(step, output, listing))
    command, notes = step.command, []
    status, said = session.attempt([*prepared.arguments, *flags])
    while status and (other := second_try(Failure(command, prepared, said, session.toolkit.compiler))):
        command, prepared = other.command, prepare_in_toolkit(other.command, session, "")
        notes += [other.warning] if other.warning else []
        status, said = session.attempt([*prepared.arguments, *flags])
    if session.is_dry_run:
        return
    if not status and step.mode in ("compile", "assemble", "check", *MODULE_MODES):
        notes += despite_compiling(prepared)
        status = int(any(note.level == "error" for note in notes))
    if not status and step.mode == "ptx":
        rewrite_as_text(Path(output))
    if is_printed and os.path.isfile(output):
        sys.stdout.buffer.write(Path(output).read_bytes())
    elif status and step.mode in ("compile", *MODULE_MODES) and os.path.isfile(output):
        os.unlink(output)
    shown = [note for note in notes if note.level == "error" or "-w" not in command.flags]
    session.conclude(status, "".join(f"{note}\n" for note in shown) + with_causes(said, prepared))
    if step.dependencies:
        _write_rules(step.dependencies, listing, prepared, session)


def _output_flags(step: Step, output: str, listing: str) -> Iterator[str]:
    yield from MODES[step.mode][0]
    if step.dependencies:
        flag = "-M" if step.dependencies.with_system_headers else "-MM"
        yield from (flag, "-o", listing) if step.mode == "dependencies" else (f"{flag}D", "-MF", listing)
    if step.mode not in ("dependencies", "check"):
        yield from ("-o", output)
    if sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb":
        yield "-fdiagnostics-color=always"


def _write_rules(request: DependencyRequest, listing: str, prepared: Prepared, session: Session) -> None:
    with open(listing, "rb") as file:
        listed = depfile.prerequisites(os.fsdecode(file.read()))
    paths: dict[str, str] = {}
    for path in _read_files(listed, prepared, session):
        paths.setdefault(os.path.abspath(path), path)
    rules = os.fsencode(request.rules(paths.values()))
    if request.path in ("", "-"):
        sys.stdout.buffer.write(rules)
    else:
        with open(request.path, "wb") as file:
            file.write(rules)


def _read_files(listed: Sequence[str], prepared: Prepared, session: Session) -> Iterator[str]:
    """Clang lists the files of one pass only, and a translation depends on headers in dead branches too."""
    yield from (file.spellings[0] for file in prepared.files if not is_installed(file.spellings[0]))
    # The store's files come and go, and Make stops at a prerequisite that is gone.
    yield from (path for path in map(prepared.original, listed) if not path.startswith(session.store.folder))
