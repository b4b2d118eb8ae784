"""What kernels do that AMD's cannot: launch other kernels, or make some of the runtime's calls."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.rules import load_list
from hipgen.cxx.scopes import scopes
from hipgen.port.device_runtime import device_runtime_uses
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_BOUNDS = (b"__launch_bounds__", b"__maxnreg__")


@check([b"__global__", b"__device__"], on_hip=True)
def dynamic_parallelism(file: File) -> Iterator[Site]:
    blocks = scopes(file.source)
    for index, called in device_runtime_uses(file.source, file.words, file.vocabulary):
        function = blocks.function_around(index)
        is_settled = called in file.vocabulary.without_twin or called in load_list("in_kernels")
        if function and blocks.runs_on_device_only(index) and not is_settled:
            name = blocks.function_name(function).decode(errors="replace") or "device code"
            action = f"calls {called.decode()}" if called else "launches a kernel"
            message = f"{name} {action} on the GPU, and ROCm has no dynamic parallelism"
            yield file.site(index, "dynamic-parallelism", "error", message, device_only=True)


@check(_BOUNDS)
def launch_bounds(file: File) -> Iterator[Site]:
    for index in file.find(_BOUNDS):
        if file.tokens[index] == b"__maxnreg__":
            message = "__maxnreg__ is dropped: AMD's compiler chooses the registers"
        elif len(file.source.inside(index + 1)) > 1:
            message = "blocks per multiprocessor are converted to HIP's waves per SIMD unit, by estimate"
        else:
            continue
        yield file.site(index, "launch-bounds", "note", message, device_only=True)
