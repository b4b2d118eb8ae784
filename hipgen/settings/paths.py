"""Makes absolute folders inside the project relative, so that ROCm targets see them translated."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import Any, TypeVar

from hipgen.settings.model import Options

Table = TypeVar("Table", bound=Options)
_FOLDER_FLAGS = ("-isystem", "-I")


def with_relative_folders(table: Table, root: Path) -> Table:
    """A folder of the project that a flag names moves to `include_dirs`."""
    folders = [_relative(folder, root) or folder for folder in table.include_dirs]
    changes: dict[str, Any] = {}
    for field in dataclasses.fields(table):
        value = getattr(table, field.name)
        if isinstance(value, Options):
            changes[field.name] = with_relative_folders(value, root)
        elif field.name == "targets":
            changes[field.name] = {name: with_relative_folders(each, root) for name, each in value.items()}
        elif field.name in ("flags", "host_flags", "nvcc_flags"):
            changes[field.name] = _without_own_folders(value, root, folders)
    return dataclasses.replace(table, include_dirs=tuple(folders), **changes)


def _without_own_folders(flags: tuple[str, ...], root: Path, folders: list[str]) -> tuple[str, ...]:
    kept: list[str] = []
    for flag in flags:
        follows = bool(kept) and kept[-1] in _FOLDER_FLAGS
        attached = next(
            (flag[len(each) :].lstrip("=") for each in _FOLDER_FLAGS if flag.startswith(each)), ""
        )
        if inside := _relative(flag if follows else attached, root):
            folders.append(inside)
            kept = kept[:-1] if follows else kept
        else:
            kept.append(flag)
    return tuple(kept)


def _relative(folder: str, root: Path) -> str:
    """Nothing, unless the folder is absolute and inside the project."""
    if not os.path.isabs(folder):
        return ""
    real, top = Path(os.path.realpath(folder)), root.resolve()
    return real.relative_to(top).as_posix() if real.is_relative_to(top) else ""
