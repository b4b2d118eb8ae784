"""The C++ for one text of an `asm` statement: its operands, registers, labels and instructions."""

from __future__ import annotations

import re
from typing import NamedTuple

from hipgen.port.ptx import instructions
from hipgen.port.ptx.records import Record, width
from hipgen.port.ptx.syntax import (
    Brace,
    Declaration,
    Instruction,
    Label,
    Statement,
    Unportable,
    parse,
    quoted,
)
from hipgen.port.ptx.texts import Text
from hipgen.port.ptx.values import Declared, Register, Registers, storage

_CONSTRAINT = re.compile(r"([=+]?)&?([hrlfdn])")
_TYPES = {"h": "u16", "r": "u32", "l": "u64", "f": "f32", "d": "f64"}
_LAYER_NAME = re.compile(r"(?<![\w:])(?:op_\w+|_[A-Za-z]\w*)")
_OPERAND = re.compile(r"\$(\d+)")
_IN_32_LANES = frozenset({"ptx/warp", "ptx/tensor", "ptx/barriers"})
_WIDE_WAVE = 64


class AsmSurroundings(NamedTuple):
    operands: list[str]  # their C++
    is_volatile: bool
    clobbers_memory: bool
    is_in_kernel: bool  # a `return` here ends the thread
    native_warps: bool
    number: int  # tells its registers from those of the other statements of its function


class StatementCode(NamedTuple):
    lasting: str  # declares the registers that later statements may name
    body: str
    topics: frozenset[str]
    waiting: str = ""  # an instruction at which one warp may wait for the other warp of its wave


def lower(text: Text, place: AsmSurroundings, registers: Registers) -> StatementCode:
    return _Lowering(text, place, registers).code()


class _Lowering:
    def __init__(self, text: Text, place: AsmSurroundings, registers: Registers) -> None:
        self.text, self.place, self.registers = text, place, registers
        self.statements = parse(text.template.decode("latin-1"))
        self.labels = _labels(self.statements)
        self.declared: list[Declared] = []
        self.topics = registers.topics = {"ptx/replacement"}
        self.waiting = ""

    def code(self) -> StatementCode:
        reads, writes = self._operands()
        steps = [self._step(at, statement) for at, statement in enumerate(self.statements)]
        if not self.statements:
            steps = [f"op_hide(hipgen_{number});" for number in range(len(writes))]
        touches_memory = not self.topics.isdisjoint({"ptx/memory", "ptx/tensor", "ptx/mbarrier"})
        if self.place.clobbers_memory or (self.place.is_volatile and touches_memory):
            steps = ["op_clobber();", *steps, "op_clobber();"]
        lasting = [each for each in self.declared if self.registers.is_visible(each)]
        local = [each for each in self.declared if not self.registers.is_visible(each)]
        labels = [f"__label__ hipgen_label{at};" for at in sorted(set(self.labels.values()))]
        body = [*labels, *reads, *(f"HIPGEN_UNUSED {each.cxx} = {{}};" for each in local), *steps, *writes]
        # The user's expressions go in last, so that nothing in them is taken for a name of the layer.
        filled = _OPERAND.sub(lambda found: self.place.operands[int(found[1])], _qualified(body))
        declarations = _qualified([f"HIPGEN_UNUSED {each.cxx};" for each in lasting])
        return StatementCode(declarations, filled, frozenset(self.topics), self.waiting)

    def _operands(self) -> tuple[list[str], list[str]]:
        """Each expression is evaluated once, before the first instruction."""
        may_skip = (
            any(isinstance(each, Instruction) and each.guard for each in self.statements) or self.labels
        )
        reads, writes, registers = [], [], {}
        for number, written in enumerate(self.text.constraints):
            constraint = _CONSTRAINT.fullmatch(written.decode("latin-1"))
            if constraint is None or (constraint[1] and constraint[2] == "n"):
                raise Unportable(f"hipgen does not know the constraint {quoted([written.decode('latin-1')])}")
            mark, type, variable = constraint[1], _TYPES.get(constraint[2]), f"hipgen_{number}"
            value = f"op_input<_{type}>((${number}))" if type else f"op_constant((${number}))"
            if mark:
                reads.append(f"auto& {variable}_out = (${number});")
                writes.append(f"op_output<_{type}>({variable}_out, {variable});")
                value = f"op_input<_{type}>({variable}_out)" if mark == "+" or may_skip else "0"
            registers[f"%{number}"] = Register(variable, width(type) if type else 0)
            reads.append(f"HIPGEN_UNUSED {storage(registers[f'%{number}'].bits)} {variable} = {value};")
        self.registers.operands = registers
        return reads, writes

    def _step(self, at: int, statement: Statement) -> str:
        if isinstance(statement, Label):
            return f"hipgen_label{at}:;" if at in self.labels else ""
        if isinstance(statement, Declaration):
            variable = f"hipgen_register{self.place.number}_{len(self.declared)}"
            self.declared.append(self.registers.declare(statement, variable))
        elif isinstance(statement, Brace):
            (self.registers.open_scope if statement.opens else self.registers.close_scope)()
        else:
            try:
                action = self._action(at, statement)
                if statement.guard:
                    return f"if ({self.registers.read(statement.guard, 'pred')}) {{ {action} }}"
            except Unportable as error:
                raise Unportable(error.reason, statement.name) from None
            return action
        return ""

    def _action(self, at: int, instruction: Instruction) -> str:
        if instruction.name in ("bra", "bra.uni"):
            if at not in self.labels:
                raise Unportable("its label is not in the same statement")
            return f"goto hipgen_label{self.labels[at]};"
        if instruction.name == "exit" and not instruction.operands:
            if not self.place.is_in_kernel:
                raise Unportable("a thread can end only by returning from the kernel's own body")
            return "return;"
        action, record = instructions.lower(instruction, self.registers)
        if self.place.native_warps and record.topics[0] in _IN_32_LANES:
            raise Unportable("it is made for 32 lanes, and this build has native warps")
        self.topics.update(record.topics)
        if _may_split_a_wave(instruction, record):
            self.waiting = instruction.name
        return action


def _may_split_a_wave(instruction: Instruction, record: Record) -> bool:
    if "ptx/barriers" in record.topics:
        count = "".join(instruction.operands[1].parts[0])
        return not (re.fullmatch(r"[1-9]\d{0,3}", count) and int(count) % _WIDE_WAVE == 0)
    return "ptx/mbarrier" in record.topics and "_wait" in instruction.name


def _qualified(lines: list[str]) -> str:
    return _LAYER_NAME.sub(r"hipgen_ptx::\g<0>", " ".join(filter(None, lines)))


def _labels(statements: list[Statement]) -> dict[int, int]:
    """For each branch, and for each label that one leads to, the label's place. Braces limit its reach."""
    scope_of: list[int] = []
    defined: dict[int, dict[str, int]] = {}
    scopes = [-1]
    for at, statement in enumerate(statements):
        if isinstance(statement, Brace):
            scopes.append(at) if statement.opens else scopes.pop()
            scopes = scopes or [at]
        elif isinstance(statement, Label):
            defined.setdefault(scopes[-1], {})[statement.name] = at
        scope_of.append(scopes[-1])
    found: dict[int, int] = {}
    visible: dict[str, list[int]] = {name: [place] for name, place in defined.get(-1, {}).items()}
    for at, statement in enumerate(statements):
        if isinstance(statement, Brace):
            for name in () if statement.opens else defined.get(scope_of[at - 1] if at else -1, {}):
                visible[name].pop()
            for name, place in defined.get(at, {}).items():
                visible.setdefault(name, []).append(place)
        elif isinstance(statement, Instruction) and statement.name in ("bra", "bra.uni"):
            target = " ".join(word for each in statement.operands for part in each.parts for word in part)
            for place in visible.get(target, [])[-1:]:
                found[at] = found[place] = place
    return found
