"""Remembers a finished run, so that the next one can end at once if nothing has changed.

This is the whole cost of a commit hook on an unchanged tree, so it imports as little as it can.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen.base import cache, git, hiding, layout
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.watch import Signature, Watch, digest, entry_names, signature


class RunSummary(NamedTuple):
    """What a run prints, saved so that the next run can print it again without doing the work."""

    lines: Sequence[str]
    advice: Sequence[str]
    diagnostics: Sequence[Diagnostic]
    generated: Sequence[str]


def path(root: str) -> str:
    return os.path.join(root, layout.CACHE, "state")


def _key(root: str) -> object:
    """The repository decides which .gitignore files count, and the path which hipify-torch is found."""
    return root, str(git.top_of(Path(root))), sys.executable, sys.path[1:]


def dump(
    watch: Watch,
    summary: RunSummary,
    *,
    files: Sequence[str],
    untracked: Sequence[str],
    hidden: tuple[Sequence[str], Sequence[tuple[str, str]]],
    mirror: Mapping[str, Signature] | None,
) -> bytes:
    """`hidden` has the places that the walk did not enter, and the files of the project that were in them."""
    folders = {folder: digest(names) for folder, names in watch.folders.items()}
    said = (
        summary.lines,
        summary.advice,
        [tuple(diagnostic) for diagnostic in summary.diagnostics],
        summary.generated,
    )
    return cache.dump(_key(watch.root), (watch.files, folders, files, untracked, hidden, mirror, said))


def unchanged(root: str, tracked: Collection[str] | None, *, with_mirror: bool) -> RunSummary | None:
    """The last run's summary, if everything that it read and wrote is still as it was."""
    stored = cache.load(path(root), _key(root))
    if stored is None:
        return None
    seen, folders, files, untracked, (places, evidence), mirror, (lines, advice, diagnostics, generated) = (
        stored
    )
    if tracked is None:
        same_files = not untracked
    else:
        same_files = all(file in tracked for file in files) and not any(file in tracked for file in untracked)
    if not same_files or (with_mirror and mirror is None):
        return None
    for file, before in (seen | mirror if with_mirror else seen).items():
        if signature(file if os.path.isabs(file) else f"{root}/{file}") != before:
            return None
    if any(digest(entry_names(f"{root}/{folder}")) != before for folder, before in folders.items()):
        return None
    if hiding.evidence(Path(root), set(places), tracked) != evidence:
        return None
    return RunSummary(lines, advice, [Diagnostic._make(values) for values in diagnostics], generated)
