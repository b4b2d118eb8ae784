"""`const __constant__` variables. nvcc gives the host their value too, and Clang leaves that undefined."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import MEMBER_ACCESS, Source, once
from hipgen.cxx.spaces import is_surely_for_the_host


class Constant(NamedTuple):
    name: int
    attributes: list[int]
    host_reads: list[int]
    # Without its attributes, Clang gives both sides the value and keeps the GPU's in constant memory. But the
    # runtime then cannot find it as a symbol, and its value cannot be the address of something on the GPU.
    drops_attributes: bool


@once
def constants(source: Source) -> list[Constant]:
    return list(_constants(source))


def _constants(source: Source) -> Iterator[Constant]:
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
        can_drop = (
            bool(value) and b"extern" not in specifiers and not any(_is_symbol(source, at) for at in uses)
        )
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
