"""Pairs the toolkit's headers with ROCm's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tools.name_table.fetch import Release
from tools.name_table.rules import DATA, NO_TWIN, read_rows

# Implementation details, which no program includes.
_INTERNAL = re.compile(r"(cuda-gdb|nv/detail|nvtx3/nvtxDetail|cooperative_groups/details)/.*|cuda/__.*")


def pair_headers(cuda: Sequence[Release]) -> dict[str, str]:
    """Include spelling -> twin, or "". A key that ends in `/` stands for the headers below it."""
    pairs = {header: "" if twin == NO_TWIN else twin for header, twin in read_rows(DATA / "headers.tsv")}
    folders = tuple(key for key in pairs if key.endswith("/"))
    for release in cuda:
        for path in release.include.rglob("*"):
            header = path.relative_to(release.include).as_posix().removeprefix("cccl/")
            if path.is_file() and not header.startswith(folders) and not _INTERNAL.fullmatch(header):
                pairs.setdefault(header, "")
    return pairs
