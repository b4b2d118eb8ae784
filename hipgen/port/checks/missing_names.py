"""Names and headers that ROCm does not have, and the project's own stand-ins for them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Set
from functools import cache

from hipgen.catalog.knowledge import listed, missing_names, words_of
from hipgen.catalog.names import ROCBLAS
from hipgen.catalog.rules import load_rules
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.includes import includes
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import Source
from hipgen.port import ownership
from hipgen.port.context import release
from hipgen.port.definitions import definitions
from hipgen.port.file import File
from hipgen.port.passes.names import names_a_toolkit_header
from hipgen.port.registry import check
from hipgen.port.results import Observation, OwnDefinition, Place, Site

# Many projects have a namespace `cuda` too, so only what is plainly libcu++'s is named.
_MISSING_IN_LIBCUDACXX = frozenset(
    b"ptx mr barrier_arrive_tx barrier_expect_tx memcpy_async_tx experimental".split()
)
_MISSING_IN_STD = frozenset(b"mdspan extents dextents expected unexpected inplace_vector".split())
_TIMED_WAITS = [
    name + limit
    for name in (b"try_wait", b"try_wait_parity", b"try_acquire", b"consumer_wait")
    for limit in (b"_for", b"_until")
]


@cache
def _absent(vocabulary: Vocabulary) -> frozenset[bytes]:
    on_the_device = missing_names().difference(vocabulary.table.names, load_rules())
    return vocabulary.without_twin.union(name.encode() for name in on_the_device)


def _lacks(file: File, index: int, name: str) -> Site:
    row = file.vocabulary.table.names.get(name)
    place = "rocBLAS" if row and row.library == ROCBLAS else "ROCm"
    return file.site(index, "no-twin", "error", f"{place} has no {name}", subject=name)


def left_as_they_are(file: File, names: Set[bytes]) -> list[int]:
    """Where translation has left these names in the code, and they are not the project's own."""
    found = [index for index in file.find(names) if not file.is_edited(index)]
    defined = list(definitions(file.source, found))
    own = ownership.owned(file.source, found, defined, {name.encode() for name in file.context.own_names})
    own.update(definition.token for definition in defined)
    return [index for index in found if index not in own]


def stand_ins(file: File, names: Set[bytes]) -> Iterator[OwnDefinition]:
    for found in definitions(file.source, file.source.find(names)):
        if found.kind in ("macro", "function", "other"):
            yield OwnDefinition(Place(file.line(found.token)), found.name.decode())


@check(_absent, on_hip=True)
def names_without_a_twin(file: File) -> Iterator[Observation]:
    names = file.words & _absent(file.vocabulary)
    yield from stand_ins(file, names)
    yield from (_lacks(file, index, file.tokens[index].decode()) for index in left_as_they_are(file, names))


@check(when=names_a_toolkit_header, on_hip=True)
def headers_without_a_twin(file: File) -> Iterator[Site]:
    for include in includes(file.source):
        spelling, rule = os.fsdecode(include.spelling), file.vocabulary.header(include.spelling)
        if rule is None or include.is_probe or spelling in file.context.own_headers:
            continue
        header, place = f"<{spelling}>", Place(file.source.line(include.start))
        is_renamed = rule.becomes != spelling and not spelling.startswith(
            file.vocabulary.table.torch_prefixes
        )
        if not rule.becomes:
            yield Site(place, "no-twin-header", "error", f"ROCm has no {header}", header)
        elif is_renamed and file.context.is_hip:
            message = f"{header} is CUDA's, and hand-written HIP is not translated"
            yield Site(place, "cuda-in-hip", "error", message, header)


def _includes_libcudacxx(source: Source, *_: object) -> bool:
    return any(each.spelling.startswith(b"cuda/") for each in includes(source))


@check([b"cuda"], when=_includes_libcudacxx, on_hip=True)
def names_of_libcudacxx(file: File) -> Iterator[Site]:
    tokens = file.tokens
    for index in file.source.find(_MISSING_IN_LIBCUDACXX | _MISSING_IN_STD):
        inner = [b"std", b"::"] if tokens[index] in _MISSING_IN_STD else [b"device", b"::"]
        start = index - (4 if tokens[index - 2 : index] == inner else 2)
        if tokens[start : start + 2] == [b"cuda", b"::"]:
            yield _lacks(file, index, b"".join(tokens[start : index + 1]).decode())
    for index in file.source.find(_TIMED_WAITS):
        if tokens[index - 1] in (b".", b"->") and scopes(file.source).runs_on_device_only(index):
            yield _lacks(file, index, f"cuda::{tokens[index].decode()}")


@check([b"nvcuda"], on_hip=True)
def forerunners_of_libcudacxx(file: File) -> Iterator[Site]:
    """Of this namespace the layer has the barrier, and not the pipeline."""
    is_for_a_barrier = file.source.find([b"awbarrier"]) and not file.source.find([b"pipeline"])
    for index in file.find([b"nvcuda"]):
        if file.tokens[index + 1 : index + 3] == [b"::", b"experimental"] and not is_for_a_barrier:
            yield _lacks(file, index, "nvcuda::experimental")


@check(
    lambda _: words_of("cub_missing", "cub_since_7"),
    when=lambda source, _: b"cub" in source.code,
    on_hip=True,
)
def members_of_cub(file: File) -> Iterator[Site]:
    aimed = file.destination.rocm_version
    for index in file.find(words_of("cub_missing", "cub_since_7")):
        if file.tokens[index - 2 : index] == [b"cub", b"::"]:
            name = file.tokens[index].decode()
            if name in listed("cub_missing"):
                yield _lacks(file, index, f"cub::{name}")
            elif release(aimed) < (7, 0):
                message = f"ROCm {aimed} has no cub::{name}; 7.2 has"
                yield file.site(index, "newer-rocm", "error", message, subject=f"cub::{name}")
