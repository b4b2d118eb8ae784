"""Decides what becomes of each `asm` statement of a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.cxx import assembly, lexer, macros
from hipgen.cxx.assembly import Assembly
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File, edited
from hipgen.port.ptx import statements, texts
from hipgen.port.ptx.statements import AsmSurroundings, StatementCode
from hipgen.port.ptx.syntax import Unportable
from hipgen.port.ptx.values import Registers

_NO_INSTRUCTION = re.compile(rb"(?:\s|//[^\n]*(?![^\n]))*")
_LONGEST_OPERAND = 1024


class Outcome(NamedTuple):
    """A statement of PTX, with the `macro` that translates it or with the `instruction` at fault."""

    statement: Assembly
    macro: bytes = b""
    arguments: bytes = b""  # those of the macro that come before the statement's own
    topics: frozenset[str] = frozenset()
    instruction: str = ""
    reason: str = ""
    waiting: str = ""  # see `StatementCode`


def outcomes(file: File) -> Iterator[Outcome]:
    """Assembly for the host or for AMD's GPUs has none."""
    source, blocks = file.source, scopes(file.source)
    of_functions: dict[int, Registers] = {}
    for number, statement in enumerate(assembly.statements(source)):
        macro = macros.macro_around(source, statement.keyword)
        if macro in assembly.wrappers(source):
            continue  # each of its uses is a statement
        function = 0 if source.in_directive(statement.keyword) else blocks.around(statement.keyword).function
        registers = of_functions.setdefault(function, Registers()) if function else Registers()
        try:
            if outcome := _lowered(file, statement, registers, number):
                yield outcome
        except Unportable as error:
            of_functions.pop(function, None)  # it may have left braces open
            if instruction := assembly.ptx_instruction(source, statement, error.instruction):
                yield Outcome(statement, instruction=instruction, reason=error.reason)


def _lowered(file: File, statement: Assembly, registers: Registers, number: int) -> Outcome | None:
    source, blocks, keyword = file.source, scopes(file.source), statement.keyword
    qualifiers = _qualifiers(file, statement)
    if not statement.is_whole or source.has_directive_between(
        statement.colon, source.partners[statement.opener]
    ):
        raise Unportable("hipgen cannot read the statement to its end, or an #if chooses its operands")
    operands = [_expression(file, each.expression) for each in statement.operands]
    ways = texts.texts(source, statement)
    if all(_NO_INSTRUCTION.fullmatch(text.template) for text in ways):
        # Every compiler takes an empty statement, but for AMD's GPUs "r" is a register that all lanes share.
        is_for_nvidia = all(
            re.fullmatch(rb"[=+]?[hrlfdn]", each) for text in ways for each in text.constraints
        )
        if not (operands and is_for_nvidia and blocks.runs_on_device_only(keyword)):
            return None
    function = blocks.function_around(keyword)
    is_in_kernel = (
        function is not None
        and blocks.returning_from(keyword) == function.brace
        and b"__global__" in blocks.head(function)
    )
    place = AsmSurroundings(
        operands,
        bool(qualifiers),
        statement.has_clobbers,
        is_in_kernel,
        file.destination.native_warps,
        number,
    )
    is_written_out = texts.is_written_out(source, statement)
    codes: dict[int, StatementCode] = {}
    for text in ways:
        code = statements.lower(text, place, registers)
        if codes.setdefault(texts.text_hash(text.template), code) != code:
            raise Unportable("macros give it the same text with different constraints")
        if code.lasting and not (is_written_out and source.begins[keyword] == keyword and function):
            code = codes[texts.text_hash(text.template)] = code._replace(lasting="", body=_inside(code))
    if is_written_out:
        macro, arguments = (
            b"HIPGEN_ASM",
            f"({code.lasting} do {{ {code.body} }} while (0))".replace("( ", "(", 1),
        )
    else:
        tests = {f"hipgen_text == {hash:#x}ull": code for hash, code in codes.items()}
        choices = " else ".join(f"if ({test}) {{ {code.body} }}" for test, code in tests.items())
        macro, arguments = b"HIPGEN_ASM_ONE_OF", f"({' || '.join(tests)}), ({choices})"
    return Outcome(
        statement,
        macro,
        b"%s, %s, " % (arguments.encode("latin-1"), qualifiers),
        frozenset().union(*(code.topics for code in codes.values())),
        waiting=max(code.waiting for code in codes.values()),
    )


def _inside(code: StatementCode) -> str:
    """Where no declaration can stand before the statement, its registers end with it."""
    return re.sub(r"^(?:__label__ \w+; )*", lambda labels: f"{labels[0]}{code.lasting} ", code.body)


def _qualifiers(file: File, statement: Assembly) -> bytes:
    words = file.tokens[statement.keyword : statement.opener]
    if words[0] not in assembly.KEYWORDS:
        supplied = texts.forwarded(file.source, words[0])
        if not supplied:
            raise Unportable("the macro that supplies `asm` does more than that")
        words += supplied
    return b"volatile" if any(word in assembly.QUALIFIERS and b"volatile" in word for word in words) else b""


def _expression(file: File, tokens: range) -> str:
    """An operand as the earlier passes have left it, on one line and without comments."""
    source = file.source
    if not 0 < len(tokens) <= _LONGEST_OPERAND or not {b";", *assembly.KEYWORDS}.isdisjoint(
        source.tokens[tokens.start : tokens.stop]
    ):
        raise Unportable("an operand is not a constraint with an expression in brackets")
    start, end = source.starts[tokens[0]], source.end(tokens[-1])
    text = edited(source.text, file.edits_between(start, end), start, end)
    parts = [text[slice(*word.span())] for word in re.finditer(rb"\S+", lexer.mask(text))]
    if re.search(rb"[\r\n]", b"".join(parts)):
        raise Unportable("a literal in an operand has several lines")
    return b" ".join(parts).decode("latin-1")
