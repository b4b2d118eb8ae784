"""What the report asks of single files, answered from the cache where a file is provably unchanged."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from hipgen.base import cache, layout
from hipgen.base.parallel import map_files
from hipgen.cxx import lexer, macros
from hipgen.cxx.constants import declarations
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import Source
from hipgen.mirror.translations import Translations
from hipgen.port.context import Destination
from hipgen.port.file import File, place_of
from hipgen.port.results import Mark, OwnDefinition, Place, SharedMemory, Site
from hipgen.port.translator import Translator
from hipgen.report.directives import Directives, read_directives

_SOURCES_KEPT = 8
_KINDS = (Site, Mark, OwnDefinition, SharedMemory)


class Observed(NamedTuple):
    sites: list[Site]
    marks: list[Mark]
    stand_ins: list[OwnDefinition]
    shared_memory: list[SharedMemory]


class Files:
    def __init__(self, translations: Translations, destination: Destination) -> None:
        self._translations, self._project, self._destination = translations, translations.project, destination
        self._cache_file = os.path.join(self._project.root, layout.CACHE, "report")
        self._key = self._project.scan.table.fingerprint, tuple(destination)
        self._stored = cache.load(self._cache_file, self._key) or {}
        self._entries: dict[str, tuple[Any, dict[Any, Any]]] = {}
        self._sources: dict[str, Source] = {}
        self._directives: dict[str, Directives] = {}
        self._changed = False

    @cached_property
    def translator(self) -> Translator:
        shared = self._translations.translator
        is_same = shared.destination == self._destination
        return shared if is_same else Translator(self._project.scan.table, self._destination)

    def observe(self, paths: Sequence[str]) -> dict[str, Observed]:
        """Of these files, only those are read whose facts say that a pass or a check has work in them."""
        suspects = [path for path in paths if self._project.scan.tree.facts[path].has_triggers]
        unread = [path for path in suspects if "observed" not in self._answers(path)]
        if unread:
            _ = self.translator.checks  # made once, before the workers start
            self._changed = True
        for path, answers in zip(unread, map_files("Checking", self._examine, unread), strict=True):
            self._answers(path).update(answers)
        return {path: _unpacked(self._answers(path)["observed"]) for path in suspects}

    def directives(self, path: str) -> Directives:
        if path not in self._directives:
            if self._project.scan.tree.facts[path].has_triggers and "observed" not in self._answers(path):
                self.observe([path])
            self._directives[path] = Directives._make(self.ask(path, "directives", self._read_directives))
        return self._directives[path]

    def declarations(self, path: str, name: str) -> list[tuple[int, str]]:
        if not self.mentions(path, name.removeprefix("sizeof(").removesuffix(")")):
            return []
        return list(self.ask(path, ("declarations", name), lambda source: declarations(source, name)))

    def mentions(self, path: str, name: str) -> bool:
        """False where the name is surely not in the file."""
        facts, word = self._project.scan.tree.facts[path], name.encode()
        if facts.mentions:
            return word in facts.mentions or word in facts.maybe_mentions
        return bool(self.ask(path, ("mentions", name), lambda source: word in source.code))

    def words(self, path: str) -> list[bytes]:
        return bytes(self.ask(path, "words", lambda source: lexer.tokens(source.code))).split()

    def uses(self, path: str, name: str, *, with_functions: bool) -> list[Place]:
        """`with_functions`: each place names the function that it is in, and declarations do not count."""

        def find(source: Source) -> list[tuple[object, ...]]:
            return [tuple(place) for place in _uses(source, name, with_functions)]

        if not self.mentions(path, name):
            return []
        return [Place._make(place) for place in self.ask(path, ("uses", name, with_functions), find)]

    def source(self, path: str) -> Source:
        if path not in self._sources:
            if len(self._sources) >= _SOURCES_KEPT:
                del self._sources[next(iter(self._sources))]
            self._sources[path] = Source(self._project.watch.read(path))
        return self._sources[path]

    def ask(self, path: str, question: object, work: Callable[[Source], Any]) -> Any:
        """What `work` makes of the file, in plain values. The question names it in the cache."""
        answers = self._answers(path)
        if question not in answers:
            answers[question] = work(self.source(path))
            self._changed = True
        return answers[question]

    def caches(self) -> dict[str, bytes]:
        if not self._changed:
            return {}
        watch = self._project.watch
        settled = {path: entry for path, entry in self._entries.items() if watch.settled(watch.file(path))}
        return {self._cache_file: cache.dump(self._key, settled)}

    def _answers(self, path: str) -> dict[Any, Any]:
        if path not in self._entries:
            has_triggers = self._project.scan.tree.facts[path].has_triggers
            inputs = self._project.watch.file(path), has_triggers and tuple(self._translations.context(path))
            stored = self._stored.get(path)
            self._entries[path] = stored if stored and stored[0] == inputs else (inputs, {})
        return self._entries[path][1]

    def _examine(self, path: str) -> dict[str, Any]:
        translation = self._translations.examine(path, self.source(path), self.translator)
        found = translation.observations
        packed = [[(tuple(each[0]), *each[1:]) for each in found if type(each) is kind] for kind in _KINDS]
        file = translation.file
        if not found and not _has_other_directives(file):
            return {"observed": packed}
        return {"observed": packed, "directives": self._read_directives(file.source, file)}

    def _read_directives(self, source: Source, translated: File | None = None) -> tuple[object, ...]:
        def is_absent(header: str) -> bool:
            rule = self.translator.vocabulary.header(header.encode())
            return rule is not None and not rule.becomes

        return tuple(read_directives(source, translated, is_absent))


def _has_other_directives(file: File) -> bool:
    """Whether translation has changed a condition or a macro."""
    lines = (each for each in file.source.directives if each.name != b"include")
    return bool(file.edits) and any(file.edits_between(each.start, each.end) for each in lines)


def _unpacked(packed: Sequence[Any]) -> Observed:
    kinds: Any = _KINDS
    return Observed._make(
        [kind(Place._make(place), *rest) for place, *rest in rows]
        for kind, rows in zip(kinds, packed, strict=True)
    )


def _uses(source: Source, name: str, with_functions: bool) -> Iterator[Place]:
    for index in source.find([name.encode()]):
        if not macros.is_code(source, index):
            continue
        place = place_of(source, index, with_function=with_functions)
        is_outside = (
            with_functions
            and not place.macro
            and not place.calls
            and not scopes(source).function_around(index)
        )
        if not (is_outside and source.tokens[index + 1] == b"(" and not name.isupper()):
            yield place
