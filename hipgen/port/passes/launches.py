"""Kernel launches: nvcc accepts `<< <`, `>> >` and a size in braces, and clang does not."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.launches import launches
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit


@rewrite(when=lambda source, _: launches(source))
def join_chevrons(file: File) -> Iterator[Edit]:
    source = file.source
    for launch in launches(source):
        # What stood between the chevrons, a line end perhaps, moves inside them.
        for first, shape in ((launch.opening, b"<<<%s"), (launch.closing, b"%s>>>")):
            between = b"".join(
                source.text[source.end(at) : source.starts[at + 1]] for at in (first, first + 1)
            )
            if between:
                yield Edit(source.starts[first], source.end(first + 2), shape % between)
        for size in launch.configuration(source):
            if file.tokens[size.start] == b"{":
                yield file.insert_before(size.start, b"dim3")
