"""HIP's `__half` can be assigned a `volatile __half_raw` only on the host, so that is read first."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.variables import Variables
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit


@rewrite([b"__half_raw"])
def read_volatile_half(file: File) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    variables = Variables(source, (at for at in file.find([b"__half_raw"]) if tokens[at - 1] == b"volatile"))
    for use, _, declarator in variables.uses():
        first, last = use - (tokens[use - 1] == b"*"), variables.whole_value(use, declarator)
        if last and tokens[first - 1] == b"(" and tokens[last + 1] == b")":
            first, last = first - 1, last + 1
        binds_a_reference = tokens[first - 3] == b"&"
        if last and tokens[first - 1] == b"=" and tokens[last + 1] in (b";", b")") and not binds_a_reference:
            yield from file.wrap(range(first, last + 1), b"hipgen_read_half(", "math/half")
