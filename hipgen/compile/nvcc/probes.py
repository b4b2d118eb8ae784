"""The answers to what build tools ask nvcc before they use it."""

from __future__ import annotations

import os
import sys

from hipgen.base.resources import TEMPLATES
from hipgen.compile.nvcc.arguments import NvccCall
from hipgen.compile.nvcc.options import options
from hipgen.compile.toolkit import COMPUTE_CAPABILITY, CUDA_RELEASE

_GPUS = (50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90)
# CMake learns the compiler's name, the size of a pointer and the present GPU from these files.
_CMAKE_PROBES = ("CMakeCUDACompilerId.cu", "CMakeCUDACompilerABI.cu")


def version(tool: str, role: str) -> str:
    major, minor, build = CUDA_RELEASE
    return (
        f"{tool}: NVIDIA (R) Cuda {role}\n"
        "This is hipgen's stand-in, which builds for AMD's GPUs. It is not made by NVIDIA.\n"
        "Built on ROCm\n"
        f"Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}\n"
        f"Build cuda_{major}.{minor}.r{major}.{minor}/compiler.0_0\n"
    )


def answer(call: NvccCall) -> str:
    """What to print for a call that only asks; empty for any other."""
    if call.has("version"):
        return version("nvcc", "compiler driver")
    if call.has("list-gpu-code", "list-gpu-arch"):
        prefixes = [
            p for name, p in (("list-gpu-arch", "compute"), ("list-gpu-code", "sm")) if call.has(name)
        ]
        return "".join(f"{prefix}_{number}\n" for prefix in prefixes for number in _GPUS)
    if call.has("help"):
        lines = [f"--{row.long} (-{row.short})" for row in dict.fromkeys(options().values())]
        gpus = ",".join(f"'{prefix}_{number}'" for prefix in ("compute", "sm") for number in _GPUS)
        return "\n".join(["Usage: nvcc [options] <inputfile>", *lines, f"Allowed architectures: {gpus}", ""])
    return ""


def print_places(folder: str) -> None:
    """The lines of `nvcc -v` from which CMake and others learn where the toolkit is."""
    lines = [
        f"_HERE_={folder}/bin",
        f"TOP={folder}",
        f"NVVMIR_LIBRARY_DIR={folder}/nvvm/libdevice",
        f"PATH={folder}/bin{os.pathsep}{os.environ.get('PATH', '')}",
        f'INCLUDES="-I{folder}/include"',
        f"LIBRARIES={_library_folders(folder)}",
        f"cicc -arch compute_{COMPUTE_CAPABILITY}",
    ]
    print("".join(f"#$ {line}\n" for line in lines), end="", file=sys.stderr, flush=True)


def print_link_line(folder: str, host_compiler: str) -> None:
    """CMake links with this line's program, and with its libraries."""
    libraries = "-lcudadevrt -lcudart_static -lrt -lpthread -ldl"
    print(f'#$ "{host_compiler}" {_library_folders(folder)} {libraries}', file=sys.stderr, flush=True)


def _library_folders(folder: str) -> str:
    return f'"-L{folder}/lib64"'


def is_cmake_probe(source: str) -> bool:
    return os.path.basename(source) in _CMAKE_PROBES


def probe_flags(call: NvccCall) -> list[str]:
    """With these, the host compiler compiles CMake's probes as nvcc would. HIP must not see these macros."""
    parts = zip(("MAJOR", "MINOR", "BUILD"), CUDA_RELEASE, strict=True)
    return [
        *("-D__NVCC__", "-D__CUDACC__", *(f"-D__CUDACC_VER_{name}__={number}" for name, number in parts)),
        *(
            f"-std={call.last('std', 'gnu++17')}",
            "-fPIC",
            "-I",
            str(TEMPLATES / "toolkit/probe"),
            "-x",
            "c++",
        ),
    ]
