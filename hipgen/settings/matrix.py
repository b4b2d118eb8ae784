"""The `[matrix]` section: which jobs `hipgen matrix` gives."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from hipgen.base.errors import InputError
from hipgen.settings import checks
from hipgen.settings.schema import SettingError, option, required

PresetName = Literal["cpu", "cuda", "rocm", "zluda", "hip-nvidia"]
Strings = tuple[str, ...]

# Both services expand `$` in any value, and GitLab has no way to escape it everywhere.
NOT_IN_A_WORKFLOW = re.compile(r"[$\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def _text(value: str) -> None:
    found = NOT_IN_A_WORKFLOW.search(value)
    if found:
        raise SettingError(f"cannot hold {value!r}: CI services do not pass {found[0]!r} on as text")
    if not value.strip() or value.startswith("-"):
        raise SettingError(f"cannot hold {value!r}", "it must not be empty or start with '-'")


def _image(value: str) -> None:
    if not re.fullmatch(r"\w[\w./:@-]*", value, re.ASCII):
        raise SettingError(f"cannot hold {value!r}", "name a container image, as in ubuntu:24.04")


def _package(value: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+(=[\w+.:~-]+)?", value, re.ASCII):
        raise SettingError(f"cannot hold {value!r}", "name one package as apt does, such as zlib1g-dev")


def _variable(value: str) -> None:
    if not re.match(r"[A-Za-z_]\w*=", value, re.ASCII):
        raise SettingError(f"cannot hold {value!r}", "write NAME=value, without -D")
    _text(value)


def _check_architecture(name: str, vendor: str) -> None:
    from hipgen.catalog.architectures import resolve

    try:
        found = resolve(name).backend
    except InputError as error:
        raise SettingError(f"cannot hold {name!r}", error.diagnostic.remedy, ("architectures",)) from None
    if found not in ("", vendor):
        raise SettingError(f"cannot hold {name!r}", f'use backend = "{found}" for it', ("architectures",))


@dataclass(frozen=True, kw_only=True)
class IncludedJob:
    backend: PresetName = required("What to build, as `hipgen build --backend` names it.")
    version: str = option("", "The toolkit version; by default the first that fits.", checks.version)
    architectures: Strings = option((), "Its targets; by default those of the backend.")
    image: str = option("", "A container image with apt, in place of the toolkit's.", _image)
    runner: Strings = option((), "The labels (GitHub) or tags (GitLab) of the runner.", _text)
    gpu: bool = option(False, "The runner has a GPU, so GPU tests run and may not skip.")
    variables: Strings = option((), "CMake variables, as `NAME=value`.", _variable)

    def __post_init__(self) -> None:
        if self.backend == "cpu":
            for name in ("version", "architectures", "gpu"):
                if getattr(self, name):
                    raise SettingError("does not apply to the CPU backend", "remove it", (name,))
        if self.gpu and not self.runner:
            raise SettingError("needs 'runner'", "name the runner that has the GPU", ("gpu",))
        for name in self.architectures:
            _check_architecture(name, "rocm" if self.backend == "rocm" else "cuda")


@dataclass(frozen=True, kw_only=True)
class ExcludedJob:
    backend: PresetName = required("The backend whose derived jobs to drop.")
    version: str = option("", "Drop only this toolkit version; `12` covers all of 12.x.", checks.version)


@dataclass(frozen=True, kw_only=True)
class MatrixSettings:
    cuda: Strings = option((), "CUDA versions, one job each; by default the first that fits.", checks.version)
    rocm: Strings = option((), "ROCm versions, one job each; by default the first that fits.", checks.version)
    include: tuple[IncludedJob, ...] = option((), "Jobs to add.")
    exclude: tuple[ExcludedJob, ...] = option((), "Derived jobs to drop.")
    packages: Strings = option((), "More apt packages for every job.", _package)
    requirement: str = option("", "What pip installs hipgen from in a workflow, such as a git URL.", _text)
