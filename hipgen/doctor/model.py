"""What doctor reports. The field names are the keys of `--json`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from hipgen.base.diagnostics import Level


@dataclass(frozen=True)
class Diagnosis:
    level: Level
    code: str
    message: str
    remedy: str = ""
    blocks: Literal["build", "run"] | None = None


@dataclass(frozen=True)
class Compiler:
    name: str
    version: str
    path: str


@dataclass(frozen=True)
class InstalledToolkit:
    name: str
    version: str
    root: str


@dataclass(frozen=True)
class Gpu:
    name: str
    target: str  # gfx1103 or sm_90; "" if unknown
    memory_mib: int = 0
    integrated: bool = False


@dataclass(frozen=True)
class Driver:
    name: str
    version: str = ""
    cuda_version: str = ""  # the newest CUDA that it runs


@dataclass(frozen=True)
class Hardware:
    """One vendor's driver and GPUs, and what keeps them from working."""

    driver: Driver | None = None
    devices: tuple[Gpu, ...] = ()
    findings: tuple[Diagnosis, ...] = ()


@dataclass(frozen=True)
class NeededLibrary:
    key: str
    name: str
    needed_by: str
    optional: bool = False
    install: str = ""
    found: bool | None = None  # None if it was not looked for, since the toolchain is missing
    path: str = ""


@dataclass(frozen=True)
class Section:
    """All that is known of one preset."""

    preset: str
    compiler: Compiler | None = None
    toolkit: InstalledToolkit | None = None
    searched: tuple[str, ...] = ()
    architectures: tuple[str, ...] = ()
    libraries: tuple[NeededLibrary, ...] = ()
    driver: Driver | None = None
    devices: tuple[Gpu, ...] = ()
    findings: tuple[Diagnosis, ...] = ()

    @property
    def can_build(self) -> bool:
        return all(finding.blocks != "build" for finding in self.findings)

    @property
    def can_run(self) -> bool:
        """Whether a binary for this preset would run here, wherever it was built."""
        return all(finding.blocks != "run" for finding in self.findings)


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall("[0-9]+", version))
