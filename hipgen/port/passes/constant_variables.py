"""Gives the host the value of a `const __constant__` variable, also where another file reads it."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.constant_variables import constants
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit


@rewrite([b"__constant__"])
def constant_for_both_sides(file: File) -> Iterator[Edit]:
    for constant in constants(file.source, file.context.symbols):
        if constant.drops_attributes:
            yield from (file.replace(index, b"") for index in constant.attributes)
