"""`hipgen hipify` for a file of a project, and for a whole tree."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

from hipgen.base import changes, layout, write
from hipgen.base.diagnostics import emit, printable
from hipgen.base.errors import InputError
from hipgen.base.output_folder import OutputFolder
from hipgen.base.phrases import count
from hipgen.compile import Recipe
from hipgen.mirror import Mirror, Request
from hipgen.mirror.destination import refuse_inside_output, refuse_unless_free
from hipgen.mirror.translations import Translations
from hipgen.pipeline.project import load
from hipgen.pipeline.root import root_around
from hipgen.scan.reader import why_not_text


def translate_file(given: Path, output: Path | None, force: bool) -> None:
    file = given.resolve()
    root = root_around(file) or file.parent
    path = file.relative_to(root).as_posix()
    project = load(root, only=path)
    source = file.read_bytes()
    fault = why_not_text(source)
    if fault:
        raise InputError(fault[0], code="not-text", remedy=fault[1], path=str(given))
    mirror = Mirror(Translations(project), Request({}, {}))
    if output is None:
        sys.stdout.buffer.write(mirror.translations.translate(path, source)[0])
        return
    output = output / file.name if output.is_dir() else output
    refuse_inside_output(root, output.parent.resolve(), "give -o another place")
    _write(output.parent.resolve(), {output.name: mirror.content(path, source)[0]}, [], force)


def translate_tree(root: Path, output: Path, force: bool) -> None:
    if root.is_relative_to(output) or (output.exists() and not output.is_dir()):
        remedy = "give -o a folder of its own"
        raise InputError("the translation cannot go here", code="usage", remedy=remedy, path=str(output))
    folder = OutputFolder(root, output, is_mirror=True)
    refuse_unless_free(folder, "give -o a folder of its own")
    written = folder.written()
    project = load(root)
    emit(project.scan.diagnostics)
    files = project.scan.files.values()
    units = {file.path: file.device for file in files if file.role != "header"}
    headers = tuple(file.path for file in files if file.role == "header")
    mirror = Mirror(Translations(project), Request(units, {"all": headers}))
    translated = mirror.files()
    # A tree that is translated already no longer shows which headers it needs, but it has them.
    translated |= {
        path: (root / path).read_bytes() for path in changes.files_below(root, layout.MIRROR_SUPPORT)
    }
    translated[folder.record_path] = folder.record(translated.keys() - {folder.record_path})
    folder.refuse_links([*translated, *written])
    made = _write(output, translated, written, force)
    for sentence in changes.describe(change for change in made if change.new is None):
        print(printable(sentence))
    support = os.path.relpath(output / layout.MIRROR_SUPPORT)
    recipe = Recipe.of(torch=project.scan.uses_torch)
    for_all = recipe.flags(device=False)
    print(f"Translated {count(len(mirror.paths), 'file')}. Compile each FILE with:")
    print(
        " ", shlex.join(["-isystem", f"{support}/include", "-include", f"{support}/sources/FILE.h", *for_all])
    )
    print("Add these for the files that Clang compiles as HIP:")
    print(" ", shlex.join(recipe.flags(device=True)[len(for_all) :]))


def _write(folder: Path, files: dict[str, bytes], written: list[str], force: bool) -> list[changes.Change]:
    found = changes.compare(folder, files, written)
    if not force:
        changes.refuse_to_lose_edits(found)
    write.apply(folder, found)
    return found
