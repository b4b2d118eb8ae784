"""Mends what is distinct in CUDA and the same in HIP, or free in CUDA and taken in HIP."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from hipgen.port.declarations import may_declare
from hipgen.port.source import Source
from hipgen.port.text import (
    NEAR,
    Edit,
    Word,
    before,
    closing_parenthesis,
    find_words,
    last_word,
    next_token,
    statement_before,
)

_FOR_THE_DEVICE = re.compile(rb"__device__|\b_*[A-Z][A-Z_]{2}\w*[^<>]*\Z")  # or a macro that may say so
_TEMPLATES = (b"min", b"max")
_OWN_TEMPLATE = re.compile(rb"(m(?:in|ax)) ?\((?:const )?\w+[ &]+\w+,")
_PREFERRED = b"HIPGEN_PREFERRED"
_FAILURE = re.compile(rb"cudaError[A-Z]|(?:CUDA|NVRTC)_ERROR_|CU[A-Z]+_STATUS_|CUFFT_\w+_ERROR\Z")
_EQUALITY = (b"==", b"!=")
_STATUS = re.compile(rb"\b(?:CUresult|cudaError_t)\b")
_STATUS_PARAMETER = re.compile(rb"(\w+)\s*\((?:[^()]*,)?\s*(?:const\s+)?\Z")


def own_overloads(source: Source, names: Set[bytes]) -> Iterator[Edit]:
    """Marks the project's device functions that HIP may have too, such as atomicMax for float."""
    for word in find_words(source.code, names):
        if next_token(source.code, word.end) != b"(" or not may_declare(source.code, word):
            continue
        specifiers = statement_before(source.statements, word.start)
        # HIP's min and max are templates, and only a template collides with one.
        collides = (b"template" in specifiers) == (word.text in _TEMPLATES) and _PREFERRED not in specifiers
        if (
            collides
            and _FOR_THE_DEVICE.search(specifiers)
            and source.blocks.around(word.start).kind == "global"
        ):
            yield Edit(word.start, word.end, _PREFERRED + b" " + word.text)


def own_templates(code: bytes) -> Set[bytes]:
    """A quick look, since nearly every use of these names is a call."""
    return frozenset(_OWN_TEMPLATE.findall(code))


def status_overloads(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """Keeps `check(CUresult)` apart from `check(cudaError_t)`, though both types become hipError_t."""
    overloads = defaultdict(list)
    for word in words:
        if not _STATUS.fullmatch(word.text) or source.in_directive(word.start):
            continue
        function = _STATUS_PARAMETER.search(before(source.statements, word.start))
        close = closing_parenthesis(source.statements, word.end) if function else None
        if function and close:
            rest = source.statements[word.end : close]
            if not rest.lstrip().startswith((b"*", b"&")):
                overloads[function[1], function[0].count(b","), rest.count(b",")].append(word)
    for parameters in overloads.values():
        if any(word.text == b"cudaError_t" for word in parameters):
            for word in parameters:
                if word.text == b"CUresult":
                    yield Edit(word.start, word.end, b"HIPGEN_DRIVER_STATUS")


def is_label(code: bytes, word: Word) -> bool:
    return next_token(code, word.end) == b":" and last_word(before(code, word.start)) == b"case"


def dead_comparisons(code: bytes, words: Sequence[Word], without_twin: Set[bytes]) -> Iterator[Edit]:
    """A status that ROCm does not have is never equal to the one that a call returned."""
    for number, word in enumerate(words):
        if word.text in without_twin and _FAILURE.match(word.text):
            following = code[word.end : word.end + NEAR].lstrip()
            if before(code, word.start).endswith(_EQUALITY) or following.startswith(_EQUALITY):
                yield Edit(word.start, word.end, b"HIPGEN_NEVER(%d)" % number)


def dead_labels(source: Source, labels: Sequence[Word], renames: Mapping[bytes, bytes]) -> Iterator[Edit]:
    """Gives a value of its own to a `case` that ROCm never produces, or that an earlier one now covers."""
    spellings = defaultdict(set)
    for word in labels:
        spellings[renames.get(word.text)].add(word.text)
    first: dict[tuple[int, bytes], bytes] = {}
    for number, word in enumerate(labels):
        twin = renames.get(word.text)
        if twin and len(spellings[twin]) == 1:
            continue
        if twin:
            switch = source.blocks.around(word.start).start
            if first.setdefault((switch, twin), word.text) == word.text:
                continue
        yield Edit(word.start, word.end, b"HIPGEN_NEVER(%d)" % number)
