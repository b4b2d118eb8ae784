"""A C file chooses the C library's features in its first lines, but the layer's headers come before those."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import macros
from hipgen.port.file import File
from hipgen.port.registry import Stage, rewrite
from hipgen.port.results import Topic

_TOPICS = {
    b"_GNU_SOURCE": "language/gnu_features",
    **dict.fromkeys(
        [b"_POSIX_C_SOURCE", b"_XOPEN_SOURCE", b"_DEFAULT_SOURCE", b"_BSD_SOURCE"], "language/posix_features"
    ),
}


@rewrite(_TOPICS, stage=Stage.HEADERS)
def features_of_the_c_library(file: File) -> Iterator[Topic]:
    for index in file.source.find(file.words & _TOPICS.keys()):
        if macros.is_defined_here(file.source, index):
            yield Topic(_TOPICS[file.tokens[index]])
