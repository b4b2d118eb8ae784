"""Keeps the mirror in a build folder up to date, translating only the files that need it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from hipgen.base import cache, layout, write
from hipgen.base.changes import files_below
from hipgen.base.output_folder import OutputFolder, names_itself
from hipgen.base.parallel import map_files
from hipgen.base.watch import Signature, signature
from hipgen.mirror import Mirror
from hipgen.mirror.destination import refuse_unless_replaceable
from hipgen.mirror.translations import Topics

FILE_LIST = f"{layout.MIRROR_SUPPORT}/files.txt"
_STATE = f"{layout.MIRROR_SUPPORT}/state"


class Entry(NamedTuple):
    inputs: Any
    output: Signature
    topics: Topics | None  # None while nobody has needed them


class Updated(NamedTuple):
    written: list[str]  # the sources whose translation changed
    outputs: dict[str, Signature]  # by absolute path


def origin_from(build_folder: Path, root: Path) -> str:
    """Relative where the build is inside the tree, so that a compiler cache serves every checkout."""
    build_folder = Path(os.path.realpath(build_folder))
    if not build_folder.is_relative_to(root):
        return root.as_posix().rstrip("/") + "/"
    return "../" * len(build_folder.relative_to(root).parts)


def update(mirror: Mirror, folder: Path, *, with_support: bool) -> Updated:
    """The support files are for a build alone, whose CMake asks for them."""
    project = mirror.project
    key = mirror.origin, project.scan.table.fingerprint, tuple(project.scan.destination)
    stored = cache.load(str(folder / _STATE), key) or {}
    prefix = f"{folder}{os.sep}"
    inputs = {path: (project.watch.file(path), mirror.inputs(path)) for path in mirror.paths}
    entries = {
        path: Entry._make(stored[path])
        for path in mirror.paths
        if path in stored
        and stored[path][:2] == (inputs[path], signature(prefix + path))
        and not (with_support and stored[path][2] is None)
    }

    def translate(path: str) -> tuple[bool, Signature, Topics | None]:
        source = mirror.read(path)
        content: bytes
        topics: Topics | None
        if not with_support and mirror.is_plain(path):
            content, topics = mirror.framed(path, source), None
        else:
            content, topics = mirror.content(path, source)
        if os.path.lexists(prefix + path):
            refuse_unless_replaceable(project.root, folder, path, was_written=path in stored)
            return write.replace(prefix + path, content), signature(prefix + path), topics
        write.create(prefix + path, content)
        return True, signature(prefix + path), topics

    # The mirror's own name is among the paths, so that it cannot be a link either.
    new = (f"{folder.name}/{path}" for path in (*mirror.paths, FILE_LIST) if path not in entries)
    OutputFolder(project.root, folder.parent, is_mirror=True).refuse_links(new)
    (folder / layout.MIRROR_SUPPORT).mkdir(parents=True, exist_ok=True)
    present = set(files_below(folder, ""))
    _remove_stale(folder, present, mirror, with_support)
    # Only a build has the real text of a generated file.
    waiting = () if with_support else project.watch.generated
    stale = [path for path in mirror.paths if path not in entries and path not in waiting]
    if stale:
        _ = mirror.translations.translator  # made once, before the workers start
    written = []
    for path, (is_new, *result) in zip(stale, map_files("Translating", translate, stale), strict=True):
        entries[path] = Entry._make((inputs[path], *result))
        written += [path] if is_new else []

    if with_support:
        support = dict(mirror.support({path: entry.topics or () for path, entry in entries.items()}))
        support[FILE_LIST] = os.fsencode("".join(f"{path}\n" for path in (*mirror.paths, *support)))
        for path, content in support.items():
            write.replace(prefix + path, content)
    settled = {
        path: tuple(entry) for path, entry in entries.items() if project.watch.settled(inputs[path][0])
    }
    if stale:
        write.store({str(folder / _STATE): cache.dump(key, settled)})
    return Updated(written, {prefix + path: entry.output for path, entry in entries.items()})


def _remove_stale(folder: Path, present: set[str], mirror: Mirror, is_for_build: bool) -> None:
    """A header that left the tree must not go on being found in the mirror."""
    wanted = set(mirror.paths)
    if not is_for_build and (folder / FILE_LIST).exists():
        # The build asked for more, the headers that its libraries install, and keeps those current itself.
        listed = os.fsdecode((folder / FILE_LIST).read_bytes()).split("\n")
        wanted.update(mirror.project.scan.tree.facts.keys() & listed)
    others = [path for path in present - wanted if not path.startswith(layout.MIRROR_SUPPORT)]
    write.remove(
        folder,
        [
            path
            for path in others
            if path.endswith(write.UNFINISHED) or names_itself(folder, path, mirror.origin)
        ],
    )
