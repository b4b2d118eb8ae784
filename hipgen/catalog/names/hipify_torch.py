"""The mappings of an installed hipify-torch, read without importing torch."""

from __future__ import annotations

import contextlib
import importlib
import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from hipgen.base.errors import InputError
from hipgen.catalog.names.layer import Layer, sort_replacements

# PyTorch's own copy comes first: it is the one that matches the headers the tree is compiled against.
_PACKAGES = ("torch/utils/hipify", "hipify_torch/v2", "hipify_torch")
_MODULE = "cuda_to_hip_mappings"
_STAND_IN = "_hipgen_hipify_torch"
# The toolkit's tables also hold names that many projects have for themselves, such as MAJOR_VERSION.
_NAMES_VENDOR = re.compile("cu|nv|nccl", re.IGNORECASE)
# hipify-torch renames the includes below these in its code, not in its tables.
RENAMED_PREFIXES = (
    "c10/cuda/",
    "ATen/cuda/",
    "ATen/native/cuda/",
    "ATen/native/nested/cuda/",
    "ATen/native/quantized/cuda/",
    "ATen/native/sparse/cuda/",
    "ATen/native/transformers/cuda/",
    "THC/",
)
# Its ROCm build has this macro in the place of the other. Version 2 of hipify renames little else.
WITHOUT_HIPIFY = Layer({"USE_CUDA": "USE_ROCM"}, {})


def candidates(root: Path) -> list[Path]:
    """Where the mappings may be, best first."""
    # `python -m hipgen` searches the current folder, but a tree that is only scanned must not be run.
    trees = {os.path.realpath(root), os.path.realpath(os.curdir)}
    folders = [Path(entry) for entry in sys.path if os.path.realpath(entry) not in trees]
    return [folder / package / f"{_MODULE}.py" for package in _PACKAGES for folder in folders]


def find_mappings(root: Path) -> Path | None:
    return next((path for path in candidates(root) if os.path.isfile(path)), None)


def read_mappings(path: Path, *, with_torch_names: bool = True) -> Layer:
    """Without `with_torch_names`, only the tables of the CUDA toolkit's names count."""
    try:
        layer, _ = sort_replacements(_replacements(_run(path), with_torch_names))
    except (Exception, SystemExit) as error:  # another project's code may fail in any way
        raise InputError(
            f"hipify-torch's mappings cannot be loaded: {type(error).__name__}: {error}",
            code="bad-hipify-torch",
            remedy="reinstall its package, or turn hipify-torch off in hipgen's settings",
            path=str(path),
        ) from error
    return layer


def _run(path: Path) -> ModuleType:
    """Import the one module below a stand-in for its package, so that no `__init__.py` runs."""
    package = ModuleType(_STAND_IN)
    package.__path__ = [str(path.parent)]
    sys.modules[_STAND_IN] = package
    try:
        # Version 1 prints what hipconfig told it, and standard output is for results.
        with contextlib.redirect_stdout(io.StringIO()):
            return importlib.import_module(f"{_STAND_IN}.{_MODULE}")
    finally:
        for name in [name for name in sys.modules if name.startswith(_STAND_IN)]:
            del sys.modules[name]


def _replacements(module: ModuleType, with_torch_names: bool) -> Iterator[tuple[str, str]]:
    """All but those flagged as unsupported, and Caffe2's, which follow its files into hip/ folders."""
    titles = {id(value): name for name, value in vars(module).items()}
    unsupported = getattr(module, "HIP_UNSUPPORTED", None)
    for table in module.CUDA_TO_HIP_MAPPINGS:
        title = titles.get(id(table), "")
        if title.startswith("CAFFE2_"):
            continue
        for old, entry in table.items():
            # Version 2 has the new text alone; version 1 follows it with tags.
            new, *tags = (entry,) if isinstance(entry, str) else entry
            too_common = title.startswith("CUDA_") and not _NAMES_VENDOR.search(old)
            is_wanted = with_torch_names or title.startswith("CUDA_") or old in WITHOUT_HIPIFY.names
            if is_wanted and old != new and unsupported not in tags and not too_common:
                yield old, new
