from __future__ import annotations

from argparse import Namespace

from hipgen import state
from hipgen.diagnostics import Diagnostic, emit
from hipgen.git import tracked_files


def run(arguments: Namespace) -> int:
    root = arguments.directory
    tracked = tracked_files(root) if arguments.tracked else None
    if state.unchanged(str(root), tracked, with_mirror=False):
        return 0

    from hipgen.generate import compute

    changes = compute(root, tracked).changes
    for change in changes:
        print(change.diff(), flush=True)
    command = "hipgen configure --tracked" if arguments.tracked else "hipgen configure"
    emit(
        Diagnostic(
            change.path, 0, "error", "edited", "it was edited", f"'{command} --force' discards the edit"
        )
        if change.loses_an_edit
        else Diagnostic(
            change.path, 0, "error", "out-of-date", f"it would be {change.verb}", f"run '{command}'"
        )
        for change in changes
    )
    return 1 if changes else 0
