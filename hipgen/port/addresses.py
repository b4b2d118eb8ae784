"""A CUdeviceptr is an integer, and its twin is a void*. Variables declared as one keep their arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, find_words, wrapped

_ADDRESSES = re.compile(
    rb"CUdeviceptr\b[\s*&>]*(?:const\s+)?(\w+(?:\s*(?:=[^,;(){}]{0,200})?,\s*\w+(?=\s*[=,;])){0,20})"
)
_DECLARATOR = re.compile(rb"(?:\A|,)\s*(\w+)")
_STEP = re.compile(rb"(?:\[[^\[\]]*\])?\s*(\+(?!\+)|-(?![->]))(=?)")
_ALIGNMENT_TEST = re.compile(rb"\s*[%&](?![&=])")
_INTEGER = rb"\b(?:u?intptr_t|u?int64_t|size_t|long(?:\s+int)?)"
_TO_INTEGER = re.compile(rb"%s(?:\s+\w+\s*=|\s*>\s*\()\Z" % _INTEGER)
_ALONE = re.compile(rb"\s*[;)]")
_CAST = re.compile(rb"static_cast(?=\s{0,20}<\s{0,20}CUdeviceptr\s{0,20}>)")
_INITIAL_VALUE = re.compile(
    rb"CUdeviceptr\s{1,20}\w{1,80}\s{0,20}=\s{0,20}(?!\s|0[uUlL]*;)([^;{},#]{1,400});"
)


def address_edits(source: Source) -> Iterator[Edit]:
    code = source.code
    names = {name for declarators in _ADDRESSES.findall(code) for name in _DECLARATOR.findall(declarators)}
    for word in find_words(code, names):
        if step := _STEP.match(code, word.end, word.end + NEAR):
            yield Edit(step.end(), step.end(), b" HIPGEN_BYTES " + (b"+" if step[2] else step[1]))
        elif _is_read_as_an_integer(code, word):
            yield from wrapped(word.start, word.end, b"HIPGEN_INTEGER_OF(")
    yield from (Edit(*cast.span(), b"HIPGEN_ADDRESS_CAST") for cast in _CAST.finditer(code))
    for value in _INITIAL_VALUE.finditer(code):
        if b"CUdeviceptr" not in value[1] and value[1].count(b"(") == value[1].count(b")"):
            yield from wrapped(*value.span(1), b"(hipDeviceptr_t)(")


def _is_read_as_an_integer(code: bytes, word: Word) -> bool:
    lead = before(code, word.start)
    if _ALIGNMENT_TEST.match(code, word.end, word.end + NEAR):
        return lead.endswith((b"(", b"=", b"&&", b"||", b"return"))
    return bool(_ALONE.match(code, word.end, word.end + NEAR) and _TO_INTEGER.search(lead))
