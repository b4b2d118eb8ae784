"""What the report asks of single files, answered from the cache where a file is provably unchanged."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from hipgen.base import cache, layout
from hipgen.base.parallel import map_files
from hipgen.catalog.vocabulary import header_rule
from hipgen.mirror import Mirror, Request
from hipgen.plan.project import Project
from hipgen.port.guards import CURRENT
from hipgen.report import detect
from hipgen.report.aim import Aim
from hipgen.report.detect import Detected, Subject
from hipgen.report.detect.constants import declarations
from hipgen.report.detect.uses import uses
from hipgen.report.directives import Directives, read_directives
from hipgen.report.model import Place
from hipgen.report.view import View

_VIEWS_KEPT = 8
_VERSION_MACROS = frozenset(name.decode() for name in CURRENT)


class Files:
    def __init__(self, project: Project, aim: Aim) -> None:
        self._project, self._aim = project, aim
        self._mirror = Mirror(project, Request({}, {}))
        self._detector = detect.Detector(project.scan.table, aim)
        self._cache_file = os.path.join(project.root, layout.CACHE, "report")
        self._key = project.scan.table.fingerprint, tuple(aim)
        self._stored = cache.load(self._cache_file, self._key) or {}
        self._entries: dict[str, tuple[Any, dict[Any, Any]]] = {}
        self._subjects: dict[str, Subject] = {}
        self._changed = False

    def detect(self, paths: Sequence[str]) -> dict[str, Detected]:
        """Of these files, only those are read whose facts say that they may hold a site."""
        suspects = [path for path in paths if self._detector.suspects(self._subject(path))]
        unread = [path for path in suspects if "detected" not in self._answers(path)]
        if unread:
            _ = self._mirror.translator  # made once, before the workers start
            self._changed = True
        for path, answers in zip(unread, map_files("Checking", self._examine, unread), strict=True):
            self._answers(path).update(answers)
        return {path: detect.thawed(self._answers(path)["detected"]) for path in suspects}

    def directives(self, path: str) -> Directives:
        return Directives._make(self.ask(path, "directives", self._directives))

    def declarations(self, path: str, name: str) -> list[tuple[int, str]]:
        if not self.mentions(path, name.removeprefix("sizeof(").removesuffix(")")):
            return []
        return list(self.ask(path, ("declarations", name), lambda it: declarations(it.original, name)))

    def mentions(self, path: str, name: str) -> bool:
        """False where the name is surely not in the file."""
        facts, word = self._project.scan.tree.facts[path], name.encode()
        if facts.mentions:
            return word in facts.mentions or word in facts.maybe_mentions
        return bool(self.ask(path, ("mentions", name), lambda subject: word in subject.source))

    def uses(self, path: str, name: str, *, with_functions: bool) -> list[Place]:
        def find(subject: Subject) -> list[tuple[object, ...]]:
            return [tuple(place) for place in uses(subject.original, name, with_functions)]

        if not self.mentions(path, name):
            return []
        return [Place._make(place) for place in self.ask(path, ("uses", name, with_functions), find)]

    def source(self, path: str) -> bytes:
        return self._subject(path).source

    def caches(self) -> dict[str, bytes]:
        if not self._changed:
            return {}
        watch = self._project.watch
        settled = {path: entry for path, entry in self._entries.items() if watch.settled(watch.file(path))}
        return {self._cache_file: cache.dump(self._key, settled)}

    def _answers(self, path: str) -> dict[Any, Any]:
        if path not in self._entries:
            inputs = self._project.watch.file(path), self._mirror.context(path)
            stored = self._stored.get(path)
            self._entries[path] = stored if stored and stored[0] == inputs else (inputs, {})
        return self._entries[path][1]

    def ask(self, path: str, question: object, work: Callable[[Subject], Any]) -> Any:
        """What `work` makes of the file, in plain values. The question names it in the cache."""
        answers = self._answers(path)
        if question not in answers:
            answers[question] = work(self._subject(path))
            self._changed = True
        return answers[question]

    def _subject(self, path: str) -> Subject:
        if path not in self._subjects:
            if len(self._subjects) >= _VIEWS_KEPT:
                del self._subjects[next(iter(self._subjects))]
            self._subjects[path] = Subject(path, self._mirror)
        return self._subjects[path]

    def _examine(self, path: str) -> dict[str, Any]:
        subject = self._subject(path)
        detected = self._detector.detect(subject)
        directives = {"directives": self._directives(subject)} if any(detected) else {}
        return {"detected": detect.frozen(detected), **directives}

    def _directives(self, subject: Subject) -> tuple[object, ...]:
        def is_absent(header: str) -> bool:
            rule = header_rule(self._project.scan.table, header)
            return rule is not None and not rule.becomes

        view: View = subject.translated if self._renames_a_macro(subject) else subject.original
        return tuple(read_directives(view, is_absent))

    def _renames_a_macro(self, subject: Subject) -> bool:
        """Translation is the dearest step, and most files have the same directives without it."""
        facts, known = subject.facts, self._mirror.translator.known_names
        names = (name.encode() for name in (*facts.tested_macros, *facts.macros))
        return not known.isdisjoint(names) or not _VERSION_MACROS.isdisjoint(facts.watched)
