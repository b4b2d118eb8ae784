"""Runs the compiler on one translated file, so that its messages and rules name the user's files."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.compile import depfile, messages
from hipgen.compile.command import CompileCommand
from hipgen.compile.depfile import DependencyRequest
from hipgen.compile.findings import despite_compiling
from hipgen.compile.prepare import Prepared, prepare
from hipgen.compile.session import Session
from hipgen.compile.unit import is_installed

# The compiler's flags and the output's suffix in each mode. With no suffix, the default is standard output.
MODES = {
    "compile": (["-c"], ".o"),
    "assemble": (["-S"], ".s"),
    "preprocess": (["-E"], ""),
    "check": (["-fsyntax-only"], ""),
    "dependencies": ([], ""),
}

_IN_TEMPLATES = re.compile(r"/(?:thrust|hipcub|rocprim)/\S+:\d+:.*error")
# Other arguments for a compile that failed, and what to tell the user of them.
SecondTry = tuple[list[str], Diagnostic] | None


class Step(NamedTuple):
    command: CompileCommand
    mode: str
    output: str
    dependencies: DependencyRequest | None = None


def default_output(source: str, suffix: str) -> str:
    return os.path.splitext(os.path.basename(source))[0] + suffix


def prepare_in_toolkit(command: CompileCommand, session: Session, host_compiler: str) -> Prepared:
    toolkit = session.toolkit
    command = command._replace(flags=(*command.flags, "-isystem", toolkit.include))
    return prepare(
        command, toolkit.compiler, session.store, host_compiler=[host_compiler] if host_compiler else []
    )


def run_step(step: Step, prepared: Prepared, session: Session) -> None:
    flags = [*MODES[step.mode][0]]
    request, listing = step.dependencies, ""
    if request:
        listing = session.temporary_path("listed.d")
        flag = "-M" if request.with_system_headers else "-MM"
        flags += [flag, "-o", listing] if step.mode == "dependencies" else [f"{flag}D", "-MF", listing]
    if step.mode not in ("dependencies", "check"):
        flags += ["-o", step.output or "-"]
    if sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb":
        flags.append("-fdiagnostics-color=always")
    arguments = prepared.arguments
    status, said = session.attempt([*arguments, *flags])
    if status and step.command.language == "c++" and prepared.uses_templates and _IN_TEMPLATES.search(said):
        _run_as_device_file(step, session)
        return
    notes: list[Diagnostic] = []
    for second_try in (
        (_without_unknown_flags, _with_late_templates) if step.command.language == "cuda" else ()
    ):
        if status and (other := second_try(said, arguments, step.command.source)):
            other_status, other_said = session.attempt([*other[0], *flags])
            # If the looser reading of templates fails too, the first errors are the ones to mend.
            if not other_status or second_try is _without_unknown_flags:
                status, said, arguments = other_status, other_said, other[0]
                notes.append(other[1])
    said = messages.with_causes(said, prepared)
    if not status and step.mode in ("compile", "assemble", "check") and not session.is_dry_run:
        found = despite_compiling(prepared._replace(arguments=arguments))
        notes += [each for each in found if each.level == "error" or "-w" not in arguments]
        status = int(any(each.level == "error" for each in notes))
    if status and step.mode == "compile" and os.path.isfile(step.output):
        os.unlink(step.output)
    session.conclude(status, "".join(f"{note}\n" for note in notes) + said)
    if request and not session.is_dry_run:
        _write_rules(request, listing, prepared, session)


def _run_as_device_file(step: Step, session: Session) -> None:
    """Any C++ compiler can read Thrust, but only Clang in its HIP mode can read rocThrust."""
    from hipgen.compile.nvcc.arguments import parse
    from hipgen.compile.nvcc.flags import device_command

    command = device_command(
        step.command._replace(language="cuda"), parse([]), session.toolkit.compiler.version
    )
    run_step(step._replace(command=command), prepare_in_toolkit(command, session, ""), session)


def _without_unknown_flags(said: str, arguments: list[str], source: str) -> SecondTry:
    if not (unknown := messages.unknown_flags(said, arguments)):
        return None
    kept: list[str] = []
    for word in arguments:
        if word not in unknown:
            kept.append(word)
        elif kept[-1] == "-Xarch_host":
            kept.pop()
    return kept, messages.about_dropped_flags(unknown, source)


def _with_late_templates(said: str, arguments: list[str], _: str) -> SecondTry:
    """nvcc looks for a launch's kernel only when the template around the launch is used."""
    if not (launch := messages.launch_of_unknown_kernel(said)):
        return None
    message = "this kernel is not declared, so templates were compiled only where they are used, as nvcc does"
    remedy = "remove the launch, or correct the name"
    warning = Diagnostic(*launch, "warning", "late-templates", message, remedy)
    return [*arguments, "-fdelayed-template-parsing"], warning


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
