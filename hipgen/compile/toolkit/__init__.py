"""A folder that looks like a CUDA toolkit to a build, and is ROCm underneath.

bin/                 nvcc, and wrappers around the C and C++ compilers
include/             CUDA's headers, which forward to HIP's
lib64/               CUDA's libraries, as linker scripts that name ROCm's
hipgen-toolkit.json  what the programs in bin/ need to know
"""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple

from hipgen.compile.command import HipCompiler
from hipgen.compile.store import Store, TranslationSettings

DESCRIPTION = "hipgen-toolkit.json"
# The same release as <hipgen/version.h> shows to translated code.
CUDA_RELEASE = (12, 4, 131)
COMPUTE_CAPABILITY = 80


class Toolkit(NamedTuple):
    folder: str
    compiler: HipCompiler
    settings: TranslationSettings
    host_compilers: dict[str, str]  # the real program behind each wrapper's name
    launchers: dict[str, str]  # the same for sccache, where it is installed
    # For each of NVIDIA's libraries by its name after `-l`, ROCm's files that serve in its place.
    libraries: dict[str, list[str]]
    # For each that nothing serves, a sentence that says why, and the remedy.
    missing_libraries: dict[str, list[str]]

    @property
    def bin(self) -> str:
        return f"{self.folder}/bin"

    @property
    def include(self) -> str:
        return f"{self.folder}/include"

    @property
    def lib(self) -> str:
        return f"{self.folder}/lib64"

    def library(self, name: str) -> str:
        """One that ROCm lacks is empty. It lies out of sight, so that a build does not find it."""
        return f"{self.folder}/{'missing' if name in self.missing_libraries else 'lib64'}/lib{name}.so"

    def store(self) -> Store:
        return Store(os.path.dirname(os.path.dirname(self.folder)), self.settings)

    def describe(self) -> bytes:
        return json.dumps(self._asdict(), indent=1).encode()

    @staticmethod
    def load(folder: str) -> Toolkit:
        with open(f"{folder}/{DESCRIPTION}", "rb") as file:
            fields = json.load(file)
        fields["compiler"] = HipCompiler(*map(_frozen, fields["compiler"]))
        fields["settings"] = TranslationSettings(*map(_frozen, fields["settings"]))
        return Toolkit(**fields)


def is_toolkit(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, DESCRIPTION))


def without_toolkits(search_path: str) -> str:
    """A PATH on which no program leads back to a wrapper."""
    folders = search_path.split(os.pathsep)
    return os.pathsep.join(each for each in folders if not is_toolkit(os.path.dirname(each)))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
