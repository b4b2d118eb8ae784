"""Asks git which files the next commit will have."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path

from hipgen import layout
from hipgen.errors import InputError

_SKIP_WORKTREE = "S"


def tracked_files(root: Path) -> frozenset[str]:
    """The index, relative to `root`: staged files are in it, and removed ones are not."""
    entries = _list_files(root, "-t", "--recurse-submodules")  # each a letter, a space and the path
    skipped = [entry[2:] for entry in entries if entry[0] == _SKIP_WORKTREE]
    if skipped:
        _refuse_absent_sources(root, skipped)
    return frozenset(entry[2:] for entry in entries)


def not_added(root: Path, generated: Sequence[str], tracked: Collection[str]) -> list[str]:
    """The generated files that a commit would lack while it has others, unless a .gitignore says so."""
    missing = {path for path in generated if path not in tracked}
    if len(missing) in (0, len(generated)):
        return []
    tops = sorted({f":(literal){path.partition('/')[0]}" for path in missing})
    return sorted(missing.intersection(_list_files(root, "-o", "--exclude-per-directory=.gitignore", *tops)))


def folder_in_repository(root: Path) -> str:
    """The way from the top of the repository down to `root`; empty at the top, or outside any."""
    return "/".join(root.relative_to(_top(root) or root).parts)


def _top(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def _list_files(root: Path, *arguments: str) -> list[str]:
    command = ["git", "ls-files", "-z", *arguments]
    try:
        result = subprocess.run(command, cwd=root, env=_environment(root), capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("git is not installed", code="missing-tool", remedy="install it") from None
    if result.returncode:
        complaint = os.fsdecode(result.stderr).strip().partition("\n")[0]
        raise InputError(
            f"git cannot list the tracked files: {complaint}",
            code="no-repository",
            remedy="outside a repository, use 'hipgen configure' and 'hipgen check' without --tracked",
            path=str(root),
        )
    return os.fsdecode(result.stdout).split("\0")[:-1]


def _environment(root: Path) -> dict[str, str]:
    """A hook in a linked worktree gets GIT_DIR, with which git takes the current folder for the top."""
    environment = dict(os.environ)
    if "GIT_DIR" in environment:
        environment["GIT_DIR"] = os.path.abspath(environment["GIT_DIR"])
        environment["GIT_WORK_TREE"] = os.path.abspath(environment.get("GIT_WORK_TREE") or _top(root) or ".")
    return environment


def _refuse_absent_sources(root: Path, paths: Sequence[str]) -> None:
    """CMake that is generated in a sparse checkout would lose the sources that are not checked out."""
    from hipgen import settings
    from hipgen.patterns import Patterns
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
