"""Finds the places where a file defines or declares one of the toolkit's names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hipgen.port.declarations import TYPE_KEYS, may_declare
from hipgen.port.source import Source
from hipgen.port.text import FAR, Word, before, closing_parenthesis, last_word, next_token, statement_before

Kind = Literal["macro", "function", "prototype", "member", "local", "other"]

_DEFINE = re.compile(rb"#[ \t]*define\Z")
_TEMPLATE_PARAMETERS = re.compile(rb"\btemplate\s*<[^>]*\Z")
_OPAQUE_HANDLE = re.compile(rb"\b(?:CU|cu|nccl)\w+(?:_st|Context|Comm)\s*\*")
_WORD = re.compile(rb"\w+")


class Definition(NamedTuple):
    """`scope` is the namespace or class, empty at file scope. A local's name is in force up to `end`."""

    word: Word
    kind: Kind
    scope: bytes
    end: int
    others: list[bytes]  # the other words of its statement


def definitions(source: Source, words: Sequence[Word]) -> Iterator[Definition]:
    has_enums = b"enum" in source.code
    for word in words:
        if source.in_directive(word.start):
            if _DEFINE.search(before(source.code, word.start)):
                body = source.code[word.end : word.end + FAR].partition(b"\n")[0]
                yield Definition(word, "macro", b"", word.end + len(body), _WORD.findall(body))
        elif may_declare(source.statements, word):
            if definition := _declared(source, word):
                yield definition
        elif has_enums and _is_enumerator(source, word):
            value = re.split(rb"[,}]", source.statements[word.end : word.end + FAR], maxsplit=1)[0]
            scope = source.blocks.around(word.start).name
            yield Definition(word, "other", scope, word.end, _WORD.findall(value))


def _is_enumerator(source: Source, word: Word) -> bool:
    return (
        next_token(source.statements, word.end) in (b"=", b",", b"}")
        and before(source.statements, word.start).endswith((b"{", b","))
        and b"enum" in source.statements[max(0, word.start - 10 * FAR) : word.start].rsplit(b";", 1)[-1]
        and source.blocks.around(word.start).kind == "enum"
    )


def _declared(source: Source, word: Word) -> Definition | None:
    code, blocks = source.statements, source.blocks
    block = blocks.around(word.start)
    lead = statement_before(code, word.start)
    following = next_token(code, word.end)
    if len(before(source.code, word.start)) != len(before(code, word.start)):
        return None  # what looks like its type stands in another branch of an #if
    if following != next_token(source.code, word.end):
        return None  # and so does what follows it
    if lead.count(b"(") > lead.count(b")"):
        close = closing_parenthesis(code, word.end)
        if close is None or following == b"(" or word.text.endswith(b"_t"):
            return None
        return Definition(word, "local", b"", blocks.statement_end(close), [])
    if _TEMPLATE_PARAMETERS.search(lead):
        return Definition(word, "local", b"", blocks.statement_end(word.end), [])
    if following in (b")", b">"):
        return None
    if block.kind == "code":
        # `CHECK cudaFree(p);` is a call behind a macro more often than a declaration.
        return None if following == b"(" else Definition(word, "local", b"", blocks.end(block), [])

    end = blocks.statement_end(word.end)
    rest = code[word.end : min(end, word.end + FAR)]
    if _OPAQUE_HANDLE.search(lead + rest) and following != b"(":
        return None  # the toolkit's own typedef, repeated to save an include
    others = _WORD.findall(lead + b" " + rest)
    kind: Kind = "other"
    if following == b"(":
        kind = "function" if code[end - 1 : end] == b"}" else "prototype"
    elif b"extern" in others and following != b"=":
        kind = "prototype"
    is_type = last_word(lead) in TYPE_KEYS or b"typedef" in others or b"using" in others
    if block.kind == "class" and not is_type:
        kind = "member"
    return Definition(word, kind, block.name, end, others)
