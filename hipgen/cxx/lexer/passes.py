"""The passes that visit every byte of a tree. `_passes.c` does the same faster, where it was built."""

from __future__ import annotations

import re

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
_DIRECTIVE = re.compile(rb"#[ \t]*([a-z_]+)([^\n]*)")


def mask(source: bytes) -> bytes:
    parts = _NOT_CODE.split(source)
    del parts[2::3]  # the delimiters of raw strings
    parts[1::2] = [_FILLER[part[0]] * len(part) for part in parts[1::2]]
    return b"".join(parts).replace(b"\r", b"\n")


def sieve(words: bytes) -> bytes:
    """What lets `tokens` skip most that are not among these words. In Python, skipping would save nothing."""
    return b""


def tokens(code: bytes, table: bytes, sieve: bytes) -> bytes:
    return b" ".join(set(code.translate(table).replace(b"(", b"( ").split()))


def directives(code: bytes) -> list[tuple[bytes, bytes, int, int]]:
    found = []
    for match in _DIRECTIVE.finditer(code):
        sign, end = match.span()
        start = code.rfind(b"\n", 0, sign) + 1
        if start == sign or code[start:sign].isspace():
            found.append((match[1], match[2], start, end))
    return found


def block_end(code: bytes, start: int) -> int:
    depth = 1
    while (closing := code.find(b"}", start)) >= 0:
        depth += code.count(b"{", start, closing) - 1
        if not depth:
            return closing
        start = closing + 1
    return len(code)
