"""One file as the detectors see it. It is read and translated only if one of them asks."""

from __future__ import annotations

from functools import cached_property

from hipgen.mirror import Mirror
from hipgen.report.view import View


class Subject:
    def __init__(self, path: str, mirror: Mirror) -> None:
        self.path, self._mirror = path, mirror
        self.tree = mirror.project.scan.tree
        self.facts = self.tree.facts[path]
        self.words = frozenset(self.facts.watched)

    @cached_property
    def is_hip(self) -> bool:
        """Hand-written, and so not translated."""
        return self._mirror.context(self.path)[0]

    @cached_property
    def source(self) -> bytes:
        return self._mirror.read(self.path)

    @cached_property
    def original(self) -> View:
        return View(self.source)

    @cached_property
    def translated(self) -> View:
        """What ROCm compiles. Its lines are the original's."""
        if self._mirror.is_plain(self.path):
            return self.original
        text, _ = self._mirror.translate(self.path, self.source, self.original.code)
        return self.original if text == self.source else View(text)
