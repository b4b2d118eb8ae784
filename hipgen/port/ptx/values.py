"""The registers that a statement can name, and the C++ that reads or writes one operand."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from hipgen.port.ptx.records import facts, width
from hipgen.port.ptx.syntax import Declaration, Unportable, Words, quoted

_REGISTER_TYPE = re.compile(r"[bus](?:8|16|32|64)|f(?:16|16x2|32|64)|pred")
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})U?")
_FLOAT_BITS = re.compile(r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}")
_DECIMAL = re.compile(r"(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?")
_NUMBERED = re.compile(r"(.*\D)(0|[1-9]\d{0,3})")
_OPERATORS = frozenset(["+", "-", "*", "/", "<<", ">>", "&", "|", "^"])
_LANES = {"x": 0, "y": 1, "z": 2, "w": 3, "r": 0, "g": 1, "b": 2, "a": 3}
_LONGEST_NAME = 1024


class Register(NamedTuple):
    variable: str
    bits: int  # 1 for a predicate, and 0 for an "n" operand, which is a constant


class Declared(NamedTuple):
    """One name of a `.reg`. Its variable is an array if it is numbered or has lanes."""

    declaration: Declaration
    variable: str

    @property
    def cxx(self) -> str:
        _, type, count, lanes = self.declaration
        bounds = "".join(f"[{bound}]" for bound in (count, lanes) if bound)
        return f"{storage(width(type))} {self.variable}{bounds}"


def storage(bits: int) -> str:
    return "bool" if bits == 1 else f"_u{bits or 64}"


def cxx_type(type: str) -> str:
    """That of one half, for a packed type."""
    return re.sub(r"^_b(?=\d)", "_u", "_" + (type if type.startswith("e") else type.removesuffix("x2")))


class Registers:
    """The statements of one function share this, since a `.reg` outside braces outlasts its statement."""

    def __init__(self) -> None:
        self.operands: Mapping[str, Register] = {}
        self.topics: set[str] = set()
        self._visible: dict[tuple[str, bool], list[Declared]] = {}
        self._scopes: list[list[Declared]] = [[]]

    def open_scope(self) -> None:
        self._scopes.append([])

    def close_scope(self) -> None:
        if len(self._scopes) == 1:
            raise Unportable("it closes a brace that its function has not opened")
        for each in self._scopes.pop():
            self._visible[each.declaration.name, bool(each.declaration.numbered)].pop()

    def declare(self, declaration: Declaration, variable: str) -> Declared:
        if not _REGISTER_TYPE.fullmatch(declaration.type):
            raise Unportable(f"hipgen has no registers of the type {quoted(['.' + declaration.type])}")
        declared = Declared(declaration, variable)
        self._visible.setdefault((declaration.name, bool(declaration.numbered)), []).append(declared)
        self._scopes[-1].append(declared)
        return declared

    def is_visible(self, declared: Declared) -> bool:
        name, _, numbered, _ = declared.declaration
        return self._visible[name, bool(numbered)][-1:] == [declared]

    def lanes(self, name: str) -> int:
        """Zero unless it is a vector register."""
        found = self._declared(name)
        return found[0].declaration.lanes if found else 0

    def find(self, word: str) -> Register | None:
        if word in self.operands:
            return self.operands[word]
        name, dot, lane = word.partition(".")
        found = self._declared(name)
        if found is None:
            return None
        (declaration, variable), index = found
        if declaration.lanes and _LANES.get(lane, declaration.lanes) < declaration.lanes:
            return Register(f"{variable}{index}[{_LANES[lane]}]", width(declaration.type))
        return None if dot or declaration.lanes else Register(variable + index, width(declaration.type))

    def _declared(self, name: str) -> tuple[Declared, str] | None:
        if plain := self._visible.get((name, False)):
            return plain[-1], ""
        numbered = _NUMBERED.fullmatch(name) if len(name) < _LONGEST_NAME else None
        arrays = self._visible.get((numbered[1], True)) if numbered else None
        if numbered and arrays and int(numbered[2]) < arrays[-1].declaration.numbered:
            return arrays[-1], f"[{numbered[2]}]"
        return None

    def is_predicate(self, words: Words) -> bool:
        register = self.find(words[-1]) if words else None
        return register is not None and register.bits == 1

    def write(self, words: Words, type: str, value: str) -> str:
        if words == ("_",):
            return f"(void)({value});"
        register = self.find(words[0]) if len(words) == 1 else None
        if register is None or not register.bits:
            raise Unportable(f"the destination {quoted(words)} is not a whole register of this function")
        _check_width(words, register, type)
        if type == "pred":
            return f"{register.variable} = {value};"
        return f"op_set<{'_u32' if type.endswith('x2') else cxx_type(type)}>({register.variable}, {value});"

    def read(self, words: Words, type: str) -> str:
        """A packed value comes as its 32 bits."""
        cxx = "_u32" if type.endswith("x2") else cxx_type(type)
        is_negated = type == "pred" and words[:1] == ("!",)
        register = self.find(words[-1]) if len(words) == 1 + is_negated else None
        if register and register.bits:
            _check_width(words, register, type)
            if type == "pred" or cxx == storage(register.bits):
                return "!" * is_negated + register.variable
            return f"op_as<{cxx}>({register.variable})"
        real = _real(words)
        if real and type in ("f32", "f64"):
            return f"{cxx}({real})"
        if real and type in ("b32", "b64"):
            return f"op_bits(_f{type[1:]}({real}))"
        if type in ("f16", "bf16", "f16x2", "bf16x2"):
            raise Unportable(f"{quoted(words)} is not a register")
        return f"{cxx}({self.integer(words)})"

    def integer(self, words: Words) -> str:
        """An address or a constant expression, which PTX computes in 64 bits."""
        cxx, depth, wants_value = [], 0, True
        for word in words:
            if word in (("-", "+", "~", "(") if wants_value else _OPERATORS):
                depth += word == "("
                wants_value = True
            elif not wants_value and word == ")" and depth:
                depth -= 1
            elif wants_value:
                word, wants_value = self._term(word), False
            else:
                raise Unportable(f"{quoted(words)} is no operand that hipgen can read")
            cxx.append(word)
        if wants_value or depth:
            raise Unportable(f"{quoted(words)} is no operand that hipgen can read")
        return " ".join(cxx)

    def _term(self, word: str) -> str:
        if number := _INTEGER.fullmatch(word):
            value = int(number[1], 8 if re.match(r"0\d", word) else 0)
            if value < 1 << 64:
                return f"{value}ull" if word.endswith("U") or value >= 1 << 63 else f"{value}ll"
        register = self.find(word)
        if register and register.bits != 1:
            return f"_s64({register.variable})"
        if word in facts()["special"]:
            cxx, topic = facts()["special"][word]
            self.topics.add(topic)
            return f"_s64({cxx})"
        if re.match(r"%[a-z]", word):
            raise Unportable(f"the register {quoted([word])} has no counterpart")
        raise Unportable(f"{quoted([word])} is no operand, and no register of this function")


def _real(words: Words) -> str:
    """A floating-point literal, or nothing."""
    if not words or words[:-1] not in ((), ("-",), ("+",)):
        return ""
    sign, word = "".join(words[:-1]), words[-1]
    if _FLOAT_BITS.fullmatch(word):
        return f"{sign}op_as<_f{32 if word[1] in 'fF' else 64}>(0x{word[2:]}ull)"
    return sign + word if _DECIMAL.fullmatch(word) else ""


def _check_width(words: Words, register: Register, type: str) -> None:
    if register.bits < width(type) or (register.bits == 1) != (type == "pred"):
        raise Unportable(f"{quoted(words)} cannot hold a .{type}")
