"""Names that build for ROCm and then fail or differ. `data/report/differences.toml` lists them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hipgen.base import toml
from hipgen.base.diagnostics import Level
from hipgen.base.resources import DATA
from hipgen.cxx import macros
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site


class Difference(NamedTuple):
    names: Sequence[str]
    code: str
    level: Level
    message: str
    through: str = ""
    gpus: Sequence[str] = ()
    unless: Sequence[str] = ()


@cache
def differences() -> Mapping[bytes, Difference]:
    rows = toml.loads((DATA / "report" / "differences.toml").read_text(encoding="utf-8"))["difference"]
    return {name.encode(): Difference(**row) for row in rows for name in row["names"]}


@check(lambda _: differences())
def listed_differences(file: File) -> Iterator[Site]:
    for index in file.find_toolkit(differences()):
        name, row = file.tokens[index].decode(), differences()[file.tokens[index]]
        gpus = [gpu for gpu in file.destination.gpus if not row.gpus or gpu in row.gpus]
        is_use = macros.is_code(file.source, index) and file.tokens[index - 1] != b"case"
        if not gpus or not is_use or file.source.find([word.encode() for word in row.unless]):
            continue
        message, level = f"{name} {row.message.format(gpu=gpus[0])}", row.level
        if row.through and release(file.destination.rocm_version) > release(row.through):
            message, level = f"{message} (so in ROCm {row.through}; a later one may work)", "warning"
        yield file.site(index, row.code, level, message, subject=name)
