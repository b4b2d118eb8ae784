"""`asm` statements, and whether they hold PTX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.catalog.knowledge import listed
from hipgen.cxx import macros
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import LONGEST_STATEMENT, Source, once

KEYWORDS = frozenset({b"asm", b"__asm", b"__asm__"})
QUALIFIERS = frozenset({b"volatile", b"__volatile__", b"__volatile", b"inline"})

_LONGEST_NAME = 120
_MOST_TOKENS = 256 * LONGEST_STATEMENT
_ESCAPE = re.compile(rb'\\[nt]|\\\r?\n|\bR?"\(?|"')
_INSTRUCTION = re.compile(rb"(?:\A|[;{}\n])[ \t]*(?:@!?%?\w+[ \t]+)?([a-z][a-z0-9]*)((?:\.[\w:]+)*)")
_ONLY_IN_PTX = re.compile(
    rb"\.(?:reg|pragma)\b|%%?(?:n?smid|n?warpid|laneid|globaltimer|[a-z]+_smem_size)|\bexit;|(?:\.[us]32){2}"
)
# RISC-V and PowerPC also put a dot after an opcode, and then a letter or two.
_MODIFIER = re.compile(rb"\.(?:[a-z]+\d|[a-z]{3}|hi|lo|cc|gl|sc)")
_TYPE = re.compile(rb"\.[usbf](?:16|32|64)\b")
_FOR_AMD = re.compile(rb"\b(?:[sv]|ds|flat|global|buffer|scratch|image)_\w+")
_NVIDIA_CONSTRAINT = re.compile(rb'"[=+]?[hlfd]"')


class Operand(NamedTuple):
    constraint: range  # a string, or the macros that make one
    expression: range  # empty if a macro makes the whole operand


class Assembly(NamedTuple):
    keyword: int
    opener: int
    colon: int  # the token that ends the template: the first colon, or the closing bracket
    parts: range  # the tokens of the template
    template: bytes  # the text of its string literals, with a line's end for each escape
    is_whole: bool  # it was read up to its closing bracket
    is_volatile: bool
    outputs: list[Operand]
    inputs: list[Operand]
    has_clobbers: bool
    has_nvidia_operands: bool  # Clang refuses these even in a `__device__` function that nothing calls

    @property
    def operands(self) -> list[Operand]:
        return [*self.outputs, *self.inputs]


@once
def wrappers(source: Source) -> frozenset[bytes]:
    """The macros that supply the keyword and leave the instructions to their user."""
    found = set()
    for index in filter(source.in_directive, source.find(KEYWORDS)):
        opener = _after_qualifiers(source, index)
        is_one_word = source.partners[opener] == opener + 2 and not _is_string(source.tokens[opener + 1])
        if source.tokens[opener] != b"(" or is_one_word:
            found.add(macros.macro_around(source, index))
    return frozenset(found - {b""})


@once
def statements(source: Source) -> list[Assembly]:
    """With the uses of wrappers."""
    keywords = source.find(KEYWORDS.union(wrappers(source)))
    return [found for index in keywords if macros.is_code(source, index) for found in _read(source, index)]


def _is_string(token: bytes) -> bool:
    return token.startswith(b'"')


def _after_qualifiers(source: Source, keyword: int) -> int:
    index = keyword + 1
    while source.tokens[index] in QUALIFIERS and index - keyword <= len(QUALIFIERS):
        index += 1
    return index


def _read(source: Source, keyword: int) -> Iterator[Assembly]:
    tokens, opener = source.tokens, _after_qualifiers(source, keyword)
    if tokens[opener] != b"(":
        return
    sections: list[list[int]] = [[]]
    index, colon, closer = opener + 1, 0, source.partners[opener]
    for _ in range(_MOST_TOKENS):
        if index >= closer or tokens[index] in KEYWORDS or tokens[index] in wrappers(source):
            break
        if tokens[index] in (b":", b"::"):
            colon = colon or index
            sections += [[] for _ in tokens[index]]
        else:
            sections[-1].append(index)
        index = source.after(index)
    sections += [[], [], []]
    template, outputs, inputs, clobbers = sections[:4]
    literals = [source.written(each) for each in template if _is_string(tokens[each])]
    constraints = (source.written(each) for each in (*outputs, *inputs) if _is_string(tokens[each]))
    yield Assembly(
        keyword,
        opener,
        colon or index,
        range(opener + 1, colon or index),
        _ESCAPE.sub(b"\n", b"".join(literals)),
        index == closer and tokens[closer] == b")",
        opener > keyword + 1,
        list(_operands(source, outputs)),
        list(_operands(source, inputs)),
        bool(clobbers),
        any(map(_NVIDIA_CONSTRAINT.fullmatch, constraints)),
    )


def _operands(source: Source, section: list[int]) -> Iterator[Operand]:
    for item in source.items(section[0], source.after(section[-1])) if section else ():
        opener = source.partners[item[-1]]
        is_bracketed = source.tokens[item[-1]] == b")" and item.start < opener < item[-1]
        yield (
            Operand(range(item.start, opener), range(opener + 1, item[-1]))
            if is_bracketed
            else Operand(item, range(0))
        )


def ptx_instruction(source: Source, statement: Assembly, at_fault: str = "") -> str:
    """An instruction to name, if the statement is PTX. Assembly for the host or for AMD's GPUs is not."""
    first = _first_instruction(source, statement, b"%s\n%s" % (statement.template, at_fault.encode()))
    return (first and (at_fault or first))[:_LONGEST_NAME]


def _first_instruction(source: Source, statement: Assembly, template: bytes) -> str:
    instructions = _INSTRUCTION.findall(template)
    for opcode, modifiers in instructions:
        if opcode.decode() in listed("ptx_opcodes") and _MODIFIER.search(modifiers):
            return str((opcode + modifiers).decode())
    first = b"".join(instructions[0]).decode() if instructions else ""
    if only := _ONLY_IN_PTX.search(template):
        return first or only[0].decode()
    is_hidden = not all(_is_string(source.tokens[index]) for index in statement.parts)
    if is_hidden and _TYPE.search(template) and not _FOR_AMD.search(template):
        return first or "unread"
    if not first and (is_hidden or template.strip() or statement.has_nvidia_operands):
        first = "unread"
    if not first or _FOR_AMD.search(template):
        return ""
    return first if scopes(source).runs_on_device_only(statement.keyword) else ""
