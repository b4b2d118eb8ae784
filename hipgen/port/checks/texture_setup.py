"""Ways to sample a texture that older ROCm releases ignore or refuse."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_MODES = [b"cudaAddressMode" + name for name in (b"Wrap", b"Clamp", b"Mirror", b"Border")]
_FIRST_WITH_A_MODE_FOR_EACH_DIMENSION = (7, 2)
# The layer filters in software where the runtime can tell it the shape of an array.
_FIRST_TO_FILTER_VOLUMES = (5, 6)


@check(_MODES)
def address_modes(file: File) -> Iterator[Site]:
    if release(file.destination.rocm_version) >= _FIRST_WITH_A_MODE_FOR_EACH_DIMENSION:
        return
    tokens, mode_of_x = file.tokens, {}
    for index in file.find(_MODES):
        owner, _, member, _, dimension, _, sign = [*[b""] * 7, *file.source.lead(index)][-7:]
        if member == b"addressMode" and sign == b"=":
            if dimension == b"0":
                mode_of_x[owner] = tokens[index]
            elif mode_of_x.get(owner, tokens[index]) != tokens[index]:
                message = "this ROCm uses the address mode of x for every dimension"
                yield file.site(index, "texture-sampling", "warning", message)


@check([b"cudaFilterModeLinear"])
def filtered_volumes(file: File) -> Iterator[Site]:
    aimed = file.destination
    is_refused = "gfx90a" in aimed.gpus and release(aimed.rocm_version) < _FIRST_TO_FILTER_VOLUMES
    for index in (
        file.find([b"cudaFilterModeLinear"]) if is_refused and b"cudaMalloc3DArray" in file.words else ()
    ):
        message = "gfx90a cannot filter a 3D or layered array, and this ROCm leaves no way around that"
        yield file.site(index, "texture-sampling", "warning", message)
