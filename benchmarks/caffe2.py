"""Builds c10, Caffe2's core and some of its operators from PyTorch 1.13.1, unedited, for gfx90a.

    tools/rocm-root python benchmarks/caffe2.py TARBALL FOLDER

TARBALL is pytorch_1.13.1+dfsg.orig.tar.xz, from Debian 12's source package. FOLDER gets the tree and the
build; a second run goes on from there. docs/guides/caffe2.md says which packages must be installed. The core
tests run on the CPU, so there need be no GPU. It fails if a figure is worse than that page says.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hipgen.base import toml

OWN_FILES = Path(__file__).with_suffix("")
SHA256 = "d0355588b8528566d477e6ebf1b4d9d036a6fd75711339f66b27472ce5879dc7"
LIBRARIES = ("c10", "caffe2", "c10_hip", "caffe2_hip")
FOR_GFX90A = b"amdgcn-amd-amdhsa--gfx90a"
# Each kernel of a code object has a descriptor, whose symbol ends so.
KERNEL = re.compile(rb"\0(\w+)\.kd(?=\0)")
# ATen is not built. Only the memory pool "thc" calls these two of its functions.
OF_ATEN = ("_ZN2at13globalContextEv", "_ZN2at6detail11getHIPHooksEv")


class Figure(NamedTuple):
    title: str
    value: int
    is_good: bool


def at_least(goal: int, title: str, value: int) -> Figure:
    return Figure(f"{title} (at least {goal})", value, value >= goal)


def none_of(title: str, found: list[str]) -> Figure:
    return Figure(title + "".join(f"\n{'':8}{each}" for each in found), len(found), not found)


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def path_in_tree(member: tarfile.TarInfo) -> str:
    return member.name.partition("/")[2]


def unpack(tarball: Path, tree: Path) -> None:
    if hashlib.sha256(tarball.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{tarball} is not pytorch_1.13.1+dfsg.orig.tar.xz")
    if not (tree / "caffe2").exists():
        with tarfile.open(tarball) as archive:
            archive.extractall(tree, filter=lambda member, _: member.replace(name=path_in_tree(member)))
    shutil.copy2(OWN_FILES / "hipgen.toml", tree)


def build_and_test(tree: Path, results: Path, jobs: int) -> None:
    """The build type None turns optimisation off, which would take several times as long."""
    shutil.rmtree(results, ignore_errors=True)
    options = ["--backend", "rocm", "--test", "-j", str(jobs), "-DCMAKE_BUILD_TYPE=None"]
    environment = {**os.environ, "GTEST_OUTPUT": f"json:{results}/"}
    with open(tree / "build.log", "w") as log:
        command = [sys.executable, "-m", "hipgen", "build", str(tree), *options]
        if subprocess.run(command, env=environment, stdout=log, stderr=log, check=False).returncode:
            sys.exit(f"the build or a test failed; see {log.name}")


def edited_files(tarball: Path, tree: Path) -> Iterator[str]:
    with tarfile.open(tarball) as archive:
        for member in archive:
            path = path_in_tree(member)
            original = archive.extractfile(member) if member.isfile() else None
            if original and original.read() != (tree / path).read_bytes():
                yield path


def undefined_symbols(build: Path) -> Iterator[str]:
    for name in LIBRARIES:
        lines = output("ldd", "-r", build / f"lib{name}.so").splitlines()
        missing = (line for line in lines if "undefined symbol" in line or "not found" in line)
        yield from (line for line in missing if set(OF_ATEN).isdisjoint(line.split()))


def kernels_of_sources(build: Path) -> dict[str, int]:
    """For each source of the ROCm libraries, how many kernels for gfx90a its object holds."""
    linked = output("ninja", "-C", build, "-t", "query", "libc10_hip.so", "libcaffe2_hip.so").split()
    objects = {path: (build / path).read_bytes() for path in linked if path.endswith(".o")}
    return {
        path.partition("/hipified/pytorch/")[2].removesuffix(".o"): len(set(KERNEL.findall(content)))
        if FOR_GFX90A in content
        else 0
        for path, content in objects.items()
    }


def registered_operators(tree: Path, build: Path, settings: dict[str, Any]) -> dict[str, list[str]]:
    """By device. They are asked of the libraries themselves, which a program loads."""
    folders = [build / "generated/pytorch", *(tree / folder for folder in settings["include_dirs"])]
    flags = [
        *settings["flags"],
        *(f"-I{each}" for each in folders),
        *(f"-D{each}" for each in settings["defines"]),
    ]
    linker = f"-Wl,-rpath,{build},--no-as-needed,--allow-shlib-undefined"
    links = [f"-L{build}", linker, *(f"-l{name}" for name in LIBRARIES)]
    output("c++", "-std=c++17", "-w", *flags, OWN_FILES / "operators.cpp", *links, "-o", build / "operators")
    rows = [line.split() for line in sorted(output(build / "operators").splitlines())]
    return {device: [name for each, name in rows if each == device] for device in ("CPU", "CUDA", "HIP")}


def figures(tarball: Path, tree: Path, results: Path) -> Iterator[Figure]:
    """The goals are the figures of docs/guides/caffe2.md."""
    build, settings = tree / "build/rocm", (tree / "hipgen.toml").read_text()
    lines = len(settings.splitlines())
    yield Figure("lines of hipgen.toml (under 80)", lines, lines < 80)
    yield none_of("edited files", list(edited_files(tarball, tree)))
    yield none_of("undefined symbols, but for two of ATen", list(undefined_symbols(build)))

    kernels = kernels_of_sources(build)
    of_operators = {path: count for path, count in kernels.items() if path.startswith("caffe2/operators/")}
    yield at_least(69, "GPU sources of operators", len(of_operators))
    yield at_least(52, "of those, with kernels for gfx90a", sum(map(bool, of_operators.values())))
    yield at_least(9, "of those, hand-written for MIOpen", sum("_miopen" in path for path in of_operators))
    yield at_least(1737, "kernels for gfx90a in all sources", sum(kernels.values()))

    operators = registered_operators(tree, build, toml.loads(settings))
    on_hip = operators["HIP"]
    yield at_least(200, "operators registered for the CPU", len(operators["CPU"]))
    yield at_least(163, "operators registered for HIP", sum("_ENGINE_" not in name for name in on_hip))
    yield at_least(26, "operators with a MIOpen engine", sum("_ENGINE_MIOPEN" in name for name in on_hip))
    yield none_of("operators left registered for CUDA", operators["CUDA"])

    programs = [json.loads(path.read_text()) for path in results.glob("*.json")]
    cases = (case for each in programs for suite in each["testsuites"] for case in suite["testsuite"])
    passed = sum(case["result"] == "COMPLETED" and "failures" not in case for case in cases)
    yield at_least(21, "core test programs", len(programs))
    yield at_least(214, "of their cases, passed", passed)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tarball", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not arguments.tarball.is_file():
        parser.error(f"{arguments.tarball} is not a file")
    tree = arguments.folder.resolve()
    results = tree / "build/test-results"
    unpack(arguments.tarball, tree)
    print(f"building; look for build.log in {tree}", file=sys.stderr)
    build_and_test(tree, results, arguments.jobs)
    found = list(figures(arguments.tarball, tree, results))
    for figure in found:
        print(f"{figure.value:6}  {figure.title}{'' if figure.is_good else '  <- FAILED'}")
    return 0 if all(figure.is_good for figure in found) else 1


if __name__ == "__main__":
    sys.exit(main())
