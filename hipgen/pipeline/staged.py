"""Generates from the files as they are staged, where the work tree has other changes as well."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from hipgen.base import changes, layout, write
from hipgen.base.changes import Change
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.watch import Watch
from hipgen.pipeline import generate
from hipgen.pipeline.index import Index
from hipgen.pipeline.staged_copy import staged_copy
from hipgen.pipeline.state import RunSummary
from hipgen.render.top_files import hand_written


class Verdict(NamedTuple):
    summary: RunSummary
    stale: list[Change]  # what is wrong with the generated files of the commit
    changes: list[Change]  # what makes the generated files of the work tree fit the commit


def judge(root: Path, index: Index) -> Verdict:
    """Writes nothing."""
    with staged_copy(root, index) as copy:
        result, tracked = generate.compute_for_copy(root, copy), copy.tracked
    taken_over = [
        name for name in (layout.CMAKE_LISTS, layout.CMAKE_PRESETS) if hand_written(Watch(str(root)), name)
    ]
    files = {path: content for path, content in result.files.items() if path not in taken_over}
    in_work_tree = generate.changes_in(root, result.project, files)
    # For a generated file that git does not track, the work tree is all that there is to judge.
    stale = [change for change in result.changes if change.path in tracked]
    stale += [change for change in in_work_tree if change.path not in tracked and change.new is not None]
    diagnostics = [*result.summary.diagnostics, *_untracked_settings(root, index)]
    return Verdict(result.summary._replace(diagnostics=diagnostics), sorted(stale), in_work_tree)


def configure(root: Path, index: Index, *, force: bool) -> Verdict:
    with write.locked(root):
        verdict = judge(root, index)
        if not force:
            changes.refuse_to_lose_edits(verdict.changes)
        write.apply(root, verdict.changes)
    return verdict


def _untracked_settings(root: Path, index: Index) -> list[Diagnostic]:
    if layout.CONFIG in index.files or not os.path.lexists(root / layout.CONFIG):
        return []
    message = "git does not track these settings, so they have no effect on the commit"
    return [Diagnostic(layout.CONFIG, 0, "warning", "untracked-settings", message, "'git add' the file")]
