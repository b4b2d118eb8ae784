"""From a build's command for one file to the command that compiles its translation."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipgen.catalog.compat_headers import INCLUDE_FOLDER
from hipgen.compile import depfile, views
from hipgen.compile.command import CompileCommand, HipCompiler
from hipgen.compile.recipe import Recipe
from hipgen.compile.store import Store
from hipgen.compile.unit import TranslatedFile, Unit


class Prepared(NamedTuple):
    arguments: list[str]  # to be run in the command's folder, after adding `-c -o FILE` or the like
    files: list[TranslatedFile]  # the source and all that it may include, with their findings
    is_translated: bool  # False for a host file with no CUDA in it, whose command stays as it was
    copy: str  # the folder in which a host compiler reads the translation, if there is one
    names: dict[str, str]  # the user's spelling of each file, by its absolute path
    uses_templates: bool  # it may include Thrust, CUB or libcu++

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
    unit = Unit(command, compiler, store)
    while True:
        prepared = _prepare(command, unit, compiler, store, host_compiler)
        if not unit.computing and not unit.headers_with_own_names():
            return prepared
        read = _files_read(command, prepared)
        if not (unit.computing and unit.add_unseen(read)):
            is_narrowed = unit.disregard_names_of_unread(read)
            return _prepare(command, unit, compiler, store, host_compiler) if is_narrowed else prepared


def _files_read(command: CompileCommand, prepared: Prepared) -> list[str]:
    """Only the preprocessor knows what `#include MACRO` means, and which includes an `#if` skips."""
    import subprocess

    arguments = [*prepared.arguments, "-M", "-MG", "-H", "-o", "-"]
    listed = subprocess.run(arguments, cwd=command.folder or None, capture_output=True, check=False)
    # A pass for the GPU stops at a header that is missing. `-H` has named the ones before it by then.
    opened = re.findall(r"^\.+ (.+)", os.fsdecode(listed.stderr), re.MULTILINE)
    return [prepared.original(path) for path in (*depfile.prerequisites(os.fsdecode(listed.stdout)), *opened)]


def _prepare(
    command: CompileCommand, unit: Unit, compiler: HipCompiler, store: Store, host_compiler: Sequence[str]
) -> Prepared:
    files = unit.translate()
    device = command.language == "cuda"
    is_translated = device or unit.uses_templates or any(file.is_changed for file in files)
    uses_clang = device or not host_compiler
    arguments = (
        [compiler.path, *(compiler.device_flags if device else ())] if uses_clang else [*host_compiler]
    )
    copy, last = "", []
    if is_translated:
        arguments += Recipe.of(torch=store.settings.torch).flags(device=device, defines=command.defines)
        defines, define_topics = unit.translate_defines()
        command = command._replace(defines=defines)
        topics = sorted(define_topics.union(*(file.topics for file in files)))
        # A late prelude comes after a file's own feature macros, and need not anticipate them.
        topics = [topic for topic in topics if device or not topic.endswith("_features")]
        text = store.remember(
            ("prelude", topics, device), lambda: store.porter.prelude(topics, device=device)
        )
        prelude = store.keep("prelude.h", text)
        if device:
            arguments += ["-include", prelude]
        else:
            included = (each for file in files if file.is_changed for each in unit.includes_of(file.text))
            arguments += views.late_prelude(prelude, included, compiler, store)
            arguments += [word for path in _self_contained(topics, unit) for word in ("-include", path)]
        if uses_clang:
            arguments += views.overlay(command, files, store)
        else:
            copy = views.copy(command, files, store)
            arguments.append(f"-fdebug-prefix-map={copy}=")
        last = ["-isystem", str(INCLUDE_FOLDER), *compiler.host_flags]
    arguments += [*_search_flags(command, unit, copy), *last]
    arguments += [*(f"-U{name}" for name in command.undefines), *(f"-D{each}" for each in command.defines)]
    # ROCm's twins of those libraries do not compile as C++14.
    is_raised = device and unit.uses_templates
    arguments += ["-std=c++17" if is_raised and flag == "-std=c++14" else flag for flag in command.flags]
    arguments += ["-x", "hip" if device else command.language, _in_copy(command, copy, command.source)]
    names = {
        os.path.normpath(command.absolute(path)): path for file in files for path in file.spellings[::-1]
    }
    return Prepared(arguments, files, is_translated, copy, names, unit.uses_templates)


def _self_contained(topics: Sequence[str], unit: Unit) -> Iterator[str]:
    """The compatibility headers that include nothing. Rewrites need their macros even without CUDA."""
    for header in (INCLUDE_FOLDER / f"hipgen/{topic}.h" for topic in topics):
        if header.is_file() and all(
            each.endswith("platform.h") for each in unit.includes_of(header.read_bytes())
        ):
            yield str(header)


def _search_flags(command: CompileCommand, unit: Unit, copy: str) -> Iterator[str]:
    """Each original folder follows its copy, for `__has_include` and for the files that stay as they are."""
    for flag, folders in (
        ("-iquote", command.quote_folders),
        ("-I", command.include_folders),
        ("-isystem", command.system_folders),
    ):
        for folder in folders:
            if copy and os.path.isdir(copied := _in_copy(command, copy, folder)):
                yield from (flag, copied)
            yield from (flag, folder)
    for name in command.forced_includes:
        found = unit.find_forced(name)
        yield from ("-include", _in_copy(command, copy, found) if copy and found else name)


def _in_copy(command: CompileCommand, copy: str, path: str) -> str:
    return copy + command.absolute(path) if copy else path
