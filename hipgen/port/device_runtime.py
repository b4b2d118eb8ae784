"""Where device code launches kernels or calls the runtime. Only CUDA can, with a device link."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import macros
from hipgen.cxx.launches import launches
from hipgen.cxx.scopes import ON_DEVICE, scopes
from hipgen.cxx.source import Source

_RUNTIME_FUNCTION = re.compile(rb"cuda(?!Extent\Z|Pos\Z|PitchedPtr\Z)[A-Z]\w+(?<!_t)")


def device_runtime_uses(
    source: Source, words: Set[bytes], vocabulary: Vocabulary
) -> Iterator[tuple[int, bytes]]:
    """Each token, with the function that it calls, or with nothing for a launch. `words` are the file's."""
    starts = [launch.opening for launch in launches(source)]
    launchers = {macros.macro_around(source, index) for index in starts} - {b""}
    functions = {word for word in words if word in vocabulary.known and _RUNTIME_FUNCTION.fullmatch(word)}
    for index in (*starts, *source.find(launchers | functions)):
        blocks, called = scopes(source), source.tokens[index]
        function = None if source.in_directive(index) else blocks.function_around(index)
        if function is None:
            continue
        if called in functions:
            # A function for both sides may keep its calls to the host's branch.
            if source.tokens[index + 1] == b"(" and blocks.runs_on_device_only(index):
                yield index, called
        elif b"__global__" in (head := blocks.head(function)) or ON_DEVICE.search(
            b" ".join(head[: _name_at(head)])
        ):
            yield index, b""


def _name_at(head: list[bytes]) -> int:
    return head.index(b"(") - 1 if b"(" in head else 0
