"""Tells an installed PyTorch from a project that uses it, and both from PyTorch's own sources."""

from __future__ import annotations

import os

# A tree with this file is PyTorch itself or holds a copy of it, so PyTorch's names are the tree's own.
OWN_C10 = "c10/cuda/CUDAStream.h"


def holds_installed_torch(folder: str) -> bool:
    """Its headers were translated when it was built. Only a build of PyTorch makes `version.h`."""
    top = os.path.normpath(folder).removesuffix("/torch/csrc/api/include").removesuffix("/THH")
    return os.path.isfile(f"{top}/torch/csrc/api/include/torch/version.h")
