"""Builds NVIDIA's CUDA samples for gfx90a and gfx942, unedited, and scores `hipgen report` on the outcome.

    tools/rocm-root python benchmarks/cuda_samples.py SAMPLES FOLDER [--makefiles]

SAMPLES holds `Common` and `Samples` of cuda-samples 12.4, which Debian's nvidia-cuda-samples installs
below /usr/share/doc/nvidia-cuda-toolkit/examples. FOLDER gets a copy and the build; a second run goes on
from there. The samples are built through the generated CMake, or with --makefiles through their own
Makefiles under `hipgen exec`. There need be no GPU: a sample that compiles its kernels at run time is
run on a mock of one, as far as its first launch. It fails if fewer samples are ported than the manual says.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from hipgen.catalog.codes import load_codes
from hipgen.port.module_files import SUFFIXES

SOURCE_SUFFIXES = {".c", ".cpp", ".cu", ".cuh", ".h", ".hpp"}
# Graphics, and SDKs that are no part of this comparison.
NEEDS_MORE = re.compile(
    rb'#\s*include\s*[<"](?:GL/|GLES|EGL/|GLFW|helper_gl|vulkan|d3d|dynlink_d3d|cuda_d3d|cuda_gl|cudaEGL'
    rb"|cuda_egl|npp|nvjpeg|helper_nvJ|mpi\.h|cudla|nvsci|nvmedia|nvvm)"
)
# The first has its own copy of the driver API and the second of Boost, and the third has no CUDA C++.
LEFT_OUT = ("matrixMulDynlinkJIT", "interval", "7_libNVVM")
# Such a sample counts only if it compiles its kernel, loads the result and finds the kernel in it.
COMPILES_AT_RUN_TIME = re.compile(rb"nvrtc\.h|nvrtc_helper\.h")
# Such a sample counts only if the build made a module for it, and each holds AMD code.
LOADS_A_MODULE = re.compile(rb"\bcuModuleLoad|\bcuLinkAdd")
# The findings about calls that build and then fail, which may be mere warnings.
ALWAYS_FAILS = ("call-fails", "assert-status")
MOCK = Path(__file__).parent.parent / "tools/mock_hip.c"
CONFIG = 'name = "samples"\n'
# A sample counts only if it is ported for both.
ARCHITECTURES = ("gfx90a", "gfx942")
FOR_ARCHITECTURES = [f"--arch={each}" for each in ARCHITECTURES]
# The figure of docs/verification.md. Both ways must reach it.
PORTED = 136


class Outcome(NamedTuple):
    sample: str
    links: bool
    has_amd_code: bool  # in whatever it loads or compiles while it runs
    errors: list[str]  # the codes of the report's error findings
    fails_when_run: bool  # a finding is about a call that builds, and always fails on AMD

    @property
    def ported(self) -> bool:
        return self.links and self.has_amd_code and not self.fails_when_run


def mentions(folder: Path, pattern: re.Pattern[bytes]) -> bool:
    sources = (path for path in folder.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    return any(pattern.search(path.read_bytes()) for path in sources)


def select(samples: Path) -> list[str]:
    return [
        folder.relative_to(samples).as_posix()
        for folder in sorted(samples.glob("Samples/*/*"))
        if folder.is_dir()
        and set(folder.parts[-2:]).isdisjoint(LEFT_OUT)
        and not mentions(folder, NEEDS_MORE)
    ]


def copy(samples: Path, selection: list[str], tree: Path) -> None:
    for folder in ["Common", *selection]:
        if not (tree / folder).exists():
            shutil.copytree(samples / folder, tree / folder, ignore=shutil.ignore_patterns("data", "doc"))
    (tree / "hipgen.toml").write_text(CONFIG)


def hipgen(*arguments: str | Path) -> list[str]:
    return [sys.executable, "-m", "hipgen", *map(str, arguments)]


def read_json(*arguments: str | Path) -> Any:
    result = subprocess.run(hipgen(*arguments), capture_output=True, text=True, check=False)
    if result.returncode > 1:
        sys.exit(result.stderr)
    return json.loads(result.stdout)


def build_with_cmake(tree: Path, jobs: int) -> None:
    shutil.rmtree(tree / "build/rocm/bin", ignore_errors=True)  # an earlier run's program must not count
    options = ["--backend", "rocm", *FOR_ARCHITECTURES, "--keep-going", "-j", str(jobs)]
    with open(tree / "build.log", "w") as log:
        subprocess.run(hipgen("build", tree, *options), stdout=log, stderr=log, check=False)


def linked_with_cmake(tree: Path, selection: list[str]) -> set[str]:
    files = read_json("scan", tree, "--json")["files"]
    programs = [file["path"] for file in files if file["role"] == "program"]
    linked = set()
    for sample in selection:
        expected = sum(path.startswith(sample + "/") for path in programs)
        built = [path for path in (tree / "build/rocm/bin" / sample).rglob("*") if is_program(path)]
        linked |= {sample} if 0 < expected <= len(built) else set()
    return linked


def build_with_makefiles(tree: Path, selection: list[str], jobs: int) -> None:
    """Each sample's folder gets a build.log, and the mark `built` if its Makefile succeeded."""
    each = 'cd "$0" && rm -f built && make > build.log 2>&1 && touch built; true'
    command = hipgen("exec", *FOR_ARCHITECTURES, "--", "xargs", "-n1", f"-P{jobs}", "sh", "-c", each)
    subprocess.run(command, cwd=tree, input="\n".join(selection), text=True, check=True)


def linked_with_makefiles(tree: Path, selection: list[str]) -> set[str]:
    """A Makefile that finds something missing skips its sample, and succeeds."""
    return {
        sample
        for sample in selection
        if (tree / sample / "built").exists() and any(map(is_program, (tree / sample).iterdir()))
    }


def has_amd_modules(folder: Path, architecture: str) -> bool:
    target = f"amdhsa--{architecture}".encode()
    modules = [path.read_bytes() for path in folder.glob("*") if path.suffix in SUFFIXES]
    in_text = target.hex().encode()
    return bool(modules) and all(target in each or in_text in each.replace(b"\n", b"") for each in modules)


def build_mock(folder: Path, architecture: str) -> dict[str, str]:
    """The environment in which a program finds the mock, and hipgen for its inline PTX."""
    folder.mkdir(parents=True, exist_ok=True)
    flags = ["-shared", "-fPIC", "-D__HIP_PLATFORM_AMD__", f'-DGPU="{architecture}"']
    subprocess.run(["cc", *flags, MOCK, "-o", folder / "libamdhip64.so"], check=True)
    translator = folder / "hipgen"
    translator.write_text(f'#!/bin/sh\nexec {shlex.join(hipgen())} "$@"\n')
    translator.chmod(0o755)
    variables = {"LD_LIBRARY_PATH": folder, "LD_PRELOAD": "libamdhip64.so", "HIPGEN_TRANSLATOR": translator}
    return {**os.environ, **{name: str(value) for name, value in variables.items()}}


def reaches_a_launch(sample: Path, built: Path, mock: dict[str, str]) -> bool:
    """It runs in a copy of its folder, beside the toolkit's header that one Makefile copies there."""
    programs = [path.resolve() for path in built.glob("*") if is_program(path)]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(sample, folder, dirs_exist_ok=True)
        Path(folder, "cooperative_groups.h").write_text("// Generated by hipgen\n")
        runs = [subprocess.run(each, cwd=folder, env=mock, capture_output=True) for each in programs]
    return bool(runs) and all(b"mock: launched" in each.stdout for each in runs)


def outcomes(
    tree: Path, built: Path, selection: list[str], linked: set[str], *, compiles: bool
) -> list[Outcome]:
    mocks = [build_mock(tree.resolve() / "build" / each, each) for each in ARCHITECTURES]
    options = ["--format", "json", *FOR_ARCHITECTURES, *(["--compile"] if compiles else [])]
    findings = read_json("report", tree, *options)["findings"]
    blockers = [finding for finding in findings if finding["level"] == "error"]
    results = []
    for sample in selection:
        errors = {finding["code"] for finding in blockers if concerns(finding, sample)}
        if mentions(tree / sample, COMPILES_AT_RUN_TIME):
            has_amd_code = all(reaches_a_launch(tree / sample, built / sample, mock) for mock in mocks)
        else:
            loads = mentions(tree / sample, LOADS_A_MODULE)
            has_amd_code = not loads or all(has_amd_modules(built / sample, each) for each in ARCHITECTURES)
        fails_when_run = any(load_codes()[code].at_run_time for code in errors) or any(
            finding["code"] in ALWAYS_FAILS and concerns(finding, sample) for finding in findings
        )
        results.append(Outcome(sample, sample in linked, has_amd_code, sorted(errors), fails_when_run))
    return results


def concerns(finding: dict[str, Any], sample: str) -> bool:
    """A finding may stand in a shared header. Targets are named after their paths."""
    prefix = re.sub(r"[^\w+]", ".", f"samples/{sample}/")
    return finding["path"].startswith(sample + "/") or any(
        name.startswith(prefix) for name in finding["blocks"]
    )


def is_program(path: Path) -> bool:
    return path.is_file() and os.access(path, os.X_OK) and path.read_bytes().startswith(b"\x7fELF")


def summarize(results: list[Outcome], *, compiles: bool) -> bool:
    """Print the samples that need a look, and the totals. True if the project's goals are met."""
    ported = [result for result in results if result.ported]
    rest = [result for result in results if not result.ported]
    foreseen = [result for result in rest if result.errors or result.fails_when_run]
    false_alarms = [result for result in ported if result.errors]
    for result in [*rest, *false_alarms]:
        state = "ported" if result.ported else "would not run" if result.links else "does not build"
        print(f"{result.sample:68} {state:18} {', '.join(result.errors) or 'no error finding'}")
    print(f"\nported: {len(ported)} of {len(results)}")
    print(f"of the other {len(rest)}, with an error finding: {len(foreseen)}")
    print(f"ported, yet with an error finding: {len(false_alarms)}")
    print(f"the report is right about {len(ported) - len(false_alarms) + len(foreseen)} of {len(results)}")
    return (
        len(ported) >= PORTED and len(foreseen) >= (1 if compiles else 0.9) * len(rest) and not false_alarms
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("samples", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--makefiles", action="store_true", help="build through the samples' own Makefiles")
    parser.add_argument("--compile", action="store_true", help="score `hipgen report --compile`")
    parser.add_argument("--no-build", action="store_true", help="score what FOLDER holds")
    arguments = parser.parse_args()
    selection = select(arguments.samples)
    if not selection:
        parser.error(f"{arguments.samples} has no Samples folder")
    tree = arguments.folder
    copy(arguments.samples, selection, tree)
    if not arguments.no_build:
        print(f"building {len(selection)} samples; look for build.log in {tree}", file=sys.stderr)
        if arguments.makefiles:
            build_with_makefiles(tree, selection, arguments.jobs)
        else:
            build_with_cmake(tree, arguments.jobs)
    linked = (linked_with_makefiles if arguments.makefiles else linked_with_cmake)(tree, selection)
    built = tree if arguments.makefiles else tree / "build/rocm/bin"
    results = outcomes(tree, built, selection, linked, compiles=arguments.compile)
    return 0 if summarize(results, compiles=arguments.compile) else 1


if __name__ == "__main__":
    sys.exit(main())
