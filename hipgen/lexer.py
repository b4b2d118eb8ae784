"""Separates code from comments and literals, on bytes and in linear time.

`mask` gives a text as long as the source in which only code is left. Later stages search that text
with plain patterns and use the offsets in the source.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

# Every branch starts with one of four bytes, which lets the engine skip plain code quickly.
# Nothing needs a closing delimiter, so an unfinished comment or literal is never scanned twice.
_NOT_CODE = re.compile(
    rb"""(
      /(?: /[^\r\n\\]*(?:\\(?:[ \t]*(?:\r\n?|\n))?[^\r\n\\]*)*
         | \*[^*]*(?:\*(?!/)[^*]*)*(?:\*/)? )
    | "(?: (?<=R")(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R")) ([^\s()\\]{0,16})\( .*? (?:\)\2"|\Z)
         | [^"\\\r\n]*(?:\\(?:\r\n|.)?[^"\\\r\n]*)*"? )
    | '(?: (?<![0-9a-fA-F]') | (?![0-9a-fA-F]) | (?<=\bu8') | (?<=\bcase') )  # not a digit separator
       [^'\\\r\n]*(?:\\(?:\r\n|.)?[^'\\\r\n]*)*'?
    | \\[ \t]*(?:\r\n?|\n)
    )""",
    re.VERBOSE | re.DOTALL,
)
_FILLER = {ord("/"): b" ", ord("\\"): b" ", ord('"'): b'"', ord("'"): b"'"}
_WORD_BYTES = frozenset(b"_$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") | frozenset(
    range(128, 256)
)
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_DIRECTIVE = re.compile(rb"#[ \t]*([a-z_]+)([^\n]*)")
_HEADER_NAME = re.compile(rb'<[^>\r\n]+>|"[^"\r\n]+"')
INCLUDE_DIRECTIVES = frozenset({b"include", b"include_next", b"import"})


class Directive(NamedTuple):
    """A preprocessor line. `rest` is the masked text after its name, and ends at offset `end`."""

    name: bytes
    rest: bytes
    start: int
    end: int


def mask(source: bytes) -> bytes:
    """Blank comments and line splices, and fill each literal with its own quote character.

    One logical line is one line of the result, so count line numbers in the source.
    """
    if source.startswith(BYTE_ORDER_MARK):
        source = b"   " + source[3:]
    parts = _NOT_CODE.split(source)
    del parts[2::3]  # the delimiters of raw strings
    parts[1::2] = [_FILLER[part[0]] * len(part) for part in parts[1::2]]
    return b"".join(parts).replace(b"\r", b"\n")


def only_words(code: bytes) -> bytes:
    """Masked text with everything but identifiers, keywords and numbers turned into spaces."""
    return code.translate(_ONLY_WORDS)


def words(code: bytes) -> set[bytes]:
    return set(only_words(code).split())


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
    found = []
    for match in _DIRECTIVE.finditer(code):
        start = code.rfind(b"\n", 0, match.start()) + 1
        if start == match.start() or code[start : match.start()].isspace():
            found.append(Directive(match[1], match[2], start, match.end()))
    return found


def header_name(source: bytes, directive: Directive) -> re.Match[bytes] | None:
    """The `<name>` or `"name"` of an include directive; None when a macro gives it."""
    return _HEADER_NAME.match(source, directive.end - len(directive.rest.lstrip()))


def line_at(source: bytes, offset: int) -> int:
    return source.count(b"\n", 0, offset) + 1
