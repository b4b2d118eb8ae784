"""Applies `rocm.renames` and `rocm.moved_headers` to a translated file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from hipgen.base.patterns import Patterns
from hipgen.cxx import lexer, macros
from hipgen.cxx.includes import includes
from hipgen.cxx.source import Source
from hipgen.plan.project import Project
from hipgen.port.file import edited
from hipgen.port.results import Edit
from hipgen.scan.includes import join
from hipgen.scan.moved_headers import original_spellings
from hipgen.scan.naming import folder_of

Pairs = tuple[tuple[str, str], ...]
# The parts to rename, and the names to keep.
Rule = tuple[Pairs, tuple[str, ...]]
# The compiler's names, ROCm's and those of the compatibility headers.
_NOT_THE_PROJECTS = re.compile(rb"__|(?i:hipgen)")
_PROSE = lexer.INCLUDE_DIRECTIVES | {b"error", b"warning"}


class Renames:
    def __init__(self, project: Project) -> None:
        self._scan, rocm = project.scan, project.settings.rocm
        self._moved = rocm.moved_headers
        self._rules = [
            (Patterns(each.paths) if each.paths else None, (tuple(each.parts.items()), each.keep))
            for each in rocm.renames
        ]

    def of(self, path: str) -> tuple[tuple[Rule, ...], Pairs] | tuple[()]:
        """The rules for a file and its includes that change; nothing if the settings leave it alone."""
        if not self._rules and not self._moved:
            return ()
        is_cuda = self._scan.kind_of(path) == "cuda"
        rules = tuple(rule for paths, rule in self._rules if (path in paths if paths else is_cuda))
        headers = tuple(self._moved_includes(path))
        return (rules, headers) if rules or headers else ()

    def apply(self, path: str, text: bytes) -> bytes:
        if not (changes := self.of(path)):
            return text
        source, headers = Source(text), dict(changes[1])
        edits = list(self._renamed(source, changes[0]))
        for include in includes(source):
            if original := headers.get(os.fsdecode(include.spelling)):
                edits.append(Edit(include.start, include.end, os.fsencode(original)))
        return edited(text, sorted(edits), 0, len(text))

    def _moved_includes(self, path: str) -> Iterator[tuple[str, str]]:
        for edge in self._scan.tree.edges[path]:
            folder = folder_of(path) if edge.folder is None else edge.folder
            for original in original_spellings(edge.spelling, self._moved) if edge.path else ():
                if join(folder, original) == edge.path != join(folder, edge.spelling):
                    yield edge.spelling, original

    def _renamed(self, source: Source, rules: Sequence[Rule]) -> Iterator[Edit]:
        table, twins = self._scan.table, {}
        for word in lexer.words(source.code) if rules else ():
            name = new = word.decode(errors="replace")
            if _NOT_THE_PROJECTS.match(word) or name in table.names or name in table.hip_names:
                continue
            for parts, keep in rules:
                new = new if name in keep else _with_parts(new, dict(parts))
            if new != name:
                twins[word] = new.encode()
        for index in source.find(twins.keys()):
            is_name = index < source.first_directive or macros.directive_name(source, index) not in _PROSE
            if is_name:
                yield Edit(source.starts[index], source.end(index), twins[source.tokens[index]])


def _with_parts(name: str, parts: dict[str, str]) -> str:
    """The longest part wins, so that `CUDAStream` can have another rule than `CUDA`."""
    if not any(part in name for part in parts):
        return name
    return re.sub("|".join(sorted(parts, key=len, reverse=True)), lambda found: parts[found[0]], name)
