"""Attributes and pragmas that nvcc accepts in the wrong place, at most with a warning, and clang refuses."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.lexer import is_word
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_LAUNCH_BOUNDS = b"__launch_bounds__"
# What starts with one of these is surely no loop, and no macro that stands for one.
_NO_LOOP = frozenset(b"{ } * if switch return const auto int unsigned float double __syncthreads".split())


@rewrite([b"__global__", b"__device__"])
def stray_unroll(file: File) -> Iterator[Edit]:
    """Under another name, a `#pragma unroll` with no loop after it is ignored."""
    source = file.source
    for index in source.find([b"unroll"]) if b"unroll" in source.code else ():
        if file.tokens[index - 2 : index] == [b"#", b"pragma"]:
            following = source.code_from(source.starts[index])
            first, second = file.tokens[following : following + 2]
            is_next = b"#" not in source.code[source.starts[index] : source.starts[following]]
            if is_next and (first in _NO_LOOP or (is_word(first) and second in (b"[", b"=", b"."))):
                yield file.replace(index, b"hipgen_unroll")


@rewrite([_LAUNCH_BOUNDS])
def bounds_on_a_device_function(file: File) -> Iterator[Edit]:
    source = file.source
    for index in file.find_toolkit([_LAUNCH_BOUNDS]):
        declaration = source.lead(index) + file.tokens[index : source.next_of(index, (b"{",))]
        if (
            b"__device__" in declaration
            and b"__global__" not in declaration
            and not source.in_directive(index)
        ):
            yield file.replace(index, b"HIPGEN_IGNORED")
