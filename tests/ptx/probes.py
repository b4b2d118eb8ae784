"""CUDA programs that try every form in hipgen/data/ptx, and what is kept of their results."""

import hashlib
import re
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from hipgen.port.ptx.records import Form, names, records, width

PROGRAMS = Path(__file__).parent / "programs"
RECORDING = Path(__file__).parent / "recorded.txt"
CASES = 768
# Of an approximate form, the values of these cases are kept: each edge, and random ones.
KEPT_CASES = [*range(48, 72), *range(576, 672)]
# These forms need others around them, so the programs written by hand have them.
BY_HAND = re.compile(r"cvta|isspacep|cp\.async|mbarrier|bar(rier)?(\.cta)?\.(sync|arrive)")
# These end the program.
NOT_RUN = {"trap", "brkpt"}
# The first has an opaque result. With nvcc 13.0, the second gives wrong sums in the upper half.
NOT_COMPARED = ("createpolicy", "red.shared.add.noftz.bf16x2")

_PROBES_IN_A_PROGRAM = 300
_KINDS = {
    "f16": "kF16",
    "bf16": "kBF16",
    "f32": "kF32",
    "f64": "kF64",
    "f16x2": "kF16x2",
    "bf16x2": "kBF16x2",
}
_KINDS |= {"u16x2": "kBits16x2", "s16x2": "kBits16x2", "tf32": "kF32"}
_REGISTERS = {8: ("u16", "h"), 16: ("u16", "h"), 32: ("u32", "r"), 64: ("u64", "l")}
_IMMEDIATES = {"barrier": "0", "fraction": "0.5", "members": "0xffffffff", "duration": "20", "constant": "1"}
_TABLES = [0xCA, 0x96, 0xE8, 0xEA, 0x1B, 0x80, 0xFE, 0x35]
_QUALIFIERS = {
    "ld": """- global shared local weak.global.ca global.cg.L2::64B global.cs.L2::128B global.lu
        global.cv.L2::256B
        global.nc.L1::no_allocate global.L1::evict_normal.L2::cache_hint global.L1::evict_unchanged
        global.L1::evict_first global.L1::evict_last volatile.shared volatile relaxed.cta.shared::cta
        global.acquire.gpu acquire.sys""",
    "ldu": "- global",
    "st": """- global shared local weak.global.wb global.cg global.cs global.wt global.L1::no_allocate
        global.L1::evict_normal.L2::cache_hint global.L1::evict_unchanged global.L1::evict_first
        global.L1::evict_last volatile.shared volatile relaxed.cta.shared global.release.gpu release.sys""",
    "atom": "- global shared relaxed.cta.shared acquire.gpu.global release.sys acq_rel.gpu",
    "red": "- global shared relaxed.cta.shared release.gpu.global.L2::cache_hint release.sys",
    "ldmatrix": "- shared",
    "stmatrix": "- shared",
}
# Small whole numbers in each element, so that every order of the additions gives the same sum.
_FACTORS = {
    "f16": "& 0x86008600 | 0x40004000",
    "bf16": "& 0x80c080c0 | 0x40004000",
    "tf32": "& 0x80c00000 | 0x40000000",
    "f32": "& 0x80e00000 | 0x40000000",
    "f64": "& 0x801c000000000000 | 0x4000000000000000",
    "e4m3": "& 0x8c8c8c8c | 0x40404040",
    "e5m2": "& 0x86868686 | 0x40404040",
}


class Program(NamedTuple):
    name: str
    probes: list[str]
    text: str
    cases: int


def all_programs():
    found = [_program(path.stem, *_by_hand(path), together=True) for path in sorted(PROGRAMS.glob("*.cu"))]
    by_topic = {}
    for record, name in _instructions():
        by_topic.setdefault(record.topics[0].removeprefix("ptx/"), []).append((record, name))
    for topic, forms in by_topic.items():
        for start in range(0, len(forms), _PROBES_IN_A_PROGRAM):
            part = forms[start : start + _PROBES_IN_A_PROGRAM]
            functions = [f"probe{number}" for number in range(len(part))]
            text = "".join(
                f"PROBE({function}) {{ {_Probe(*each).body()} }}\n"
                for function, each in zip(functions, part, strict=True)
            )
            labels = [f"{name}/{record.operands.replace(' ', ',')}" for record, name in part]
            together = topic in ("warp", "tensor", "registers")
            found.append(
                _program(
                    f"{topic}{start}", '#include "probe.h"\n' + text, functions, labels, together=together
                )
            )
    return found


def one_form_of_each_record():
    """The text of the probes, and their names."""
    last = dict(_instructions()).items()
    bodies = {f"probe{number}": _Probe(*each).body() for number, each in enumerate(last)}
    return "".join(f"PROBE({name}) {{ {body} }}\n" for name, body in bodies.items()), list(bodies)


def _by_hand(path):
    text = path.read_text()
    functions = re.findall(r"^(?:PROBE|COPY|HAND_OVER|MEET)\((\w+)", text, re.MULTILINE)
    return text, functions, functions


def _program(name, text, functions, labels, *, together):
    cases = 96 if name.startswith("tensor") else CASES  # a matrix product is slow to simulate
    kernel = f"""
__global__ void probes(unsigned* words) {{
  u64 (*const all[])(u32) = {{{", ".join(functions)}}};
  run_probes(all, {int(together)}, {cases}, words);
}}
constexpr u32 kProbes = {len(functions)};
#include "main.h"
"""
    return Program(name, labels, text + kernel, cases)


def _instructions():
    """Each form once. Those that take qualifiers go through a list of them in turn."""
    turns = {opcode: cycle(words.split()) for opcode, words in _QUALIFIERS.items()}
    for record in records():
        for name in names(record.pattern):
            opcode, _, rest = name.partition(".")
            if BY_HAND.match(name) or name in NOT_RUN:
                continue
            if re.fullmatch(
                r"(atom|red)\.add\.f32", name
            ):  # subnormal numbers fare differently in each space
                yield from ((record, f"{opcode}.{space}.{rest}") for space in ("global", "shared"))
            qualifiers = next(turns[opcode]) if opcode in turns else "-"
            yield record, name if qualifiers == "-" else f"{opcode}.{qualifiers}.{rest}"


def kind(type):
    return _KINDS.get(type, f"kBits{max(width(type), 8)}")


class _Probe:
    """One `asm` statement: the instruction, and what brings predicates, the carry and memory to it."""

    def __init__(self, record, name):
        self.name, self.record, self.form = name, record, Form.of(name)
        self.code, self.before, self.after, self.results = [], [], [], []
        self.outputs, self.inputs, self.sources = [], [], 0

    def body(self):
        if self.name == "lop3.b32":
            chain = " ".join(
                f"lop3.b32 %0, %0, %1, %2, {table}; xor.b32 %0, %0, %{1 + table % 2}; add.u32 %0, %0, %1;"
                for table in _TABLES
            )
            operands = ", ".join(f'"r"(u32(input(kBits32, {at}, c)))' for at in (1, 2))
            return f'u32 r = input(kBits32, 0, c); asm("{chain}" : "+r"(r) : {operands}); return r;'
        if "ptx/carry" in self.record.topics:
            self.before.append(
                f".reg .u32 t; add.cc.u32 t, {self._input('u32', 'scramble(c) & 1')}, 0xffffffff;"
            )
        operands = ", ".join(map(self._operand, self.form.shapes(self.record)))
        if "cc" in self.form.modifiers:
            self.after.append(f"addc.u32 {self._output('u32')}, 0, 0;")
        text = f'"{{ {" ".join(self.before)} {self.name} {operands}; {" ".join(self.after)} }}"'
        if self.form.opcode in ("shfl", "vote") and "sync" not in self.form.modifiers:
            # No GPU since Volta has the form without .sync.
            newer = text.replace(f"{self.name} {operands}", f"{self.name}.sync {operands}, 0xffffffff")
            text = f"\n#ifdef RECORDING\n{newer}\n#else\n{text}\n#endif\n"
        text = re.sub(r"<in(\d+)>", lambda found: f"%{int(found[1]) + len(self.outputs)}", text)
        statement = f'asm volatile({text} : {", ".join(self.outputs)} : {", ".join(self.inputs)} : "memory");'
        folds = "".join(f"r = fold(r, {result}); " for result in self.results)
        meet = "__syncwarp();" if "ptx/tensor" in self.record.topics else ""
        return f"{' '.join(self.code)} {meet} {statement} {meet} u64 r = 0; {folds}return r;"

    def _operand(self, shape):
        if shape.is_address:
            return self._address(shape)
        if shape.role == "policy":
            self.before.append(".reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy;")
            return "policy"
        if shape.role in _IMMEDIATES:
            return _IMMEDIATES[shape.role]
        one = self._destination if shape.is_destination else self._source
        if shape.elements:
            return "{" + ", ".join(one(shape) for _ in range(shape.elements)) + "}"
        return one(shape) + ("|" + one(shape._replace(type="pred", role="pred")) if shape.has_flag else "")

    def _meant(self, shape):
        """Records pass some packed and narrow values as plain words."""
        packed = [type for type in self.form.types if type in _KINDS]
        is_word = shape.role == "P" or (
            shape.role == "u32" and self.form.opcode in ("setp", "cvt") and packed
        )
        return packed[0 if shape.is_destination else -1] if is_word else shape.type

    def _destination(self, shape):
        name = f"d{len(self.outputs)}"
        if shape.type == "pred":
            self.before.append(f".reg .pred {name};")
            self.after.append(f"selp.u32 {self._output('u32')}, 1, 0, {name};")
        elif width(shape.type) == 8 and self.form.opcode == "mov":
            self.before.append(f".reg .b8 {name};")
            self.after.append(f"cvt.u16.u8 {self._output('u16')}, {name};")
        else:
            return self._output(self._meant(shape))
        return name

    def _source(self, shape):
        value, name = f"input({kind(self._meant(shape))}, {self.sources}, c)", f"s{self.sources}"
        self.sources += 1
        if self.form.opcode == "mma":
            return self._input(shape.type, f"scramble(c * 64 + {self.sources}) {self._factor()}")
        if self.form.opcode in ("match", "vote") or "red" in self.form.modifiers:
            value = f"(c < 192 ? c / 96 : c < 384 ? c / 32 % 2 : {value} % 3)"  # so that all lanes may agree
        if shape.type == "pred":
            self.before.append(
                f".reg .pred {name}; setp.ne.u32 {name}, {self._input('u32', value + ' & 1')}, 0;"
            )
        elif width(shape.type) == 8 and self.form.opcode == "mov":
            self.before.append(f".reg .b8 {name}; cvt.u8.u16 {name}, {self._input('u16', value)};")
        else:
            return self._input(shape.type, value + " % 32" * (shape.role == "place"))
        return name

    def _factor(self):
        _, a, b, _ = self.form.shapes(self.record)
        position = 1 + (self.sources > a.elements) + (self.sources > a.elements + b.elements)
        is_narrow_sum = self.form.types[0] == "f16" and position < 3
        return "& 0x84008400 | 0x40004000" if is_narrow_sum else _FACTORS.get(self.form.types[position], "")

    def _address(self, shape):
        space = next((word for word in self.form.modifiers if word in ("global", "shared", "local")), "")
        cells = {"shared": "shared_cells() + threadIdx.x", "local": "&own"}
        cell = cells.get("shared" if "matrix" in self.name else space, "global_cells + threadIdx.x")
        type, self.sources = self._meant(shape), self.sources + 1
        self.code.append(f"Cell own; Cell* cell = filled({cell}, {kind(type)}, c);")
        if (
            self.form.opcode == "ldu" or "nc" in self.form.modifiers
        ):  # these read memory that no thread writes
            self.code.append("cell = const_cast<Cell*>(unchanging + c / 32 % 2);")
        is_sum = type in _KINDS and self.form.opcode in ("atom", "red")
        low = f"canonical({kind(type)}, cell->low & ~0ull >> {64 - width(type)})" if is_sum else "cell->low"
        self.results += [low, "cell->high"]
        pointer = self._input("u64", "cell")
        if not space:
            return f"[{pointer}]"
        self.before.append(f".reg .u64 address; cvta.to.{space}.u64 address, {pointer};")
        return "[address]"

    def _output(self, type):
        cxx, constraint = _REGISTERS[width(type) if type != "tf32" else 32]
        variable = f"out{len(self.outputs)}"
        self.code.append(f"{cxx} {variable};")
        self.outputs.append(f'"={constraint}"({variable})')
        self.results.append(f"canonical({kind(type)}, {variable})")
        return f"%{len(self.outputs) - 1}"

    def _input(self, type, value):
        cxx, constraint = _REGISTERS[width(type)]
        self.inputs.append(f'"{constraint}"({cxx}({value}))')
        return f"<in{len(self.inputs) - 1}>"


def is_approximate(probe):
    return ".approx" in probe or ".full" in probe


def summaries(program, output):
    """For each probe, a digest of all its results, or some of the values of an approximate one."""
    size = 8 * CASES
    assert len(output) == size * len(program.probes)
    found = {}
    for number, probe in enumerate(program.probes):
        if probe.startswith(NOT_COMPARED):
            continue
        results = output[number * size : number * size + 8 * program.cases]
        values = (f"{int.from_bytes(results[8 * case : 8 * case + 8], 'little'):x}" for case in KEPT_CASES)
        found[probe] = " ".join(values) if is_approximate(probe) else hashlib.sha256(results).hexdigest()[:8]
    return found
