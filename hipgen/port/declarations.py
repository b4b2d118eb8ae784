"""Tells a word that is being declared from one that is being used."""

from __future__ import annotations

import re

from hipgen.port.text import NEAR, Word, before, last_word, next_token, statement_before

TYPE_KEYS = frozenset({b"struct", b"class", b"union", b"enum"})

_AFTER_A_NAME = frozenset({b"(", b")", b"=", b";", b",", b"[", b"{", b"}", b":", b">", b"final"})
_QUALIFIERS = frozenset({b"const", b"volatile", b"__restrict__", b"__restrict"})
_NOT_TYPES = frozenset(
    b"""return co_return co_yield co_await case else do new delete throw goto sizeof and or not xor operator
    typedef typename template static extern inline constexpr friend virtual explicit mutable register
    thread_local public private protected __device__ __host__ __shared__ __constant__ __forceinline__
    """.split()
)
_BASIC_TYPE = rb"(?:void|bool|char|short|int|long|unsigned|float|double|auto|\w+_t)"
_POINTER_PARAMETER = re.compile(rb"[(,]\s*(?:const\s[\w:\s]*|[\w:\s]*\b%s\s*)[*&][*&\s]*\Z" % _BASIC_TYPE)
_TYPE_ALONE = re.compile(rb'(?:[\w:" ]|<(?:[^<>()=]|<[^<>()=]*>)*>)+[*&]?[* ]*')
_POINTER_DECLARATOR = re.compile(rb"\s*\(\s*(?:\w+\s*)?\*\s*\w*\s*\)\s*\(")
_DECLARATOR_LIST = re.compile(rb"\s*(?:\w+\s+){0,3}%s\s[^()<>]*," % _BASIC_TYPE)


def may_declare(code: bytes, word: Word) -> bool:
    """A quick test that most uses fail. Enumerators are not covered."""
    following = next_token(code, word.end)
    if following not in _AFTER_A_NAME or word.text.endswith(b"__"):  # such as __launch_bounds__
        return False
    if following == b"(" and _POINTER_DECLARATOR.match(code, word.end, word.end + NEAR):
        return False
    lead = before(code, word.start)
    previous = last_word(lead)
    while previous in _QUALIFIERS:
        lead = lead[: -len(previous)].rstrip()
        previous = last_word(lead)
    if previous in TYPE_KEYS:
        return following in (b"{", b":", b"final")
    if previous in (b"using", b"namespace"):
        return following == b"="
    if previous:
        return previous not in _NOT_TYPES and following != b"}"
    if lead.endswith(b"}"):
        return following in (b";", b",")
    if lead.endswith((b"*", b"&", b">")) and not lead.endswith(b"->"):
        if following in (b",", b")"):
            return _POINTER_PARAMETER.search(lead) is not None
        statement = _statement(code, word)
        starts_as_a_use = next_token(statement, 0) in (b"return", b"else", b"case")
        return following != b"}" and not starts_as_a_use and _TYPE_ALONE.fullmatch(statement) is not None
    if lead.endswith(b",") and following in (b"=", b";", b","):
        return _DECLARATOR_LIST.fullmatch(_statement(code, word)) is not None
    return False


def _statement(code: bytes, word: Word) -> bytes:
    return b" ".join(statement_before(code, word.start).split())[-NEAR:]
