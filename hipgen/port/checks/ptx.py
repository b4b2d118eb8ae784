"""Inline PTX that stays untranslated, or that may hang once it is translated."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx import assembly
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File, place_of
from hipgen.port.registry import check
from hipgen.port.results import Site


@check(assembly.KEYWORDS, on_hip=True)
def inline_ptx(file: File) -> Iterator[Site]:
    from hipgen.port.ptx.lowering import outcomes

    source, blocks = file.source, scopes(file.source)
    for statement, macro, _, _, instruction, reason, waiting in outcomes(file):
        if macro and file.context.is_hip:
            instruction, reason = (
                assembly.ptx_instruction(source, statement),
                "hand-written HIP is not translated",
            )
        if instruction:
            function = blocks.function_around(statement.keyword)
            is_checked_late = function is not None and b"__host__" in blocks.head(function)
            yield Site(
                place_of(source, statement.keyword, with_function=True),
                "inline-ptx",
                "error",
                f"inline PTX ({instruction}) does not compile for AMD GPUs" + (reason and f": {reason}"),
                f"asm {instruction}",
                device_only=True,
                needs_caller=is_checked_late or not statement.has_nvidia_operands,
            )
        elif waiting and file.destination.has_wide_waves():
            message = f"{waiting} hangs if a warp waits here for the other warp of its 64-lane wave"
            yield file.site(
                statement.keyword, "partial-barrier", "warning", message, device_only=True, needs_caller=True
            )
