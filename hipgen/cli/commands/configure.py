from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base.diagnostics import emit, printable
from hipgen.pipeline import state

if TYPE_CHECKING:
    from hipgen.base.changes import Change


def run(arguments: Namespace) -> int:
    configure(arguments.directory, tracked_only=arguments.tracked, force=arguments.force)
    return 0


def configure(root: Path, *, tracked_only: bool = False, force: bool = False) -> None:
    tracked = None
    if tracked_only:
        from hipgen.pipeline.tracked import tracked_files

        tracked = tracked_files(root)
    changes: Sequence[Change] = ()
    outcome = state.unchanged(str(root), tracked, with_mirror=True)
    if outcome is None:
        from hipgen.pipeline import generate

        result = generate.configure(root, tracked, force=force, with_mirror=True)
        outcome, changes = result.outcome, result.changes
    emit(outcome.diagnostics)
    print(*map(printable, [*outcome.summary, *outcome.advice, *_what_changed(changes)]), sep="\n", flush=True)


def _what_changed(changes: Sequence[Change]) -> list[str]:
    if not changes:
        return ["The generated files are up to date."]
    from hipgen.base.changes import describe

    return describe(changes)
