"""The translate step of a ROCm build. HipgenMirror.cmake writes the request and runs this."""

from __future__ import annotations

import os
from argparse import Namespace
from pathlib import Path

import hipgen
from hipgen.base import layout, write
from hipgen.base.errors import InputError
from hipgen.base.watch import ABSENT
from hipgen.mirror import Mirror, Request
from hipgen.mirror.translations import Translations
from hipgen.mirror.update import origin_from, update
from hipgen.pipeline.project import load
from hipgen.plan.project import Project


def run(arguments: Namespace) -> int:
    root, output = arguments.directory, arguments.output
    support = output / layout.MIRROR_SUPPORT
    # A build outside the tree leaves the tree untouched.
    cache_folder = root / layout.CACHE if output.is_relative_to(root / layout.BUILD) else support
    with write.locked(root):
        # HipgenGenerate.cmake names the same folder.
        generated = output.parent.parent / "generated" / output.name
        project = load(root, cache_folder=cache_folder, generated_folder=str(generated))
        request = _read_request(support / "request.txt", project)
        updated = update(
            Mirror(Translations(project), request, origin_from(arguments.build_folder, root)),
            output,
            with_support=True,
        )
        write.store(project.scan.caches())
        write.replace(str(support / "translated.d"), _depfile(support / "translated", project))
    for path in updated.written:
        print(f"Hipified {path}")
    return 0


def _read_request(path: Path, project: Project) -> Request:
    units: dict[str, bool] = {}
    interfaces: dict[str, list[str]] = {}
    headers: list[str] = []
    for line in os.fsdecode(path.read_bytes()).split("\n"):
        what, _, value = line.rstrip("\r").partition("\t")
        if what == "format" and value != "1":
            raise InputError(
                "a newer hipgen generated this project", code="newer-format", remedy="upgrade hipgen"
            )
        if what == "library":
            headers = interfaces[value] = []
        elif what == "header" and value.removeprefix("./") in project.scan.tree.facts:
            headers.append(value.removeprefix("./"))
        elif what in ("host", "device"):
            if value not in project.scan.tree.facts:
                message = "the generated CMake names this source, which is gone or excluded"
                raise InputError(message, code="out-of-date", remedy="run 'hipgen configure'", path=value)
            units[value] = what == "device"
    return Request(units, {library: tuple(headers) for library, headers in interfaces.items()})


def _depfile(output: Path, project: Project) -> bytes:
    """Folders are inputs too: a new file can change what an include finds."""
    watch = project.watch
    files = [path for path, seen in watch.files.items() if seen != ABSENT]
    inputs = [str(project.root / path) for path in (*files, *watch.folders)]
    usable = [
        path for path in (*inputs, hipgen.__file__) if path.isprintable() and not set(path) & set(";|\\")
    ]
    escaped = (
        path.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ") for path in (str(output), *usable)
    )
    return os.fsencode(next(escaped) + ": " + " \\\n  ".join(escaped) + "\n")
