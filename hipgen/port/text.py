"""Small, bounded looks at masked text, and edits to the source behind it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Set
from itertools import accumulate, compress, count
from typing import NamedTuple

from hipgen.cxx import lexer

# No question about a token reads further than this, which keeps the whole translation linear.
NEAR = 160
FAR = 2000

_FEW_WORDS = 80  # up to here one search a word is faster than a pass over all tokens
_LAST_WORD = re.compile(rb"\w*")
_NEXT_TOKEN = re.compile(rb"\s*(\w+|::|==|##|.?)")
_PARENTHESIS = re.compile(rb"[()]")
_LIST_MARK = re.compile(rb"[()\[\]{},;]")


class Word(NamedTuple):
    start: int
    text: bytes

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes


class Spans:
    """A set of offsets, given as half-open ranges that may overlap."""

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self._reach[index - 1]


def find_words(code: bytes, wanted: Set[bytes]) -> list[Word]:
    """Every occurrence of the wanted words, in order."""
    if len(wanted) <= _FEW_WORDS:
        return sorted(Word(start, word) for word in wanted for start in lexer.occurrences(code, word))
    tokens = lexer.only_words(code).split(b" ")
    places = zip(count(), accumulate(map(len, tokens), initial=0), tokens)
    found = compress(places, map(wanted.__contains__, tokens))
    return [Word(spaces + letters, token) for spaces, letters, token in found]


def before(code: bytes, offset: int, reach: int = NEAR) -> bytes:
    """The text that leads up to `offset`, without trailing space."""
    return code[max(0, offset - reach) : offset].rstrip()


def last_word(text: bytes) -> bytes:
    match = _LAST_WORD.match(text[::-1])
    return match[0][::-1] if match else b""


def next_token(code: bytes, offset: int) -> bytes:
    match = _NEXT_TOKEN.match(code, offset, offset + NEAR)
    return match[1] if match else b""


def statement_before(code: bytes, offset: int) -> bytes:
    """From the last `;` or brace up to `offset`."""
    text = before(code, offset, FAR)
    return text[max(text.rfind(b";"), text.rfind(b"{"), text.rfind(b"}")) + 1 :]


def closing_parenthesis(code: bytes, offset: int) -> int | None:
    """The offset after the parenthesis that closes the one open at `offset`, if that is near."""
    depth = 1
    for match in _PARENTHESIS.finditer(code, offset, offset + FAR):
        depth += 1 if match[0] == b"(" else -1
        if depth == 0:
            return match.end()
    return None


def items(code: bytes, opening: int) -> tuple[list[tuple[int, int]], int]:
    """The ranges of the values in the braces at `opening`, and where they end. Empty, if it is no list."""
    found, depth, start = [], 0, opening + 1
    for mark in _LIST_MARK.finditer(code, start):
        if mark[0] == b";":
            return [], mark.start()
        if mark[0] in b"([{":
            depth += 1
        elif depth:
            depth -= mark[0] != b","
        else:
            text = code[start : mark.start()]
            if value := text.strip():
                start += len(text) - len(text.lstrip())
                found.append((start, start + len(value)))
            start = mark.end()
            if mark[0] != b",":
                return found, start
    return [], len(code)


def wrapped(start: int, end: int, opening: bytes) -> tuple[Edit, Edit]:
    """Makes a range the last argument of a call, and leaves its text to other edits."""
    return Edit(start, start, opening), Edit(end, end, b")")


def apply(source: bytes, edits: Iterable[Edit]) -> bytes:
    """Of two edits that overlap, the one that starts first wins."""
    parts, done = [], 0
    for start, end, text in sorted(edits):
        if start >= done:
            parts += [source[done:start], text]
            done = end
    return b"".join([*parts, source[done:]])
