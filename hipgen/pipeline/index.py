"""The files that the next commit will have, and where the work tree differs from them."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen.base import git, layout
from hipgen.base.errors import InputError

_PLAIN, _UNMERGED, _SKIP_WORKTREE = "H", "M", "S"  # the tags of `git ls-files -v`
_SETTINGS = (layout.CONFIG, layout.PYPROJECT, "setup.py", *layout.HIPIFY_TORCH_MAPPINGS)
_NEVER_READ = (".md", ".rst", ".yml", ".yaml", ".ipynb", ".png", ".svg")


class Index(NamedTuple):
    """Paths are relative to the project's top folder."""

    files: frozenset[str]  # staged files are among them, and removed ones are not
    unstaged: frozenset[str]  # files and submodules that may differ in the work tree in a way that counts
    outer_ignore_files: Sequence[str]  # the places for a .gitignore between the project and the repository


def read_index(root: Path) -> Index:
    tags = {entry[2:]: entry[0] for entry in git.records(root, "ls-files", "-v", "--recurse-submodules")}
    # git does not look for changes in the files that are marked assume-unchanged or skip-worktree.
    unchecked = [path for path, tag in tags.items() if tag not in (_PLAIN, _UNMERGED)]
    if skipped := [path for path in unchecked if tags[path].upper() == _SKIP_WORKTREE]:
        _refuse_absent_sources(root, skipped)
    unstaged = {path for path in unchecked if os.path.lexists(root / path)}

    folder = git.folder_in_repository(root)
    outer = ["../" * (up + 1) + ".gitignore" for up in range(len(Path(folder).parts))]
    options = ("--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked")
    for entry in git.records(root, "status", *options, "--", ".", *outer):
        status, path = entry[:2], posixpath.relpath(f"/{entry[3:]}", f"/{folder}")
        if status == " A":  # `git add --intent-to-add` stages nothing
            del tags[path]
        elif status[1] != " " and tags.get(path) != _UNMERGED:
            unstaged.add(path)
    unstaged.update(name for name in _SETTINGS if name not in tags and os.path.lexists(root / name))
    return Index(
        frozenset(tags), frozenset(path for path in unstaged if not path.endswith(_NEVER_READ)), outer
    )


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
