"""The table of CUDA names and headers with their HIP twins."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from hipgen.names.table import Name, NameTable
from hipgen.resources import DATA

__all__ = ["Name", "NameTable", "layer_files", "load_table"]
_NONE: Mapping[str, str] = MappingProxyType({})


def layer_files(root: Path, torch: bool) -> tuple[Path, ...]:
    """The files whose change, appearance or removal alters the table. Some may not exist."""
    return (root / "custom_hipify_mappings.json",)


def load_table(
    root: Path,
    *,
    names: Mapping[str, str] = _NONE,
    headers: Mapping[str, str] = _NONE,
    torch: bool = False,
    torch_overrides: bool = False,
) -> NameTable:
    texts = [(DATA / "names" / file).read_text() for file in ("cudart.tsv", "headers.tsv")]
    rows, header_rows = ([line.split("\t") for line in text.splitlines()] for text in texts)
    table = {cuda: Name(hip, "cudart", "", bool(hip)) for cuda, hip in rows}
    hip_names = frozenset(name.hip for name in table.values() if name.hip)
    table.update({cuda: Name(hip, "", "", False) for cuda, hip in names.items()})
    digest = hashlib.sha256(repr((texts, dict(names), dict(headers))).encode()).hexdigest()
    return NameTable(table, {**{row[0]: row[1] for row in header_rows}, **headers}, hip_names, digest)
