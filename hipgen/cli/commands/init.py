from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path

from hipgen import settings
from hipgen.base import layout, write
from hipgen.base.changes import Change
from hipgen.base.errors import InputError
from hipgen.migrate import starter
from hipgen.pipeline.project import load


def run(arguments: Namespace) -> int:
    root: Path = arguments.directory
    with write.locked(root):
        existing = layout.CONFIG if os.path.lexists(root / layout.CONFIG) else settings.load(root).path
        if existing:
            message = "the project has settings here already, so nothing was written"
            raise InputError(message, code="config-exists", remedy="edit them", path=existing)
        write.apply(root, [Change(layout.CONFIG, None, starter(load(root)).encode())])
    print(f"Wrote {layout.CONFIG}. Check it, take from its comments what suits you, then run 'hipgen build'.")
    return 0
