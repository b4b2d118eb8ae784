"""The build tools that are installed with hipgen, whether or not its environment is active."""

from __future__ import annotations

import os
import shutil
import site
import sys
from importlib import import_module

from hipgen.base.errors import InputError


def cmake() -> str:
    return _find("cmake", package="cmake", attribute="CMAKE_BIN_DIR")


def ctest() -> str:
    return _find("ctest", package="cmake", attribute="CMAKE_BIN_DIR")


def ninja() -> str:
    return _find("ninja", package="ninja", attribute="BIN_DIR")


def environment() -> dict[str, str]:
    """The environment for running CMake: it also finds Ninja, and GPU toolkits installed beside hipgen."""
    path = [*filter(None, [os.environ.get("PATH")]), os.path.dirname(ninja())]
    prefixes = [*filter(None, [os.environ.get("HIPGEN_ENVIRONMENTS")]), *_own_environment()]
    return {**os.environ, "PATH": os.pathsep.join(path), "HIPGEN_ENVIRONMENTS": os.pathsep.join(prefixes)}


def _own_environment() -> list[str]:
    if sys.prefix != sys.base_prefix or os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        return [sys.prefix]
    # The system's Python lends its wheels only: its prefix, /usr, must stay last in the search.
    folders = [site.getusersitepackages(), *site.getsitepackages()]
    return [folder for folder in folders if os.path.isdir(folder)]


def _find(name: str, *, package: str, attribute: str) -> str:
    try:
        folder = getattr(import_module(package), attribute, None)
    except ImportError:  # a distribution's hipgen depends on its own CMake and Ninja instead
        folder = None
    found = (folder and shutil.which(name, path=folder)) or shutil.which(name)
    if not found:
        raise InputError(f"{name} is not installed", code="missing-tool", remedy=f"pip install {package}")
    return found
