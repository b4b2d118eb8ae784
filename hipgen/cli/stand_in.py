"""What `hipgen exec` and `hipgen env` share: the toolkit for this folder, and its environment."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hipgen import settings
from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.catalog.names import layer_files
from hipgen.compile import TranslationSettings, cache_folder
from hipgen.compile.makefiles import FixedVariable, fixed_in_cmake, fixed_variables, make_flags
from hipgen.compile.toolkit import Toolkit
from hipgen.compile.toolkit.environment import variables
from hipgen.compile.toolkit.layout import CMAKE_TOOLCHAIN, make_toolkit
from hipgen.doctor.rocm import find_hip_compiler
from hipgen.pipeline.root import root_around


class StandIn(NamedTuple):
    toolkit: Toolkit
    variables: dict[str, str]
    fixed_variables: list[FixedVariable]  # those of the Makefiles that hipgen could not set


def set_up(architectures: Sequence[str], folder: str) -> StandIn:
    if sys.platform != "linux":
        raise InputError("this command needs Linux", code="usage", remedy="use 'hipgen build'")
    here = Path(folder).resolve()
    root = root_around(here / "any") or here
    rocm = settings.load(root).settings.rocm
    architectures = architectures or rocm.architectures
    translation = TranslationSettings.of(rocm, torch=rocm.hipify_torch in ("on", "override"))
    # Projects with no settings of their own share one toolkit.
    if translation != TranslationSettings() or any(map(os.path.lexists, layer_files(root, False))):
        translation = translation._replace(root=str(root))
    toolkit = make_toolkit(cache_folder(), find_hip_compiler(architectures), translation, os.environ)
    toolkit.store().remove_old_stores()
    found = variables(toolkit, os.environ, is_architecture_named=bool(architectures))
    fixed = fixed_variables(folder, toolkit.folder)
    fixed = [each for each in fixed if not (each.is_default and each.name in found)]
    if taken := [each for each in fixed if each.is_safe_to_set]:
        found["MAKEFLAGS"] = make_flags(taken, os.environ.get("MAKEFLAGS", ""))
    emit(
        Diagnostic(
            each.path, each.line, "note", "fixed-toolkit", f"Make gets {each.name}={each.value} instead"
        )
        for each in taken
    )
    if (in_cmake := next(fixed_in_cmake(folder), None)) and not os.environ.get("CMAKE_TOOLCHAIN_FILE"):
        name, path, line = in_cmake
        found["CMAKE_TOOLCHAIN_FILE"] = f"{toolkit.folder}/{CMAKE_TOOLCHAIN}"
        emit(
            [
                Diagnostic(
                    path, line, "note", "fixed-toolkit", f"a toolchain file points {name} at the toolkit"
                )
            ]
        )
    return StandIn(toolkit, found, [each for each in fixed if not each.is_safe_to_set])
