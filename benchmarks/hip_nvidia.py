"""Runs hipified programs on an NVIDIA GPU, through the hip-nvidia preset, and counts the right answers.

    python benchmarks/hip_nvidia.py build FOLDER [--samples CUDA_SAMPLES] [--cases GROUP]... [--arch sm_90]
    python benchmarks/hip_nvidia.py run FOLDER

`build` needs the toolchain of `tools/fetch-toolchain hip-nvidia` but no GPU. `run` needs only the driver
and FOLDER/programs, so the two can happen on different machines.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
# The samples of cuda-samples 12.4 that check their own result and need no data file or vendor library.
SAMPLES = {
    "0_Introduction": """
        asyncAPI concurrentKernels cppIntegration cppOverload matrixMul simpleAtomicIntrinsics
        simpleHyperQ simpleLayeredTexture simpleMultiCopy simpleOccupancy
        simplePitchLinearTexture simpleStreams simpleTemplates simpleVoteIntrinsics simpleZeroCopy
        template vectorAdd
    """,
    "2_Concepts_and_Techniques": """
        convolutionSeparable convolutionTexture histogram inlinePTX reduction scalarProd scan
        sortingNetworks threadFenceReduction
    """,
    "3_CUDA_Features": "warpAggregatedAtomicsCG",
    "5_Domain_Specific": "BlackScholes binomialOptions fastWalshTransform quasirandomGenerator",
    "6_Performance": "alignedTypes transpose",
}
# tensorlib's programs that check nothing on the GPU
NO_GPU = ("list_operators*", "operators_test")
# Some samples report a wrong answer and still exit with 0.
FAILURE = re.compile(r"\bFAIL(ED)?\b|[Tt]est failed")


def build(folder: Path, samples: Path | None, cases: Sequence[Path], architecture: str) -> int:
    trees = folder / "trees"
    shutil.rmtree(folder / "programs", ignore_errors=True)
    for group in cases:
        copy(group, trees / group.name)
    if samples:
        copy(REPOSITORY / "examples" / "tensorlib", trees / "tensorlib")
        copy(samples / "Common", trees / "samples" / "Common")
        for chapter, names in SAMPLES.items():
            for name in names.split():
                copy(samples / "Samples" / chapter / name, trees / "samples" / chapter / name)

    status = 0
    for tree in sorted(trees.iterdir()):
        options = ["--backend", "hip-nvidia", "--arch", architecture, "--keep-going"]
        status |= subprocess.run([sys.executable, "-m", "hipgen", "build", tree, *options]).returncode
        built = tree / "build" / "hip-nvidia" / "bin"
        if built.is_dir():
            shutil.copytree(built, folder / "programs" / tree.name, ignore=shutil.ignore_patterns(*NO_GPU))
    return status


def copy(source: Path, destination: Path) -> None:
    graphics = "rendercheck_*"
    shutil.copytree(source, destination, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build", graphics))


def run(folder: Path) -> int:
    status = 0
    for tree in sorted((folder / "programs").iterdir()):
        programs = sorted(path for path in tree.rglob("*") if path.is_file())
        right = sum(gives_right_answer(program.resolve()) for program in programs)
        print(f"{tree.name}: {right} of {len(programs)} give the right answer", flush=True)
        status |= right < len(programs)
    return status


def gives_right_answer(program: Path) -> bool:
    try:
        result = subprocess.run([program], capture_output=True, text=True, errors="replace", timeout=60)
    except subprocess.TimeoutExpired:
        print(f"  {program.name}: no answer in 60 s")
        return False
    output = result.stdout + result.stderr
    is_right = result.returncode == 0 and not FAILURE.search(output)
    last_line = output.strip().rpartition("\n")[2][:100]
    print(f"  {'right' if is_right else 'WRONG'}  {program.parent.name}/{program.name}: {last_line}")
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(dest="step", required=True)
    building = steps.add_parser("build")
    building.add_argument("folder", type=Path)
    building.add_argument("--samples", type=Path, help="the folder with Common and Samples; adds tensorlib")
    building.add_argument(
        "--cases", type=Path, action="append", help="a group of tests/cases; basics by default"
    )
    building.add_argument("--arch", default="native")
    steps.add_parser("run").add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if arguments.step == "run":
        return run(arguments.folder)
    cases = arguments.cases or [REPOSITORY / "tests" / "cases" / "basics"]
    return build(arguments.folder, arguments.samples, cases, arguments.arch)


if __name__ == "__main__":
    sys.exit(main())
