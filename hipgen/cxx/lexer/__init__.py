"""Separates code from comments and literals, on bytes and in linear time.

`mask` gives a text as long as the source in which only code is left. `split` divides that text
into tokens, whose offsets hold in the source too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

try:
    from hipgen.cxx.lexer import _passes as passes
except ImportError:  # installed without a C compiler, or run from a checkout
    from hipgen.cxx.lexer import passes  # type: ignore[no-redef]

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_WORD_BYTES = frozenset(b"_$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") | frozenset(
    range(128, 256)
)
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_HEADER_NAME = re.compile(rb'<[^>\r\n]+>|"[^"\r\n]+"')
INCLUDE_DIRECTIVES = frozenset({b"include", b"include_next", b"import"})


class Directive(NamedTuple):
    """A preprocessor line. `rest` is the masked text after its name, and ends at offset `end`."""

    name: bytes
    rest: bytes
    start: int
    end: int


class Tokens(NamedTuple):
    """The tokens of the code, then those of each directive. An empty token stands between and around those.

    A literal is its quote characters. `<` and `>` stand alone, since `>>` may close two templates.
    """

    texts: list[bytes]
    starts: Sequence[int]  # offsets in the source
    partners: Sequence[int]  # for a bracket, the one that matches it; for any other token, itself
    arounds: Sequence[int]  # the innermost bracket that is open at a token, or 0
    begins: Sequence[int]  # the first token after the last `;` or `}`, or after the bracket around it
    first_directive: int


def mask(source: bytes) -> bytes:
    """Blank comments and line splices, and fill each literal with its own quote character.

    One logical line is one line of the result, so count line numbers in the source.
    """
    if source.startswith(BYTE_ORDER_MARK):
        source = b"   " + source[3:]
    return passes.mask(source)


def split(code: bytes) -> Tokens:
    """Divides masked text into tokens, and matches its brackets."""
    texts, packed, first_directive = passes.split(code)
    numbers, count = memoryview(packed).cast("i"), len(texts)
    starts, partners, arounds, begins = (numbers[at * count : (at + 1) * count] for at in range(4))
    return Tokens(texts, starts, partners, arounds, begins, first_directive)


def squeeze(code: bytes) -> bytes:
    """Masked code, less its layout: each gap is one space, or none inside a qualified name or a call."""
    return passes.squeeze(code)


def is_word(token: bytes) -> bool:
    """An identifier, a keyword or a number."""
    return bool(token) and token[0] in _WORD_BYTES


def only_words(code: bytes) -> bytes:
    """Masked text with everything but identifiers, keywords and numbers turned into spaces."""
    return code.translate(_ONLY_WORDS)


def tokens(code: bytes, table: bytes = _ONLY_WORDS) -> bytes:
    """The tokens of masked text, joined by spaces, in any order and with next to no repeats.

    Each byte is first replaced by its entry in `table`. A token then ends before a space or after a `(`.
    """
    return passes.tokens(code, table, b"")


def words(code: bytes) -> set[bytes]:
    return set(tokens(code).split())


class WordSet:
    """Words to look for in many texts. With a `table`, they are tokens as `tokens` makes them."""

    def __init__(self, words: Iterable[bytes], table: bytes = _ONLY_WORDS) -> None:
        self._words, self._table = set(words), table
        self._sieve = passes.sieve(b" ".join(self._words))

    def among(self, code: bytes) -> set[bytes]:
        return self._words.intersection(passes.tokens(code, self._table, self._sieve).split())


def occurrences(code: bytes, word: bytes) -> Iterator[int]:
    """The offsets at which `word` stands as a whole token in masked text."""
    start = code.find(word)
    while start >= 0:
        end = start + len(word)
        joins_left = start > 0 and code[start - 1] in _WORD_BYTES
        if not joins_left and not (end < len(code) and code[end] in _WORD_BYTES):
            yield start
        start = code.find(word, end)


def directives(code: bytes) -> list[Directive]:
    return list(map(tuple.__new__, repeat(Directive), passes.directives(code)))  # `_make`, without its call


def block_end(code: bytes, start: int) -> int:
    """The brace that closes the block whose inside begins at `start`, or the end of the code."""
    return passes.block_end(code, start)


def header_name(source: bytes, offset: int) -> re.Match[bytes] | None:
    """The `<name>` or `"name"` that starts here; None where a macro gives it."""
    return _HEADER_NAME.match(source, offset)
