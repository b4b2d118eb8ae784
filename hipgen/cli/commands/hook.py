from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base import git
from hipgen.base.diagnostics import emit, printable
from hipgen.base.errors import InputError
from hipgen.cli.commands.check import configure_command
from hipgen.pipeline import state
from hipgen.pipeline.tracked import tracked_files

if TYPE_CHECKING:
    from hipgen.pipeline.generate import Result


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    tracked = tracked_files(root)
    news: dict[str, str] = {}
    outcome = state.unchanged(str(root), tracked, with_mirror=False)
    if outcome is None:
        result = _regenerate(root, tracked)
        outcome, news = result.outcome, {change.path: change.verb for change in result.changes}
        if news:
            emit(outcome.diagnostics)
    for path in git.not_added(root, outcome.generated, tracked):
        news.setdefault(path, "not added")
    if news:
        _tell(root, sorted(news.items()))
    return 1 if news else 0


def _regenerate(root: Path, tracked: Collection[str]) -> Result:
    from hipgen.pipeline.generate import configure

    try:
        return configure(root, tracked, force=False, with_mirror=False)
    except InputError as error:
        if error.diagnostic.code == "edited":  # the hook itself has no --force
            command = configure_command(root, "--tracked", "--force")
            remedy = f"move the edit to hipgen.toml and run '{command}', which discards it"
            error.diagnostic = error.diagnostic._replace(remedy=remedy)
        raise


def _tell(root: Path, news: Sequence[tuple[str, str]]) -> None:
    for path, verb in news:
        print(verb, printable(os.path.relpath(root / path)))
    print("Review these files, 'git add' them and commit again.")
