"""Compares the CPU time of the stand-in for nvcc with that of the HIP compiler alone, on one small file.

    tools/rocm-root python benchmarks/nvcc_overhead.py

The HIP compiler gets the same flags, and the file as hipgen translates it. The stand-in gets a file that
it has not seen, so each of its runs includes the translation. It fails above a ratio of 1.1.
"""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MOST = 1.1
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
    times: dict[str, list[float]] = {"new file": [], "known file": [], "alone": []}
    for number in range(rounds + 1):
        Path("add.cu").write_text(SOURCE.replace("ROUND", str(number)))
        times["new file"].append(cpu_seconds(nvcc))
        times["known file"].append(cpu_seconds(nvcc))
        steps = subprocess.run([*nvcc, "--dryrun"], capture_output=True, text=True, check=True).stderr
        times["alone"].append(cpu_seconds(shlex.split(steps.splitlines()[-1].removeprefix("#$"))))
    # The first round fills the system's file cache.
    medians = {name: statistics.median(values[1:]) for name, values in times.items()}
    alone = medians.pop("alone")
    print(f"the HIP compiler alone: {alone:.2f} s")
    for name, seconds in medians.items():
        print(f"nvcc through hipgen, {name}: {seconds:.2f} s, {seconds / alone:.3f} times as much")
    return max(medians.values()) <= MOST * alone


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
