"""The toolkit's programs as PyTorch's builder calls them. It mixes flags for hipcc and for nvcc."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hipgen.compile import tools

ARCHITECTURE_FLAG = re.compile(r"--(?:offload-arch|amdgpu-target)=(.*)")
# PyTorch's headers refuse these standards, which extensions for its earlier releases name.
_TOO_OLD = re.compile(r"(--?std=)(?:c|gnu)\+\+(?:11|14)")
_HALF_MACRO = re.compile(r"(-[DU])__CUDA_(NO_HALF_(?:OPERATORS|CONVERSIONS)__.*)")
_AS_FOR_NVCC = {"-fgpu-rdc": ["-rdc=true"], "-fno-gpu-rdc": [], "-ffast-math": ["--use_fast_math"]}
_WITH_CLANG_VALUE = ("-mllvm", "-Xclang", "-Xarch_host", "-Xarch_device")


def main(folder: str, name: str, words: Sequence[str]) -> int:
    words = [found[1] + "c++20" if (found := _TOO_OLD.fullmatch(word)) else word for word in words]
    # With a distribution's ROCm, this flag of the builder would hide the C++ library's own <math.h>.
    for index in reversed(range(1, len(words))):
        if words[index - 1 : index + 1] == ["-isystem", "/usr/include"]:
            del words[index - 1 : index + 1]
    return tools.main(folder, name, list(for_nvcc(words)) if name == "nvcc" and "-c" in words else words)


def for_nvcc(words: Sequence[str]) -> Iterator[str]:
    """The toolkit knows the GPUs. Flags that only Clang has reach it as those for the host compiler do."""
    yield from ("--forward-unknown-to-host-compiler", "-x", "cu")
    rest = iter(words)
    for word in rest:
        if word in _WITH_CLANG_VALUE:
            yield from ("-Xcompiler", word, "-Xcompiler", next(rest, ""))
        elif half := _HALF_MACRO.fullmatch(word):
            yield from (word, f"{half[1]}__HIP_{half[2]}")
        elif not ARCHITECTURE_FLAG.match(word):
            yield from _AS_FOR_NVCC.get(word, [word])
