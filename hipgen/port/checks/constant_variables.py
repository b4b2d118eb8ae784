"""A `const __constant__` variable can have its value on the host or be a symbol, but not both."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.constant_variables import constants
from hipgen.port.file import File, place_of
from hipgen.port.passes.static_device_variables import TAKING_A_SYMBOL
from hipgen.port.registry import check
from hipgen.port.results import Mark, Site


def _mark(file: File, name: int) -> str:
    return f"symbol {file.tokens[name].decode(errors='replace')}"


@check(TAKING_A_SYMBOL)
def symbols(file: File) -> Iterator[Mark]:
    for call in file.find_toolkit(TAKING_A_SYMBOL):
        position = 0 if b"To" in file.tokens[call] else 1
        for argument in filter(None, file.source.inside(call + 1)[position : position + 1]):
            yield Mark(place_of(file.source, call), _mark(file, argument[-1]))


@check([b"__constant__"])
def constants_on_the_host(file: File) -> Iterator[Site]:
    for constant in constants(file.source):
        name = file.tokens[constant.name].decode(errors="replace")
        if constant.drops_attributes:
            message = f"another file uses the constant {name} as a symbol, which fails on ROCm"
            yield file.site(
                constant.name, "constant-on-host", "error", message, only_with=_mark(file, constant.name)
            )
        elif constant.host_reads:
            message = f"the host's value of the constant {name} is undefined on ROCm"
            yield file.site(constant.host_reads[0], "constant-on-host", "warning", message)
