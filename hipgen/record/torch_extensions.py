"""Records the PyTorch extensions that a command's `setup.py` would build. Nothing is compiled."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.base.watch import Watch
from hipgen.compile.nvcc.probes import version
from hipgen.compile.toolkit.torch import hook_variables
from hipgen.migrate.setup_py import FILE, builds_torch_extensions
from hipgen.migrate.setup_py.tables import settings_lines


def is_torch_build(root: Path, command: Sequence[str]) -> bool:
    words = " ".join(command)
    runs_it = FILE in words or "pip" in words or "-m build" in words
    return runs_it and (root / FILE).is_file() and builds_torch_extensions((root / FILE).read_bytes())


def record_extensions(
    root: Path, command: Sequence[str], scratch: Path
) -> tuple[list[str], list[Diagnostic]]:
    """The settings' lines and notes. The command runs in a copy of the tree, and sees a machine with CUDA."""
    copy, answer, nvcc = scratch / root.name, scratch / ".extensions.json", scratch / ".cuda/bin/nvcc"
    shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".venv"))
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text(f"#!/bin/sh\nprintf %s {shlex.quote(version('nvcc', 'Cuda compiler driver'))}\n")
    nvcc.chmod(0o755)
    variables = {"HIPGEN_TORCH_RECORD": str(answer), "CUDA_HOME": str(nvcc.parent.parent)}
    program = os.path.abspath(shutil.which(command[0]) or command[0])
    try:
        environment = {**os.environ, **hook_variables(os.environ), **variables}
        subprocess.run([program, *command[1:]], cwd=copy, env=environment, check=False)
    except FileNotFoundError:
        remedy = "check its spelling, or install it"
        raise InputError(f"there is no program '{command[0]}'", code="missing-tool", remedy=remedy) from None
    if not answer.exists():
        remedy = "install torch for the command's Python, and run: hipgen init -- python setup.py build_ext"
        raise InputError("the command built no PyTorch extension", code="record-failed", remedy=remedy)
    recorded = json.loads(answer.read_bytes())
    lines, notes = settings_lines(recorded["extensions"], recorded["folder"], str(copy), Watch(str(copy)))
    return [line.replace(str(copy), "{root}") for line in lines], notes
