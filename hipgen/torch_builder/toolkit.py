"""Makes the toolkit for one run of PyTorch's builder. The request and the answer are JSON."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hipgen import settings
from hipgen.base.diagnostics import emit
from hipgen.base.errors import InputError
from hipgen.base.watch import Watch
from hipgen.compile import HipCompiler, TranslationSettings, cache_folder
from hipgen.compile.store import digest
from hipgen.compile.toolkit.environment import leave_toolkit, variables
from hipgen.compile.toolkit.layout import make_toolkit
from hipgen.compile.tools import ARCHITECTURES_VARIABLE
from hipgen.doctor.rocm import find_hip_compiler
from hipgen.migrate.setup_py.ported import already_ported
from hipgen.pipeline.root import root_around
from hipgen.torch_builder.compilers import ARCHITECTURE_FLAG


def main() -> None:
    try:
        json.dump(_answer(json.load(sys.stdin)), sys.stdout)
    except InputError as error:
        emit([error.diagnostic])
        sys.exit(1)


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    named = os.environ.get(ARCHITECTURES_VARIABLE, "")
    leave_toolkit(os.environ)
    sys.path.append(os.path.dirname(request["torch"]))  # for the names that this PyTorch's hipify has
    root = root_around(Path.cwd() / "any") or Path.cwd()
    config = settings.load(root)
    rocm = config.settings.rocm
    compiler = find_hip_compiler(_architectures(named, rocm.architectures, request["flags"]))
    _check_release(compiler, request["rocm_version"])
    is_native = rocm.warp_size == "native"
    if "warp_size" not in config.text:
        folders = [*request["include_folders"], *(each[2:] for each in request["flags"] if each[:2] == "-I")]
        notes = already_ported(request["sources"], folders, Watch(os.getcwd()))
        emit(notes)
        is_native = bool(notes)
    translation = TranslationSettings(
        root=str(root),
        names=tuple(sorted(rocm.mappings.items())),
        headers=tuple(sorted(rocm.header_mappings.items())),
        native_warps=is_native,
        torch=True,
        torch_overrides=rocm.hipify_torch == "override",
    )
    cache = os.path.join(cache_folder(), "torch", digest(request["torch"], is_native)[:8])
    toolkit = make_toolkit(cache, compiler, translation, os.environ, "hipgen.torch_builder.compilers")
    toolkit.store().remove_old_stores()
    nvcc = f"{toolkit.bin}/nvcc"
    return {
        "compiler": nvcc,
        "wrappers": {path: f"{toolkit.bin}/{name}" for name, path in toolkit.host_compilers.items()},
        "variables": {
            **variables(toolkit, os.environ, is_architecture_named=False),
            "PYTORCH_NVCC": nvcc,
            "PYTORCH_ROCM_ARCH": ";".join(compiler.architectures),
        },
    }


def _architectures(named: str, configured: Sequence[str], flags: Sequence[str]) -> Sequence[str]:
    """The user's choice comes before the project's."""
    chosen = re.findall(r"[^;,\s]+", named or os.environ.get("PYTORCH_ROCM_ARCH", ""))
    in_flags = [
        name for flag in flags if (found := ARCHITECTURE_FLAG.match(flag)) for name in found[1].split(",")
    ]
    return chosen or configured or [name for name in in_flags if name != "native"]


def _check_release(compiler: HipCompiler, torch_release: str) -> None:
    """Each major release has a runtime of its own, and PyTorch's streams mean nothing to another one."""
    if compiler.rocm_version.partition(".")[0] != torch_release.partition(".")[0]:
        message = (
            f"PyTorch is built for ROCm {torch_release}, and the compiler is of ROCm {compiler.rocm_version}"
        )
        remedy = "set ROCM_PATH to the matching ROCm, or install the matching PyTorch"
        raise InputError(message, code="wrong-torch", remedy=remedy)
