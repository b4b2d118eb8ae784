"""Refuses to put a translated tree where it would hide or replace what is someone else's."""

from __future__ import annotations

import os

from hipgen.base import layout, stamps
from hipgen.base.errors import InputError
from hipgen.base.output_folder import OutputFolder
from hipgen.scan.naming import is_code


def refuse_unless_free(folder: OutputFolder, remedy: str) -> None:
    """No later scan enters a translated tree, so a source in there would leave the build."""
    shown = os.path.relpath(folder.path, folder.root)
    real = folder.path.resolve()
    for around in (real, *real.parents):
        if folder.root.is_relative_to(around):
            break
        if (around / layout.PROJECT_FILE).is_file() or (around / layout.CONFIG).is_file():
            if around == real or (real / layout.MIRROR_SUPPORT).is_dir():
                message = "this folder belongs to another hipgen project, so the translation cannot go here"
                raise InputError(message, code="foreign-file", remedy=remedy, path=shown)
            break
    for path in sorted(filter(is_code, folder.present)):
        file = folder.path / path
        if "CMakeFiles/" not in path and file.is_file() and not stamps.read(file.read_bytes()):
            message = f"this folder holds your source {path}, so the translation cannot go here"
            raise InputError(message, code="foreign-file", remedy=remedy, path=shown)
