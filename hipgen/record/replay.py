"""Builds a recorded program for real, at the moment that the build wants to run it."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence

from hipgen.base.errors import InputError
from hipgen.compile.nvidia_files import library_name
from hipgen.compile.toolkit import Toolkit
from hipgen.record.journal import Compiled, Journal, Linked


def run_for_real(
    journal: Journal, toolkit: Toolkit, number: str, arguments: Sequence[str], is_check: Callable[[str], bool]
) -> int:
    compiled, foreign = _parts(journal, number)
    if all(is_check(each.source) for each in compiled.values()):
        return 0  # a build system asks whether the GPU compiler's programs start
    program = f"{journal.folder}/{number}.real"
    if not os.path.exists(program):
        objects = [
            _compile(each, f"{journal.folder}/{key}.{os.getpid()}.o", toolkit)
            for key, each in compiled.items()
        ]
        on_gpu = any(each.language == "cuda" for each in compiled.values())
        linker = "nvcc" if on_gpu else toolkit.host_compilers["c++"]
        names = {
            each: each[2:] if each.startswith("-l") else library_name(os.path.basename(each))
            for each in foreign
        }
        inputs = [each for each in foreign if names[each] not in toolkit.libraries]
        _run([linker, *objects, *inputs, "-o", f"{program}.{os.getpid()}"], os.curdir)
        os.replace(f"{program}.{os.getpid()}", program)
    return subprocess.run([program, *arguments], check=False).returncode


def _parts(journal: Journal, number: str) -> tuple[dict[str, Compiled], list[str]]:
    compiled, foreign = {}, []
    for key, note in _notes(journal, number):
        if isinstance(note, Compiled):
            compiled[key] = note
        else:
            foreign += [*(f"-L{each}" for each in note.folders), *note.foreign]
            foreign += [flag for flag in note.flags if flag in ("-fopenmp", "-pthread")]
    return compiled, foreign


def _notes(journal: Journal, number: str) -> Iterator[tuple[str, Compiled | Linked]]:
    note = journal.get(number)
    if isinstance(note, Compiled | Linked):
        yield number, note
    if isinstance(note, Linked):
        for each in (*note.objects, *(n for _, members, _ in note.archives for n in members), *note.shared):
            yield from _notes(journal, each)


def _compile(note: Compiled, output: str, toolkit: Toolkit) -> str:
    compiler, *words = (word for word in note.replay if not word.startswith(f"-I{toolkit.folder}"))
    if compiler == "nvcc" and not shutil.which("nvcc"):
        message = "the build runs a program with CUDA code, and there is no nvcc to compile that"
        remedy = "name only the targets that build, without those that run; or install the CUDA toolkit"
        raise InputError(message, code="record-failed", remedy=remedy, path=os.path.basename(note.source))
    language = {"cuda": "cu"}.get(note.language, note.language)
    _run([compiler, *words, "-x", language, "-c", note.source, "-o", output], note.folder)
    return output


def _run(command: list[str], folder: str) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "NVCC_APPEND_FLAGS"}
    if subprocess.run(command, cwd=folder, env=environment, stdout=2, check=False).returncode:
        message = "the build runs a program of its own, which could not be compiled"
        raise InputError(message, code="record-failed", remedy="see the compiler's messages above")
