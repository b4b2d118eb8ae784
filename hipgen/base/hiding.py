"""The places that a walk does not enter, and the signs that a project has files in them.

A run that finds nothing changed looks for these signs again, so this module imports little.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hipgen.base import git, layout
from hipgen.base.errors import InputError

# An entry of one of these names shows that a tool made the folder around it.
MARKERS = {
    "CMakeCache.txt": "a build folder",
    "meson-private/": "a build folder",
    "pyvenv.cfg": "a virtual environment",
    "conda-meta/": "a conda environment",
    layout.MIRROR_SUPPORT + "/": "a translated tree",
}
_FOLDERS_IN_A_CACHE = re.compile(
    rb"^CMAKE_(?:HOME_DIRECTORY|CACHEFILE_DIR):INTERNAL=([^\r\n]*)", re.MULTILINE
)


class Hiding(NamedTuple):
    cause: str
    remedy: str


def evidence(root: Path, places: Collection[str], tracked: Collection[str] | None) -> list[tuple[str, str]]:
    """Pairs of a place and a file in it that git tracks, that the last run built, or that no tool made."""
    found = {*(_tracked(root) if tracked is None else tracked), *_known_sources(root)}
    for place in places if tracked is None else ():
        if _only_looks_built(root, place):
            found.update(_unmarked_files(root, place))
    folders = {place.partition("/")[0] for place in places}
    pairs = ((_place_of(path, places), path) for path in found if path.partition("/")[0] in folders)
    return sorted(pair for pair in pairs if pair[0])


def _place_of(path: str, places: Collection[str]) -> str:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return path


def _tracked(root: Path) -> list[str]:
    with suppress(InputError):  # git is optional, and may refuse another user's repository
        if git.top_of(root):
            return git.records(root, "ls-files", "--recurse-submodules")
    return []


def _known_sources(root: Path) -> Iterator[str]:
    with suppress(OSError):
        lines = os.fsdecode((root / layout.SOURCE_LIST).read_bytes()).splitlines()
        yield from (line[2:] for line in lines if line.startswith("./"))


def _only_looks_built(root: Path, place: str) -> bool:
    cache = root / place / "CMakeCache.txt"
    if cache.is_file():  # a true build folder differs from its source folder
        return len(set(_FOLDERS_IN_A_CACHE.findall(cache.read_bytes()))) < 2
    return place == layout.BUILD and not (root / place / ".gitignore").exists() and not git.top_of(root)


def _unmarked_files(root: Path, place: str) -> Iterator[str]:
    for parent, folders, files in os.walk(root / place):
        folder = Path(parent).relative_to(root).as_posix()
        if folder != place and MARKERS.keys() & {*files, *(f"{name}/" for name in folders)}:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name != "CMakeFiles" and not name.startswith(".")]
        yield from (f"{folder}/{name}" for name in files)
