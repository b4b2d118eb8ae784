"""GPU architectures: the names that users write, and what is known of each target."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hipgen.base.errors import InputError
from hipgen.base.resources import DATA

NATIVE = "native"
# Words of a product name that do not decide its target. CMake gets the same pattern.
PRODUCT_NOISE = (
    "amd|radeon|instinct|graphics|nvidia|geforce|tesla|pro|rtx|gtx|rx|xtx|xt|gre|ti ?super|super|ti$|[ _-]"
)

_AMD_TARGET = re.compile(r"(gfx[0-9a-f]+|gfx[0-9-]+-generic)((?::(?:xnack|sramecc)[+-])*)")
_NVIDIA_TARGET = re.compile(r"(sm_?|compute_?)?([0-9]{1,2})\.?([0-9])([af]?)(-real|-virtual)?")
# Targets that may be newer than the table are left for the compiler to judge.
_FUTURE_TARGET = re.compile(
    r"gfx(95|11[5-9]|1[2-9][0-9a-f])[0-9a-f]|gfx1[1-9](-[0-9])?-generic|sm_1[0-9][0-9]"
)


class Architecture(NamedTuple):
    backend: str  # "cuda" or "rocm"; "" for `native`, which suits both
    name: str  # as CMAKE_CUDA_ARCHITECTURES or CMAKE_HIP_ARCHITECTURES takes it


class Device(NamedTuple):
    """A row of data/devices.tsv, which explains the columns."""

    target: str
    wave: int
    shared_bytes: int
    since: str
    dropped: str
    rocblas: str
    last_rocblas: str
    overrides: tuple[str, ...]
    integrated: bool
    products: tuple[str, ...]


@cache
def devices() -> Mapping[str, Device]:
    """Every known target, by its `gfx` or `sm_` name."""
    lines = (DATA / "devices.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")][1:]
    return {row[0]: _device(row) for row in rows}


def _device(row: list[str]) -> Device:
    target, wave, shared, since, dropped, rocblas, overrides, integrated, products = row
    first_rocblas, _, last_rocblas = rocblas.partition("-")
    return Device(
        target=target,
        wave=int(wave),
        shared_bytes=int(shared) * 1024,
        since=since,
        dropped=dropped,
        rocblas=first_rocblas,
        last_rocblas=last_rocblas,
        overrides=tuple(filter(None, overrides.split(", "))),
        integrated=bool(integrated),
        products=tuple(filter(None, products.split(", "))),
    )


def device(name: str) -> Device | None:
    """The facts of a resolved name such as `gfx90a:xnack+` or `90a-real`; None if there are none."""
    number = re.match("[0-9]+", name)
    return devices().get(f"sm_{number[0]}" if number else name.partition(":")[0])


def product_key(name: str) -> str:
    """`AMD Radeon RX 7900 XTX` and `rx7900` both give `7900`."""
    return re.sub(PRODUCT_NOISE, "", name.lower())


@cache
def products() -> Mapping[str, str]:
    """Targets by product key."""
    return {product_key(name): known.target for known in devices().values() for name in known.products}


def resolve(name: str) -> Architecture:
    """Read a target, `native` or a product name, in any letter case."""
    text = name.strip().lower()
    if text == NATIVE:
        return Architecture("", NATIVE)
    if text in ("all", "all-major"):
        return Architecture("cuda", text)
    text = products().get(product_key(text), text)
    if (amd := _AMD_TARGET.fullmatch(text)) and _is_target(amd[1]):
        return Architecture("rocm", text)
    if nvidia := _NVIDIA_TARGET.fullmatch(text):
        prefix, major, minor, variant, kind = nvidia.groups("")
        if _is_target(f"sm_{major}{minor}"):
            kind = kind or ("-virtual" if prefix.startswith("compute") else "")
            return Architecture("cuda", f"{major}{minor}{variant}{kind}")
    raise InputError(f"unknown GPU architecture '{name}'", code="unknown-architecture", remedy=_remedy(name))


def _is_target(target: str) -> bool:
    return target in devices() or bool(_FUTURE_TARGET.fullmatch(target))


def _remedy(name: str) -> str:
    from difflib import get_close_matches

    spellings = {
        product_key(spelling): spelling
        for known in devices().values()
        for spelling in (known.target, *known.products)
    }
    if close := get_close_matches(product_key(name), spellings, n=1, cutoff=0.7):
        return f"did you mean '{spellings[close[0]]}'?"
    return "name a target (gfx90a, gfx11-generic, sm_90), a product (780M, MI300X, H100) or 'native'"


def override_target(version: str) -> str | None:
    """The target that a value of HSA_OVERRIDE_GFX_VERSION stands for: `9.0.10` is gfx90a."""
    parts = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{1,2})", version)
    return f"gfx{int(parts[1])}{int(parts[2]):x}{int(parts[3]):x}" if parts else None
