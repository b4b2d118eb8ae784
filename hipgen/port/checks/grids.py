"""HIP counts the threads of a launch in 32 bits for each dimension, and CUDA only its blocks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from hipgen.cxx import constants, macros
from hipgen.cxx.expressions import evaluate
from hipgen.cxx.launches import launches
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_MOST_THREADS = (1 << 32) - 1
_DEEPEST_CONSTANT = 8


@check(when=lambda source, _: launches(source))
def grid_sizes(file: File) -> Iterator[Site]:
    source = file.source

    @cache
    def constant(name: str, depth: int) -> int | None:
        """That of a name with one definition in this file."""
        defined = [at for at in source.find([name.encode()]) if macros.is_defined_here(source, at)]
        texts = [constants.as_expression(b" ".join(macros.rest_of_directive(source, at))) for at in defined]
        texts = texts or [text for _, text in constants.declarations(source, name)]
        return value(texts[0], depth + 1) if len(texts) == 1 and depth < _DEEPEST_CONSTANT else None

    def value(text: str, depth: int = 0) -> int | None:
        return evaluate(text, lambda _: macros.UNDEFINED, lambda name: constant(name, depth))

    for launch in launches(source):
        sizes = [constants.as_expression(source.spelled(each)) for each in launch.configuration(source)[:2]]
        if len(sizes) < 2:
            continue
        if "maxGridSize [ 0 ]" in sizes[0] and "/" not in sizes[0] and "min" not in sizes[0].lower():
            message = "the largest grid in blocks has more threads than the 2^32 - 1 that HIP launches"
            yield file.site(launch.opening, "grid-size", "warning", message)
        elif (blocks := value(sizes[0])) and blocks * (threads := value(sizes[1]) or 1) > _MOST_THREADS:
            message = f"this launch has {blocks * threads} threads in x, and HIP refuses 2^32 or more"
            yield file.site(launch.opening, "grid-size", "error", message)
