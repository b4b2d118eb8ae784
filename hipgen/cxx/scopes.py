"""What each pair of braces is: as much of C++'s scopes as can be seen without knowing any types."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hipgen.cxx.lexer import is_word
from hipgen.cxx.source import LONGEST_STATEMENT, Source, once

Kind = Literal["global", "namespace", "class", "enum", "code"]

TYPE_KEYS = frozenset({b"struct", b"class", b"union", b"enum"})
UNNAMED = b"{}"
# Projects spell `__device__` through macros of their own, nearly always named like these.
ON_DEVICE = re.compile(rb"__device__|DEVICE\b|HD\b|CUDA_CALLABLE")

_NOT_A_FUNCTION = re.compile(rb"__\w+__|[A-Z0-9_]+|decltype|alignas|noexcept|sizeof")
_STATEMENTS = frozenset(b"if else for while do switch case default try catch".split())
_MOST_INITIALISERS = 32


class Block(NamedTuple):
    kind: Kind
    name: bytes  # of the namespace, class or scoped enum that it belongs to
    head: range  # the tokens that lead up to its brace
    brace: int
    function: int  # the brace of the outermost block of code around it, which may be its own; or 0


_GLOBAL = Block("global", b"", range(0), 0, 0)


class Scopes:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks = {0: _GLOBAL}  # for every bracket that was asked about, the block that it is or is in

    def around(self, index: int) -> Block:
        """A macro's body is in no block but its own."""
        return self.of(self._source.arounds[index])

    def of(self, bracket: int) -> Block:
        source, blocks, pending = self._source, self._blocks, []
        while bracket not in blocks:
            pending.append(bracket)
            bracket = source.arounds[bracket]
        block = blocks[bracket]
        for bracket in reversed(pending):
            block = blocks[bracket] = self._read(bracket, block) if source.tokens[bracket] == b"{" else block
        return block

    def function_around(self, index: int) -> Block | None:
        brace = self.around(index).function
        return self._blocks[brace] if brace else None

    def returning_from(self, index: int) -> int:
        """The brace of the function or lambda that a `return` here leaves, or 0."""
        source, block = self._source, self.around(index)
        for _ in range(_MOST_INITIALISERS):
            first = source.tokens[block.head.start]
            if block.kind != "code" or (block.head and first not in _STATEMENTS):
                break
            block = self.around(block.brace)
        return block.brace if block.kind == "code" else 0

    def end(self, block: Block) -> int:
        """The offset at which a block ends."""
        return self._source.end(self._source.partners[block.brace]) if block.brace else len(self._source.code)

    def all(self) -> Iterator[Block]:
        """Those outside macros."""
        tokens = self._source.tokens[: self._source.first_directive]
        return (self.of(index) for index, token in enumerate(tokens) if token == b"{")

    def head(self, block: Block) -> list[bytes]:
        return self._source.tokens[block.head.start : block.head.stop]

    def function_name(self, function: Block) -> bytes:
        """Empty where macros make it."""
        tokens = self._source.tokens
        for index in outside_brackets(self._source, function.head):
            name = (
                tokens[before_template_arguments(self._source, index - 1)] if tokens[index] == b"(" else b""
            )
            if is_word(name) and not _NOT_A_FUNCTION.fullmatch(name):
                return name
        return b""

    def runs_on_device_only(self, index: int) -> bool:
        function = self.function_around(index)
        return function is not None and runs_on_device_only(b" ".join(self.head(function)))

    def _read(self, brace: int, outer: Block) -> Block:
        source = self._source
        head = range(self._head_start(brace), brace)
        words = source.tokens[head.start : brace]
        if b"namespace" in words:
            names = [word for word in words[words.index(b"namespace") + 1 :] if is_word(word)]
            if names:
                return Block("namespace", names[-1], head, brace, outer.function)
        if b"namespace" in words or (words[-2:-1] == [b"extern"] and words[-1].startswith(b'"')):
            return outer._replace(head=range(brace, brace), brace=brace)
        declared = None if TYPE_KEYS.isdisjoint(words) else self._declared_type(head)
        if declared is None:
            return Block("code", b"", head, brace, outer.function or brace)
        kind, name = declared
        return Block(kind, name or outer.name, head, brace, outer.function)

    def _head_start(self, brace: int) -> int:
        """A constructor's head goes on through the braces of its initialisers."""
        source, tokens = self._source, self._source.tokens
        start = source.begins[brace]
        for _ in range(_MOST_INITIALISERS):
            if tokens[start - 1] != b"}" or tokens[start] not in (b",", b"{"):
                break
            member = source.before(start - 1)
            if member < 1 or tokens[before_template_arguments(source, member) - 1] not in (b":", b","):
                break
            start = source.begins[start - 1]
        return int(max(start, brace - 16 * LONGEST_STATEMENT))

    def _declared_type(self, head: range) -> tuple[Kind, bytes] | None:
        """The last key is the type's own, since those before it belong to template parameters."""
        tokens = self._source.tokens
        words: list[bytes] = []
        for index in outside_brackets(self._source, head):
            if tokens[index] == b"(" and words and (words[-1].startswith(b"__") or words[-1] == b"alignas"):
                words.pop()
            else:
                words.append(tokens[index])
        keys = [at for at, word in enumerate(words) if word in TYPE_KEYS]
        if not keys or b"(" in words[keys[-1] :] or b"=" in words[keys[-1] :]:
            return None
        key, name = keys[-1], UNNAMED
        for word in words[key + 1 :]:
            if word in (b"<", b":", b"final"):
                break
            name = word if is_word(word) else name
        if words[key] == b"enum":
            return "enum", b""  # its names belong to the scope around it
        return "enum" if words[key - 1 : key] == [b"enum"] else "class", name


scopes = once(Scopes)


def runs_on_device_only(specifiers: bytes) -> bool:
    return b"__global__" in specifiers or (b"__device__" in specifiers and b"__host__" not in specifiers)


def outside_brackets(source: Source, tokens: range) -> Iterator[int]:
    """These tokens, with each bracket standing for all that is in it."""
    index = tokens.start
    while index < tokens.stop:
        yield index
        index = source.after(index)


def before_template_arguments(source: Source, index: int) -> int:
    """For the `>` of `name<...>`, the name. Any other token gives itself."""
    tokens, depth, at = source.tokens, 0, index
    for _ in range(LONGEST_STATEMENT if tokens[index] == b">" else 0):
        depth += (tokens[at] == b">") - (tokens[at] == b"<")
        if not depth:
            return at - 1
        if at <= source.begins[index]:
            break
        at = source.before(at)
    return index


def after_template_arguments(source: Source, index: int) -> int:
    """For the `<` of `<...>`, the token after the `>`. Any other token gives itself."""
    tokens, depth, at = source.tokens, 0, index
    for _ in range(LONGEST_STATEMENT if tokens[index] == b"<" else 0):
        depth += (tokens[at] == b"<") - (tokens[at] == b">")
        if not depth:
            return at + 1
        if tokens[at] in (b";", b")", b"{", b"}", b""):
            break
        at = source.after(at)
    return index


def statement_end(source: Source, index: int) -> int:
    """The last token of the statement that goes on here, with its body if it has one."""
    for _ in range(_MOST_INITIALISERS):
        index = source.next_of(index, (b"{",))
        if source.tokens[index] == b"{":
            index = source.partners[index]
            if source.tokens[index + 1] not in (b",", b"{", b"else"):
                break
        elif source.tokens[index] not in (b")", b"]"):
            break
        index += 1
    return index
