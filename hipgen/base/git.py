"""Runs git. Nothing here changes a repository."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from hipgen.base.errors import InputError

# A repository's settings can name a program as its file system monitor, which git would start.
_GIT = ("git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=")
_OF_THE_HOOKS_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def not_added(root: Path, generated: Sequence[str], tracked: Collection[str]) -> list[str]:
    """The generated files that a commit would lack while it has others, unless a .gitignore says so."""
    missing = {path for path in generated if path not in tracked}
    if len(missing) in (0, len(generated)):
        return []
    tops = sorted({path.partition("/")[0] for path in missing})
    untracked = records(root, "ls-files", "-o", "--exclude-per-directory=.gitignore", "--", *tops)
    return sorted(missing.intersection(untracked))


def folder_in_repository(root: Path) -> str:
    """The way from the top of the repository down to `root`; empty at the top, or outside any."""
    return "/".join(root.relative_to(top_of(root) or root).parts)


def top_of(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def records(folder: Path, command: str, *arguments: str, in_submodule: bool = False) -> list[str]:
    """The lines of a command that can end them with a null byte."""
    return os.fsdecode(run(folder, command, "-z", *arguments, in_submodule=in_submodule)).split("\0")[:-1]


def run(folder: Path, *arguments: str, given: bytes = b"", in_submodule: bool = False) -> bytes:
    import subprocess

    environment = _environment(folder, in_submodule)
    try:
        result = subprocess.run(
            [*_GIT, *arguments], cwd=folder, env=environment, input=given, capture_output=True
        )
    except FileNotFoundError:
        raise InputError("git is not installed", code="missing-tool", remedy="install it") from None
    if result.returncode:
        complaint = os.fsdecode(result.stderr).strip().partition("\n")[0]
        raise InputError(
            f"git cannot list the tracked files: {complaint}",
            code="no-repository",
            remedy="outside a repository, use 'hipgen configure' and 'hipgen check' without --tracked",
            path=str(folder),
        )
    return result.stdout


def _environment(folder: Path, in_submodule: bool) -> dict[str, str]:
    """A hook in a linked worktree gets GIT_DIR, with which git takes the current folder for the top."""
    if in_submodule:
        return {name: value for name, value in os.environ.items() if name not in _OF_THE_HOOKS_REPOSITORY}
    environment = dict(os.environ)
    if "GIT_DIR" in environment:
        environment["GIT_DIR"] = os.path.abspath(environment["GIT_DIR"])
        environment["GIT_WORK_TREE"] = os.path.abspath(
            environment.get("GIT_WORK_TREE") or top_of(folder) or "."
        )
    return environment
