"""Statuses that are distinct in CUDA and the same in HIP, and those that ROCm never returns."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from hipgen.cxx.lexer import is_word
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_FAILURE = re.compile(rb"cudaError[A-Z]|(?:CUDA|NVRTC)_ERROR_|CU[A-Z]+_STATUS_|CUFFT_\w+_ERROR\Z")
_EQUALITY = (b"==", b"!=")
_NEVER, _NEVER_TOPIC = b"HIPGEN_NEVER(%d)", "runtime/impossible_status"


@rewrite([b"CUresult"])
def status_overloads(file: File) -> Iterator[Edit]:
    """Keeps `check(CUresult)` apart from `check(cudaError_t)`, though both types become hipError_t."""
    source, tokens = file.source, file.tokens
    overloads = defaultdict(list)
    openers = {source.arounds[index] for index in file.find_toolkit((b"CUresult", b"cudaError_t"))}
    for opener in openers if b"cudaError_t" in file.words else ():
        is_list = tokens[opener] == b"(" and is_word(tokens[opener - 1]) and not source.in_directive(opener)
        parameters = source.inside(opener) if is_list else []
        for number, parameter in enumerate(parameters):
            index = parameter.start + (tokens[parameter.start] == b"const")
            if tokens[index + 1] not in (b"*", b"&"):
                overloads[tokens[opener - 1], number, len(parameters)].append(index)
    for types in overloads.values():
        if any(tokens[index] == b"cudaError_t" for index in types):
            drivers = (index for index in types if tokens[index] == b"CUresult")
            yield from (
                file.replace(index, b"HIPGEN_DRIVER_STATUS", "runtime/driver_status") for index in drivers
            )


def _is_label(file: File, index: int) -> bool:
    return file.tokens[index - 1] == b"case" and file.tokens[index + 1] == b":"


@rewrite(lambda vocabulary: vocabulary.without_twin)
def dead_comparisons(file: File) -> Iterator[Edit]:
    """A status that ROCm does not have is never equal to the one that a call returned."""
    tokens = file.tokens
    for number, index in enumerate(file.toolkit):
        is_absent = tokens[index] in file.vocabulary.without_twin and _FAILURE.match(tokens[index])
        if is_absent and (tokens[index - 1] in _EQUALITY or tokens[index + 1] in _EQUALITY):
            yield file.replace(index, _NEVER % number, _NEVER_TOPIC)


@rewrite(lambda vocabulary: vocabulary.known, when=lambda source, _: b"case" in source.code)
def dead_labels(file: File) -> Iterator[Edit]:
    """Gives a value of its own to a `case` that ROCm never produces, or that an earlier one now covers."""
    renames = file.vocabulary.renames
    labels = [index for index in file.toolkit if _is_label(file, index)]
    first: dict[tuple[int, bytes], bytes] = {}
    for number, index in enumerate(labels):
        name = file.tokens[index]
        if name not in renames or first.setdefault((file.source.arounds[index], renames[name]), name) != name:
            yield file.replace(index, _NEVER % number, _NEVER_TOPIC)
