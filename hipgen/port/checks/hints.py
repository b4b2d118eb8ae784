"""Calls that succeed on ROCm, and do less than on CUDA or give an answer of another kind."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from hipgen.catalog.knowledge import words_of
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.source import MEMBER_ACCESS
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_PROPERTY_QUERY = b"cudaGetDeviceProperties"
_COMPARISONS = (b"<", b">", b"<=", b">=", b"==", b"!=")


@cache
def _cache_hints(vocabulary: Vocabulary) -> set[bytes]:
    hints = {
        name for name, topic in vocabulary.topics.items() if topic == "runtime/cache_hints" and b"L2" in name
    }
    return hints | {b"cudaStreamAttributeAccessPolicyWindow"}


@check(_cache_hints)
def ignored_hints(file: File) -> Iterator[Site]:
    for index in file.find(_cache_hints(file.vocabulary)):
        message = f"{file.tokens[index].decode()} does nothing: ROCm cannot keep data in the L2 cache"
        yield file.site(index, "ignored-hint", "note", message)


@check(lambda _: words_of("capability_queries") | {_PROPERTY_QUERY})
def compute_capability(file: File) -> Iterator[Site]:
    tokens, found = file.tokens, file.find(words_of("capability_queries"))
    for index in file.source.find([b"major"]) if _PROPERTY_QUERY in file.words else ():
        if (
            tokens[index - 1] in MEMBER_ACCESS
            and tokens[index + 1] in _COMPARISONS
            and tokens[index + 2][:1].isdigit()
        ):
            found.append(index)
    for index in sorted(found, key=file.line)[:1]:  # one note for a file is enough
        message = "an AMD GPU gives its gfx generation as its compute capability: 9.0 for gfx90a"
        yield file.site(index, "compute-capability", "note", message)
