"""The records in data/ptx: which forms of instructions there are, and the C++ for each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from hipgen.base import toml
from hipgen.base.resources import DATA

_FOLDER = DATA / "ptx"
_TYPE = re.compile(r"(?:[usbf]\d+|bf16|tf32|e4m3|e5m2)(?:x2)?|pred")
_INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
_SHAPE = re.compile(r"(=?)(\[?)(\w+)(?:\*(\d+))?\]?(\|pred|\.|)")
# These name what an operand is for, from which the tests know the values that it may have.
_ROLES = dict.fromkeys(["barrier", "constant", "duration", "members", "place", "size", "threads", "P"], "u32")
_ROLES |= {"fraction": "f32", "policy": "u64"}


class Record(NamedTuple):
    pattern: str
    operands: str
    meaning: str  # a C++ expression, or nothing
    topics: tuple[str, ...]


class Shape(NamedTuple):
    """What one operand must be."""

    role: str  # as the record spells its type
    type: str
    is_destination: bool = False
    is_address: bool = False
    elements: int = 0  # in its braces
    has_flag: bool = False  # `|p` may follow
    has_selector: bool = False  # `.b0` or `.h1` may follow


class Form(NamedTuple):
    """An instruction's name, taken apart. PTX lets modifiers stand in any order, but not types or layouts."""

    opcode: str
    modifiers: tuple[str, ...]
    types: tuple[str, ...]
    layouts: tuple[str, ...]

    @staticmethod
    def of(name: str) -> Form:
        opcode, *words = name.replace("shared::cta", "shared").split(".")
        if opcode in ("set", "setp"):
            words = [facts()["comparisons"].get(word, word) for word in words]
        layouts = tuple(word for word in words if word in ("row", "col"))
        modifiers = sorted(word for word in words if word not in ("row", "col") and not _TYPE.fullmatch(word))
        return Form(opcode, tuple(modifiers), tuple(filter(_TYPE.fullmatch, words)), layouts)

    def shapes(self, record: Record) -> list[Shape]:
        found = []
        for mark, bracket, role, count, suffix in _SHAPE.findall(record.operands):
            shape = Shape(role, self._type(role), bool(mark), bool(bracket), int(count or 0))
            found.append(shape._replace(has_flag=suffix == "|pred", has_selector=suffix == "."))
        if "L2::cache_hint" in self.modifiers:
            found.append(Shape("policy", _ROLES["policy"]))
        return found

    def _type(self, role: str) -> str:
        if role in ("T", "U", "V"):
            return self.types["TUV".index(role)]
        if role in ("B", "W", "half", "quarter"):
            letter, bits = self.types[0][0], width(self.types[0])
            return {"B": f"u{bits}", "W": f"{letter}{2 * bits}", "half": f"u{bits // 2}"}.get(
                role, f"u{bits // 4}"
            )
        return _ROLES.get(role, role)


def width(type: str) -> int:
    """In bits. A predicate has one."""
    number = re.search(r"\d+", type)
    return int(number[0]) * (2 if type.endswith("x2") else 1) if number else 1


@cache
def facts() -> Mapping[str, Any]:
    return toml.loads((_FOLDER / "qualifiers.toml").read_text(encoding="utf-8"))


@cache
def records() -> list[Record]:
    found = []
    for path in sorted(_FOLDER.glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                pattern, operands, meaning, *topics = line.split("\t")
                found.append(
                    Record(
                        pattern, operands, "" if meaning == "-" else meaning, (f"ptx/{path.stem}", *topics)
                    )
                )
    return found


def names(pattern: str) -> Iterator[str]:
    """`a{b,c{,d}}` stands for `ab`, `ac` and `acd`."""
    pending, seen = [pattern], set()
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            if choice := _INNERMOST_CHOICE.search(name):
                pending += [name.replace(choice[0], each, 1) for each in reversed(choice[1].split(","))]
            else:
                yield name


@lru_cache(maxsize=256)
def _forms_of(opcode: str) -> Mapping[Form, list[Record]]:
    forms: dict[Form, list[Record]] = {}
    stem = re.compile(rf"(?:^|[{{,]){re.escape(opcode.rstrip('0123456789'))}(?![a-z])")
    for record in records():
        for name in names(record.pattern) if stem.search(record.pattern) else ():
            forms.setdefault(Form.of(name), []).append(record)
    return forms


def qualifiers(opcode: str) -> list[list[str]]:
    return [choices.split() for choices in facts()["qualifiers"].get(opcode, ())]


def look_up(form: Form) -> list[Record]:
    """The records for this form, which differ in their operands."""
    left = list(form.modifiers)
    for choices in qualifiers(form.opcode):
        if chosen := [word for word in choices if word in left]:
            left.remove(chosen[0])
    return _forms_of(form.opcode).get(form._replace(modifiers=tuple(left)), [])
