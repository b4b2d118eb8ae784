"""A CUdeviceptr is an integer, and its twin is a void*. Variables declared as one keep their arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx.scopes import outside_brackets
from hipgen.cxx.variables import Variables
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_TYPE = b"CUdeviceptr"
_TOPIC = "runtime/device_pointer_arithmetic"
_TO_INTEGER = re.compile(rb"\b(?:u?intptr_t|u?int64_t|size_t|long(?: int)?) (?:\w+ =|> \()\Z")
_ZERO = re.compile(rb"0[uUlL]*")
# Operators that bind less tightly than the `+` which is put in front of them.
_LOOSE = frozenset(b"< > <= >= == != & ^ | && || ?".split())


@rewrite([_TYPE])
def keep_arithmetic(file: File) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    types = file.find_toolkit([_TYPE])
    variables = Variables(source, types)
    for use, _, declarator in variables.uses():
        if last := variables.whole_value(use, declarator):
            yield from _at_a_use(file, use, last)
    for type_name, declarator in variables.declared.values():
        if declarator.name == type_name + 1 and not declarator.extents:
            yield from _convert_assigned(file, declarator.after)
    for index in types:
        if (star := _start_of_store(file, index)) is not None:
            yield from _convert_assigned(file, source.next_of(star, (b"=",)))
        if tokens[index - 2 : index + 2] == [b"static_cast", b"<", _TYPE, b">"]:
            yield file.replace(index - 2, b"HIPGEN_ADDRESS_CAST", _TOPIC)


def _convert_assigned(file: File, sign: int) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    value = range(sign + 1, source.next_of(sign, (b",",)))
    if tokens[sign] == b"=" and value and tokens[value.stop] == b";":
        words = tokens[value.start : value.stop]
        is_plain = _TYPE not in words and b"{" not in words and not _ZERO.fullmatch(b"".join(words))
        if is_plain and not source.has_directive_between(sign, value.stop):
            yield from file.wrap(value, b"(hipDeviceptr_t)(", _TOPIC)


def _start_of_store(file: File, type_name: int) -> int | None:
    """The first token of a statement such as `*(CUdeviceptr*)slot = value;`."""
    tokens, star = file.tokens, type_name - 1
    if tokens[type_name + 1] != b"*" or tokens[type_name + 2] not in (b")", b">"):
        return None
    while tokens[star] in (b"(", b"<", b"reinterpret_cast", b"static_cast"):
        star -= 1
    return star if tokens[star] == b"*" and tokens[star - 1] in (b";", b"{", b"}") else None


def _at_a_use(file: File, use: int, last: int) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    sign = tokens[last + 1]
    if sign in (b"+", b"-"):
        yield file.insert_after(last + 1, b" HIPGEN_BYTES " + sign, _TOPIC)
    elif sign in (b"+=", b"-="):
        yield file.insert_after(last + 1, b" HIPGEN_BYTES +", _TOPIC)
        step = range(last + 2, source.next_of(last + 2, (b",",)))
        if any(tokens[index] in _LOOSE for index in outside_brackets(source, step)):
            yield from file.wrap(step, b"(")
    elif last == use:
        is_tested = sign in (b"%", b"&") and tokens[use - 1] in (
            b"(",
            b"=",
            b"==",
            b"!=",
            b"&&",
            b"||",
            b"return",
        )
        if is_tested or (
            sign in (b";", b")") and _TO_INTEGER.search(source.spelled(range(max(0, use - 4), use)))
        ):
            yield from file.wrap(range(use, use + 1), b"HIPGEN_INTEGER_OF(", _TOPIC)
