"""Toolkit names that a macro builds with `##`. The text stays; the prelude defines what it can make."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import macros
from hipgen.cxx.source import Source
from hipgen.port.file import File
from hipgen.port.preludes import PASTE_TOPIC
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Edit, Topic

# Words that are no names, and that a macro may hand to another for pasting.
_BARE_PREFIXES = frozenset(b"cuda cublas cufft curand cusolverDn cusparse nvrtc".split())
_PREFIX = re.compile(rb"(?:cu|CU|nvrtc|NVRTC|nvtx|make_cu)\w*")
_INTRINSIC_STEM = re.compile(rb"__[a-z]\w*|atomic")  # such as `__fadd_`, whose endings the layer may supply
_WARP_STEMS = (b"__shfl", b"__reduce_", b"__match_")


def _pastes(source: Source, *_: object) -> bool:
    return any(b"##" in line.rest for line in source.directives if line.name == b"define")


def _left_operands(source: Source) -> Iterator[int]:
    return (at - 1 for at in range(source.first_directive, len(source.tokens)) if source.tokens[at] == b"##")


@cache
def _begins_a_name(prefix: bytes, vocabulary: Vocabulary) -> bool:
    return any(name.startswith(prefix) for name in vocabulary.renames)


@rewrite(when=_pastes, stage=Stage.HEADERS)
def pasted_names(file: File) -> Iterator[Topic]:
    for operand in {file.tokens[index] for index in _left_operands(file.source)}:
        if _PREFIX.fullmatch(operand) and _begins_a_name(operand, file.vocabulary):
            yield Topic(PASTE_TOPIC + operand.decode())
        elif _INTRINSIC_STEM.fullmatch(operand):
            yield from (
                Topic(topic) for name, topic in file.vocabulary.topics.items() if name.startswith(operand)
            )


@rewrite(_BARE_PREFIXES, when=lambda source, _: b"define" in source.code, stage=Stage.HEADERS)
def prefixes_for_another_macro(file: File) -> Iterator[Topic]:
    """As in `#define GPU(x) CONCAT(cuda, x)`."""
    tokens = file.tokens
    for index in file.source.find(file.words & _BARE_PREFIXES):
        if (
            tokens[index + 1] in (b",", b"")
            and tokens[index - 1] != b"::"
            and macros.macro_around(file.source, index)
        ):
            yield Topic(PASTE_TOPIC + tokens[index].decode())


def _may_paste_a_shuffle(source: Source, _: Vocabulary) -> bool:
    pasting = (line.rest for line in source.directives if line.name == b"define" and b"##" in line.rest)
    return any(stem in body for body in pasting for stem in (*_WARP_STEMS, b"_sync"))


@rewrite(when=_may_paste_a_shuffle)
def pasted_shuffles(file: File) -> Iterator[Edit]:
    """HIP has `__shfl_##direction` too, with another meaning, so a macro cannot stand in for it."""
    tokens = file.tokens
    for index in _left_operands(file.source):
        is_synced = tokens[index] == b"__" and tokens[index + 3 : index + 5] == [b"##", b"_sync"]
        if (is_synced or tokens[index].startswith(_WARP_STEMS)) and not file.is_in_hip_branch(index):
            yield file.replace(index, b"hipgen" + tokens[index][1:], "warp/intrinsics")
