"""What a build asks for when it compiles one file, and the compiler that answers."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

# A "cuda" file is compiled for the host and the GPU. The other two are for the host alone.
Language = Literal["cuda", "c++", "c"]
Strings = tuple[str, ...]


class Insertion(NamedTuple):
    """Text to add to a translated file, at a place that the compiler named."""

    real_path: str
    line: int
    column: int
    text: bytes


class CompileCommand(NamedTuple):
    """Paths are spelled as the build spells them, so that messages and dependency files keep that."""

    source: str
    language: Language
    include_folders: Strings = ()  # -I
    quote_folders: Strings = ()  # -iquote
    system_folders: Strings = ()  # -isystem
    forced_includes: Strings = ()  # -include
    defines: Strings = ()  # NAME or NAME=VALUE
    undefines: Strings = ()  # -U, which come before the defines
    flags: Strings = ()  # all others, in Clang's or GCC's spelling
    takes_hip_branches: bool = True  # in files that have branches for both nvcc and HIP
    insertions: tuple[Insertion, ...] = ()
    folder: str = ""  # where the compiler runs; empty for the current folder

    def absolute(self, path: str) -> str:
        """As a compiler finds `path`, with `..` still in it."""
        return os.path.join(self.folder or os.getcwd(), path)


class HipCompiler(NamedTuple):
    """A ROCm's Clang. `hipgen.doctor.rocm.find_hip_compiler` finds one."""

    path: str
    version: int  # Clang's major version
    flags: Strings  # those that lead it to HIP and the device libraries
    architectures: Strings
    root: str
    runtime: str  # the path of libamdhip64.so
    rocm_version: str

    @property
    def host_flags(self) -> list[str]:
        """With these, any C or C++ compiler can read HIP's headers."""
        # Naming /usr/include would put it ahead of the C++ library's own <stdlib.h> and <math.h>.
        folder = [] if self.root == "/usr" else ["-isystem", f"{self.root}/include"]
        return ["-D__HIP_PLATFORM_AMD__=1", *folder]

    @property
    def device_flags(self) -> list[str]:
        return [*self.flags, *(f"--offload-arch={name}" for name in self.architectures)]
