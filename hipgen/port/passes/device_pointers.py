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
        value = range(declarator.after + 1, source.next_of(declarator.after, (b",",)))
        is_assigned = declarator.name == type_name + 1 and tokens[declarator.after] == b"=" and value
        if is_assigned and not declarator.extents and tokens[value.stop] == b";":
            words = tokens[value.start : value.stop]
            is_plain = _TYPE not in words and b"{" not in words and not _ZERO.fullmatch(b"".join(words))
            if is_plain and not source.has_directive_between(value.start - 1, value.stop):
                yield from file.wrap(value, b"(hipDeviceptr_t)(", _TOPIC)
    for index in types:
        if tokens[index - 2 : index + 2] == [b"static_cast", b"<", _TYPE, b">"]:
            yield file.replace(index - 2, b"HIPGEN_ADDRESS_CAST", _TOPIC)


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
