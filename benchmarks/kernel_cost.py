"""Compares what the compiler makes of translated kernels and of the same kernels written for HIP by hand.

    tools/rocm-root python benchmarks/kernel_cost.py

It counts the instructions, the vector registers and the scratch memory of each kernel in benchmarks/kernels.
Nothing is run: there need be no GPU.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from hipgen.compile import Recipe

KERNELS = Path(__file__).parent / "kernels"
TARGETS = ("gfx90a", "gfx942", "gfx1100")
GOAL = 1.2

_KERNEL = re.compile(r"^(\w+):.*?\n(.*?)^\t\.section.*?; NumVgprs: (\d+).*?; ScratchSize: (\d+)", re.M | re.S)


class Cost(NamedTuple):
    instructions: int
    registers: int
    scratch_bytes: int


def costs(folder: Path, source: str, target: str, *flags: str) -> dict[str, Cost]:
    command = ["hipcc", "-xhip", f"--offload-arch={target}", "--cuda-device-only", "-std=c++17", "-O3", "-w"]
    environment = {**os.environ, "HIP_PLATFORM": "amd"}
    assembly = subprocess.check_output(
        [*command, *flags, "-S", source, "-o", "-"], cwd=folder, env=environment, text=True
    )
    return {
        name: Cost(len(re.findall(r"^\t[a-z]", body, re.M)), int(registers), int(scratch))
        for name, body, registers, scratch in _KERNEL.findall(assembly)
    }


def compare(folder: Path, target: str) -> float:
    """Prints a row for each kernel, and gives the highest ratio of instructions."""
    support = "hip/.hipgen-mirror"
    flags = ["-isystem", f"{support}/include", "-include", f"{support}/sources/cuda.cu.h"]
    translated = costs(folder, "hip/cuda.cu", target, *flags, *Recipe().flags(device=True))
    by_hand = costs(folder, "cuda/by_hand.hip", target)
    if not translated or translated.keys() != by_hand.keys():
        sys.exit("the two files of benchmarks/kernels do not have the same kernels")
    ratios = {name: cost.instructions / by_hand[name].instructions for name, cost in translated.items()}
    for name, ratio in ratios.items():
        pairs = (f"{ours} / {theirs}" for ours, theirs in zip(translated[name], by_hand[name], strict=True))
        print(f"{target:8} {name:22} {ratio:5.2f}", *(f"{pair:>13}" for pair in pairs))
    return max(ratios.values())


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--arch", action="append", help=f"a target to compile for; by default {', '.join(TARGETS)}"
    )
    targets = parser.parse_args().arch or TARGETS
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(KERNELS, folder / "cuda")
        hipify = [sys.executable, "-m", "hipgen", "hipify", str(folder / "cuda"), "-o", str(folder / "hip")]
        subprocess.run(hipify, check=True, stdout=subprocess.DEVNULL)
        print(f"{'translated / by hand':31} ratio", *(f"{field:>13}" for field in Cost._fields))
        highest = max(compare(folder, target) for target in targets)
    print(f"\nhighest ratio of instructions: {highest:.2f} (the goal is {GOAL})")
    return 0 if highest <= GOAL else 1


if __name__ == "__main__":
    sys.exit(main())
