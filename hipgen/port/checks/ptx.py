"""Inline PTX that has no replacement."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import assembly
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File, place_of
from hipgen.port.registry import check
from hipgen.port.results import Site


@check(assembly.KEYWORDS, on_hip=True)
def inline_ptx(file: File) -> Iterator[Site]:
    source, blocks = file.source, scopes(file.source)
    for statement in assembly.statements(source):
        instruction = "" if file.is_edited(statement.keyword) else assembly.ptx_instruction(source, statement)
        if instruction:
            function = blocks.function_around(statement.keyword)
            is_checked_late = function is not None and b"__host__" in blocks.head(function)
            yield Site(
                place_of(source, statement.keyword, with_function=True),
                "inline-ptx",
                "error",
                f"inline PTX ({instruction}) does not compile for AMD GPUs",
                f"asm {instruction}",
                device_only=True,
                needs_caller=is_checked_late or not statement.has_nvidia_operands,
            )
