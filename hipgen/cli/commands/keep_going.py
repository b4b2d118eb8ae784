"""After a library's source has failed, links the programs that do not call it without it."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from hipgen.base import executables, write
from hipgen.base.phrases import some
from hipgen.catalog.backends import BACKENDS
from hipgen.pipeline.project import load
from hipgen.plan.model import LIBRARY_TYPES, linked_sources
from hipgen.plan.planner import plan
from hipgen.plan.project import Project

_FAILED = re.compile(rb"FAILED: (?:\[code=\d+\] )?(.*?)\s*")


def build_all_that_can_be(command: list[str], root: Path, folder: Path, backend: str) -> tuple[bool, str]:
    """Runs Ninja's `command`. Says whether everything was built, and else what programs may now lack."""
    for stale in folder.glob(_skip_list("*")):  # of a run that was killed
        write.replace(str(stale), b"")
    is_built, outputs = _run_and_note_failures(command)
    if is_built or not outputs:
        return is_built, ""
    project = load(root)
    skipped, lacking = _to_skip(project, backend, _sources_of(outputs, project, folder))
    if not lacking:
        return False, ""
    print(f"\nLinking the programs that can do without {some(lacking)}", flush=True)
    skip_list = str(folder / _skip_list(project.settings.name))
    try:
        write.replace(skip_list, os.fsencode("".join(f"{path}\n" for path in sorted(skipped))))
        _run_and_note_failures(command)
    finally:
        write.replace(skip_list, b"")  # so the next build, whoever starts it, tries them again
    return False, f"what was linked lacks {some(lacking)}"


def _skip_list(project: str) -> str:
    """HipgenTargets.cmake reads it."""
    return f"CMakeFiles/hipgen-skip-{project}.txt"


def _run_and_note_failures(command: list[str]) -> tuple[bool, set[str]]:
    outputs = set()
    with subprocess.Popen(command, env=executables.environment(), stdout=subprocess.PIPE) as process:
        for line in process.stdout or ():
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
            if failed := _FAILED.fullmatch(line):
                outputs.add(os.fsdecode(failed[1]))
    return process.returncode == 0, outputs


def _sources_of(outputs: Collection[str], project: Project, folder: Path) -> set[str]:
    """The tree's sources that these files of the build folder are compiled from."""
    listed = subprocess.run(
        [executables.ninja(), "-t", "compdb"], cwd=folder, capture_output=True, check=False
    )
    steps = json.loads(os.fsdecode(listed.stdout), strict=False) if listed.returncode == 0 else []
    mirror = f"/hipified/{project.settings.name}/"
    files = ((folder / step["file"]).resolve() for step in steps if step["output"] in outputs)
    return {
        file.as_posix().partition(mirror)[2] or file.relative_to(project.root).as_posix()
        for file in files
        if file.is_relative_to(project.root) or mirror in file.as_posix()
    }


def _to_skip(project: Project, backend: str, failed: set[str]) -> tuple[set[str], list[str]]:
    """The failed sources with their callers; and those of them in libraries, if a program gains by it."""
    backends = [each for each in BACKENDS if each in ("cpu", backend)]
    targets = [target for target in project.plan.targets if target.backend in backends]
    of_libraries = {
        each.path for target in targets if target.type in LIBRARY_TYPES for each in target.sources
    }
    if failed.isdisjoint(of_libraries):
        return set(), []
    without = plan(project.scan, project.config, project.catalog, failed=failed)
    skipped = failed.union(
        *(without.left_out[each].keys() - project.plan.left_out[each].keys() for each in backends)
    )
    broken = {
        name
        for name, sources in linked_sources(targets).items()
        if any(each.path in skipped for each in sources)
    }
    gains = any(
        target.type not in LIBRARY_TYPES
        and target.name not in broken
        and not broken.isdisjoint(target.depends)
        for target in targets
    )
    lacking = sorted(skipped & of_libraries, key=lambda path: (path not in failed, path))
    return skipped, lacking if gains else []
