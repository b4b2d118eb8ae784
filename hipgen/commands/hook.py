from __future__ import annotations

import os
from argparse import Namespace

from hipgen import state
from hipgen.diagnostics import emit, printable
from hipgen.git import tracked_files


def run(arguments: Namespace) -> int:
    root = arguments.directory
    tracked = tracked_files(root)
    if state.unchanged(str(root), tracked, with_mirror=False):
        return 0

    from hipgen.generate import configure

    result = configure(root, tracked, force=False, with_mirror=False)
    if not result.changes:
        return 0
    emit(result.outcome.diagnostics)
    for change in result.changes:
        print(change.verb, printable(os.path.relpath(root / change.path)))
    print("Review these files, 'git add' them and commit again.")
    return 1
