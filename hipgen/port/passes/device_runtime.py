"""Gives device code the runtime's calls that need no dynamic parallelism."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.rules import load_list
from hipgen.port.device_runtime import device_runtime_uses
from hipgen.port.file import File
from hipgen.port.preludes import DEVICE_TOPIC
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Topic


@rewrite([b"__global__", b"__device__"], stage=Stage.HEADERS)
def runtime_in_kernels(file: File) -> Iterator[Topic]:
    """Only such a file gets the overloads, because they make `decltype(&cudaFree)` ambiguous."""
    supplied = file.words & load_list("in_kernels")
    if supplied and any(called for _, called in device_runtime_uses(file.source, supplied, file.vocabulary)):
        yield Topic(DEVICE_TOPIC + "device_runtime/calls")
