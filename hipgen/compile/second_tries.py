"""The failures of a compile that hipgen can mend by compiling the file in another way.

Each way would be too drastic for all files, so it is taken only on the error that calls for it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.compile.command import CompileCommand, HipCompiler, Insertion
from hipgen.compile.messages import without_colors
from hipgen.compile.prepare import Prepared

_UNKNOWN_FLAG = re.compile(r"error: (?:unknown argument:?|unsupported option) '([^']+)'")
# GCC's flags that Clang lacks, and that change what a program computes.
_CHANGES_RESULTS = re.compile(r"-f(?:single-precision-constant|cx-|excess-precision|short-double)")
_IN_TEMPLATES = re.compile(r"/(?:thrust|hipcub|rocprim)/\S+:\d+:.*error")
_ERROR = re.compile(r"^(.+?):(\d+):\d+: error: (.*)\n(.*)", re.MULTILINE)
_IN_DEPENDENT_BASE = re.compile(
    r"^(.+?):(\d+):(\d+): error: explicit qualification required to use member '(\w+)' from dependent base",
    re.MULTILINE,
)
_LATE_TEMPLATES = "-fdelayed-template-parsing"


class Failure(NamedTuple):
    command: CompileCommand
    prepared: Prepared
    said: str
    compiler: HipCompiler


class SecondTry(NamedTuple):
    command: CompileCommand
    warning: Diagnostic | None = None


def second_try(failure: Failure) -> SecondTry | None:
    """No way mends the same thing twice, so a caller may ask again until there is none."""
    failure = failure._replace(said=without_colors(failure.said))
    return next(filter(None, (way(failure) for way in _WAYS.get(failure.command.language, ()))), None)


def _as_device_file(failure: Failure) -> SecondTry | None:
    """Any C++ compiler can read Thrust, but only Clang in its HIP mode can read rocThrust."""
    if not failure.prepared.uses_templates or not _IN_TEMPLATES.search(failure.said):
        return None
    from hipgen.compile.nvcc.arguments import parse
    from hipgen.compile.nvcc.flags import device_command

    command = failure.command._replace(language="cuda")
    return SecondTry(device_command(command, parse([]), failure.compiler.version))


def _without_unknown_flags(failure: Failure) -> SecondTry | None:
    command = failure.command
    unknown = [flag for flag in dict.fromkeys(_UNKNOWN_FLAG.findall(failure.said)) if flag in command.flags]
    if not unknown:
        return None
    for flag in filter(_CHANGES_RESULTS.match, unknown):
        message = f"{flag} changes results, and Clang, which compiles this file's host code, does not have it"
        raise InputError(message, code="unsupported-option", remedy="build without it", path=command.source)
    kept: list[str] = []
    for word in command.flags:
        if word not in unknown:
            kept.append(word)
        elif kept[-1:] == ["-Xarch_host"]:
            kept.pop()
    message = f"Clang compiles this file's host code, and does so without {' '.join(unknown)}, which it lacks"
    warning = Diagnostic(command.source, 0, "warning", "dropped-option", message)
    return SecondTry(command._replace(flags=tuple(kept)), warning)


def _with_cuda_branches(failure: Failure) -> SecondTry | None:
    """A project with a back end for each vendor may stop its CUDA one if the compiler seems to be HIP's."""
    command = failure.command
    knows_hip = any(b"__HIP" in file.source for file in failure.prepared.files)
    for path, line, _, code in (
        _ERROR.findall(failure.said) if command.takes_hip_branches and knows_hip else ()
    ):
        if re.search(r"#\s*error\b", code):
            message = "the project's branches for HIP lead to this #error, so those for nvcc are taken"
            remedy = "prefer its own HIP build, since other files keep the branches for HIP"
            warning = Diagnostic(
                os.path.normpath(path), int(line), "warning", "cuda-branches", message, remedy
            )
            return SecondTry(command._replace(takes_hip_branches=False), warning)
    return None


def _with_late_templates(failure: Failure) -> SecondTry | None:
    """nvcc looks for a launch's kernel only when the template around the launch is used."""
    command = failure.command
    for path, line, text, code in (
        _ERROR.findall(failure.said) if _LATE_TEMPLATES not in command.flags else ()
    ):
        name = re.match(r"use of undeclared identifier '(\w+)'", text)
        if name and re.search(rf"\b{name[1]}\s*(?:<[^<].*)?<<<", code):
            message = (
                "this kernel is not declared, so templates are read only where they are used, as by nvcc"
            )
            remedy = "remove the launch, or correct the name"
            warning = Diagnostic(path, int(line), "warning", "late-templates", message, remedy)
            return SecondTry(command._replace(flags=(*command.flags, _LATE_TEMPLATES)), warning)
    return None


def _with_this(failure: Failure) -> SecondTry | None:
    """In device code, nvcc finds a member of a template's base class without `this->`."""
    command, added = failure.command, set()
    texts = {file.real_path: file.text for file in failure.prepared.files}
    for path, line, column, name in _IN_DEPENDENT_BASE.findall(failure.said):
        place = Insertion(os.path.realpath(command.absolute(path)), int(line), int(column), b"this->")
        code = b"".join(texts.get(place.real_path, b"").splitlines()[place.line - 1 : place.line])
        before, after = code[: place.column - 1], code[place.column - 1 :]
        # The name may come from a macro, and then it does not stand there.
        if after.startswith(name.encode()) and not before.endswith(place.text):
            added.add(place)
    insertions = (*command.insertions, *sorted(added, reverse=True))
    return SecondTry(command._replace(insertions=insertions)) if added else None


_WAYS: dict[str, tuple[Callable[[Failure], SecondTry | None], ...]] = {
    "c++": (_as_device_file,),
    "cuda": (_without_unknown_flags, _with_cuda_branches, _with_late_templates, _with_this),
}
