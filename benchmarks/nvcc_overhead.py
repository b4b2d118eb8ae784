"""Compares the CPU time of the stand-in for nvcc with that of the HIP compiler alone, on one small file.

    tools/rocm-root python benchmarks/nvcc_overhead.py

The HIP compiler gets the same program as hand-written HIP, so the ratio counts the translation and the
compatibility headers both. It fails above a ratio of 1.1.
"""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

MOST = 1.1
ALONE = "the HIP compiler on hand-written HIP"
SOURCE = """#include <cuda_runtime.h>

__global__ void add(float* x, float y) { x[blockIdx.x * blockDim.x + threadIdx.x] += y; }

cudaError_t launch(float* x) {
  add<<<ROUND + 1, 256>>>(x, 1.0f);
  return cudaDeviceSynchronize();
}
"""


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(rounds: int) -> bool:
    nvcc = ["nvcc", "-O2", "-c", "add.cu", "-o", "add.o"]
    times = defaultdict(list)
    for number in range(rounds):
        text = SOURCE.replace("ROUND", str(number))
        Path("add.cu").write_text(text)
        Path("add.hip").write_text(text.replace("cuda_runtime.h", "hip/hip_runtime.h").replace("cuda", "hip"))
        times["nvcc through hipgen, a new file"].append(cpu_seconds(nvcc))
        times["nvcc through hipgen, a known file"].append(cpu_seconds(nvcc))
        steps = subprocess.run([*nvcc, "--dryrun"], capture_output=True, text=True, check=True).stderr
        clang = shlex.split(steps.splitlines()[-1].removeprefix("#$"))
        times["the HIP compiler on the translation"].append(cpu_seconds(clang))
        toolchain = [word for word in clang if word.startswith(("--rocm", "--hip", "--offload", "-std"))]
        times[ALONE].append(cpu_seconds([clang[0], *toolchain, "-O3", "-c", "add.hip", "-o", "add.o"]))
    # Other work on the machine only ever adds time.
    least = {name: min(values) for name, values in times.items()}
    for name, seconds in least.items():
        print(f"{name:40} {seconds:.2f} s  {seconds / least[ALONE]:.3f}")
    return max(least.values()) <= MOST * least[ALONE]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        return 0 if measure(arguments.rounds) else 1
    with tempfile.TemporaryDirectory() as folder:
        again = [sys.executable, os.path.abspath(__file__), "--inside", f"--rounds={arguments.rounds}"]
        command = [sys.executable, "-m", "hipgen", "exec", "--arch", "gfx90a", "--", *again]
        environment = {**os.environ, "HIPGEN_CACHE_DIR": f"{folder}/cache"}
        return subprocess.run(command, cwd=folder, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
