"""The C++ for one instruction: its record's meaning, with the operands filled in."""

from __future__ import annotations

import re
from functools import cache

from hipgen.port.ptx.records import Form, Record, Shape, facts, look_up
from hipgen.port.ptx.syntax import Instruction, PtxOperand, Unportable, Words
from hipgen.port.ptx.values import Registers, cxx_type

_PLACEHOLDER = re.compile(r"\$(\d|[TUV]|m|op|lane|form)")
_SELECTOR = re.compile(r"(.+)\.(?:b([0-3])|h([01]))")
_SPACES = {"global": "op_global", "const": "op_global", "shared": "op_shared", "local": "op_local"}
_RESULT = "hipgen_result"


def lower(instruction: Instruction, registers: Registers) -> tuple[str, Record]:
    form = Form.of(instruction.name)
    candidates = look_up(form)
    if not candidates:
        raise Unportable
    for record in candidates:
        shapes = form.shapes(record)
        operands = [_as_meant(*each, registers) for each in zip(instruction.operands, shapes, strict=False)]
        if len(shapes) == len(instruction.operands) and all(
            _fits(*each, registers) for each in zip(operands, shapes, strict=True)
        ):
            return _Filling(form, record, shapes, operands, registers).statement(), record
    raise Unportable("hipgen does not know it with these operands")


def _as_meant(operand: PtxOperand, shape: Shape, registers: Registers) -> PtxOperand:
    """Braces around one value mean nothing, and a vector register stands for its elements."""
    words = operand.parts[0]
    if operand.kind == "value" and len(words) == 1 and (lanes := registers.lanes(words[0])):
        return PtxOperand("vector", tuple((f"{words[0]}.{lane}",) for lane in "xyzw"[:lanes]))
    if operand.kind in ("value", "vector") and len(operand.parts) == 1:
        return operand._replace(kind="vector" if shape.elements == 1 else "value")
    if operand.kind == "pair" and not shape.is_destination:
        return PtxOperand("value", ((*words, "|", *operand.parts[1]),))
    return operand


def _fits(operand: PtxOperand, shape: Shape, registers: Registers) -> bool:
    if shape.is_address:
        return operand.kind == "address" and len(operand.parts) == 1
    if shape.elements:
        return operand.kind == "vector" and len(operand.parts) == shape.elements
    if shape.role == "pred" and not shape.is_destination:
        words = operand.parts[0]
        return operand.kind == "value" and (registers.is_predicate(words) or words in (("0",), ("1",)))
    return operand.kind == "value" or (operand.kind == "pair" and shape.has_flag)


@cache
def _passed() -> frozenset[str]:
    return frozenset(facts()["passed"].split())


class _Filling:
    def __init__(
        self,
        form: Form,
        record: Record,
        shapes: list[Shape],
        operands: list[PtxOperand],
        registers: Registers,
    ) -> None:
        self.form, self.record, self.registers = form, record, registers
        self.operands = list(zip(operands, shapes, strict=True))

    def statement(self) -> str:
        for operand, shape in self.operands:  # also those that the meaning has no use for
            if not shape.is_destination:
                self._source(operand, shape, 0)
        value = self._meaning(0)
        if not self.operands or not self.operands[0][1].is_destination:
            return f"{value};" if value else ""
        (operand, shape), write = self.operands[0], self.registers.write
        if shape.type.endswith("x2"):
            value = f"op_join<{cxx_type(shape.type)}>({value}, {self._meaning(1)})"
        if shape.elements:
            reads = [(shape.type, f"op_element<{at}>") for at in range(shape.elements)]
        elif shape.has_flag:
            reads = [(shape.type, "op_value"), ("pred", "op_flag")]
        else:
            return write(operand.parts[0], shape.type, value)
        writes = [
            write(words, type, f"{function}({_RESULT})")
            for words, (type, function) in zip(operand.parts, reads, strict=False)
        ]
        return f"{{ const auto {_RESULT} = {value}; {' '.join(writes)} }}"

    def _meaning(self, lane: int) -> str:
        return _PLACEHOLDER.sub(lambda found: self._filled(found[1], lane), self.record.meaning)

    def _filled(self, name: str, lane: int) -> str:
        form = self.form
        if name.isdigit():
            operand, shape = self.operands[int(name)]
            return _type_of(shape) if shape.is_destination else self._source(operand, shape, lane)
        if name in ("T", "U", "V"):
            return cxx_type(form.types["TUV".index(name)])
        if name == "m":
            return " | ".join(f"_{word}" for word in form.modifiers if word in _passed()) or "0"
        if name == "form":
            return _matrix_form(form)
        return str(lane) if name == "lane" else "_" + form.opcode.rstrip("24")

    def _source(self, operand: PtxOperand, shape: Shape, lane: int) -> str:
        registers, words = self.registers, operand.parts[0]
        if shape.is_address:
            space = next((word for word in (shape.role, *self.form.modifiers) if word in _SPACES), "")
            return f"{_SPACES.get(space, 'op_generic')}(_u64({registers.integer(words)}))"
        if shape.elements:
            values = ", ".join(registers.read(each, shape.type) for each in operand.parts)
            return f"{_type_of(shape)}{{{{{values}}}}}"
        if shape.has_selector:
            return self._selected(words, shape.type)
        value = registers.read(words, shape.type)
        return f"op_lane<{cxx_type(shape.type)}>({value}, {lane})" if shape.type.endswith("x2") else value

    def _selected(self, words: Words, type: str) -> str:
        found = _SELECTOR.fullmatch(words[0]) if len(words) == 1 else None
        if found is None:
            return self.registers.read(words, type)
        whole = self.registers.read((found[1],), type)
        return f"op_select({whole}, {found[2] or found[3]}, {8 if found[2] else 16})"


def _type_of(shape: Shape) -> str:
    element = cxx_type(shape.type)
    return f"op_vector<{element}, {shape.elements}>" if shape.elements else element


def _matrix_form(form: Form) -> str:
    """The template arguments of hipgen::tensor::mma."""
    sizes = next(found for word in form.modifiers if (found := re.fullmatch(r"m(\d+)n(\d+)k(\d+)", word)))
    options = {
        "satfinite": "satfinite" in form.modifiers,
        "and_popc": "and" in form.modifiers,
        "a_col": form.layouts[0] == "col",
        "b_row": form.layouts[1] == "row",
    }
    chosen = " | ".join(f"_with_{name}" for name, holds in options.items() if holds)
    return ", ".join([*sizes.groups(), *(f"_of_{type}" for type in form.types), chosen or "0"])
