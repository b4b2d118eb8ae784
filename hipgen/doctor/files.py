"""Reads system files, any of which may be missing or closed to this user."""

from __future__ import annotations

import os
from pathlib import Path


def read(path: Path, limit: int = 1 << 20) -> str:
    """The start of a file, or "" if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(limit).decode("latin-1").strip()
    except OSError:
        return ""


def matches(folder: Path, *patterns: str) -> list[Path]:
    try:
        return [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    except OSError:
        return []


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this does not raise where a folder is closed."""
    return os.path.exists(path)
