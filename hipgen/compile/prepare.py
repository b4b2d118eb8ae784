"""From a build's command for one file to the command that compiles its translation."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, cast

from hipgen.base.diagnostics import Diagnostic, Level
from hipgen.catalog.compat_headers import INCLUDE_FOLDER
from hipgen.compile import depfile, views
from hipgen.compile.command import CompileCommand, HipCompiler
from hipgen.compile.recipe import Recipe
from hipgen.compile.store import Store
from hipgen.compile.unit import TranslatedFile, Unit


class Prepared(NamedTuple):
    arguments: list[str]  # to be run in the command's folder, after adding `-c -o FILE` or the like
    findings: list[Diagnostic]  # of every file that the source may include, in live code or not
    is_translated: bool  # False for a host file with no CUDA in it, whose command stays as it was
    copy: str  # the folder in which a host compiler reads the translation, if there is one
    names: dict[str, str]  # the user's spelling of each file, by its absolute path
    project_files: list[str]  # the source and all that it may include, outside the system's folders

    def original(self, path: str) -> str:
        """The user's name for a path that the compiler printed."""
        if not self.copy or not path.startswith(self.copy):
            return path
        absolute = os.path.normpath(path.removeprefix(self.copy))
        return self.names.get(absolute, absolute)


def prepare(
    command: CompileCommand, compiler: HipCompiler, store: Store, *, host_compiler: Sequence[str] = ()
) -> Prepared:
    """Translate the source and all that it includes. Nothing is written outside the store.

    A C or C++ file goes to `host_compiler` if there is one, and to ROCm's Clang otherwise.
    """
    unit = Unit(command, store)
    while True:
        prepared = _prepare(command, unit, compiler, store, host_compiler)
        if not unit.computing or not unit.add_unseen(_files_read(command, prepared)):
            return prepared


def _files_read(command: CompileCommand, prepared: Prepared) -> list[str]:
    """Only the preprocessor knows what `#include MACRO` means."""
    import subprocess

    arguments = [*prepared.arguments, "-M", "-MG", "-o", "-"]
    listed = subprocess.run(arguments, cwd=command.folder or None, capture_output=True, check=False)
    return [prepared.original(path) for path in depfile.prerequisites(os.fsdecode(listed.stdout))]


def _prepare(
    command: CompileCommand, unit: Unit, compiler: HipCompiler, store: Store, host_compiler: Sequence[str]
) -> Prepared:
    files = unit.translate()
    device = command.language == "cuda"
    defines, define_topics = _translated_defines(command, store)
    topics = sorted(define_topics.union(*(file.topics for file in files)))
    is_translated = device or any(file.is_changed for file in files)
    defines = defines if is_translated else command.defines
    uses_clang = device or not host_compiler
    arguments = (
        [compiler.path, *(compiler.device_flags if device else ())] if uses_clang else [*host_compiler]
    )
    copy = ""
    if device and unit.needs_cxx17:
        flags = ["-std=c++17" if flag == "-std=c++14" else flag for flag in command.flags]
        command = command._replace(flags=tuple(flags))
    if is_translated:
        text = store.remember(
            ("prelude", topics, device), lambda: store.porter.prelude(topics, device=device)
        )
        arguments += Recipe.of(torch=store.settings.torch).flags(device=device, defines=command.defines)
        arguments += ["-include", store.keep("prelude.h", text)]
        if uses_clang:
            arguments += views.overlay(command, files, store)
        else:
            copy = views.copy(command, files, store)
            arguments.append(f"-fdebug-prefix-map={copy}=")

    def in_copy(path: str) -> str:
        return copy + command.absolute(path) if copy else path

    for flag, folders in (
        ("-iquote", command.quote_folders),
        ("-I", command.include_folders),
        ("-isystem", command.system_folders),
    ):
        for folder in folders:
            for each in dict.fromkeys([in_copy(folder), folder]):
                arguments += [flag, each]
    if is_translated:
        arguments += ["-isystem", str(INCLUDE_FOLDER), *compiler.host_flags]
    for name in command.forced_includes:
        found = unit.find_forced(name)
        arguments += ["-include", in_copy(found) if copy and found else name]
    arguments += [*(f"-U{name}" for name in command.undefines), *(f"-D{define}" for define in defines)]
    arguments += [*command.flags, "-x", "hip" if device else command.language, in_copy(command.source)]
    names = {
        os.path.normpath(command.absolute(path)): path for file in files for path in file.spellings[::-1]
    }
    project_files = [file.spellings[0] for file in files if not unit.is_in_system(file.spellings[0])]
    return Prepared(arguments, _findings(files), is_translated, copy, names, project_files)


def _translated_defines(command: CompileCommand, store: Store) -> tuple[Sequence[str], frozenset[str]]:
    """A macro's value may name something of CUDA's, as in `-DSTREAM=cudaStreamPerThread`."""
    parts = [define.partition("=") for define in command.defines]
    named = [
        index for index, (_, _, value) in enumerate(parts) if re.search('^[^"\n]*[A-Za-z][^\n]*$', value)
    ]
    if not named:
        return command.defines, frozenset()
    source = os.fsencode("".join(f"#define VALUE_{index} {parts[index][2]}\n" for index in named))
    text, topics, _ = store.remember(
        ("defines", source), lambda: store.porter.translate(source, frozenset(), frozenset())
    )
    defines = list(command.defines)
    for index, line in zip(named, os.fsdecode(text or source).split("\n"), strict=False):
        defines[index] = f"{parts[index][0]}={line.split(' ', 2)[2]}"
    return defines, topics


def _findings(files: Sequence[TranslatedFile]) -> list[Diagnostic]:
    return [
        Diagnostic(file.spellings[0], line, cast(Level, level), code, message, remedy)
        for file in files
        for line, level, code, message, remedy in file.findings
    ]
