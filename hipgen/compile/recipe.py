"""The flags with which translated code is compiled. No other place in hipgen names them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

Flags = tuple[str, ...]


class Recipe(NamedTuple):
    # For every translated file. hipBLAS takes the data, complex and half types of cuBLAS only on request.
    defines: Flags = ("HIPBLAS_V2", "HIPBLAS_USE_HIP_HALF")
    # For the files that Clang compiles as HIP. `-Xclang=` is the only spelling that sccache can cache.
    device_flags: Flags = (
        # CUDA code passes unset variables to shuffles. Clang would take that for undefined behaviour,
        # and remove the branch that sets them in one lane.
        "-Xclang=-no-enable-noundef-analysis",
        # Under nvcc, a function that lacks its `return` still does its work. Clang would empty it.
        "-fno-strict-return",
    )
    # For the same files on HIP's NVIDIA platform, where nvcc compiles them.
    nvidia_flags: Flags = ("--extended-lambda", "--expt-relaxed-constexpr")
    # A build asks for a default stream in each thread with this macro, and HIP needs more than a macro.
    per_thread_macro: str = "CUDA_API_PER_THREAD_DEFAULT_STREAM"
    per_thread_defines: Flags = ("HIP_API_PER_THREAD_DEFAULT_STREAM=1",)
    per_thread_flags: Flags = ("-fgpu-default-stream=per-thread",)

    @staticmethod
    def of(*, torch: bool) -> Recipe:
        """PyTorch's headers choose their ROCm branches by a macro."""
        plain = Recipe()
        return plain._replace(defines=(*plain.defines, "USE_ROCM=1")) if torch else plain

    def flags(self, *, device: bool, defines: Iterable[str] = ()) -> list[str]:
        """The command line's share for a file with these `defines`, spelled as every Clang takes it."""
        is_per_thread = any(define.partition("=")[0] == self.per_thread_macro for define in defines)
        words = [f"-D{each}" for each in (*self.defines, *(self.per_thread_defines if is_per_thread else ()))]
        for flag in (*self.device_flags, *(self.per_thread_flags if is_per_thread else ())) if device else ():
            words += flag.split("=", 1) if flag.startswith("-Xclang=") else [flag]
        return words

    def as_cmake_arguments(self) -> dict[str, list[str]]:
        """The keywords of `hipgen_project`, which HipgenMirror.cmake reads."""
        return {
            "TRANSLATION_DEFINES": [*self.defines],
            "HIP_AMD_FLAGS": [*self.device_flags],
            "HIP_NVIDIA_FLAGS": [*self.nvidia_flags],
            "PER_THREAD_STREAM": [
                self.per_thread_macro,
                *(f"-D{define}" for define in self.per_thread_defines),
                *self.per_thread_flags,
            ],
        }
