"""`hipgen init -- COMMAND`: from the command to `hipgen.toml`."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hipgen import settings
from hipgen.base import layout, write
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.migrate import toml_text
from hipgen.pipeline.project import load
from hipgen.plan.project import Project
from hipgen.record import torch_extensions, verify
from hipgen.record.artifacts import find_artifacts
from hipgen.record.describe import Description
from hipgen.record.scratch import record


def write_recorded_settings(root: Path, command: Sequence[str]) -> tuple[Project, list[Diagnostic]]:
    """Gives the project as those settings make it, and what they could not say."""
    root = root.resolve()
    with tempfile.TemporaryDirectory(prefix="hipgen-", ignore_cleanup_errors=True) as scratch:
        if torch_extensions.is_torch_build(root, command):
            lines, notes = torch_extensions.record_extensions(root, command, Path(os.path.realpath(scratch)))
            return _saved(root, command, lines), notes
        recording = record(root, command, Path(os.path.realpath(scratch)))
        artifacts = find_artifacts(recording)
        if not artifacts:
            remedy = "give the command that builds, and name its compilers without their folder"
            raise InputError("the build linked no program or library", code="record-failed", remedy=remedy)
        description = Description(root, recording, artifacts)
    top = {"infer_targets": False, "read_old_build": False}

    def saved() -> Project:
        return _saved(root, command, toml_text.document(top | description.settings))

    verify.correct_classes(description, saved())
    project = saved()
    return project, [
        *description.diagnostics,
        *verify.differences(description.sources, project),
        *verify.left_by_earlier_builds(project),
    ]


def _saved(root: Path, command: Sequence[str], lines: Sequence[str]) -> Project:
    heading = toml_text.comment(f"Recorded from: {shlex.join(command)}")
    lines = [*heading, *toml_text.document({"name": settings.load(root).settings.name}), *lines]
    write.replace(str(root / layout.CONFIG), "".join(f"{line}\n" for line in lines).encode())
    return load(root)
