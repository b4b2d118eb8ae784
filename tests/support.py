"""What tests share: making trees, and running hipgen and the real toolchains."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cmake
import ninja

from hipgen.catalog.codes import all_codes

REPOSITORY = Path(__file__).parent.parent
ROCM_ROOT = Path(os.environ.get("ROCM_ROOT_DIR", "/var/tmp/rocm-root"))
CUDA_WHEELS = Path("/var/tmp/cuda-wheels")
HIP_NVIDIA = Path("/var/tmp/hip-nvidia")
CUDA_HEADERS = Path("/var/tmp/cuda-headers")
TORCH_ENVIRONMENTS = Path("/var/tmp/torch")
OLDEST_CMAKE = Path("/var/tmp/cmake-3.24/cmake/data/bin/cmake")
IN_ROCM_ROOT = (str(REPOSITORY / "tools" / "rocm-root"),)
ROCM_7_ROOT = Path(os.environ.get("ROCM_7_ROOT_DIR", "/var/tmp/rocm-7-root"))
IN_ROCM_7_ROOT = (*IN_ROCM_ROOT, "--7.2")
# The CMake and Ninja installed with hipgen come first, as in an activated environment.
PATH = os.pathsep.join([cmake.CMAKE_BIN_DIR, ninja.BIN_DIR, os.environ["PATH"]])


class Toolchain(NamedTuple):
    description: str
    present: Callable[[], object]


TOOLCHAINS = {
    "cxx": Toolchain("a C++ compiler", lambda: shutil.which("c++")),
    "gtest": Toolchain("GoogleTest", Path("/usr/include/gtest/gtest.h").exists),
    "eigen": Toolchain("Eigen", Path("/usr/include/eigen3").exists),
    "cuda": Toolchain("nvcc", lambda: shutil.which("nvcc")),
    "rocm": Toolchain("the distribution's ROCm", lambda: shutil.which("hipcc")),
    "rocm_root": Toolchain("ROCm 6.4 (tools/rocm-root)", (ROCM_ROOT / "usr/bin/hipcc").exists),
    "rocm_7_root": Toolchain("ROCm 7.2 (tools/rocm-root --7.2)", (ROCM_7_ROOT / "usr/bin/hipcc").exists),
    "oldest_cmake": Toolchain("pip install --target /var/tmp/cmake-3.24 cmake==3.24.3", OLDEST_CMAKE.exists),
    "cuda_wheels": Toolchain("tools/fetch-toolchain cuda-wheels", (CUDA_WHEELS / ".complete").exists),
    "hip_nvidia": Toolchain("tools/fetch-toolchain hip-nvidia", (HIP_NVIDIA / ".complete").exists),
    "torch": Toolchain("tools/torch-environments", (TORCH_ENVIRONMENTS / "complete").exists),
    "cuda_headers": Toolchain("tools/fetch-toolchain cuda-headers", (CUDA_HEADERS / ".complete").exists),
}


def make_tree(root, files):
    """Write `{relative path: text or bytes}` below `root`."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def check_code(code):
    assert code in all_codes(), f"add {code} to a file in hipgen/data/codes"


def check_printed_codes(text):
    for code in re.findall(r"\b(?:error|warning|note): .* \[([a-z]+(?:-[a-z]+)*)\]$", text, re.MULTILINE):
        check_code(code)


def run(*command, cwd, status=0, prefix=(), env=None):
    """Run a command, after `prefix`, and check its exit status unless that is None."""
    result = subprocess.run(
        [*prefix, *map(str, command)],
        cwd=cwd,
        env={**os.environ, "PATH": PATH, "ROCM_ROOT_SHARE": f"{REPOSITORY}:{sys.prefix}", **(env or {})},
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert status in (None, result.returncode), f"{command}\n{result.stdout}\n{result.stderr}"
    if "hipgen" in command:
        check_printed_codes(result.stdout + result.stderr)
    return result


def hipgen(*arguments, **options):
    if options.get("prefix") in (IN_ROCM_ROOT, IN_ROCM_7_ROOT):
        # This Python may not exist in there, but its packages suit the one that does.
        packages = os.pathsep.join([str(REPOSITORY), sysconfig.get_path("purelib")])
        options["env"] = {"PYTHONPATH": packages, **options.get("env", {})}
        return run("/usr/bin/python3", "-m", "hipgen", *arguments, **options)
    return run(sys.executable, "-m", "hipgen", *arguments, **options)
