from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path

from hipgen.base import git
from hipgen.base.diagnostics import emit, printable
from hipgen.base.errors import InputError
from hipgen.cli.commands.check import about_the_commit, configure_command
from hipgen.pipeline import state
from hipgen.pipeline.index import Index, read_index
from hipgen.pipeline.state import RunSummary


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    index = read_index(root)
    try:
        summary, news = _regenerate(root, index)
    except InputError as error:
        if error.diagnostic.code == "edited":  # the hook itself has no --force
            command = configure_command(root, "--tracked", "--force")
            remedy = f"move the edit to hipgen.toml and run '{command}', which discards it"
            error.diagnostic = error.diagnostic._replace(remedy=remedy)
        raise
    emit(summary.diagnostics if news else about_the_commit(summary))
    for path in git.not_added(root, summary.generated, index.files):
        news.setdefault(path, "not added")
    for path, verb in sorted(news.items()):
        print(verb, printable(os.path.relpath(root / path)))
    if news:
        print("Review these files, 'git add' them and commit again.")
    return 1 if news else 0


def _regenerate(root: Path, index: Index) -> tuple[RunSummary, dict[str, str]]:
    """Also gives the generated files that need attention, each with what happened to it."""
    if index.unstaged:
        from hipgen.pipeline import staged

        verdict = staged.configure(root, index, force=False)
        verbs = {change.path: change.verb for change in verdict.changes}
        if verbs and not verdict.stale:
            print("The commit's generated files are up to date, and those of the work tree now match them.")
            return verdict.summary, {}
        return verdict.summary, {change.path: "not staged" for change in verdict.stale} | verbs
    summary = state.unchanged(str(root), index.files, with_mirror=False)
    if summary is not None:
        return summary, {}
    from hipgen.pipeline import generate

    result = generate.configure(root, index.files, force=False, with_mirror=False)
    return result.summary, {change.path: change.verb for change in result.changes}
