"""The ways to make a compiler read the translation where it would read the user's files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from hipgen.catalog.compat_headers import INCLUDE_FOLDER
from hipgen.compile.command import CompileCommand, HipCompiler
from hipgen.compile.store import Store, publish
from hipgen.compile.unit import TranslatedFile

_ROCM_HEADERS = ("hip", "roc", "rccl/")
_LATE_PRELUDE = """#pragma GCC system_header
#ifndef HIPGEN_PRELUDE_WAS_READ
#define HIPGEN_PRELUDE_WAS_READ
#ifdef __cplusplus
extern "C++" {{
#endif
#include "{prelude}"
#ifdef __cplusplus
}}
#endif
#endif
#include_next <{header}>
"""


def overlay(command: CompileCommand, files: Sequence[TranslatedFile], store: Store) -> list[str]:
    """The flags with which Clang sees translated text at the original paths."""
    # Clang makes paths absolute with $PWD, which may lead here through a link.
    here = os.path.abspath(command.absolute(""))
    folders = {here, os.path.realpath(here)}
    if os.path.realpath(os.environ.get("PWD", "")) in folders:
        folders.add(os.path.abspath(os.environ.get("PWD", "")))
    entries: dict[str, str] = {}
    for file in files:
        if file.is_changed:
            stored = store.keep(file.real_path, file.text)
            for folder in folders:
                entries |= {os.path.normpath(os.path.join(folder, path)): stored for path in file.spellings}
    roots = ",\n".join(
        f"{{'type': 'file', 'name': {_in_yaml(path)}, 'external-contents': {_in_yaml(stored)}}}"
        for path, stored in sorted(entries.items())
    )
    text = f"{{'version': 0, 'use-external-names': false, 'roots': [\n{roots}]}}\n"
    return ["-ivfsoverlay", store.keep("overlay.yaml", os.fsencode(text))] if entries else []


def _in_yaml(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def copy(command: CompileCommand, files: Sequence[TranslatedFile], store: Store) -> str:
    """GCC has no overlays. It gets a folder in which the unit's files stand under their absolute paths.

    Each begins with a `#line` that names the original.
    """
    from hipgen.base.output_folder import line_directive

    entries: dict[str, str] = {}
    for file in files:
        framed = line_directive(file.spellings[0]) + b"\n" + file.text.removeprefix(b"\xef\xbb\xbf")
        entries |= dict.fromkeys(map(command.absolute, file.spellings), store.keep(file.real_path, framed))
    folder = store.path("copy", sorted(entries.items()))
    if not os.path.exists(mark := f"{folder}.whole"):
        for path, stored in entries.items():
            os.makedirs(folder + os.path.dirname(path), exist_ok=True)
            # GCC would follow a symbolic link, and then miss the file's neighbours.
            try:
                os.link(stored, folder + path)
            except FileExistsError:
                pass
            except OSError:  # the file system has no hard links, or no more for this file
                publish(folder + path, Path(stored).read_bytes())
        publish(mark, b"")
    return folder


def late_prelude(prelude: str, spellings: Iterable[str], compiler: HipCompiler, store: Store) -> list[str]:
    """The flags with which a host file gets its compatibility headers where it first includes CUDA's.

    At its top they would come before its own `#define _GNU_SOURCE`, and they would reach a file whose
    CUDA is switched off. `spellings` are the includes of the translated files.
    """
    headers = sorted(
        header
        for header in {"hip/hip_runtime_api.h", *spellings}
        if header.startswith(_ROCM_HEADERS)
        and any(
            os.path.isfile(f"{folder}/{header}") for folder in (f"{compiler.root}/include", INCLUDE_FOLDER)
        )
    )
    folder = store.path("late prelude", prelude, headers)
    for header in headers:
        if not os.path.exists(path := f"{folder}/{header}"):
            publish(path, os.fsencode(_LATE_PRELUDE.format(prelude=prelude, header=header)))
    return ["-I", folder]
