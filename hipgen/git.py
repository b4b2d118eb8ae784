"""Asks git which files the next commit will have."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from hipgen.errors import InputError


def tracked_files(root: Path) -> frozenset[str]:
    """The index, relative to `root`: staged files are in it, and removed ones are not."""
    environment = dict(os.environ)
    # In a hook, git sets these relative to the repository's top, which need not be `root`.
    if "GIT_DIR" in environment:
        environment.setdefault("GIT_WORK_TREE", ".")
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        if name in environment:
            environment[name] = os.path.abspath(environment[name])
    command = ["git", "ls-files", "-z", "--recurse-submodules"]
    try:
        result = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("git is not installed", code="missing-tool", remedy="install it") from None
    if result.returncode:
        raise InputError(
            f"git cannot list the tracked files: {os.fsdecode(result.stderr).strip()}",
            code="no-repository",
            remedy="outside a repository, use 'hipgen configure' and 'hipgen check' without --tracked",
            path=str(root),
        )
    return frozenset(os.fsdecode(result.stdout).split("\0"))
