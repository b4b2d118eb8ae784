"""Runs the passes that a file triggers, and applies their edits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from hipgen.catalog.names import NameTable
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import lexer
from hipgen.cxx.source import Source
from hipgen.port.context import Context, Destination
from hipgen.port.file import File, edited
from hipgen.port.ownership import own_names
from hipgen.port.preludes import NATIVE_WARPS
from hipgen.port.registry import Pass, Stage, passes_in
from hipgen.port.results import Edit, Observation, Place, Site, Topic
from hipgen.port.vendors import HipBranches

if TYPE_CHECKING:
    from hipgen.port.older_branches import Guard


class Translation:
    """`text` has the source's lines, one for one. `topics` name the compatibility headers that it needs."""

    def __init__(self, file: File, translator: Translator, until: Stage = Stage.CHECK) -> None:
        self.file, self._translator = file, translator
        self._topics: set[str] = set()
        self._observations: list[Observation] = []
        for stage, passes in groupby(translator.rewrites.selected(file), lambda each: each.stage):
            if stage < until:
                self._run(passes)

    @cached_property
    def text(self) -> bytes:
        text = self.file.source.text
        return edited(text, self.file.edits, 0, len(text))

    @property
    def topics(self) -> frozenset[str]:
        topics = self._topics - {""}
        return frozenset(topics | {NATIVE_WARPS} if topics and self.file.destination.native_warps else topics)

    @cached_property
    def observations(self) -> list[Observation]:
        """The findings, and what the report needs besides. The checks run only when this is asked for."""
        checks = self._translator.checks
        self.file.words |= checks.words.among(self.file.source.code)
        self._run(checks.selected(self.file))
        return self._observations

    @property
    def findings(self) -> list[Site]:
        """Whether or not ROCm compiles the branch that they are in."""
        return [each for each in self.observations if isinstance(each, Site) and not each.only_with]

    def _run(self, passes: Iterable[Pass]) -> None:
        edits = []
        for each in passes:
            for result in each.run(self.file):
                if isinstance(result, Edit):
                    edits.append(result)
                    self._topics.add(result.topic)
                elif isinstance(result, Topic):
                    self._topics.add(result.name)
                else:
                    self._observations.append(result)
        if edits:
            self.file.edits = list(self._without_overlaps(sorted([*self.file.edits, *edits])))
            self.file.edited.update(edit.start for edit in edits if edit.end > edit.start)

    def _without_overlaps(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        done = 0
        for edit in edits:
            if edit.start >= done:
                done = edit.end
                yield edit
            else:
                message = "two of hipgen's rewrites apply to the same text here, and only one was made"
                place = Place(self.file.source.line(edit.start))
                self._observations.append(Site(place, "conflicting-rewrites", "error", message))


class _Passes:
    """The rewrites or the checks, each with its trigger words."""

    def __init__(self, folder: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.all: list[tuple[Pass, frozenset[bytes] | None]] = []
        for each in passes_in(folder):
            triggers = each.triggers(vocabulary) if callable(each.triggers) else each.triggers
            self.all.append((each, None if triggers is None else frozenset(triggers)))
        self.words = lexer.WordSet(frozenset().union(*(triggers or () for _, triggers in self.all)))

    def selected(self, file: File) -> list[Pass]:
        applying = [row for row in self.all if row[0].on_hip or not file.context.is_hip]
        verdicts = [self.is_triggered(*row, file.source, file.words) for row in applying]
        is_any = bool(file.context.declared_spaces) or any(
            verdict and each.stage != Stage.HEADERS
            for (each, _), verdict in zip(applying, verdicts, strict=True)
        )
        return [
            each
            for (each, triggers), verdict in zip(applying, verdicts, strict=True)
            if verdict or (is_any and triggers is None and each.when is None)
        ]

    def is_triggered(
        self, each: Pass, triggers: Set[bytes] | None, source: Source, words: Set[bytes]
    ) -> bool:
        if triggers is not None and triggers.isdisjoint(words):
            return False
        return bool(each.when(source, self._vocabulary)) if each.when else triggers is not None


class Translator:
    def __init__(self, table: NameTable, destination: Destination = Destination()) -> None:  # noqa: B008
        self.destination = destination
        self.vocabulary = Vocabulary.of(table)
        self.rewrites = _Passes("passes", self.vocabulary)

    @cached_property
    def checks(self) -> _Passes:
        return _Passes("checks", self.vocabulary)

    def translate(self, source: bytes | Source, context: Context = Context()) -> Translation:  # noqa: B008
        return Translation(
            self._file(source if isinstance(source, Source) else Source(source), context), self
        )

    def translate_define(self, define: str) -> tuple[str, frozenset[str]]:
        """`NAME=VALUE` of a command line with its value translated, and the topics that this needs."""
        name, _, value = define.partition("=")
        if not value:
            return define, frozenset()
        line = b"#define VALUE "
        translation = self.translate(line + value.encode())
        return f"{name}={translation.text.removeprefix(line).decode()}", translation.topics

    def translate_ptx(self, source: Source) -> tuple[bytes, frozenset[str]]:
        """Only the inline PTX, for a source whose names get their meaning from macros."""
        from hipgen.port.passes.ptx import replace_ptx

        results = list(replace_ptx(self._file(source, Context())))
        edits = sorted(each for each in results if isinstance(each, Edit))
        topics = frozenset(each.name for each in results if isinstance(each, Topic))
        return edited(source.text, edits, 0, len(source.text)), topics

    def own_names(
        self, source: Source, words: Set[bytes] | None = None
    ) -> tuple[frozenset[str], frozenset[str]]:
        """The CUDA names that a file defines, and those that it only declares. `words` saves a search."""
        names = self.vocabulary.known & (self.rewrites.words.among(source.code) if words is None else words)
        return own_names(source, names, self.vocabulary, HipBranches(source, self.destination))

    def guards(self, source: Source) -> list[Guard]:
        """A file's tests of CUDA's version and architecture, from which `Context.lowered` is decided."""
        from hipgen.port.older_branches import read_guards

        file = self._file(source, Context())
        Translation(file, self, until=Stage.CHOOSE_BRANCHES)
        return [guard for _, guard in read_guards(file) if guard.thresholds]

    @cached_property
    def trigger_words(self) -> frozenset[bytes]:
        return frozenset().union(*(triggers or () for _, triggers in self._deciding))

    def has_work(self, source: Source, words: Set[bytes]) -> bool:
        """False if a file with these of the `trigger_words` stays as it is and has no finding."""
        candidates = self._deciding if words else self._without_words
        return any(self.rewrites.is_triggered(each, triggers, source, words) for each, triggers in candidates)

    @cached_property
    def _deciding(self) -> list[tuple[Pass, frozenset[bytes] | None]]:
        rows = [row for row in (*self.rewrites.all, *self.checks.all) if row[0].stage != Stage.HEADERS]
        return sorted(rows, key=lambda row: (row[0].when is not None, -len(row[1] or ())))

    @cached_property
    def _without_words(self) -> list[tuple[Pass, frozenset[bytes] | None]]:
        return [(each, triggers) for each, triggers in self._deciding if triggers is None and each.when]

    def _file(self, source: Source, context: Context) -> File:
        return File(
            source, self.rewrites.words.among(source.code), context, self.destination, self.vocabulary
        )
