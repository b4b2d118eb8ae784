"""Runs a build's call of its C or C++ compiler. A call with no CUDA in it goes through as it is."""

from __future__ import annotations

import os
from collections.abc import Container, Mapping, Sequence

from hipgen.base.errors import InputError
from hipgen.compile.host.arguments import Argument, HostCall, parse
from hipgen.compile.link import link
from hipgen.compile.nvidia_files import redirect
from hipgen.compile.session import Session
from hipgen.compile.step import MODES, Step, default_output, prepare_in_toolkit, run_step


def run(compiler: str, words: Sequence[str], session: Session) -> None:
    call = parse(words, is_cxx="++" in os.path.basename(compiler))
    files = [argument for argument in call.arguments if not argument.flag]
    if call.is_question or not (files or call.has("-l")):
        session.hand_over([compiler, *words])
    _refuse_device_files(compiler, call)
    call = redirect(call, session.toolkit)
    headers = ["-isystem", session.toolkit.include] if call.may_read_headers else []
    translated = {}
    for file in files:
        if file.language in ("c", "c++") and file.value and os.path.isfile(file.value):
            command = call.command(file.value, file.language)
            if (prepared := prepare_in_toolkit(command, session, compiler)).is_translated:
                translated[file] = command, prepared
    if not translated and call.mode != "link":
        session.hand_over([compiler, *call.words, *headers])

    objects = {}
    for file, (command, prepared) in translated.items():
        name = default_output(command.source, ".o")
        if call.mode == "link":
            objects[file] = session.temporary_path(name)
            step = Step(command, "compile", objects[file], call.dependency_request(call.last("-o") or name))
        else:
            suffix = MODES[call.mode][1]
            output = call.last("-o") or (suffix and default_output(command.source, suffix))
            step = Step(command, call.mode, output, call.dependency_request(output if suffix else name))
        run_step(step, prepared, session)
    rest = [each for argument in call.arguments for each in _replaced(argument, translated, objects, call)]
    if call.mode == "link":
        link(compiler, HostCall(rest), session)
    elif len(translated) < len(files):
        session.run([compiler, *HostCall(rest).words, *headers])


def _replaced(
    argument: Argument, translated: Container[Argument], objects: Mapping[Argument, str], call: HostCall
) -> list[Argument]:
    """What stands for an argument once the translated sources are compiled."""
    if argument not in translated:
        return [argument]
    if argument not in objects:
        return []
    compiled = Argument("", objects[argument])
    if not call.has("-x"):
        return [compiled]
    before = HostCall(call.arguments[: call.arguments.index(argument)])
    return [Argument("-x", "none"), compiled, Argument("-x", before.last("-x") or "none")]


def _refuse_device_files(compiler: str, call: HostCall) -> None:
    for argument in call.arguments:
        if argument.language == "cuda" and "clang" in os.path.basename(compiler):
            raise InputError(
                "the build compiles this file with Clang's own CUDA mode, which makes code for NVIDIA's GPUs",
                code="nvidia-code",
                remedy="choose nvcc as its CUDA compiler; for CMake, unset CMAKE_CUDA_COMPILER",
                path=argument.value or "",
            )
