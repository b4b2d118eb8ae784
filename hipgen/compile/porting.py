"""This package's one door to the translator."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hipgen.catalog.names import NameTable, load_table
from hipgen.catalog.names.builtin import builtin_table
from hipgen.catalog.system_headers import is_system_header
from hipgen.catalog.vocabulary import header_rule
from hipgen.compile.records import (
    FileOutline,
    Guard,
    Names,
    StoredFinding,
    StoredInclude,
    Surroundings,
    Threshold,
    Translated,
)
from hipgen.compile.run_time_tables import with_tables
from hipgen.compile.store import TranslationSettings
from hipgen.cxx import lexer
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.port import older_branches
from hipgen.port.constant_variables import symbol_names
from hipgen.port.context import Context, Destination, may_bring_cuda_h
from hipgen.port.declared_spaces import declared_spaces
from hipgen.port.ignore_comments import reason_to_ignore
from hipgen.port.preludes import prelude
from hipgen.port.results import Mark, Observation, Site
from hipgen.port.translator import Translator
from hipgen.port.vendors import speaks_of_hip

_CONDITIONAL = re.compile(rb"\s*#\s*(?:if|el)")
# Errors that the compiler does not share, because the code builds and then computes something else.
_SILENT_ERRORS = ("mixed-warp-widths", "conflicting-rewrites", "member-order")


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
        self._settings, self._table = settings, name_table(settings)
        self._translators: dict[Destination, Translator] = {}

    def outline(self, text: bytes, around: Surroundings) -> FileOutline:
        source, translator = Source(text), self._translator(around)
        has_guards = b"__CUDA_ARCH__" in text or b"CUDA_VERSION" in text or b"CUDART_VERSION" in text
        guards = sorted({(*guard,) for guard in translator.guards(source)}) if has_guards else []
        prototypes = tuple(sorted(declared_spaces(source)))
        symbols = frozenset(map(os.fsdecode, symbol_names(source)))
        return FileOutline(
            tuple(self._includes(source)), *translator.own_names(source), tuple(guards), prototypes, symbols
        )

    def lowered(self, guards: Iterable[Guard]) -> tuple[Threshold, ...]:
        return tuple(sorted(older_branches.decide(map(older_branches.Guard._make, guards))))

    def translate(self, text: bytes, around: Surroundings) -> Translated:
        context = Context(
            own_names=frozenset(around.own_names),
            own_headers=frozenset(around.own_headers),
            sees_cuda_h=around.sees_cuda_h,
            takes_hip_branches=around.takes_hip_branches,
            lowered=frozenset(around.lowered),
            declared_spaces=frozenset(around.prototypes),
            symbols=frozenset(around.symbols),
        )
        source = Source(text)
        made = self._translator(around).translate(source, context)
        findings = tuple(finding for each in made.observations for finding in _findings(each, source))
        return Translated(None if made.text == text else made.text, made.topics, findings)

    def translate_define(self, define: str, around: Surroundings) -> tuple[str, Names]:
        return self._translator(around).translate_define(define)

    def prelude(self, topics: Iterable[str], *, device: bool) -> bytes:
        return with_tables(prelude(topics, device=device, table=self._table), self._table).encode()

    def _translator(self, around: Surroundings) -> Translator:
        parts = (define.partition("=") for define in around.defines)
        switches = frozenset(name for name, _, value in parts if speaks_of_hip(name) and value != "0")
        destination = Destination(around.rocm_version, around.gpus, self._settings.native_warps, switches)
        if destination not in self._translators:
            self._translators[destination] = Translator(self._table, destination)
        return self._translators[destination]

    def _includes(self, source: Source) -> Iterator[StoredInclude]:
        """A header that is only probed for counts too, because it may be the project's own."""
        written = includes(source)
        directives = [each for each in source.directives if each.name in lexer.INCLUDE_DIRECTIVES]
        nexts = [range(each.start, each.end) for each in directives if each.name == b"include_next"]
        for include in written:
            spelling = os.fsdecode(include.spelling)
            is_next = any(include.start in offsets for offsets in nexts)
            is_cudas = header_rule(self._table, spelling) is not None
            is_systems = is_system_header(spelling)
            yield StoredInclude(
                spelling,
                include.is_angled,
                is_next,
                is_cudas,
                is_systems,
                may_bring_cuda_h(spelling) and not is_systems,
            )
        if len(directives) > sum(not include.is_probe for include in written):
            yield StoredInclude("")


def _findings(observation: Observation, source: Source) -> Iterator[StoredFinding]:
    place = observation.place
    if isinstance(observation, Mark):
        yield StoredFinding(place.line, within=place.macro or place.function, mark=observation.name)
    elif isinstance(observation, Site) and observation.level != "note":
        from hipgen.catalog.codes import advise, load_codes

        code, remedy = advise(observation.code, observation.subject)
        is_silent = observation.level == "warning" or code in _SILENT_ERRORS or load_codes()[code].at_run_time
        yield StoredFinding(
            place.line,
            observation.level,
            code,
            observation.message,
            remedy,
            matters_if_it_compiles=is_silent and reason_to_ignore(source, place.line, code) is None,
            is_on_conditional=bool(_CONDITIONAL.match(source.line_text(place.line))),
            device_only=observation.device_only,
            within=place.macro or (place.function if observation.needs_caller else ""),
            mark=observation.only_with,
        )
