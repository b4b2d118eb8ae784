from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base.diagnostics import emit, printable
from hipgen.pipeline import state
from hipgen.pipeline.index import Index, read_index
from hipgen.pipeline.state import RunSummary

if TYPE_CHECKING:
    from hipgen.base.changes import Change


def run(arguments: Namespace) -> int:
    configure(arguments.directory, tracked_only=arguments.tracked, force=arguments.force)
    return 0


def configure(root: Path, *, tracked_only: bool = False, force: bool = False) -> None:
    summary, changes = _generate(root, read_index(root) if tracked_only else None, force)
    emit(summary.diagnostics)
    print(*map(printable, [*summary.lines, *summary.advice, *_what_changed(changes)]), sep="\n", flush=True)


def _generate(root: Path, index: Index | None, force: bool) -> tuple[RunSummary, Sequence[Change]]:
    if index and index.unstaged:
        from hipgen.pipeline import staged

        verdict = staged.configure(root, index, force=force)
        return verdict.summary, verdict.changes
    tracked = index.files if index else None
    summary = state.unchanged(str(root), tracked, with_mirror=True)
    if summary is not None:
        return summary, ()
    from hipgen.pipeline import generate

    result = generate.configure(root, tracked, force=force, with_mirror=True)
    return result.summary, result.changes


def _what_changed(changes: Sequence[Change]) -> list[str]:
    if not changes:
        return ["The generated files are up to date."]
    from hipgen.base.changes import describe

    return describe(changes)
