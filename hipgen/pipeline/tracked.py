"""The files that the next commit will have."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from hipgen.base import layout
from hipgen.base.errors import InputError
from hipgen.base.git import list_files

_SKIP_WORKTREE = "S"


def tracked_files(root: Path) -> frozenset[str]:
    """The index, relative to `root`: staged files are in it, and removed ones are not."""
    entries = list_files(root, "-t", "--recurse-submodules")  # each a letter, a space and the path
    skipped = [entry[2:] for entry in entries if entry[0] == _SKIP_WORKTREE]
    if skipped:
        _refuse_absent_sources(root, skipped)
    return frozenset(entry[2:] for entry in entries)


def _refuse_absent_sources(root: Path, paths: Sequence[str]) -> None:
    """CMake that is generated in a sparse checkout would lose the sources that are not checked out."""
    from hipgen import settings
    from hipgen.base.patterns import Patterns
    from hipgen.scan.naming import is_code

    excluded = Patterns([*settings.load(root).settings.exclude, f"/{layout.BUILD}/"])
    for path in paths:
        if is_code(path) and path not in excluded and not os.path.lexists(root / path):
            raise InputError(
                "the commit has this file, but this sparse checkout does not",
                code="sparse-checkout",
                remedy="check it out with 'git sparse-checkout add', or add it to 'exclude'",
                path=path,
            )
