"""HIP aligns its vectors of four 8-byte numbers to 32 bytes, and CUDA to 16."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.declarations import declarators
from hipgen.cxx.scopes import outside_brackets, scopes
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_WIDE = (b"double4", b"long4", b"ulong4", b"longlong4", b"ulonglong4")


@check(_WIDE)
def member_that_moves(file: File) -> Iterator[Site]:
    """One finding for each class that has such a member beside members of other types."""
    source, tokens, seen = file.source, file.tokens, set()
    for index in file.find(_WIDE):
        block = scopes(source).around(index)
        if block.kind != "class" or source.arounds[index] != block.brace or block.brace in seen:
            continue
        variable = next(declarators(source, index))
        if not variable.name or variable.is_pointer or not _is_data(file, index):
            continue
        seen.add(block.brace)
        members = outside_brackets(source, range(block.brace + 1, source.partners[block.brace]))
        others = (
            at
            for at in members
            if tokens[at] == b";" and source.lead(at) and _is_data(file, source.begins[at])
        )
        if b"union" not in scopes(source).head(block) and any(
            set(_WIDE).isdisjoint(source.lead(at)) for at in others
        ):
            name = tokens[index].decode()
            message = f"ROCm aligns {name} to 32 bytes and CUDA to 16, which can move these members"
            yield file.site(index, "vector-alignment", "warning", message)


def _is_data(file: File, index: int) -> bool:
    source = file.source
    end = source.next_of(index, (b"(", b"=", b"{"))
    words = file.tokens[source.begins[index] : end]
    return file.tokens[end] != b"(" and {
        b"static",
        b"typedef",
        b"using",
        b"friend",
        b"operator",
        b"&",
    }.isdisjoint(words)
