"""Where AMD's matrix instructions give other numbers than NVIDIA's tensor cores."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_NARROW_FLOATS = frozenset(b"half __half nv_bfloat16 __nv_bfloat16".split())


@check([b"mma_sync", b"asm", b"__asm__"], when=lambda source, _: b"mma" in source.text)
def flushed_subnormals(file: File) -> Iterator[Site]:
    """One note for a file is enough, since the remedy is the same for all of its products."""
    if not any(gpu.startswith("gfx90a") for gpu in file.destination.gpus):
        return
    first = next(_narrow_products(file), None)
    if first is not None:
        message = "gfx90a's matrix instructions take subnormal half and bfloat16 operands for zero"
        yield file.site(first, "matrix-subnormals", "note", message, device_only=True)


def _narrow_products(file: File) -> Iterator[int]:
    if b"wmma" in file.source.code and file.source.find(_NARROW_FLOATS):
        yield from file.find([b"mma_sync"])
    for index, token in enumerate(file.tokens):
        if token.startswith(b'"'):
            text = file.source.written(index)
            if b"mma.sync.aligned.m16" in text and b"f16" in text:
                yield index
