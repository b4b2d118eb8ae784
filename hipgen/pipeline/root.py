"""Finds the project that a file belongs to."""

from __future__ import annotations

from pathlib import Path

from hipgen.base import layout


def root_around(file: Path) -> Path | None:
    """The nearest folder that has hipgen's settings or its output."""
    for folder in file.parents:
        pyproject = folder / layout.PYPROJECT
        if (
            (folder / layout.CONFIG).is_file()
            or (folder / layout.PROJECT_FILE).is_file()
            or (pyproject.is_file() and b"tool.hipgen" in pyproject.read_bytes())
        ):
            return folder
    return None
