"""Whether `hipgen exec` can run the tree's own build here."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hipgen.base import layout, stamps
from hipgen.compile.link import openmp_library
from hipgen.compile.makefiles import fixed_variables
from hipgen.compile.toolkit.environment import ROOT_VARIABLES
from hipgen.doctor.model import Finding, Section

NAME = "exec"
_BUILD_FILES = ("GNUmakefile", "Makefile", "makefile", "meson.build", "configure", "configure.ac", "setup.py")


def has_own_build(root: Path) -> bool:
    """Many projects keep their build one folder down, as in src/Makefile."""
    folders = [root, *(path for path in root.iterdir() if path.is_dir() and path.name != layout.BUILD)]
    for folder in folders:
        lists = folder / layout.CMAKE_LISTS
        if os.path.isfile(lists) and not stamps.read(lists.read_bytes()):
            return True
    return any(os.path.isfile(folder / name) for folder in folders for name in _BUILD_FILES)


def own_build_section(root: Path, rocm: Section) -> Section:
    """The stand-in uses the toolchain of the `rocm` section. Which libraries it needs, the build decides."""
    findings = [
        Finding("note", "no-rocm", "it needs what rocm lacks", "", found.blocks)
        for blocks in ("build", "run")
        for found in [
            each for each in rocm.findings if each.blocks == blocks and each.code != "missing-library"
        ][:1]
    ]
    if rocm.compiler:
        findings += [*_fixed_places(root), *_openmp(rocm.compiler.path)]
    return replace(rocm, preset=NAME, findings=tuple(findings))


def _fixed_places(root: Path) -> Iterator[Finding]:
    for each in fixed_variables(str(root), "$CUDA_PATH"):
        if not each.is_safe_to_set and not (each.is_default and each.name in ROOT_VARIABLES):
            message = f"{each.path}:{each.line} fixes the place of CUDA in {each.name}"
            remedy = (
                f"""if the build stops there, run: hipgen exec -- sh -c 'make {each.name}="{each.value}"'"""
            )
            yield Finding("warning", "fixed-toolkit", message, remedy)


def _openmp(clang: str) -> Iterator[Finding]:
    if not openmp_library(clang):
        message = "Clang's OpenMP runtime is not installed, so .cu files cannot use OpenMP"
        yield Finding(
            "note", "missing-library", message, "install libomp for this Clang, or AMD's openmp-extras-dev"
        )
