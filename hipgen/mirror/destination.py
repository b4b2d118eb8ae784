"""Refuses to put a translated tree where it would hide or replace what is someone else's."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from hipgen.base import layout, stamps
from hipgen.base.errors import InputError
from hipgen.base.output_folder import OutputFolder
from hipgen.scan.naming import is_code


def refuse_unless_free(folder: OutputFolder, remedy: str) -> None:
    """No later scan enters a translated tree, so a source in there would leave the build."""
    shown = os.path.relpath(folder.path, folder.root)
    real = folder.path.resolve()
    if real.is_file() or shown in (layout.CMAKE_LISTS, layout.CMAKE_PRESETS):
        raise InputError("this is the name of a file", code="foreign-file", remedy=remedy, path=shown)
    if real.match(layout.GENERATED) or {"Project.cmake", "Sources.txt"} <= set(folder.present):
        message = "this folder is for generated CMake, so the translation cannot go here"
        raise InputError(message, code="foreign-file", remedy=remedy, path=shown)
    refuse_inside_output(folder.root, real.parent, remedy)
    if not folder.is_recorded_as_ours and _belongs_to_other_project(folder.root, real):
        message = "this folder belongs to another hipgen project, so the translation cannot go here"
        raise InputError(message, code="foreign-file", remedy=remedy, path=shown)
    for path in sorted(filter(is_code, folder.present)):
        file = folder.path / path
        if "CMakeFiles/" not in path and file.is_file() and not stamps.read(file.read_bytes()):
            message = f"this folder holds your source {path}, so the translation cannot go here"
            raise InputError(message, code="foreign-file", remedy=remedy, path=shown)


def refuse_inside_output(root: Path, real: Path, remedy: str) -> None:
    """The files in a translated tree or among generated CMake belong to the run that wrote that folder."""
    for around in _up_to_project(root, real):
        if (around / layout.MIRROR_SUPPORT).is_dir() or around.match(layout.GENERATED):
            message = "hipgen keeps other output in this folder, so the translation cannot go inside it"
            raise InputError(message, code="foreign-file", remedy=remedy, path=os.path.relpath(around, root))


def refuse_unless_replaceable(root: Path, folder: Path, path: str, *, was_written: bool) -> None:
    """For a file that stands where the mirror in a build folder needs one."""
    file = folder / path
    if file.is_file() and file.resolve() == folder.parent.resolve() / folder.name / path:
        content = file.read_bytes()
        # These files are not flushed to the disk, so a crash can leave one empty or full of null bytes.
        if was_written or stamps.read(content) or not content.strip(b"\0"):
            return
    raise InputError(
        "hipgen needs this path for a translated file",
        code="foreign-file",
        remedy="move it away, since hipgen changes only files that it wrote",
        path=os.path.relpath(file, root),
    )


def _belongs_to_other_project(root: Path, real: Path) -> bool:
    for around in _up_to_project(root, real):
        if (around / layout.PROJECT_FILE).is_file() or (around / layout.CONFIG).is_file():
            return around == real or (real / layout.MIRROR_SUPPORT).is_dir()
    return False


def _up_to_project(root: Path, real: Path) -> Iterator[Path]:
    """The folder and those around it, short of the first that holds the project."""
    return (around for around in (real, *real.parents) if not root.is_relative_to(around))
