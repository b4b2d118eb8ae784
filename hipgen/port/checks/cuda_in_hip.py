"""CUDA's names in hand-written HIP, which is not translated."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.names.table import TORCH, USER
from hipgen.port.checks.missing_names import left_as_they_are, stand_ins
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Observation


@check(lambda vocabulary: vocabulary.known, on_hip=True)
def untranslated_names(file: File) -> Iterator[Observation]:
    if not file.context.is_hip:
        return
    table = file.vocabulary.table
    rows = {
        name: table.names[name] for name in map(bytes.decode, file.words - {b"cub"}) if name in table.names
    }
    renamed = {
        name.encode()
        for name, row in rows.items()
        if row.hip not in ("", name) and row.library not in (USER, TORCH) and name not in table.hip_names
    }
    yield from stand_ins(file, renamed)
    for index in left_as_they_are(file, renamed):
        name = file.tokens[index].decode()
        message = f"{name} is CUDA's name for {rows[name].hip}, and hand-written HIP is not translated"
        yield file.site(index, "cuda-in-hip", "error", message, subject=name)
