"""Finds the places where a file defines or declares one of the toolkit's names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from hipgen.cxx import macros
from hipgen.cxx.declarations import is_declared
from hipgen.cxx.scopes import TYPE_KEYS, scopes, statement_end
from hipgen.cxx.source import LONGEST_STATEMENT, Source

Kind = Literal["macro", "function", "prototype", "member", "local", "other"]

_OPAQUE_HANDLE = re.compile(rb"\b(?:CU|cu|nccl)\w+(?:_st|Context|Comm) \*")


class Definition(NamedTuple):
    """`scope` is the namespace or class, empty at file scope. A local's name is in force up to `end`."""

    token: int
    name: bytes
    kind: Kind
    scope: bytes
    end: int  # an offset
    others: list[bytes]  # the other tokens of its statement


def definitions(source: Source, names: Iterable[int]) -> Iterator[Definition]:
    tokens = source.tokens
    for index in names:
        if index >= source.first_directive:
            if macros.is_defined_here(source, index):
                yield Definition(
                    index, tokens[index], "macro", b"", 0, macros.rest_of_directive(source, index)
                )
        elif is_declared(source, index):
            if not source.has_directive_between(index - 1, index + 1):  # or its type is another branch's
                yield from _declared(source, index)
        elif tokens[index - 1] in (b"{", b",") and _is_enumerator(source, index):
            value = tokens[index + 1 : source.next_of(index, (b",",))]
            yield Definition(index, tokens[index], "other", scopes(source).around(index).name, 0, value)


def _is_enumerator(source: Source, index: int) -> bool:
    if source.tokens[index + 1] not in (b"=", b",", b"}") or source.tokens[source.arounds[index]] != b"{":
        return False
    return scopes(source).around(index).kind == "enum"


def _declared(source: Source, index: int) -> Iterator[Definition]:
    tokens, blocks = source.tokens, scopes(source)
    name, following, bracket, lead = (
        tokens[index],
        tokens[index + 1],
        source.arounds[index],
        source.lead(index),
    )
    if tokens[bracket] == b"(":
        if following != b"(" and not name.endswith(b"_t") and tokens[source.partners[bracket]] == b")":
            end = statement_end(source, source.partners[bracket])
            yield Definition(index, name, "local", b"", source.end(end), [])
    elif b"template" in lead and b">" not in lead[len(lead) - lead[::-1].index(b"template") :]:
        yield Definition(index, name, "local", b"", source.end(statement_end(source, index)), [])
    elif following in (b")", b">"):
        return
    elif (block := blocks.around(index)).kind == "code":
        if following != b"(":  # `CHECK cudaFree(p);` is a call behind a macro more often than a declaration
            yield Definition(index, name, "local", b"", blocks.end(block), [])
    else:
        end = statement_end(source, index)
        others = lead + tokens[index + 1 : min(end, index + 2 * LONGEST_STATEMENT)]
        if following != b"(" and _OPAQUE_HANDLE.search(b" ".join(others)):
            return  # the toolkit's own typedef, repeated to save an include
        kind: Kind = "other"
        if following == b"(":
            kind = "function" if tokens[end] == b"}" else "prototype"
        elif b"extern" in others and following != b"=":
            kind = "prototype"
        is_type = tokens[index - 1] in TYPE_KEYS or b"typedef" in others or b"using" in others
        yield Definition(
            index, name, "member" if block.kind == "class" and not is_type else kind, block.name, 0, others
        )
