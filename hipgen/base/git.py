"""Asks git which files the next commit will have."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path

from hipgen.base.errors import InputError


def not_added(root: Path, generated: Sequence[str], tracked: Collection[str]) -> list[str]:
    """The generated files that a commit would lack while it has others, unless a .gitignore says so."""
    missing = {path for path in generated if path not in tracked}
    if len(missing) in (0, len(generated)):
        return []
    tops = sorted({f":(literal){path.partition('/')[0]}" for path in missing})
    return sorted(missing.intersection(list_files(root, "-o", "--exclude-per-directory=.gitignore", *tops)))


def folder_in_repository(root: Path) -> str:
    """The way from the top of the repository down to `root`; empty at the top, or outside any."""
    return "/".join(root.relative_to(_top(root) or root).parts)


def _top(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def list_files(root: Path, *arguments: str) -> list[str]:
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
