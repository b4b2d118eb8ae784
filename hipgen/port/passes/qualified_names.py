"""Names that mean something only inside a namespace, such as `cub::WarpReduce` and `thrust::cuda`."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.conditionals import conditionals
from hipgen.port.file import File
from hipgen.port.members import has_qualified_name, member_uses, opened_as
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit


@rewrite(lambda vocabulary: {qualifier[0] for qualifier in vocabulary.members}, when=has_qualified_name)
def rename_members(file: File) -> Iterator[Edit]:
    for path, _, rule in member_uses(file):
        parts = rule.becomes.encode().split(b"::")
        if len(parts) == len(path[::2]):
            yield from (
                file.replace(index, part, rule.topic) for index, part in zip(path[::2], parts, strict=True)
            )
        else:
            yield from file.replace_all(path, rule.becomes.encode(), rule.topic)


@rewrite([b"cub"])
def exported_cub(file: File) -> Iterator[Edit]:
    """A header's alias of `cub` serves other files, which would reach hipCUB's warp primitives through it."""
    for index in file.find_toolkit([b"cub"]):
        if opened_as(file.source, index) is not None and conditionals(file.source).guards_against_repeats:
            yield file.replace(index, b"hipgen_hipcub", "warp/cub_alias")
