"""Two ways to make a compiler read the translation where it would read the user's files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from hipgen.base.output_folder import line_directive
from hipgen.compile.command import CompileCommand
from hipgen.compile.store import Store, publish
from hipgen.compile.unit import TranslatedFile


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
    entries: dict[str, str] = {}
    for file in files:
        framed = line_directive(file.spellings[0]) + b"\n" + file.text.removeprefix(b"\xef\xbb\xbf")
        entries |= dict.fromkeys(map(command.absolute, file.spellings), store.keep(file.real_path, framed))
    folder = store.path("copy", sorted(entries.items()))
    if not os.path.exists(mark := f"{folder}.whole"):
        for path, stored in entries.items():
            os.makedirs(folder + os.path.dirname(path), exist_ok=True)
            with suppress(FileExistsError):
                os.symlink(stored, folder + path)
        publish(mark, b"")
    return folder
