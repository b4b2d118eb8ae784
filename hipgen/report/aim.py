"""The ROCm release and the GPUs that a report is about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hipgen.base.errors import InputError
from hipgen.catalog import architectures
from hipgen.settings.model import Settings

# What HipgenArchitectures.cmake builds for where there is no GPU.
_DEFAULT_TARGETS = ("gfx90a", "gfx1030")
_USUAL_SHARED_BYTES = 64 * 1024


class Aim(NamedTuple):
    rocm_version: str
    targets: tuple[str, ...]
    native_warps: bool

    def shared_limit(self) -> tuple[int, str]:
        """The least shared memory that a block can have, and the target that has so little."""
        devices = {target: architectures.device(target) for target in self.targets}
        limits = [(one.shared_bytes if one else _USUAL_SHARED_BYTES, name) for name, one in devices.items()]
        return min(limits, key=lambda limit: limit[0])

    def has_wide_waves(self) -> bool:
        return any(device is None or device.wave > 32 for device in map(architectures.device, self.targets))


def aim_of(settings: Settings, asked: Sequence[str] = ()) -> Aim:
    """`native` stands for the defaults, since a report is the same on every machine."""
    targets: list[str] = []
    for name in asked or settings.rocm.architectures:
        found = architectures.resolve(name)
        if found.backend == "cuda":
            message = f"'{name}' is an NVIDIA GPU, and the report is about ROCm"
            raise InputError(message, code="unknown-architecture", remedy="name one such as gfx90a or MI300X")
        targets += [found.name.partition(":")[0]] if found.backend else _DEFAULT_TARGETS
    unique = tuple(dict.fromkeys(targets or _DEFAULT_TARGETS))
    return Aim(settings.report.rocm_version, unique, settings.rocm.warp_size == "native")


def release(version: str) -> tuple[int, int]:
    major, minor, *_ = map(int, f"{version}.0".split("."))
    return major, minor
