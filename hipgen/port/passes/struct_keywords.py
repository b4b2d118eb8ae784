"""`struct NAME`, where the name is a structure in CUDA and a typedef in HIP."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit


def _opaque_handles(vocabulary: Vocabulary) -> set[bytes]:
    return {name for name, twin in vocabulary.renames.items() if twin == b"void"}


@rewrite(_opaque_handles)
def opaque_handles(file: File) -> Iterator[Edit]:
    handles = {name for name in file.words if file.vocabulary.renames.get(name) == b"void"}
    return without_struct(file, file.find_toolkit(handles))


def without_struct(file: File, names: Iterable[int], topic: str = "") -> Iterator[Edit]:
    """Drops the keyword, and makes harmless a declaration that consists of the keyword and the name."""
    tokens = file.tokens
    for index in names:
        following = tokens[index + 1]
        if tokens[index - 1] != b"struct":
            continue
        if following in (b"*", b"&", b"&&", b">", b",", b")") or (
            is_word(following) and following != b"final"
        ):
            yield from file.replace_all(range(index - 1, index), b"", topic, trim=True)
        elif following == b";" and scopes(file.source).around(index).kind == "global":
            yield file.replace(index, b"hipgen_undefined", topic)
