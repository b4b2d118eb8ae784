from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base import git
from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.pipeline import state
from hipgen.pipeline.tracked import tracked_files

if TYPE_CHECKING:
    from hipgen.base.changes import Change


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    tracked = tracked_files(root) if arguments.tracked else None
    problems: dict[str, Diagnostic] = {}
    outcome = state.unchanged(str(root), tracked, with_mirror=False)
    if outcome is None:
        from hipgen.pipeline.generate import compute

        result = compute(root, tracked)
        outcome = result.outcome
        for change in result.changes:
            print(change.diff(), flush=True)
            problems[change.path] = _about(change, root, ["--tracked"] if arguments.tracked else [])
    if tracked is not None:
        for path in git.not_added(root, outcome.generated, tracked):
            message = "the commit has other generated files, but not this one"
            problems.setdefault(path, Diagnostic(path, 0, "error", "not-added", message, "'git add' it"))
    emit(problems.values())
    return 1 if problems else 0


def configure_command(root: Path, *flags: str) -> str:
    """As the user would type it where they are, which for a hook is the top of the repository."""
    import shlex

    folder = [] if root == Path.cwd() else [os.path.relpath(root)]
    return shlex.join(["hipgen", "configure", *flags, *folder])


def _about(change: Change, root: Path, flags: list[str]) -> Diagnostic:
    if change.loses_an_edit:
        remedy = f"'{configure_command(root, *flags, '--force')}' discards the edit"
        return Diagnostic(change.path, 0, "error", "edited", "it was edited", remedy)
    remedy = f"run '{configure_command(root, *flags)}'"
    return Diagnostic(change.path, 0, "error", "out-of-date", f"it would be {change.verb}", remedy)
