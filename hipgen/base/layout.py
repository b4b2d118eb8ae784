"""The files that hipgen reads and writes in a project, relative to its top folder."""

from __future__ import annotations

CONFIG = "hipgen.toml"
PYPROJECT = "pyproject.toml"
HIPIFY_TORCH_MAPPINGS = ("custom_hipify_mapping.json", "custom_hipify_mappings.json")

GENERATED = "cmake/hipgen"
PROJECT_FILE = f"{GENERATED}/Project.cmake"
SOURCE_LIST = f"{GENERATED}/Sources.txt"
MODULES = f"{GENERATED}/modules"
CMAKE_LISTS = "CMakeLists.txt"
CMAKE_PRESETS = "CMakePresets.json"

BUILD = "build"
CACHE = f"{BUILD}/.hipgen"
# Inside a mirror: the compatibility headers and the list of files. A folder that has it is never scanned.
MIRROR_SUPPORT = ".hipgen-mirror"
SHIPPED_MARK = f"{MIRROR_SUPPORT}/originals.txt"


def build_mirror(name: str) -> str:
    """Where the `rocm` preset looks for the translated tree; HipgenMirror.cmake says the same."""
    return f"{BUILD}/rocm/hipified/{name}"
