"""Inline PTX that translation has left in the text. Assembly for the host or for AMD's GPUs is fine."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.knowledge import listed
from hipgen.port.ptx import ASM_WORDS
from hipgen.port.text import FAR, NEAR, Word
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Site
from hipgen.report.view import View
from hipgen.scan.device_runtime import runs_on_device_only

WORDS = frozenset(word.decode() for word in ASM_WORDS)

_OPENING = re.compile(rb"(?:\s+(?:volatile|__volatile__|__volatile|inline))*\s*\(")
# A macro that leaves the instructions to its user.
_WRAPPER = re.compile(rb'define[ \t]+(\w+)(?:\([^()\n]{0,80}\))?[ \t]+_{0,2}asm_{0,2}\b[^"\n]{0,200}\n')
_TEMPLATE_ENDS = re.compile(rb"[:;]")
_LITERAL = re.compile(rb'"+')
_ESCAPE = re.compile(rb"\\[nt]|\\\r?\n|\bR?\"\(?|\"")
_INSTRUCTION = re.compile(rb"(?:\A|[;{}\n])\s*(?:@!?%?\w+\s+)?([a-z][a-z0-9]*)((?:\.[\w:]+)*)")
_ONLY_IN_PTX = re.compile(
    rb"\.(?:reg|pragma)\b|%%?(?:n?smid|n?warpid|laneid|globaltimer|\w+_smem_size)|\bexit;"
)
# RISC-V and PowerPC also put a dot after an opcode, and then a letter or two.
_MODIFIER = re.compile(rb"\.(?:[a-z]+\d|[a-z]{3}|hi|lo|cc|gl|sc)")
_FOR_AMD = re.compile(rb"\b(?:[sv]|ds|flat|global|buffer|scratch|image)_\w+")
# clang refuses these operand kinds even in a __device__ function that nothing calls.
_NVIDIA_CONSTRAINT = re.compile(rb'"[=+]?[hlfd]"')


def sites(subject: Subject) -> Iterator[Site]:
    words = subject.words & WORDS
    if words:
        words |= {name.decode() for name in _WRAPPER.findall(subject.original.code)}
    if not words or not any(_ptx(subject.original, word) for word in subject.original.words(words)):
        return
    view = subject.translated
    for word in view.words(words):
        if instruction := _ptx(view, word):
            statement = view.text[word.start : word.start + _length(view, word)]
            function = view.function_around(word.start)
            is_checked_late = function is not None and b"__host__" in function.head
            yield Site(
                view.place(word.start, with_function=True),
                "inline-ptx",
                "error",
                f"inline PTX ({instruction}) does not compile for AMD GPUs",
                f"asm {instruction}",
                device_only=True,
                needs_caller=is_checked_late or not _NVIDIA_CONSTRAINT.search(statement),
            )


def _length(view: View, word: Word) -> int:
    end = view.code.find(b";", word.start, word.start + 4 * FAR)
    return end - word.start if end >= 0 else FAR


def _ptx(view: View, word: Word) -> str:
    """The statement's first instruction, if it is PTX."""
    opening = _OPENING.match(view.code, word.end, word.end + NEAR)
    if opening is None:
        return ""
    limit = opening.end() + 4 * FAR
    if view.in_directive(word.start):
        limit = view.code.find(b"\n", word.start, limit) + 1 or limit
    end = _TEMPLATE_ENDS.search(view.code, opening.end(), limit)
    literals = _LITERAL.finditer(view.code, opening.end(), end.start() if end else limit)
    text = _ESCAPE.sub(b"\n", b"".join(view.text[slice(*literal.span())] for literal in literals))
    instructions = _INSTRUCTION.findall(text)
    for opcode, modifiers in instructions:
        if opcode.decode() in listed("ptx_opcodes") and _MODIFIER.search(modifiers):
            return str((opcode + modifiers).decode())
    first = b"".join(instructions[0]).decode() if instructions else ""
    if only := _ONLY_IN_PTX.search(text):
        return first or only[0].decode()
    if (
        not first
        and end
        and _NVIDIA_CONSTRAINT.search(view.text, word.start, word.start + _length(view, word))
    ):
        first = "with NVIDIA's operands"
    if not first or _FOR_AMD.search(text):
        return ""
    function = view.function_around(word.start)
    return first if function and runs_on_device_only(function.head) else ""
