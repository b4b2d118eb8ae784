"""Ways to use a texture that the hardware ignores, or that the software does not cover."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.knowledge import listed, words_of
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_MODES = [b"cudaAddressMode" + name for name in (b"Wrap", b"Clamp", b"Mirror", b"Border")]
_FIRST_WITH_A_MODE_FOR_EACH_DIMENSION = (7, 2)
_HIPS_HANDLES = [b"hipTextureObject_t", b"hipSurfaceObject_t"]
_ARRAY_MEMBERS = [b"srcArray", b"dstArray", b"cudaMemcpyOperandTypeArray", b"CU_MEMCPY_OPERAND_TYPE_ARRAY"]


def _without_hardware(file: File) -> list[str]:
    return [gpu for gpu in file.destination.gpus if gpu in listed("targets_without_textures")]


def _may_use_hardware(file: File) -> bool:
    return not file.destination.gpus or len(_without_hardware(file)) < len(file.destination.gpus)


@check(_MODES)
def address_modes(file: File) -> Iterator[Site]:
    is_corrected = release(file.destination.rocm_version) >= _FIRST_WITH_A_MODE_FOR_EACH_DIMENSION
    if is_corrected or not _may_use_hardware(file):
        return
    tokens, mode_of_x = file.tokens, {}
    for index in file.find(_MODES):
        owner, _, member, _, dimension, _, sign = [*[b""] * 7, *file.source.lead(index)][-7:]
        if member == b"addressMode" and sign == b"=":
            if dimension == b"0":
                mode_of_x[owner] = tokens[index]
            elif mode_of_x.get(owner, tokens[index]) != tokens[index]:
                message = "this ROCm uses the address mode of x for every dimension of an array"
                yield file.site(index, "texture-sampling", "warning", message)


@check([b"borderColor"])
def border_colors(file: File) -> Iterator[Site]:
    if not _may_use_hardware(file) or not file.words & {
        b"cudaAddressModeBorder",
        b"CU_TR_ADDRESS_MODE_BORDER",
    }:
        return
    for index in file.find([b"borderColor"]):
        is_member = file.tokens[index - 1] in (b".", b"->")
        sign, value, end = [*file.tokens[index + 4 : index + 7], b"", b"", b""][:3]
        sets_zero = (sign, end) == (b"=", b";") and not value.strip(b"0.fF")
        if is_member and not sets_zero:
            message = "in AMD's texture hardware, the border of an array is always 0"
            yield file.site(index, "texture-sampling", "warning", message)


def _declares_reference(file: File, index: int) -> bool:
    """It is `texture<float, 2>` or `texture<unsigned char>`, and not the comparison `texture < count`."""
    bracket, first, second = [*file.tokens[index + 1 : index + 4], b"", b"", b""][:3]
    return bracket == b"<" and (second in (b",", b">") or first in (b"unsigned", b"signed"))


@check(lambda _: words_of("texture_functions"), on_hip=True)
def fetches_by_hip(file: File) -> Iterator[Site]:
    """A handle of HIP's type or a texture reference leads to HIP's functions, not to the layer's."""
    lacking = _without_hardware(file)
    if not lacking:
        return
    has_reference = any(_declares_reference(file, index) for index in file.find([b"texture", b"surface"]))
    if not has_reference and not file.source.find(_HIPS_HANDLES):
        return
    for index in file.find(words_of("texture_functions")):
        if file.tokens[index + 1] in (b"(", b"<"):
            name = file.tokens[index].decode()
            through = "a texture reference" if has_reference else "a handle of HIP's type"
            message = f"{name} through {through} needs texture hardware, which {lacking[0]} does not have"
            yield file.site(index, "textures", "error", message, subject=name, device_only=True)


@check(lambda _: words_of("needing_texture_hardware"), on_hip=True)
def names_that_need_hardware(file: File) -> Iterator[Site]:
    lacking = _without_hardware(file)
    for index in file.find(words_of("needing_texture_hardware")) if lacking else ():
        name = file.tokens[index].decode()
        if file.tokens[index - 1] != b"case":
            message = f"{name} needs texture hardware, which {lacking[0]} does not have"
            yield file.site(index, "textures", "error", message, subject=name)


@check(lambda _: words_of("copies_without_software_arrays"))
def copies_that_need_hardware(file: File) -> Iterator[Site]:
    """A cube map is in software on every GPU, so these may fail anywhere."""
    if file.source.find(_ARRAY_MEMBERS):
        for index in file.find_toolkit(words_of("copies_without_software_arrays")):
            name = file.tokens[index].decode()
            message = f"{name} cannot copy to or from an array that is in software"
            yield file.site(index, "textures", "warning", message, subject=name)
