"""Every form of the matrix instructions and of wmma, as CUDA kernels, with their inputs.

A kernel gives each warp a slot of four regions: the operands A, B and C, and the results. A warp whose slot
is marked as idle leaves at once.
"""

import random
import struct
from dataclasses import dataclass
from functools import cache
from itertools import product

REGION = 1024
SLOT = 4 * REGION
FRAGMENTS_AT = 512
KINDS = ("integers", "random", "largest", "smallest")

BITS = {
    "f16": 16,
    "bf16": 16,
    "tf32": 32,
    "f32": 32,
    "f64": 64,
    "s32": 32,
    "s8": 8,
    "u8": 8,
    "s4": 4,
    "u4": 4,
    "b1": 1,
    "e4m3": 8,
    "e5m2": 8,
}
# The widths of the exponent and of the fraction.
FLOATS = {
    "f16": (5, 10),
    "bf16": (8, 7),
    "tf32": (8, 23),
    "f32": (8, 23),
    "f64": (11, 52),
    "e4m3": (4, 3),
    "e5m2": (5, 2),
}


@dataclass(frozen=True)
class Form:
    name: str
    body: str
    a: str = "s32"
    b: str = "s32"
    c: str = "s32"
    d: str = "s32"
    depth: int = 0


def _float_bits(element, value):
    """For zero and for values that are normal in `element`; the fraction is cut off."""
    exponent_bits, fraction_bits = FLOATS[element]
    (double,) = struct.unpack("Q", struct.pack("d", value))
    exponent = (double >> 52 & 0x7FF) - 1023 + (1 << exponent_bits - 1) - 1
    magnitude = exponent << fraction_bits | (double & (1 << 52) - 1) >> 52 - fraction_bits
    return (double >> 63) << exponent_bits + fraction_bits | (magnitude if exponent > 0 else 0)


def _element(element, operand, kind, draw):
    """Only the kind "random" gives sums that are rounded."""
    bits = BITS[element]
    sign, pick = 1 << bits - 1, lambda values: values[int(draw() * len(values))]
    if element not in FLOATS:
        if kind in ("integers", "random"):
            return int(draw() * (1 << (20 if (operand, kind) == ("c", "integers") else bits)))
        return pick([sign - 1, sign, 2 * sign - 1] if kind == "largest" else [0, 1, sign, 2 * sign - 1])
    exponent_bits, fraction_bits = FLOATS[element]
    if kind == "random":
        return _float_bits(element, 2 * draw() - 1)
    if kind == "largest" and draw() < 0.02:
        infinity = (1 << exponent_bits) - 1 << fraction_bits
        return sign - 1 if element == "e4m3" else pick([infinity, sign | infinity, sign - 1])
    if kind == "smallest" and operand != "b":
        step = 1 << 13 if element == "tf32" else 1
        return pick([0, sign, step, sign | step, 3 * step]) if operand == "a" else 0
    return _float_bits(element, pick([-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0]))


@cache
def _region(element, operand, kind):
    draw, bits = random.Random(f"{element} {operand} {kind}").random, BITS[element]
    packed = sum(_element(element, operand, kind, draw) << at for at in range(0, 32 * REGION, bits))
    return packed.to_bytes(4 * REGION, "little")


def slot(form, kind):
    """The bytes that a warp starts with. It is idle if `kind` is None."""
    if kind is None:
        return b"\xff" * 4 * SLOT
    operands = zip((form.a, form.b, form.c), "abc", strict=True)
    return b"".join(_region(element, operand, kind) for element, operand in operands) + bytes(4 * REGION)


def _mma(shape, d, a, b, c, layouts="row.col", before="", after=""):
    m, n, k = shape
    lanes = 8 if (k, a) == (4, "f16") else 32
    word, width = ("double", 64) if a == "f64" else ("unsigned", 32)
    sizes = {"d": m * n * BITS[d], "a": m * k * BITS[a], "b": n * k * BITS[b], "c": m * n * BITS[c]}
    lists, operands, count = [], {}, 0
    for (name, size), element in zip(sizes.items(), (d, a, b, c), strict=True):
        cast, letter = ("float", "f") if element == "f32" else (word, "d" if width == 64 else "r")
        registers = range(size // lanes // width)
        lists.append("{" + ", ".join(f"%{count + each}" for each in registers) + "}")
        operands[name] = ", ".join(
            f'"{"=" * (name == "d")}{letter}"((({cast}*){name})[lane * 8 + {each}])' for each in registers
        )
        count += len(registers)
    name = f"mma.sync.aligned.m{m}n{n}k{k}.{layouts}{before}.{d}.{a}.{b}.{c}{after}"
    inputs = ", ".join(operands[each] for each in "abc")
    return Form(
        name, f'asm volatile("{name} {", ".join(lists)};" : {operands["d"]} : {inputs});', a, b, c, d, k
    )


def _products():
    for layouts in ("row.col", "row.row", "col.col", "col.row"):
        yield _mma((8, 8, 4), "f32", "f16", "f16", "f32", layouts)
    yield _mma((8, 8, 4), "f16", "f16", "f16", "f16")
    yield _mma((8, 8, 4), "f32", "f16", "f16", "f16")
    for k, (element, sums) in product((8, 16), [("f16", "f32"), ("f16", "f16"), ("bf16", "f32")]):
        yield _mma((16, 8, k), sums, element, element, sums)
    yield from (_mma((16, 8, k), "f32", "tf32", "tf32", "f32") for k in (4, 8))
    for shape in [(8, 8, 4), (16, 8, 4), (16, 8, 8), (16, 8, 16)]:
        yield _mma(shape, "f64", "f64", "f64", "f64")
    yield from (_mma((16, 8, 32), "f32", a, b, "f32") for a, b in [("e4m3", "e5m2"), ("e5m2", "e4m3")])
    for bits in (8, 4, 1):
        signed, unsigned, k = f"s{bits}", f"u{bits}", 128 // bits
        for shape in [(8, 8, k), (16, 8, k), (16, 8, 2 * k)]:
            if bits == 1:
                yield from (
                    _mma(shape, "s32", "b1", "b1", "s32", after=f".{op}.popc") for op in ("xor", "and")
                )
            else:
                yield _mma(shape, "s32", signed, signed, "s32")
                yield _mma(shape, "s32", unsigned, unsigned, "s32")
        if bits > 1:
            yield _mma(shape, "s32", signed, unsigned, "s32")
            yield _mma(shape, "s32", unsigned, signed, "s32", before=".satfinite")
            yield _mma(shape, "s32", signed, signed, "s32", before=".satfinite")


def _moves():
    for count, turned in product((1, 2, 4), ("", ".trans")):
        suffix = f"sync.aligned.m8n8.x{count}{turned}.shared.b16"
        registers = "{" + ", ".join(f"%{each}" for each in range(count)) + "}"
        outputs = ", ".join(f'"=r"(d[lane * 4 + {each}])' for each in range(count))
        inputs = ", ".join(f'"r"(b[lane * 4 + {each}])' for each in range(count))
        load = (
            f'asm volatile("ldmatrix.{suffix} {registers}, [%{count}];" : {outputs} : "r"(row) : "memory");'
        )
        store = (
            f'asm volatile("stmatrix.{suffix} [%{count}], {registers};" :: {inputs}, "r"(row) : "memory");'
        )
        yield Form(f"ldmatrix.{suffix}", f"SHARED_ROWS {load}")
        yield Form(f"stmatrix.{suffix}", f"SHARED_ROWS {store} copy_rows(d, rows);")
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield Form(name, f'asm volatile("{name} %0, %1;" : "=r"(d[lane]) : "r"(a[lane]));')


_SPELLINGS = {
    "f16": "half",
    "bf16": "__nv_bfloat16",
    "f32": "float",
    "f64": "double",
    "s32": "int",
    "tf32": "precision::tf32",
}
_SPELLINGS |= {"s8": "signed char", "u8": "unsigned char"}
_SPELLINGS |= {element: f"experimental::precision::{element}" for element in ("s4", "u4", "b1")}


def _wmma(shape, element, sums, layouts, call="mma_sync(sum, x, y, z)", label=""):
    m, n, k = shape
    a, b, c = (f"{each}_major" for each in layouts.split("."))
    fragment = f"fragment<{{}}, {m}, {n}, {k}, {{}}>".format
    stored = {"tf32": "float", "s4": "void", "u4": "void", "b1": "void"}.get(element, _SPELLINGS[element])
    gap = 128 // BITS[element]
    a_stride, b_stride = (max(side, gap) + gap for side in (k if a[0] == "r" else m, n if b[0] == "r" else k))
    c_stride = (n if c[0] == "r" else m) + 8
    body = f"""using namespace nvcuda::wmma;
  {fragment("matrix_a", f"{_SPELLINGS[element]}, {a}")} x;
  {fragment("matrix_b", f"{_SPELLINGS[element]}, {b}")} y;
  {fragment("accumulator", _SPELLINGS[sums])} z, sum;
  load_matrix_sync(x, (const {stored}*)a, {a_stride});
  load_matrix_sync(y, (const {stored}*)b, {b_stride});
  load_matrix_sync(z, (const {_SPELLINGS[sums]}*)c, {c_stride}, mem_{c});
  {call};
  store_matrix_sync(({_SPELLINGS[sums]}*)d, sum, {c_stride}, mem_{c});
  show(d + {FRAGMENTS_AT}, x, y, z);"""
    name = f"wmma.m{m}n{n}k{k}.{layouts}.{element}.{sums}{label}"
    return Form(name, body, element, element, sums, sums, k)


def _fragments():
    both = ("row.col.row", "col.row.col")
    for shape in [(16, 16, 16), (32, 8, 16), (8, 32, 16)]:
        for (element, sums), layouts in product([("f16", "f32"), ("bf16", "f32"), ("s8", "s32")], both):
            yield _wmma(shape, element, sums, layouts)
        yield _wmma(shape, "f16", "f16", "row.row.col")
        yield _wmma(shape, "u8", "s32", "col.col.row", "mma_sync(sum, x, y, z, true)", ".satf")
    for layouts in both:
        yield _wmma((16, 16, 8), "tf32", "f32", layouts)
        yield _wmma((8, 8, 4), "f64", "f64", layouts)
    yield _wmma(
        (16, 16, 16), "f16", "f32", both[0], "fill_fragment(y, 2.0f); mma_sync(sum, x, y, z)", ".fill"
    )
    rounding = "for (float& each : x.x) each = __float_to_tf32(each); mma_sync(sum, x, y, z)"
    yield _wmma((16, 16, 8), "tf32", "f32", both[0], rounding, ".rounded")
    yield _wmma((8, 8, 32), "u4", "s32", "row.col.col")
    yield _wmma((8, 8, 32), "s4", "s32", both[0])
    yield _wmma((8, 8, 32), "s4", "s32", both[0], "fill_fragment(y, -3); mma_sync(sum, x, y, z)", ".fill")
    yield _wmma((8, 8, 128), "b1", "s32", both[0], "bmma_sync(sum, x, y, z)")
    conjunction = "fill_fragment(x, 1); bmma_sync(sum, x, y, z, experimental::bmmaBitOpAND)"
    yield _wmma((8, 8, 128), "b1", "s32", both[0], conjunction, ".and")


FORMS = {form.name: form for form in (*_products(), *_moves(), *_fragments())}


def source():
    """Defines `kernels`, in the order of FORMS."""
    kernels = "".join(f"KERNEL(form_{at}, {form.body})\n" for at, form in enumerate(FORMS.values()))
    names = ", ".join(f"form_{at}" for at in range(len(FORMS)))
    constants = f"constexpr unsigned kRegion = {REGION};\n"
    return f'{constants}#include "slots.cuh"\n{kernels}void (*const kernels[])(unsigned*) = {{{names}}};\n'
