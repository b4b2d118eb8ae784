"""One text of a file, with the questions that detectors ask about an offset in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from hipgen.cxx import lexer
from hipgen.port.blocks import Block
from hipgen.port.source import Source
from hipgen.port.text import FAR, Word, before, find_words, last_word
from hipgen.report.model import Place

_LONGEST_LINE = 100_000
_DEFINE = re.compile(rb"[ \t]*#[ \t]*define[ \t]+(\w+)")
_NOT_CODE = re.compile(rb"[ \t]*#[ \t]*(?!define\b)")
_CALLEE = re.compile(rb"\b(\w+)\s*(?:<[^<>()]*>\s*)?\(")
_NO_NAME = re.compile(rb"__\w+__|__launch_bounds__|[A-Z0-9_]+|decltype|alignas|noexcept|sizeof")
_ALWAYS_KEPT = re.compile(rb"\b(?:operator|main|virtual|override|extern)\b")
_PUNCTUATION = re.compile(rb"[(),]")
_BRACKET_OR_COMMA = re.compile(rb"[()\[\]{},]|>>\s*>")


class View(Source):
    def __init__(self, text: bytes) -> None:
        super().__init__(text, lexer.mask(text))
        self._counted = 0, 1  # an offset and its line; the next question is mostly about one nearby

    @cached_property
    def _functions(self) -> tuple[list[int], list[Block]]:
        """The outermost blocks of code, and where each starts."""
        found: list[Block] = []
        for block in self.blocks.all:
            if block.kind == "code" and not (found and block.start < self.blocks.end(found[-1])):
                found.append(block)
        return [block.start for block in found], found

    def line(self, offset: int) -> int:
        known, line = self._counted
        line += self.text.count(b"\n", known, offset) - self.text.count(b"\n", offset, known)
        self._counted = offset, line
        return line

    def _logical_start(self, offset: int) -> int:
        earliest = max(0, offset - _LONGEST_LINE)
        return self.code.rfind(b"\n", earliest, offset) + 1 or earliest

    def words(self, names: Iterable[str]) -> list[Word]:
        """Where these names stand in code or in a macro's body: not in an `#if`, an include or a message."""
        found = find_words(self.code, {name.encode() for name in names})
        return [word for word in found if self.is_code(word.start)]

    def is_code(self, offset: int) -> bool:
        start = self._logical_start(offset)
        define = _DEFINE.match(self.code, start, start + FAR)
        return offset >= define.end() if define else not _NOT_CODE.match(self.code, start, start + FAR)

    def function_around(self, offset: int) -> Block | None:
        starts, functions = self._functions
        index = bisect_right(starts, offset) - 1
        return functions[index] if index >= 0 and offset < self.blocks.end(functions[index]) else None

    def place(self, offset: int, *, with_function: bool = False) -> Place:
        start = self._logical_start(offset)
        define = _DEFINE.match(self.code, start, start + FAR)
        function = self.function_around(offset) if with_function and not define else None
        return Place(
            self.line(offset),
            define[1].decode() if define else "",
            _droppable_name(function.head) if function else "",
            self._calls_around(offset, define.end() if define else 0),
        )

    def _calls_around(self, offset: int, earliest: int) -> tuple[tuple[str, int], ...]:
        start = max(earliest, offset - FAR)
        start = max(start, self.code.rfind(b";", start, offset))
        calls: list[tuple[int, int]] = []  # where each opens, and its commas so far
        for mark in _PUNCTUATION.finditer(self.code, start, offset):
            if mark[0] == b"(":
                calls.append((mark.start(), 0))
            elif calls:
                opening, commas = calls.pop()
                calls += [(opening, commas + 1)] if mark[0] == b"," else []
        named = ((last_word(before(self.code, opening)).decode(), commas) for opening, commas in calls)
        return tuple(call for call in named if call[0])

    def arguments(self, offset: int) -> list[str]:
        """Those of the call or launch whose first one starts at `offset`."""
        found, depth, start = [], 0, offset
        for mark in _BRACKET_OR_COMMA.finditer(self.code, offset, offset + FAR):
            if mark[0] in b"([{":
                depth += 1
            elif depth:
                depth -= mark[0] in b")]}"
            else:
                found.append(self.code[start : mark.start()].decode(errors="replace").strip())
                start = mark.end()
                if mark[0] != b",":
                    return found
        return []

    def literals(self, pattern: re.Pattern[bytes]) -> list[int]:
        """Where the pattern matches inside a string."""
        found = (match.start() for match in pattern.finditer(self.text))
        return [offset for offset in found if self.code[offset] == ord('"') and self.is_code(offset)]


def function_name(head: bytes) -> str:
    names = (callee[1] for callee in _CALLEE.finditer(head))
    return next((name.decode() for name in names if not _NO_NAME.fullmatch(name)), "")


def _droppable_name(head: bytes) -> str:
    """The compiler keeps a host function or kernel that other files may call, and what is called unnamed."""
    if _ALWAYS_KEPT.search(head):
        return ""
    on_device_only = b"__device__" in head and b"__global__" not in head
    is_emitted_on_demand = on_device_only or re.search(rb"(?i)template|inline|static", head)
    return function_name(head) if is_emitted_on_demand else ""
