"""`const __constant__` variables. nvcc gives the host their value too, and Clang leaves that undefined."""

from __future__ import annotations

import os
from collections.abc import Iterator, Set
from typing import NamedTuple

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import MEMBER_ACCESS, Source
from hipgen.cxx.spaces import is_surely_for_the_host

TAKING_A_SYMBOL = [
    *(b"cudaMemcpy%sSymbol%s" % (way, kind) for way in (b"To", b"From") for kind in (b"", b"Async")),
    *(b"cudaGetSymbolAddress", b"cudaGetSymbolSize"),
]


class Constant(NamedTuple):
    name: int
    attributes: list[int]
    host_reads: list[int]
    # Without its attributes, Clang gives both sides the value and keeps the GPU's in constant memory. But the
    # runtime then cannot find it as a symbol, and its value cannot be the address of something on the GPU.
    drops_attributes: bool


def symbol_names(source: Source) -> set[bytes]:
    """The variables that a file hands to the runtime as symbols. They may be defined in another."""
    names = set()
    for call in source.find(TAKING_A_SYMBOL) if b"Symbol" in source.code else ():
        arguments = source.inside(call + 1) if source.tokens[call + 1] == b"(" else []
        position = 0 if b"To" in source.tokens[call] else 1
        names |= {source.tokens[each[-1]] for each in arguments[position : position + 1] if each}
    return names


def constants(source: Source, symbols: Set[str] = frozenset()) -> Iterator[Constant]:
    """`symbols` are those of other files."""
    tokens = source.tokens
    for index in source.find([b"__constant__"]):
        end = source.next_of(index, (b"=", b"[", b"{", b"("))
        head = range(source.begins[index], end)
        specifiers = tokens[head.start : end]
        is_constant = not {b"const", b"constexpr"}.isdisjoint(specifiers) and b"*" not in specifiers
        if not is_constant or source.in_directive(index) or scopes(source).function_around(index):
            continue
        start = source.next_of(end, (b"=", b"{"))
        value = range(start, source.next_of(start, ()))
        uses = [at for at in source.find([tokens[end - 1]]) if tokens[at - 1] not in MEMBER_ACCESS]
        reads = [at for at in uses if _is_read_by_the_host(source, at)]
        is_symbol = os.fsdecode(tokens[end - 1]) in symbols or any(_is_symbol(source, at) for at in uses)
        can_drop = bool(value) and b"extern" not in specifiers and not is_symbol
        attributes = [at for at in head if tokens[at] in (b"__constant__", b"__device__")]
        yield Constant(end - 1, attributes, reads, can_drop and (bool(reads) or _is_data(source, value)))


def _is_data(source: Source, value: range) -> bool:
    """A name that is not in capitals may be that of a device function or variable."""
    words = filter(is_word, source.tokens[value.start : value.stop])
    return all(word[:1].isdigit() or word.isupper() or word in (b"true", b"false") for word in words)


def _is_read_by_the_host(source: Source, index: int) -> bool:
    blocks = scopes(source)
    function = blocks.function_around(index)
    if function is None or _is_symbol(source, index) or source.tokens[source.arounds[index] - 1] == b"sizeof":
        return False
    return b"__host__" in blocks.head(function) or is_surely_for_the_host(source, function)


def _is_symbol(source: Source, index: int) -> bool:
    return b"Symbol" in source.tokens[source.arounds[index] - 1]
