"""The passes that visit every byte of a tree. `_passes.c` and `_split.c` do the same faster."""

from __future__ import annotations

import re
from array import array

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
_DIRECTIVE_LINE = re.compile(rb"^[ \t\v\f]*#[^\n]*", re.MULTILINE)
_TOKEN = re.compile(
    rb"""\.?[0-9](?:[eEpP][+-]|[\w$.\x80-\xff]|'(?=\w))* | [\w$\x80-\xff]+ | "+ | '+
    | \.\.\. | :: | -> | \#\# | && | \|\| | \+\+ | -- | [-+*/%&|^=!<>]= | \S""",
    re.VERBOSE,
)
_NEEDLESS_SPACE = re.compile(rb" (?:(?=\(|::)|(?<=\. )|(?<=:: )|(?<=-> ))")
_OPENERS = {b")": b"(", b"]": b"[", b"}": b"{"}
_PADDING = 8


def mask(source: bytes) -> bytes:
    parts = _NOT_CODE.split(source)
    del parts[2::3]  # the delimiters of raw strings
    parts[1::2] = [_FILLER[part[0]] * len(part) for part in parts[1::2]]
    return b"".join(parts).replace(b"\r", b"\n")


def squeeze(code: bytes) -> bytes:
    return _NEEDLESS_SPACE.sub(b"", b" ".join(code.split()))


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


class _Splitter:
    def __init__(self, code: bytes) -> None:
        self.code = code
        self.tokens, self.starts, self.partners, self.arounds, self.begins = [b""], [0], [0], [0], [0]
        self.open, self.begin = 0, 1

    def add(self, start: int, end: int) -> None:
        for match in _TOKEN.finditer(self.code, start, end):
            token, index = match[0], len(self.tokens)
            while token == b"}" and self.open and self.tokens[self.open] != b"{":
                self.close_innermost(index - 1)
            closed = self.open if self.tokens[self.open] == _OPENERS.get(token) else 0
            if closed:
                self.close_innermost(index)
                self.begin = self.begins[closed]
            self.push(token, match.start(), closed or index)
            if token in b"([{" or token in b";}":
                self.begin = index + 1
                self.open = index if token in b"([{" else self.open

    def push(self, token: bytes, start: int, partner: int) -> None:
        self.tokens.append(token)
        self.starts.append(start)
        self.partners.append(partner)
        self.arounds.append(self.open)
        self.begins.append(self.begin)

    def close_innermost(self, partner: int) -> None:
        self.partners[self.open] = partner
        self.open = self.arounds[self.open]

    def finish(self, end: int) -> None:
        while self.open:
            self.close_innermost(len(self.tokens))
        self.push(b"", end, len(self.tokens))
        self.begin = len(self.tokens)


def split(code: bytes) -> tuple[list[bytes], bytes, int]:
    """The fields of `lexer.Tokens`, with its four columns of integers packed into one."""
    splitter, position = _Splitter(code), 0
    lines = [line.span() for line in _DIRECTIVE_LINE.finditer(code)]
    chains: list[tuple[int, int]] = []  # for each open #if: the open bracket, and the number of tokens
    for start, end in lines:
        splitter.add(position, start)
        position = end
        name = code[start:end].lstrip()[1:].lstrip(b" \t")
        if name.startswith(b"if"):
            chains.append((splitter.open, len(splitter.tokens)))
        elif chains and name.startswith(b"el"):
            # Each branch may open or close the same bracket, so each starts where the #if did.
            while splitter.open >= chains[-1][1]:
                splitter.close_innermost(len(splitter.tokens) - 1)
            splitter.open = chains[-1][0]
        elif chains and name.startswith(b"endif"):
            chains.pop()
    splitter.add(position, len(code))
    splitter.finish(len(code))
    first_directive = len(splitter.tokens)
    for start, end in lines:
        splitter.add(start, end)
        splitter.finish(end)
    for _ in range(_PADDING):
        splitter.finish(len(code))
    columns = array("i", [*splitter.starts, *splitter.partners, *splitter.arounds, *splitter.begins])
    return splitter.tokens, columns.tobytes(), first_directive
