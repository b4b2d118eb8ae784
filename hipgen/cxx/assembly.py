"""`asm` statements, and whether they hold PTX."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hipgen.catalog.knowledge import listed
from hipgen.cxx import macros
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import LONGEST_STATEMENT, Source, once

KEYWORDS = frozenset({b"asm", b"__asm", b"__asm__"})

_QUALIFIERS = frozenset({b"volatile", b"__volatile__", b"__volatile", b"inline"})
_ESCAPE = re.compile(rb'\\[nt]|\\\r?\n|\bR?"\(?|"')
_INSTRUCTION = re.compile(rb"(?:\A|[;{}\n])[ \t]*(?:@!?%?\w+\s+)?([a-z][a-z0-9]*)((?:\.[\w:]+)*)")
_ONLY_IN_PTX = re.compile(
    rb"\.(?:reg|pragma)\b|%%?(?:n?smid|n?warpid|laneid|globaltimer|\w+_smem_size)|\bexit;"
)
# RISC-V and PowerPC also put a dot after an opcode, and then a letter or two.
_MODIFIER = re.compile(rb"\.(?:[a-z]+\d|[a-z]{3}|hi|lo|cc|gl|sc)")
_FOR_AMD = re.compile(rb"\b(?:[sv]|ds|flat|global|buffer|scratch|image)_\w+")
_NVIDIA_CONSTRAINT = re.compile(rb'"[=+]?[hlfd]"')


class Operand(NamedTuple):
    constraint: bytes  # with its quotes
    expression: range


class Assembly(NamedTuple):
    keyword: int
    opener: int
    template: bytes  # the text of its string literals, with a line's end for each escape
    is_literal: bool  # no macro adds to the template
    is_volatile: bool
    outputs: list[Operand]
    inputs: list[Operand]
    has_clobbers: bool

    @property
    def has_nvidia_operands(self) -> bool:
        """Clang refuses these even in a `__device__` function that nothing calls."""
        return any(_NVIDIA_CONSTRAINT.fullmatch(each.constraint) for each in (*self.outputs, *self.inputs))


@once
def statements(source: Source) -> list[Assembly]:
    """With the uses of a macro that supplies the keyword and leaves the instructions to its user."""
    keywords = source.find(KEYWORDS)
    wrappers = {
        macros.macro_around(source, index)
        for index in keywords
        if source.in_directive(index) and not any(map(_is_string, source.tokens[index : index + 6]))
    }
    if wrappers - {b""}:
        keywords = source.find(KEYWORDS | wrappers - {b""})
    return [found for index in keywords if macros.is_code(source, index) for found in _read(source, index)]


def _is_string(token: bytes) -> bool:
    return token.startswith(b'"')


def _read(source: Source, keyword: int) -> Iterator[Assembly]:
    tokens, opener = source.tokens, keyword + 1
    while tokens[opener] in _QUALIFIERS and opener - keyword <= len(_QUALIFIERS):
        opener += 1
    if tokens[opener] != b"(":
        return
    sections: list[list[int]] = [[]]
    index = opener + 1
    for _ in range(16 * LONGEST_STATEMENT):
        if index >= source.partners[opener] or tokens[index] in KEYWORDS:
            break
        if tokens[index] in (b":", b"::"):
            sections += [[] for _ in tokens[index]]
        else:
            sections[-1].append(index)
        index = source.after(index)
    sections += [[], [], []]
    template, outputs, inputs, clobbers = sections[:4]
    literals = [source.written(each) for each in template if _is_string(tokens[each])]
    yield Assembly(
        keyword,
        opener,
        _ESCAPE.sub(b"\n", b"".join(literals)),
        len(literals) == len(template),
        opener > keyword + 1,
        _operands(source, outputs),
        _operands(source, inputs),
        bool(clobbers),
    )


def _operands(source: Source, section: Collection[int]) -> list[Operand]:
    return [
        Operand(source.written(index - 1), range(index + 1, source.partners[index]))
        for index in section
        if source.tokens[index] == b"(" and _is_string(source.tokens[index - 1])
    ]


def ptx_instruction(source: Source, statement: Assembly) -> str:
    """The first instruction, if the statement is PTX. Assembly for the host or for AMD's GPUs is not."""
    instructions = _INSTRUCTION.findall(statement.template)
    for opcode, modifiers in instructions:
        if opcode.decode() in listed("ptx_opcodes") and _MODIFIER.search(modifiers):
            return str((opcode + modifiers).decode())
    first = b"".join(instructions[0]).decode() if instructions else ""
    if only := _ONLY_IN_PTX.search(statement.template):
        return first or only[0].decode()
    if not first and statement.has_nvidia_operands:
        first = "with NVIDIA's operands"
    if not first or _FOR_AMD.search(statement.template):
        return ""
    return first if scopes(source).runs_on_device_only(statement.keyword) else ""
