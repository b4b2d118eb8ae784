"""Finds parts of different releases in one toolchain, which link well enough and fail later."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hipgen.doctor import files
from hipgen.doctor.model import Diagnosis, NeededLibrary
from hipgen.doctor.toolchain import Facts, items

_COMPILER_WHEELS = ("cuda_nvcc", "nvvm", "cuda_crt")
# A library names what it needs in its dynamic strings, near its start.
_DYNAMIC_STRINGS_LIMIT = 16 << 20


def _mixed(message: str, remedy: str) -> Diagnosis:
    return Diagnosis("warning", "mixed-versions", message, remedy)


def pin_remedy(library: NeededLibrary, cuda_version: str) -> NeededLibrary:
    """Make a library's pip command ask for the release at hand, so that following it mixes none."""
    version = re.match(r"([0-9]+)\.[0-9]+", cuda_version)
    if not version:
        return library
    install = re.sub(r"(cuda-toolkit\[[\w,]+\])(?!=)", rf"\1=={version[0]}.*", library.install)
    return replace(library, install=re.sub(r"-cu[0-9]+ \(or -cu[0-9]+\)", f"-cu{version[1]}", install))


def check_cuda(facts: Facts, libraries: Sequence[NeededLibrary]) -> Iterator[Diagnosis]:
    version = re.match(r"([0-9]+)\.[0-9]+", facts.get("COMPILER_VERSION", ""))
    if not version or facts.get("PROBLEM") == "mixed-versions":
        return
    release, major = version[0], version[1]
    yield from _check_runtime_headers(facts, release)
    for folder in dict.fromkeys(map(os.path.realpath, items(facts, "WHEEL_FOLDERS"))):
        yield from _check_wheels(Path(folder), os.path.realpath(facts.get("CUDA_ROOT", "/")), release)
    yield from _check_dependencies(libraries, "(?:cudart|cublas|cublasLt|nvrtc)", "CUDA", major)
    yield from _check_library_path([facts.get("CUDART", ""), *(library.path for library in libraries)])


def check_rocm(facts: Facts, libraries: Sequence[NeededLibrary]) -> Iterator[Diagnosis]:
    runtime = facts.get("RUNTIME")
    if not runtime:
        return
    major = facts["VERSION"].partition(".")[0]
    hip = NeededLibrary("hip", "the HIP runtime", "", path=runtime)
    yield from _check_dependencies([hip, *libraries], "amdhip64", "ROCm", major)
    yield from _check_library_path([runtime, *(library.path for library in libraries)])


def _check_runtime_headers(facts: Facts, release: str) -> Iterator[Diagnosis]:
    for folder in items(facts, "CUDA_INCLUDES")[:1]:
        found = re.search(r"define CUDART_VERSION +([0-9]+)", files.read(Path(folder, "cuda_runtime_api.h")))
        runtime = f"{int(found[1]) // 1000}.{int(found[1]) % 1000 // 10}" if found else release
        if runtime != release:
            yield _mixed(f"nvcc is {release}, but the runtime beside it is {runtime}", facts["REINSTALL"])


def _check_wheels(folder: Path, cuda_root: str, release: str) -> Iterator[Diagnosis]:
    """`folder` is site-packages/nvidia."""
    names = (path.name for path in files.matches(folder.parent, "nvidia_*.dist-info"))
    parts = (re.match(r"nvidia_(\w+)-([0-9]+\.[0-9]+)", name) for name in names)
    wheels = {found[1]: found[2] for found in parts if found}
    major = release.partition(".")[0]

    strays = [name for name in _COMPILER_WHEELS if wheels.get(name, release) != release]
    if strays and Path(cuda_root).parent == folder:
        listed = ", ".join(f"{_wheel_name(name)} {wheels[name]}" for name in strays)
        yield _mixed(f"nvcc is {release}, with {listed}", f'pip install "cuda-toolkit[nvcc]=={release}.*"')

    # Wheels of CUDA 12 and before say so in their names; from 13 on, only those outside the toolkit do.
    majors = {name: found[1] for name in wheels if (found := re.search("_cu([0-9]+)$", name))}
    if "cuda_runtime" in wheels:
        majors["cuda_runtime"] = wheels["cuda_runtime"].partition(".")[0]
    if foreign := sorted(name for name in majors if majors[name] != major):
        other = majors[foreign[0]]
        listed = " ".join(map(_wheel_name, foreign[:3])) + (" ..." if len(foreign) > 3 else "")
        yield _mixed(
            f"nvcc is {release}, so the build leaves out the CUDA {other} wheels here ({listed})",
            f"install their CUDA {major} versions, or to share a process with their users, "
            f"conda install -c conda-forge cuda-nvcc={other}",
        )


def _wheel_name(name: str) -> str:
    return "nvidia-" + name.replace("_", "-")


def _check_dependencies(
    libraries: Sequence[NeededLibrary], core: str, toolkit: str, major: str
) -> Iterator[Diagnosis]:
    """`core` matches the libraries whose soname carries the toolkit's major version."""
    for library in libraries:
        text = files.read(Path(library.path), _DYNAMIC_STRINGS_LIMIT) if ".so" in library.path else ""
        named = set(re.findall(rf"lib{core}\.so\.([0-9]+)\0", text))
        if named and major not in named:
            yield _mixed(
                f"{library.path} belongs to {toolkit} {max(named)}, and the toolchain to {toolkit} {major}",
                f"install {library.name} for {toolkit} {major}",
            )


def _check_library_path(paths: Sequence[str]) -> Iterator[Diagnosis]:
    """LD_LIBRARY_PATH goes before a program's run path, so a copy there is the one that gets loaded."""
    folders = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    for path in paths:
        linked = Path(os.path.realpath(path))
        soname = re.match(r".+\.so\.[0-9]+", linked.name)
        copies = [folder / soname[0] for folder in folders if soname and files.exists(folder / soname[0])]
        if copies and files.exists(linked) and copies[0].stat().st_size != linked.stat().st_size:
            yield _mixed(
                f"programs are linked with {path} but will load another version, {copies[0]}",
                f"take {copies[0].parent} off LD_LIBRARY_PATH",
            )
