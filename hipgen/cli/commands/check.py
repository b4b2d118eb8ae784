from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base import git
from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.pipeline import state
from hipgen.pipeline.index import Index, read_index
from hipgen.pipeline.state import RunSummary

if TYPE_CHECKING:
    from hipgen.base.changes import Change


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    index = read_index(root) if arguments.tracked else None
    summary, stale, only_unstaged = _judge(root, index)
    problems: dict[str, Diagnostic] = {}
    for change in stale:
        print(change.diff(), flush=True)
        if change.path in only_unstaged:
            message = "it is up to date in the work tree, but not as it is staged"
            problems[change.path] = Diagnostic(
                change.path, 0, "error", "out-of-date", message, "'git add' it"
            )
        else:
            problems[change.path] = _about(change, root, ["--tracked"] if index else [])
    for path in git.not_added(root, summary.generated, index.files) if index else ():
        message = "the commit has other generated files, but not this one"
        problems.setdefault(path, Diagnostic(path, 0, "error", "not-added", message, "'git add' it"))
    emit([*about_the_commit(summary), *problems.values()])
    return 1 if problems else 0


def _judge(root: Path, index: Index | None) -> tuple[RunSummary, list[Change], set[str]]:
    """Also gives what is out of date, and those of its paths that only need to be staged."""
    if index and index.unstaged:
        from hipgen.pipeline.staged import judge

        verdict = judge(root, index)
        only_unstaged = {each.path for each in verdict.stale} - {each.path for each in verdict.changes}
        return verdict.summary, verdict.stale, only_unstaged
    tracked = index.files if index else None
    summary = state.unchanged(str(root), tracked, with_mirror=False)
    if summary is not None:
        return summary, [], set()
    from hipgen.pipeline.generate import compute

    result = compute(root, tracked)
    return result.summary, result.changes, set()


def about_the_commit(summary: RunSummary) -> list[Diagnostic]:
    """The warnings that a passing check shows too: they say that it did not cover all that the user meant."""
    return [each for each in summary.diagnostics if each.code in ("left-out", "untracked-settings")]


def configure_command(root: Path, *flags: str) -> str:
    """The command as the user would type it in the current folder. A hook runs at the repository's top."""
    import shlex

    folder = [] if root == Path.cwd() else [os.path.relpath(root)]
    return shlex.join(["hipgen", "configure", *flags, *folder])


def _about(change: Change, root: Path, flags: list[str]) -> Diagnostic:
    if change.loses_an_edit:
        remedy = f"'{configure_command(root, *flags, '--force')}' discards the edit"
        return Diagnostic(change.path, 0, "error", "edited", "it was edited", remedy)
    remedy = f"run '{configure_command(root, *flags)}'"
    return Diagnostic(change.path, 0, "error", "out-of-date", f"it would be {change.verb}", remedy)
