"""Measures how the CPU time of `hipgen configure` grows with trees of awkward shapes.

    python benchmarks/scaling.py [SHAPE...]

Each shape is written at one size and at ten times that size. Exits 1 if the larger tree costs more than
twelve times as much.
"""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

FACTOR, MOST_GROWTH, ROUNDS = 10, 12, 3
KERNEL = "__global__ void k(int* p) { *p = warpSize; }\n"


def programs(size: int) -> dict[str, str]:
    """Each program has a helper of the same name, and all share a header that cannot be ported."""
    files = {"inc/all.h": '__device__ inline void w() { asm("x;"); }\n'}
    for index in range(size):
        files[f"p{index}/main.cu"] = KERNEL + '#include "u.h"\n#include "all.h"\nint main() { u(); }\n'
        files[f"p{index}/u.h"] = "void u();\n"
        files[f"p{index}/u.cu"] = '#include "u.h"\nvoid u() {}\n'
    return files


def macros(size: int) -> dict[str, str]:
    """One macro is defined again and again, and each value decides a branch and an array's size."""
    part = "#undef T\n#define T {0}\n#if T > 3\n__global__ void q{0}() {{ __shared__ float s[T]; }}\n#endif\n"
    return {"a.cu": KERNEL + "".join(map(part.format, range(size)))}


def includes(size: int) -> dict[str, str]:
    """Each header includes the next, and has a finding in a branch that its own macro decides."""
    header = '#pragma once\n#define D{0} 1\n#include "h{1}.h"\n'
    header += '#if D{0}\n__device__ void f{0}() {{ asm("x;"); }}\n#endif\n'
    chain = {f"h{index}.h": header.format(index, index + 1) for index in range(size)}
    return {"a.cu": KERNEL + '#include "h0.h"\n', **chain, f"h{size}.h": ""}


# Each shape with its smaller size, which is large enough that starting hipgen is not most of the time.
SHAPES: dict[str, tuple[Callable[[int], dict[str, str]], int]] = {
    "programs": (programs, 300),
    "macros": (macros, 2000),
    "includes": (includes, 500),
}


def cpu_seconds(files: dict[str, str]) -> float:
    """Of a first run, with all its processes."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-m", "hipgen", "configure", folder], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shapes", metavar="SHAPE", nargs="*", help=f"of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="the fastest of this many runs counts")
    arguments = parser.parse_args()
    if unknown := set(arguments.shapes) - SHAPES.keys():
        parser.error(f"there is no shape {min(unknown)!r}")
    os.sync()
    print(f"An empty tree: {cpu_seconds({}):.2f} s")
    worst = 0.0
    for name in arguments.shapes or SHAPES:
        shape, size = SHAPES[name]
        rounds = [
            (cpu_seconds(shape(size)), cpu_seconds(shape(size * FACTOR))) for _ in range(arguments.rounds)
        ]
        small, large = map(min, zip(*rounds, strict=True))
        times = f"{size} take {small:.2f} s, {size * FACTOR} take {large:.2f} s"
        print(f"{name}: {times}: {large / small:.1f} times", flush=True)
        worst = max(worst, large / small)
    return 1 if worst > MOST_GROWTH else 0


if __name__ == "__main__":
    sys.exit(main())
