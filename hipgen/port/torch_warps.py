"""Finds where a file uses those of PyTorch's names that depend on the width of a warp."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.names import TORCH
from hipgen.catalog.names.torch_warps import NAMES
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.declarations import is_declared
from hipgen.cxx.includes import includes
from hipgen.cxx.source import MEMBER_ACCESS, Source
from hipgen.port.file import File

LANES_TOPIC = "torch/lanes"
_GLOBAL = frozenset(name.encode() for name in NAMES)
_IN_AT_CUDA = (b"cuda", b"hip")
# Many projects have functions of these names too. Each row has the innermost namespaces in which they are
# PyTorch's, the header that declares them for code inside those, the topic, and the names.
_SCOPED = (
    (_IN_AT_CUDA, b"", "torch/device", b"warp_size getCurrentDeviceProperties getDeviceProperties"),
    (
        _IN_AT_CUDA,
        b"/AsmUtils.cuh",
        LANES_TOPIC,
        b"getLaneId getLaneMaskLt getLaneMaskLe getLaneMaskGt getLaneMaskGe",
    ),
    (
        (b"cuda_utils",),
        b"/block_reduce.cuh",
        "torch/reductions",
        b"WarpReduceSum WarpReduceMax WarpReduce BlockReduceSum BlockReduceMax BlockReduce",
    ),
)
TRIGGERS = _GLOBAL.union(*(row[3].split() for row in _SCOPED))


def is_torch_code(_: Source, vocabulary: Vocabulary) -> bool:
    """False too for PyTorch's own tree, which defines all of these names."""
    row = vocabulary.table.names.get("C10_WARP_SIZE")
    return row is not None and row.library == TORCH


def uses(file: File) -> Iterator[tuple[int, str]]:
    """Each token, with the topic that has its 32-lane twin."""
    tokens = file.tokens
    for index in file.find_toolkit(_GLOBAL):
        if tokens[index - 2 : index] != [b"cub", b"::"]:
            yield index, LANES_TOPIC
    for namespaces, header, topic, names in _SCOPED:
        found = [index for index in file.find(names.split()) if tokens[index - 1] not in MEMBER_ACCESS]
        qualified = [index for index in found if _is_in(file, index, namespaces)]
        yield from ((index, topic) for index in qualified)
        bare = [index for index in found if tokens[index - 1] != b"::"]
        own = {tokens[index] for index in bare if is_declared(file.source, index)}
        imported = {tokens[index] for index in qualified if tokens[index + 1] == b";"}
        is_open = bool(bare) and _is_open(file, namespaces, header)
        for index in bare:
            is_called = tokens[index + 1] in (b"(", b"<") and tokens[index] not in own
            if is_called and (is_open or tokens[index] in imported):
                yield index, topic


def _is_in(file: File, index: int, namespaces: tuple[bytes, ...]) -> bool:
    """`cuda::warp_size` may be PyTorch's, but `cv::cuda::warp_size` is not."""
    outer, outer_colons, inner, colons = ([b""] * 4 + file.tokens[max(index - 4, 0) : index])[-4:]
    return colons == b"::" and inner in namespaces and (outer_colons != b"::" or outer in (b"at", b"native"))


def _is_open(file: File, namespaces: tuple[bytes, ...], header: bytes) -> bool:
    """Whether the file may name the namespace's functions without it."""
    tokens = file.tokens
    has_header = any(
        each.spelling.startswith(b"ATen/") and each.spelling.endswith(header)
        for each in includes(file.source)
    )
    return has_header and any(
        b"namespace" in tokens[max(index - 6, 0) : index] and tokens[index + 1] in (b";", b"{")
        for index in file.source.find(namespaces)
    )
