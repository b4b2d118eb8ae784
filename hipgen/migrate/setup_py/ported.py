"""Tells whether an extension's own port to ROCm counts on warps that are as wide as the GPU's waves."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.watch import Watch
from hipgen.catalog.torch_headers import holds_installed_torch
from hipgen.compile.unit import is_installed
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.port.checks.warp_width import wave_wide_code
from hipgen.port.context import Destination
from hipgen.port.vendors import HipBranches

_DESTINATION = Destination(rocm_switches=frozenset({"USE_ROCM"}))


def already_ported(sources: Sequence[str], include_folders: Sequence[str], watch: Watch) -> list[Diagnostic]:
    """A note on the first such code, in the sources or in the project's headers that they include.

    Relative paths start at the root of `watch`.
    """
    folders = [
        folder
        for folder in (os.path.join(watch.root, each) for each in include_folders)
        if not holds_installed_torch(folder) and not is_installed(folder)
        if not os.path.isfile(f"{folder}/hip/hip_version.h")
    ]
    for path, source in _reached(sources, folders, watch):
        branches, is_hip = HipBranches(source, _DESTINATION), path.endswith(".hip")
        for index in wave_wide_code(source) if is_hip or branches.all else ():
            if is_hip or source.starts[index] in branches.spans:
                message = "this code was ported to ROCm by hand, so warps are as wide as the GPU's waves"
                remedy = "set rocm.warp_size in hipgen.toml to decide that yourself"
                line = source.line(source.starts[index])
                return [Diagnostic(path, line, "note", "already-ported", message, remedy)]
    return []


def _reached(sources: Sequence[str], folders: Sequence[str], watch: Watch) -> Iterator[tuple[str, Source]]:
    def first_file(places: Iterable[str]) -> list[str]:
        for place in (os.path.join(watch.root, each) for each in places):
            path = os.path.relpath(os.path.realpath(place), watch.root)
            if watch.file(path) and os.path.isfile(place):
                return [path]
        return []

    paths = [path for each in sources for path in first_file([each])]
    for path in paths:  # the list grows meanwhile
        source = Source(watch.read(path))
        yield path, source
        for include in includes(source):
            name = os.fsdecode(include.spelling)
            found = first_file(os.path.join(each, name) for each in (os.path.dirname(path), *folders))
            paths += [each for each in found if each not in paths]
