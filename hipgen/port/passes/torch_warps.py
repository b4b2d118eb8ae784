"""Gives PyTorch's warp size and warp helpers the 32 lanes that warps have in translated code."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.names.torch_warps import CONSTANTS, PREFIX
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Result, Topic
from hipgen.port.torch_warps import LANES_TOPIC, TRIGGERS, is_torch_code, uses

_TESTS_OF_A_MACRO = (b"ifdef", b"ifndef", b"defined", b"undef", b"define")


@rewrite(TRIGGERS, when=is_torch_code)
def narrow_torch_warps(file: File) -> Iterator[Result]:
    tokens = file.tokens
    for index, topic in uses(file):
        is_tested = tokens[index - 1] in _TESTS_OF_A_MACRO or tokens[index - 2 : index] == [b"defined", b"("]
        if file.destination.native_warps or file.is_in_hip_branch(index) or is_tested:
            yield file.keep(index)
        elif tokens[index] not in file.vocabulary.renames:
            yield file.replace(index, PREFIX.encode() + tokens[index], topic)
        elif tokens[index].decode() not in CONSTANTS:
            yield Topic(LANES_TOPIC)
