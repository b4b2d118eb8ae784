"""All that a translation depends on, besides the file's bytes and the name table."""

from __future__ import annotations

from typing import NamedTuple

from hipgen.catalog import architectures
from hipgen.catalog.system_headers import is_system_header

# What HipgenArchitectures.cmake builds for where there is no GPU.
DEFAULT_GPUS = ("gfx90a", "gfx1030")
_USUAL_SHARED_BYTES = 64 * 1024
# These headers of the toolkit are known not to include <cuda.h>, in CUDA 12.
_WITHOUT_CUDA_H = (
    *(
        "cuda_runtime",
        "cuda_fp",
        "cuda_bf16",
        "cuda_profiler_api",
        "cuComplex",
        "cublas",
        "cufft.h",
        "cusparse",
    ),
    *("device_", "driver_", "vector_", "math_", "builtin_types", "library_types", "curand.h", "hip/"),
)

# A macro of CUDA's and a number: the test `macro >= number`, however it is spelled.
Threshold = tuple[str, int]


class Context(NamedTuple):
    """What the files around one file say about it."""

    is_hip: bool = False  # it is hand-written HIP, which is checked and not rewritten
    own_names: frozenset[str] = frozenset()  # CUDA names that the project defines; see `ownership`
    own_headers: frozenset[str] = frozenset()  # its includes that find a file of the project
    sees_cuda_h: bool = True  # some unit that reads it may include <cuda.h>
    # The tests that count as false in its targets; see `older_branches`. With None, the file decides alone.
    lowered: frozenset[Threshold] | None = None
    # The device functions that its headers declare and that it may define; see `declared_spaces`.
    declared_spaces: frozenset[tuple[bytes, bytes, tuple[bytes, ...], bytes]] = frozenset()
    symbols: frozenset[str] = frozenset()  # its constants that other files use as symbols
    takes_hip_branches: bool = True  # where it has branches for both compilers; see `passes/hip_branches`


class Destination(NamedTuple):
    """The ROCm build that files are translated for. The release and the GPUs matter only to findings."""

    rocm_version: str = "6.4"
    gpus: tuple[str, ...] = DEFAULT_GPUS
    native_warps: bool = False
    rocm_switches: frozenset[str] = frozenset()  # the macros that ROCm builds define, such as USE_HIP
    cuda_switches: frozenset[str] = frozenset()  # those that CUDA builds define

    def shared_limit(self) -> tuple[int, str]:
        """The least shared memory that a block can have, and the GPU that has so little."""
        devices = {gpu: architectures.device(gpu) for gpu in self.gpus}
        limits = [(one.shared_bytes if one else _USUAL_SHARED_BYTES, name) for name, one in devices.items()]
        return min(limits, key=lambda limit: limit[0])

    def has_wide_waves(self) -> bool:
        return any(device is None or device.wave > 32 for device in map(architectures.device, self.gpus))


def may_bring_cuda_h(spelling: str) -> bool:
    """Whether a header that is not the project's may define CUDA_VERSION."""
    return not spelling.startswith(_WITHOUT_CUDA_H) and not is_system_header(spelling)


def release(version: str) -> tuple[int, int]:
    major, minor, *_ = map(int, f"{version}.0".split("."))
    return major, minor
