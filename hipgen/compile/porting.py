"""This package's one door to the translator. Its answers are plain values, which the store can keep."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from hipgen.catalog.names import NameTable, load_table
from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.vocabulary import header_rule
from hipgen.compile.store import TranslationSettings
from hipgen.cxx import lexer
from hipgen.cxx.source import Source
from hipgen.port.context import Context, Destination
from hipgen.port.preludes import prelude
from hipgen.port.translator import Translator

Names = frozenset[str]
# The spelling, whether it stands in angle brackets, whether it is `#include_next`, and whether it names a
# header of CUDA's. The spelling is empty where a macro gives it.
Include = tuple[str, bool, bool, bool]
# A file's includes, the CUDA names that it defines for itself, and those that it only declares.
Outline = tuple[tuple[Include, ...], Names, Names]
# The fields of a `Diagnostic` after its path.
Finding = tuple[int, str, str, str, str]
# The text, or None where it stays as it is; the compatibility headers that it needs; its findings.
Translated = tuple[bytes | None, Names, tuple[Finding, ...]]


def name_table(settings: TranslationSettings) -> NameTable:
    if not settings.root:
        return builtin_table()
    return load_table(
        Path(settings.root),
        names=dict(settings.names),
        headers=dict(settings.headers),
        torch=settings.torch,
        torch_overrides=settings.torch_overrides,
    )


class Porter:
    def __init__(self, settings: TranslationSettings) -> None:
        self._table = name_table(settings)
        self._translator = Translator(self._table, Destination(native_warps=settings.native_warps))

    def outline(self, source: bytes) -> Outline:
        file = Source(source)
        includes = []
        for directive in file.directives:
            if directive.name in lexer.INCLUDE_DIRECTIVES:
                name = lexer.header_name(source, directive.end - len(directive.rest.lstrip()))
                spelling = os.fsdecode(name[0][1:-1]) if name else ""
                is_angled = bool(name and name[0].startswith(b"<"))
                is_cudas = header_rule(self._table, spelling) is not None
                includes.append((spelling, is_angled, directive.name == b"include_next", is_cudas))
        return tuple(includes), *self._translator.own_names(file)

    def translate(self, source: bytes, names: Names, headers: Names) -> Translated:
        made = self._translator.translate(source, Context(own_names=names, own_headers=headers))
        return None if made.text == source else made.text, made.topics, ()

    def prelude(self, topics: Iterable[str], *, device: bool) -> bytes:
        return prelude(topics, device=device, table=self._table).encode()
