"""A project as `hipgen init -- COMMAND` would leave it, without writing to its tree."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hipgen import settings
from hipgen.base.diagnostics import emit
from hipgen.base.errors import InputError
from hipgen.plan.project import Project
from hipgen.record.scratch import copy_tree, for_copy
from hipgen.record.write import write_recorded_settings


@contextmanager
def recorded_project(root: Path, command: Sequence[str]) -> Iterator[Project]:
    """Its root is a copy of the tree, which lasts as long as the context."""
    if existing := settings.load(root).path:
        message = "the project has settings, which already say what it compiles"
        raise InputError(message, code="config-exists", remedy="leave out the command", path=existing)
    with tempfile.TemporaryDirectory(prefix="hipgen-", ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch).resolve() / root.name
        copy_tree(root, copy)
        project, diagnostics = write_recorded_settings(copy, for_copy(command, root, copy))
        emit(diagnostics)
        yield project
