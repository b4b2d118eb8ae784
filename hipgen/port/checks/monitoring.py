"""The layer supplies NVML's common queries, and no more."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.rules import load_rules
from hipgen.cxx import lexer, macros
from hipgen.cxx.scopes import scopes
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

# A project's own names often start with `nvml` too, but are seldom shaped like these.
_NVML_NAME = re.compile(
    rb"nvml(?:Device|System|Unit|EventSet|Gpm|Vgpu|GpuInstance|ComputeInstance)[A-Z]\w+|nvml[A-Z]\w+_t"
)


@check(when=lambda source, _: b"nvml" in source.code)
def missing_queries(file: File) -> Iterator[Site]:
    source = file.source
    names = {
        word
        for word in lexer.words(source.code)
        if _NVML_NAME.fullmatch(word) and word.decode() not in load_rules()
    }
    found = source.find(names)
    # A file that loads NVML itself declares these names, in a typedef or as members.
    own = {source.tokens[at] for at in found if _is_declaration(file, at)}
    for index in found:
        name = source.tokens[index]
        if name not in own and macros.is_code(source, index):
            message = f"{name.decode()} is not among the NVML queries that hipgen supplies"
            yield file.site(index, "no-twin", "error", message, subject=name.decode())


def _is_declaration(file: File, index: int) -> bool:
    if file.tokens[index].endswith(b"_t"):
        return file.tokens[index + 1] in (b";", b"=", b")")
    return scopes(file.source).around(index).kind != "code" and not macros.macro_around(file.source, index)
