"""Tells an installed PyTorch's include folders from a project's."""

from __future__ import annotations

import os


def holds_installed_torch(folder: str) -> bool:
    """Its headers were translated when it was built. Only a build of PyTorch makes `version.h`."""
    top = os.path.normpath(folder).removesuffix("/torch/csrc/api/include").removesuffix("/THH")
    return os.path.isfile(f"{top}/torch/csrc/api/include/torch/version.h")
