"""Names targets after their paths, so that equal file names never clash and a new file renames nothing."""

from __future__ import annotations

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Collection

from hipgen.catalog.backends import Backend
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import SOURCE_EXTENSIONS, folder_of

_BUILT_IN = frozenset(
    {"all", "clean", "help", "install", "test", "package", "package_source", "edit_cache", "rebuild_cache"}
    | {"list_install_components"}
)
RESERVED = _BUILT_IN | {"preinstall", "depend", "debug", "optimized", "general"}
_SUFFIXES = {"cpu": "", "cuda": "_cuda", "rocm": "_hip"}
_UNSAFE = re.compile(r"[^\w/+-]", re.ASCII)


def on_backend(name: str, backend: Backend) -> str:
    return name + _SUFFIXES[backend]


def library_name(project: str) -> str:
    return f"{project}_library" if project in RESERVED else project


def from_path(project: str, path: str) -> str:
    """`tools/bench` gives `project.tools.bench`. Where characters must go, a checksum keeps it unique."""
    safe = _UNSAFE.sub("_", path)
    checksum = f"-{zlib.crc32(os.fsencode(path)):08x}" if safe != path else ""
    return f"{project}.{safe.replace('/', '.')}{checksum}"


def of_part(library: str, first_source: str) -> str:
    stem, _, extension = first_source.rpartition(".")
    return from_path(f"{library}.part", f"{stem}-{extension}")


def program_stems(paths: Collection[str]) -> dict[str, str]:
    """Each path without its extension. Of `x.cu` and `x.c`, only the first by the order of extensions."""
    by_stem = defaultdict(list)
    for path in paths:
        by_stem[path.rpartition(".")[0]].append(path)
    stems = {}
    for stem, alike in by_stem.items():
        first, *rest = sorted(alike, key=_extension_rank)
        stems[first] = stem
        stems.update({path: f"{stem}-{path.rpartition('.')[2]}" for path in rest})
    return stems


def outputs(stems: Collection[str]) -> dict[str, str]:
    """The path of each program below bin/."""
    folders = {folder for stem in stems for folder in ancestors(folder_of(stem))}

    def output(stem: str) -> str:
        file = stem.rpartition("/")[2]
        if stem in folders:  # `x` cannot be both a program and the folder of others
            return f"{stem}/{file}-main"
        return linkable(stem)

    return {stem: output(stem) for stem in stems}


def linkable(output: str) -> str:
    """For Ninja, CMake makes a target of each program's file name, even where it has one of that name."""
    return f"{output}-main" if output.rpartition("/")[2] in _BUILT_IN else output


def _extension_rank(path: str) -> int:
    """Host files come first: a `.cu` beside one is the usual newcomer."""
    order = (*SOURCE_EXTENSIONS[2:], *SOURCE_EXTENSIONS[:2])
    return next((rank for rank, extension in enumerate(order) if path.endswith(extension)), len(order))
