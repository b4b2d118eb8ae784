"""Whether `hipgen exec` can run the tree's own build here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hipgen.compile.link import openmp_library
from hipgen.compile.makefiles import fixed_variables
from hipgen.compile.toolkit.environment import ROOT_VARIABLES
from hipgen.doctor.model import Diagnosis, Section

NAME = "exec"


def own_build_section(root: Path, rocm: Section) -> Section:
    """The stand-in uses the toolchain of the `rocm` section. Which libraries it needs, the build decides."""
    findings = [
        Diagnosis("note", "no-rocm", "it needs what rocm lacks", "", found.blocks)
        for blocks in ("build", "run")
        for found in [
            each for each in rocm.findings if each.blocks == blocks and each.code != "missing-library"
        ][:1]
    ]
    if rocm.compiler:
        findings += [*_fixed_places(root), *_openmp(rocm.compiler.path)]
    return replace(rocm, preset=NAME, findings=tuple(findings))


def _fixed_places(root: Path) -> Iterator[Diagnosis]:
    for each in fixed_variables(str(root), "$CUDA_PATH"):
        if not each.is_safe_to_set and not (each.is_default and each.name in ROOT_VARIABLES):
            message = f"{each.path}:{each.line} fixes the place of CUDA in {each.name}"
            remedy = (
                f"""if the build stops there, run: hipgen exec -- sh -c 'make {each.name}="{each.value}"'"""
            )
            yield Diagnosis("warning", "fixed-toolkit", message, remedy)


def _openmp(clang: str) -> Iterator[Diagnosis]:
    if not openmp_library(clang):
        message = "Clang's OpenMP runtime is not installed, so .cu files cannot use OpenMP"
        yield Diagnosis(
            "note", "missing-library", message, "install libomp for this Clang, or AMD's openmp-extras-dev"
        )
