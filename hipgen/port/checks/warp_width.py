"""Code that counts on the width of a warp, where that is not 32 lanes throughout."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.knowledge import words_of
from hipgen.catalog.names import torch_warps as torch_names
from hipgen.cxx import macros
from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.declarations import is_declared
from hipgen.cxx.includes import includes
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import MEMBER_ACCESS, Source
from hipgen.port import torch_warps
from hipgen.port.file import File, place_of
from hipgen.port.members import member_uses
from hipgen.port.ownership import WAVE_NAMES
from hipgen.port.registry import check
from hipgen.port.results import Mark, Observation, Place, Site
from hipgen.port.vendors import speaks_of_hip

_NARROW = "32-lane warps"
_QUERY = b"cudaGetDeviceProperties"
_WIDTH_NAME = re.compile(rb"(?i)\w*(?:(?:warp|wave(?:front)?)_?(?:size|width)|lanes)")
_WIDE_VALUES = (b"64", b"64u", b"64U", b"warpSize", b"__AMDGCN_WAVEFRONT_SIZE", b"__AMDGCN_WAVEFRONT_SIZE__")
_TORCH_BLOCK_FUNCTIONS = (b"inclusiveBinaryPrefixScan", b"exclusiveBinaryPrefixScan", b"radixSelect")


def _translated_uses(file: File) -> Iterator[tuple[int, str]]:
    """The warp primitives that became the layer's."""
    for index in file.find_toolkit(file.vocabulary.warp_names):
        if macros.is_code(file.source, index):
            yield index, file.tokens[index].decode()
    for path, name, _ in member_uses(file) if b"cub" in file.words else ():
        if name in file.vocabulary.warp_members:
            yield path.start, name


@check(lambda vocabulary: vocabulary.warp_names | {b"cub", _QUERY})
def translated_warps(file: File) -> Iterator[Observation]:
    if not file.destination.has_wide_waves():
        return
    for index, name in _translated_uses(file):
        if file.destination.native_warps:
            verb = "is 64" if name == "warpSize" else "spans 64 lanes"
            message = f'{name} {verb} on a 64-lane wave, since rocm.warp_size is "native"'
            yield file.site(index, "warp-width", "warning", message)
        else:
            yield Mark(place_of(file.source, index, with_function=True), _NARROW)
    for index in (
        file.find([b"warpSize"]) if _QUERY in file.words and not file.destination.native_warps else ()
    ):
        if file.tokens[index - 1] in MEMBER_ACCESS:
            yield Mark(place_of(file.source, index, with_function=True), _NARROW)


def _may_mix(file: File) -> bool:
    return file.destination.has_wide_waves() and not file.destination.native_warps


def _mixed(place: Place, what: str) -> Site:
    message = f"{what}, but the same source also compiles translated code whose warps have 32 lanes"
    return Site(place, "mixed-warp-widths", "error", message, needs_caller=True, only_with=_NARROW)


@check(WAVE_NAMES, on_hip=True)
def hip_warp_functions(file: File) -> Iterator[Site]:
    """HIP's own span the wave, unless a shuffle is given a width."""
    source, tokens = file.source, file.tokens
    for index in file.find(WAVE_NAMES) if _may_mix(file) else ():
        name = tokens[index]
        is_hips = (
            file.context.is_hip or file.is_in_hip_branch(index) or name.decode() in file.context.own_names
        )
        if (
            not is_hips
            or file.is_edited(index)
            or tokens[index - 1] in MEMBER_ACCESS
            or is_declared(source, index)
        ):
            continue
        is_scoped = any(entry.endswith(f"::{name.decode()}") for entry in file.context.own_names)
        if not is_scoped and (not name.startswith(b"__shfl") or len(source.inside(index + 1)) == 2):
            yield _mixed(
                place_of(source, index, with_function=True),
                f"{name.decode()} is HIP's here, and spans 64 lanes",
            )


def _has_hip_branches(source: Source, _: object) -> bool:
    return any(speaks_of_hip(branch.condition) for branch in conditionals(source).branches)


@check(when=_has_hip_branches)
def own_warp_sizes(file: File) -> Iterator[Site]:
    source = file.source
    if not _may_mix(file) or not re.search(rb"warp|wave|lanes", source.code.lower()):
        return
    for index in source.find(_WIDE_VALUES):
        name = _named_by(source, index) if file.is_in_hip_branch(index) else b""
        if _WIDTH_NAME.fullmatch(name):
            what = f"{name.decode()} is the wave's width on ROCm"
            message = f"{what}, but translated warps have 32 lanes"
            yield Site(Place(file.line(index)), "own-warp-size", "warning", message, device_only=True)
            if file.tokens[index] != b"warpSize":
                yield _mixed(place_of(source, index, with_function=True), what)


def _named_by(source: Source, value: int) -> bytes:
    """The macro, constant or function that stands for this value alone."""
    tokens, first, last = source.tokens, value, value
    if tokens[first - 1] == b"(" and tokens[last + 1] == b")":
        first, last = first - 1, last + 1
    if tokens[last + 1] not in (b";", b""):
        return b""
    if macros.is_defined_here(source, first - 1):
        return tokens[first - 1]
    if tokens[first - 1] == b"=":
        return tokens[first - 2]
    function = scopes(source).function_around(value) if tokens[first - 1] == b"return" else None
    return scopes(source).function_name(function) if function else b""


@check(lambda _: words_of("wave_wide"))
def wave_stripes(file: File) -> Iterator[Site]:
    for index in file.find(words_of("wave_wide")) if file.destination.has_wide_waves() else ():
        message = f"{file.tokens[index].decode()} is hipCUB's, and stripes over 64 lanes on a 64-lane wave"
        yield file.site(index, "wave-stripes", "warning", message, device_only=True)


@check(torch_warps.TRIGGERS, when=torch_warps.is_torch_code, on_hip=True)
def torch_warps_in_both_widths(file: File) -> Iterator[Observation]:
    """A branch for HIP keeps PyTorch's own helpers."""
    for index, _ in torch_warps.uses(file) if _may_mix(file) else ():
        name, place = file.tokens[index].decode(), place_of(file.source, index, with_function=True)
        if "Properties" in name and b"warpSize" not in file.source.code:
            continue
        if file.context.is_hip or file.is_in_hip_branch(index):
            yield _mixed(place, f"{name} is that of PyTorch for ROCm here, whose warps have 64 lanes")
        else:
            yield Mark(place, _NARROW)


@check(_TORCH_BLOCK_FUNCTIONS, when=torch_warps.is_torch_code)
def torch_block_functions(file: File) -> Iterator[Site]:
    """They have no 32-lane twin, and lose threads of a block whose size is no multiple of 64."""
    for index in file.find(_TORCH_BLOCK_FUNCTIONS) if _may_mix(file) else ():
        if any(each.spelling.startswith(b"ATen/") for each in includes(file.source)):
            message = f"{file.tokens[index].decode()} is PyTorch's, and counts on warps of 64 lanes"
            yield file.site(index, "mixed-warp-widths", "error", message, needs_caller=True)


def wave_wide_code(source: Source) -> Iterator[int]:
    """The tokens that make code follow the wave's width, if they are in a branch for HIP."""
    yield from source.find(WAVE_NAMES | {name.encode() for name in torch_names.NAMES})
    yield from (at for at in source.find(_WIDE_VALUES) if _WIDTH_NAME.fullmatch(_named_by(source, at)))
