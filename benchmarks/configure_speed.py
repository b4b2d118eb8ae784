"""Times `hipgen configure` on the PyTorch tree against PyTorch's own hipify, in the same run.

    python benchmarks/configure_speed.py PYTORCH_TREE [--peer FOLDER] [--scale]

Run it with the Python of an environment where hipgen is installed, on an idle machine. The tree is
copied, never changed. docs/performance.md says where to get the inputs.
"""

from __future__ import annotations

import argparse
import importlib.util
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HIPGEN = [sys.executable, "-m", "hipgen"]
# The peer's package is loaded by itself, so that its time does not include importing torch.
PEER = """
import sys
sys.path.insert(0, sys.argv[1])
from hipify.hipify_python import hipify
hipify(sys.argv[2], output_directory=sys.argv[2], includes=["*"], show_progress=False)
"""
SCALE = 10
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def memory_of(pid: int) -> float:
    """The megabytes of a process and its children, counting shared pages once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(memory_of(int(child)) for child in children)


def run(command: list[str], folder: Path, *, sample_memory: bool = False) -> Cost:
    os.sync()
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while sample_memory and process.poll() is None:
            peak = max(peak, memory_of(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed in {folder}")
    return Cost(time.perf_counter() - started, peak)


def configure_from_scratch(tree: Path, *, sample_memory: bool = False) -> Cost:
    for generated in ("build", "cmake/hipgen"):
        shutil.rmtree(tree / generated, ignore_errors=True)
    return run([*HIPGEN, "configure"], tree, sample_memory=sample_memory)


def median(measure: Callable[[], Cost], repeats: int) -> float:
    return statistics.median(measure().seconds for _ in range(repeats))


def copy(source: Path, destination: Path) -> Path:
    return Path(shutil.copytree(source, destination, symlinks=True))


def time_peer(source: Path, peer: Path, scratch: Path) -> float:
    shutil.rmtree(scratch / "peer", ignore_errors=True)
    package = copy(peer / "torch/utils/hipify", scratch / "peer/hipify")
    tree = copy(source, scratch / "peer/tree")
    return run([sys.executable, "-c", PEER, str(package.parent), str(tree)], tree).seconds


def time_hooks(source: Path, scratch: Path) -> None:
    tree = copy(source / "caffe2", scratch / "caffe2")
    for command in (["git", "init"], ["git", "add", "."], [*HIPGEN, "configure", "--tracked"]):
        run(command, tree)
    for arguments in (["hook"], ["check", "--tracked"]):
        seconds = statistics.median(run([*HIPGEN, *arguments], tree).seconds for _ in range(9))
        print(f"{' '.join(arguments)} on caffe2/, nothing changed: {seconds:.3f} s")


def time_larger_tree(source: Path, single: Path, scratch: Path, single_megabytes: float) -> None:
    tree = scratch / "larger"
    for index in range(SCALE):
        copy(source, tree / f"copy{index}")
    rounds = [
        (median(lambda: configure_from_scratch(single), ROUNDS), configure_from_scratch(tree).seconds)
        for _ in range(ROUNDS)
    ]
    base, seconds = map(statistics.median, zip(*rounds, strict=True))
    megabytes = configure_from_scratch(tree, sample_memory=True).megabytes
    print(
        f"{SCALE} copies in one tree: {seconds:.1f} s ({seconds / base:.1f} times), "
        f"{megabytes:.0f} MB ({megabytes / single_megabytes:.1f} times)"
    )


def main() -> None:
    torch = importlib.util.find_spec("torch")
    installed = Path(torch.origin).parent.parent if torch and torch.origin else None
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tree", type=Path)
    parser.add_argument(
        "--peer", type=Path, default=installed, required=not installed, help="the folder that holds torch/"
    )
    parser.add_argument("--scale", action="store_true", help=f"also try a tree {SCALE} times the size")
    arguments = parser.parse_args()

    has_c_part = importlib.util.find_spec("hipgen.cxx.lexer._passes") is not None
    print(f"The lexer's C part is {'' if has_c_part else 'not '}installed.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tree = copy(arguments.tree, scratch / "pytorch")
        megabytes = configure_from_scratch(tree, sample_memory=True).megabytes
        peer_times, first_times = [], []
        for _ in range(ROUNDS):  # in turn, so that a machine whose speed drifts treats both alike
            peer_times.append(time_peer(arguments.tree, arguments.peer, scratch))
            first_times += [configure_from_scratch(tree).seconds for _ in range(ROUNDS)]
        peer, first = statistics.median(peer_times), statistics.median(first_times)
        print(f"PyTorch's hipify: {peer:.1f} s ({min(peer_times):.1f} to {max(peer_times):.1f})")
        print(f"configure, first run, took from {min(first_times):.2f} to {max(first_times):.2f} s")
        print(f"configure, first run: {first:.2f} s ({peer / first:.1f} times faster), {megabytes:.0f} MB")
        again = median(lambda: run([*HIPGEN, "configure"], tree), 9)
        print(f"configure, nothing changed: {again:.3f} s ({peer / again:.0f} times faster)")
        time_hooks(arguments.tree, scratch)
        if arguments.scale:
            time_larger_tree(arguments.tree, tree, scratch, megabytes)


if __name__ == "__main__":
    main()
