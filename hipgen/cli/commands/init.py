from __future__ import annotations

import os
import sys
from argparse import Namespace
from pathlib import Path

from hipgen import settings
from hipgen.base import layout, write
from hipgen.base.changes import Change
from hipgen.base.diagnostics import emit, printable
from hipgen.base.errors import InputError
from hipgen.base.phrases import count
from hipgen.migrate import starter
from hipgen.migrate.own_build import about_own_build
from hipgen.pipeline.project import load


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    with write.locked(root):
        existing = layout.CONFIG if os.path.lexists(root / layout.CONFIG) else settings.load(root).path
        if existing:
            message = "the project has settings here already, so nothing was written"
            raise InputError(message, code="config-exists", remedy="edit them", path=existing)
        if arguments.build_command:
            return _record(root, arguments.build_command)
        project = load(root)
        write.apply(root, [Change(layout.CONFIG, None, starter(project).encode())])
    print(f"Wrote {layout.CONFIG}. Check it, take from its comments what suits you, then run 'hipgen build'.")
    for line in about_own_build(project):
        print(line)
    return 0


def _record(root: Path, command: list[str]) -> int:
    if sys.platform != "linux":
        raise InputError("recording a build needs Linux", code="usage", remedy="leave out the command")
    from hipgen.record.write import write_recorded_settings

    project, diagnostics = write_recorded_settings(root, command)
    emit(diagnostics)
    names = ", ".join(project.settings.targets)
    print(printable(f"Wrote {layout.CONFIG} with {count(len(project.settings.targets), 'target')}: {names}."))
    print("Check it, then run 'hipgen build'.")
    return 0
