"""Calls each device function that only computes, and compares its results with an NVIDIA GPU's."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tools.conformance.declarations import Overload, overloads
from tools.conformance.domains import domain_of
from tools.conformance.probes import call, without_reference
from tools.conformance.samples import SLOT, Layout, arguments, layout_of

RECORDING = Path(__file__).with_name("recorded.tsv")

_AREAS = (
    "intrinsics",
    "atomics",
    "mathematics and the C library",
    "half",
    "bfloat16",
    "FP8",
    "complex numbers",
)
# These depend on other threads, on time or on more memory than a slot. tests/warp has those of warps.
_NOT_PURE = re.compile(
    r".*(sync|shfl|sleep|clock|prof_).*|__(any|all|ballot|activemask)|r?normf?|nanf?|printf"
)
# CUDA promises these within a few units in the last place. Of all others it promises the exact result.
_APPROXIMATE = re.compile(
    r"(__|h2?)?(a?(sin|cos|tan)h?|sincos|(sin|cos|sincos)pi|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|r?cbrt|rsqrt)f?"
    r"|(r?hypot|r?norm[34]d|erfc?(inv|x)?|normcdf(inv)?|[lt]gamma|[jy][01n]|cyl_bessel_i[01])f?"
    r"|(__)?fdividef|h2?(sqrt|rcp)|cuC(mul|div|abs|fma)f?"
)
# The relative error that is allowed for those, by the bits of the fraction.
_TOLERANCES = {52: 1e-11, 23: 2e-5, 10: 2e-3, 7: 1.6e-2, 0: 0.0}

_START = """\
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
struct alignas(16) Slot { unsigned char bytes[16]; };
template <class T> __device__ T& at(Slot& slot) { return *reinterpret_cast<T*>(&slot); }
"""


class Case(NamedTuple):
    """`kinds` are the types of the slots: the result's, the object's of a member, and the parameters'."""

    overload: Overload
    kinds: tuple[str, ...]
    layouts: tuple[Layout, ...]

    @property
    def is_exact(self) -> bool:
        # ROCm rounds a multiply-add of bfloat16 twice, which can change the last bit.
        rounds_twice = self.overload.area == "bfloat16" and re.match("__h(fma|cmadd)", self.overload.name)
        return not (rounds_twice or _APPROXIMATE.fullmatch(self.overload.name))

    @property
    def arguments(self) -> bytes:
        return arguments(self.layouts[1:], self.is_exact)

    def kernel(self, name: str) -> str:
        """It goes through the samples in `Case.arguments`, and stores each result in its slot."""
        operands = [
            f"&at<{kind.rstrip('* ')}>(s[{index}])"
            if "*" in kind
            else f"at<{without_reference(kind)}>(s[{index}])"
            for index, kind in enumerate(self.kinds)
        ][1:]
        subject = operands.pop(0) if self.overload.form in ("conversion", "method") else ""
        action = call(self.overload, subject, operands)
        if self.kinds[0] != "void":
            action = f"at<{without_reference(self.kinds[0])}>(s[0]) = {action}"
        loop = f'_Pragma("unroll 1") for (; s != end; s += {len(self.kinds)})'
        return f'extern "C" __global__ void {name}(Slot* s, Slot* end) {{ {loop} {action}; }}'

    def results(self, slots: bytes) -> Iterator[tuple[Layout, int]]:
        """Each number that the calls returned or could change. All NaNs count as one."""
        width = SLOT * len(self.kinds)
        if domain := domain_of(self.overload):
            starts = range(0, len(slots), width)
            slots = b"".join(slots[at : at + width] for at in starts if domain(*self._numbers_given(at)))
        for index, (kind, layout) in enumerate(zip(self.kinds, self.layouts, strict=True)):
            if index and (kind.startswith("const") or kind[-1] not in "*&"):
                continue
            numbers = memoryview(slots).cast({8: "B", 16: "H", 32: "I", 64: "Q"}[layout.bits])  # type: ignore[call-overload]
            per_slot = 8 * SLOT // layout.bits
            for lane in range(layout.lanes):
                for bits in numbers[index * per_slot + lane :: per_slot * len(self.kinds)]:
                    yield layout, (1 << layout.bits) - 1 if layout.is_nan(bits) else bits

    def _numbers_given(self, sample: int) -> Iterator[float]:
        for index, layout in enumerate(self.layouts[1:], 1):
            start = sample + index * SLOT
            slot = int.from_bytes(self.arguments[start : start + SLOT], "little")
            for lane in range(layout.lanes):
                yield layout.decode(slot >> lane * layout.bits & (1 << layout.bits) - 1)

    def summary(self, slots: bytes) -> str:
        """What the recording keeps: a digest of exact results, and approximate ones in full."""
        if self.is_exact:
            return hashlib.sha256(repr([bits for _, bits in self.results(slots)]).encode()).hexdigest()[:12]
        return " ".join(f"{bits:x}" for _, bits in self.results(slots))

    def agrees(self, slots: bytes, recorded: str) -> bool:
        if self.is_exact:
            return self.summary(slots) == recorded
        pairs = zip(self.results(slots), recorded.split(), strict=True)
        return all(is_close(layout, bits, int(text, 16)) for (layout, bits), text in pairs)


def is_close(layout: Layout, bits: int, expected: int) -> bool:
    tolerance = _TOLERANCES[layout.fraction]
    numbers = layout.decode(bits), layout.decode(expected)
    return bits == expected or math.isclose(*numbers, rel_tol=tolerance, abs_tol=tolerance / 16)


@cache
def cases() -> dict[str, Case]:
    """By signature."""
    found = {}
    for overload in overloads(800):
        is_member = overload.form in ("conversion", "method")
        result = overload.owner if overload.form == "constructor" else overload.result
        kinds = (result, *([f"{overload.owner} &"] if is_member else []), *overload.parameters)
        layouts = [Layout(8, 0) if kind == "void" else layout_of(kind) for kind in kinds]
        is_pure = overload.area in _AREAS and not _NOT_PURE.fullmatch(overload.name) and len(kinds) > 1
        if is_pure and all(layouts) and not re.search(r"volatile|&&", " ".join(kinds)):
            found[overload.signature] = Case(overload, kinds, tuple(layout for layout in layouts if layout))
    return found


def source(chosen: dict[str, Case]) -> str:
    """CUDA code with the kernels `case0`, `case1` and so on."""
    return _START + "".join(f"{case.kernel(f'case{index}')}\n" for index, case in enumerate(chosen.values()))


def recorded() -> dict[str, str]:
    lines = RECORDING.read_text().splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
