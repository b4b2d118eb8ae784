"""The table of CUDA names and headers with their HIP twins.

Its layers, each over the one before: built in, hipify-torch, rocBLAS, custom_hipify_mappings.json,
the settings.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from hipgen.base.diagnostics import Diagnostic
from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.names.layer import Layer
from hipgen.catalog.names.rocblas import with_rocblas
from hipgen.catalog.names.table import ROCBLAS, TORCH, USER, Name, NameTable
from hipgen.catalog.torch_headers import OWN_C10

__all__ = ["ROCBLAS", "TORCH", "USER", "Name", "NameTable", "layer_files", "load_table"]

_NONE: Mapping[str, str] = MappingProxyType({})
_NO_HIPIFY_TORCH = Diagnostic(
    "",
    0,
    "note",
    "no-hipify-torch",
    "hipify-torch is not installed, so PyTorch's headers are renamed as PyTorch 2.13 has them",
    "for another release, install its torch in the environment that runs hipgen",
)


def load_table(
    root: Path,
    *,
    names: Mapping[str, str] = _NONE,
    headers: Mapping[str, str] = _NONE,
    torch: bool = False,
    torch_overrides: bool = False,
    rocblas: bool = False,
) -> NameTable:
    """The table for the tree at `root`, with the user's `names` and `headers` on top.

    With `torch`, an installed hipify-torch adds what the built-in table does not know;
    with `torch_overrides` too, it also replaces what that table says.
    """
    from hipgen.catalog.names import custom

    table = builtin_table()
    if torch:
        table = _with_hipify_torch(table, root, overrides=torch_overrides)
    if rocblas:
        table = with_rocblas(table)
    for path in (root / name for name in custom.FILE_NAMES):
        if os.path.lexists(path):
            layer, warnings = custom.read_custom_mappings(path)
            table = _with_layer(table, layer, USER)._replace(diagnostics=(*table.diagnostics, *warnings))
    return _with_layer(table, Layer(names, headers), USER)


def layer_files(root: Path, torch: bool) -> tuple[Path, ...]:
    """The files whose change, appearance or removal alters the table. Most do not exist."""
    from hipgen.catalog.names import custom, hipify_torch

    files = [root / name for name in custom.FILE_NAMES]
    if torch:
        files.append(root / OWN_C10)
        for path in hipify_torch.candidates(root):
            files.append(path)
            if os.path.isfile(path):
                files.append(path.with_name("constants.py"))
                break
    return tuple(files)


def _with_hipify_torch(table: NameTable, root: Path, *, overrides: bool) -> NameTable:
    from hipgen.catalog.names import hipify_torch, torch_warps

    is_extension = not os.path.isfile(root / OWN_C10)
    if path := hipify_torch.find_mappings(root):
        layer = hipify_torch.read_mappings(path, with_torch_names=is_extension)
    else:
        layer = hipify_torch.WITHOUT_HIPIFY
        table = table._replace(diagnostics=(_NO_HIPIFY_TORCH,) if is_extension else ())
    if is_extension:
        layer = layer._replace(names={**layer.names, **torch_warps.NAMES})
    if not overrides:
        # That a name has no twin was checked against real headers too; many of hipify-torch's do not exist.
        # A header without a twin may have one in a library that was not read, such as hipSPARSELt.
        layer = Layer(
            {old: new for old, new in layer.names.items() if not _is_known(old, table)},
            {old: new for old, new in layer.headers.items() if not table.header(old)},
        )
    return _with_layer(table, layer, TORCH)._replace(torch_prefixes=hipify_torch.RENAMED_PREFIXES)


def _is_known(name: str, table: NameTable) -> bool:
    """`cub::Max` is known, through `cub`."""
    return name in table.names or name.partition("::")[0] in table.names


def _with_layer(table: NameTable, layer: Layer, origin: str) -> NameTable:
    if origin == USER and not layer.names and not layer.headers:
        return table
    import hashlib

    names = dict(table.names)
    for old, new in layer.names.items():
        known = names.get(old) if origin == TORCH else None
        if known is None:
            names[old] = Name(new, origin, "", False)
        elif known.hip != new:
            names[old] = Name(new, known.library, "", False)
    content = (table.fingerprint, origin, sorted(layer.names.items()), sorted(layer.headers.items()))
    fingerprint = hashlib.sha256(ascii(content).encode()).hexdigest()
    return table._replace(names=names, headers={**table.headers, **layer.headers}, fingerprint=fingerprint)
