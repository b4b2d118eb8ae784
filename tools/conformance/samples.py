"""The arguments with which a function's values are compared: edge cases, then seeded random ones."""

from __future__ import annotations

import itertools
import math
import random
import re
import struct
from functools import cache
from typing import NamedTuple

SLOT = 16  # Every argument and result has this many bytes to itself.
EXACT_SAMPLES, APPROXIMATE_SAMPLES = 1024, 20


class Layout(NamedTuple):
    """`lanes` numbers of `bits` bits each. A real number has `fraction` bits after its point."""

    bits: int
    lanes: int = 1
    fraction: int = 0
    choices: int = 0  # An enumeration has this many values.

    def is_nan(self, bits: int) -> bool:
        magnitude = bits & ((1 << self.bits - 1) - 1)
        return self.fraction > 0 and magnitude > (1 << self.bits - 1) - (1 << self.fraction)

    def encode(self, value: float) -> int:
        if self.bits == 64:
            return int.from_bytes(struct.pack("<d", value), "little")
        is_half = self.fraction == 10
        if abs(value) > (65519 if is_half else 3.4028235e38):
            value = math.copysign(math.inf, value)
        bits = int.from_bytes(struct.pack("<e" if is_half else "<f", value), "little")
        return bits >> 16 if self.fraction == 7 else bits

    def decode(self, bits: int) -> float:
        if not self.fraction:
            return bits
        code, bits = {52: ("<d", bits), 23: ("<f", bits), 10: ("<e", bits), 7: ("<f", bits << 16)}[
            self.fraction
        ]
        return float(struct.unpack(code, bits.to_bytes(struct.calcsize(code), "little"))[0])


_SCALARS = {
    "bool|__nv_saturation_t|__nv_fp8_interpretation_t": Layout(8, choices=2),
    "cudaRoundMode": Layout(8, choices=4),
    "char|__nv_fp8_(storage_t|e.m.)": Layout(8),
    "short|__nv_fp8x2_(storage_t|e.m.)": Layout(16),
    "int|__nv_fp8x4_e.m.": Layout(32),
    "long ?long|long": Layout(64),
    "float": Layout(32, fraction=23),
    "double": Layout(64, fraction=52),
    "__half": Layout(16, fraction=10),
    "__nv_bfloat16": Layout(16, fraction=7),
    "cu(Float)?Complex": Layout(32, 2, 23),
    "cuDoubleComplex": Layout(64, 2, 52),
}
_EDGES = (
    0.0,
    -0.0,
    1.0,
    -1.0,
    math.inf,
    -math.inf,
    math.nan,
    0.5,
    1.5,
    -2.5,
    0.3,
    255.5,
    448.0,
    464.0,
    57344.0,
    61440.0,
    65504.0,
    2.0**31,
    -(2.0**31),
    2.0**32,
    2.0**63,
    -(2.0**63),
    2.0**64,
    2.0**-10,
    2.0**-17,
)


def layout_of(kind: str) -> Layout | None:
    """None for a type whose values cannot be compared."""
    name = re.sub(r"\b(const|volatile|signed|unsigned) |_raw|[*&]", "", kind).strip()
    for pattern, layout in _SCALARS.items():
        if found := re.fullmatch(rf"u?(?:{pattern})(?P<lanes>[1-4])?", name):
            layout = layout._replace(lanes=int(found["lanes"] or layout.lanes))
            return layout if layout.bits * layout.lanes <= 8 * SLOT else None
    return None


@cache
def arguments(layouts: tuple[Layout, ...], is_exact: bool) -> bytes:
    """For each sample, an empty slot for the result and then a slot for each argument."""
    chance = random.Random(repr(layouts))
    count = EXACT_SAMPLES if is_exact else APPROXIMATE_SAMPLES
    edges = [_edges(layout) if is_exact else _edges(layout)[:7] for layout in layouts]
    rows = list(itertools.product(*edges)) if len(layouts) <= 3 else []
    rows = [row for row in rows if chance.random() * len(rows) < count / 2][:count]
    draw = _any_number if is_exact else _moderate_number
    rows += [tuple(draw(layout, chance) for layout in layouts) for _ in range(count - len(rows))]
    data = bytearray()
    for row in rows:
        data += bytes(SLOT)
        for layout, first in zip(layouts, row, strict=True):
            lanes = [first, *(draw(layout, chance) for _ in range(layout.lanes - 1))]
            data += sum(lane << index * layout.bits for index, lane in enumerate(lanes)).to_bytes(
                SLOT, "little"
            )
    return bytes(data)


@cache
def _edges(layout: Layout) -> list[int]:
    top = 1 << layout.bits - 1
    if layout.choices:
        return list(range(layout.choices))
    if layout.fraction:
        smallest_normal, largest = 1 << layout.fraction, top - (1 << layout.fraction) - 1
        return [*map(layout.encode, _EDGES), 1, top + 1, smallest_normal, largest, top + largest]
    patterns = (0x8000_8000, 0x7FFF_7FFF, 0x8080_8080, 0x7F7F_7F7F, 0x0100_0001, 0x0101_0001)
    return [value % (2 * top) for value in (0, 1, 2, 3, 4, 5, 8, 31, 32, 33, -1, -2, top, top - 1, *patterns)]


def _any_number(layout: Layout, chance: random.Random) -> int:
    kind = chance.random()
    if layout.choices or kind < 0.1:
        edges = _edges(layout)
        return edges[int(chance.random() * len(edges))]
    if not layout.fraction:
        return chance.getrandbits(layout.bits) >> (int(chance.random() * layout.bits) if kind < 0.5 else 0)
    if kind < 0.4:
        bits = chance.getrandbits(layout.bits)
        return layout.encode(math.nan) if layout.is_nan(bits) else bits
    # A number with few digits often lies halfway between two results, and its neighbours nearly so.
    digits = 1 + int(chance.random() * (13 if kind < 0.7 else 53))
    value = math.ldexp(chance.getrandbits(digits) | 1, int(chance.random() * 24) - 10 - digits)
    bits = layout.encode(value if chance.getrandbits(1) else -value)
    return bits ^ (chance.random() < 0.25)


def _moderate_number(layout: Layout, chance: random.Random) -> int:
    if not layout.fraction:
        return chance.getrandbits(2)
    return layout.encode((chance.random() * 1.25 - 0.25) * (4 if chance.getrandbits(1) else 1))
