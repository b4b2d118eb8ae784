"""Tells whether an extension's own port to ROCm counts on warps that are as wide as the GPU's waves."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from hipgen.catalog.torch_headers import holds_installed_torch
from hipgen.compile.unit import is_installed
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.port.checks.warp_width import wave_wide_code
from hipgen.port.context import Destination
from hipgen.port.vendors import HipBranches

_DESTINATION = Destination(rocm_switches=frozenset({"USE_ROCM"}))


def first_use_of_waves(sources: Sequence[str], include_folders: Sequence[str]) -> tuple[str, int] | None:
    """The file and line of such code, in the sources or in the project's headers that they include."""
    folders = [each for each in include_folders if not holds_installed_torch(each) and not is_installed(each)]
    folders = [each for each in folders if not os.path.isfile(f"{each}/hip/hip_version.h")]
    for path, source in _reached(sources, folders):
        spans = HipBranches(source, _DESTINATION).spans
        for index in wave_wide_code(source):
            if path.endswith(".hip") or source.starts[index] in spans:
                return os.path.relpath(path), source.line(source.starts[index])
    return None


def _reached(sources: Sequence[str], folders: Sequence[str]) -> Iterator[tuple[str, Source]]:
    paths = [os.path.realpath(path) for path in sources if os.path.isfile(path)]
    for path in paths:  # the list grows meanwhile
        with open(path, "rb") as file:
            source = Source(file.read())
        yield path, source
        for include in includes(source):
            places = (
                os.path.join(each, os.fsdecode(include.spelling))
                for each in (os.path.dirname(path), *folders)
            )
            found = next(filter(os.path.isfile, places), None)
            if found and os.path.realpath(found) not in paths:
                paths.append(os.path.realpath(found))
