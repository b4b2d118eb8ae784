"""One file's translation."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hipgen import lexer
from hipgen.translate.rules import load_rules

if TYPE_CHECKING:
    from hipgen.names import NameTable


class Translation(NamedTuple):
    text: bytes
    topics: frozenset[str]


class Translator:
    def __init__(self, table: NameTable, *, native_warps: bool = False) -> None:
        self._table = table
        self._rules = load_rules()
        renames = {name: entry.hip for name, entry in table.names.items() if entry.hip}
        renames.update({name: rule.becomes for name, rule in self._rules.items() if rule.becomes})
        self._renames = {name.encode(): new.encode() for name, new in renames.items()}
        self.known_names = frozenset(self._renames) | {name.encode() for name in self._rules}

    def supplies(self, name: str) -> bool:
        return name in self._rules

    def translate(
        self,
        source: bytes,
        *,
        own_names: frozenset[str] = frozenset(),
        own_headers: frozenset[str] = frozenset(),
    ) -> Translation:
        code = lexer.mask(source)
        hits = (lexer.words(code) & self.known_names) - {name.encode() for name in own_names}
        topics = {self._rules[hit.decode()].topic for hit in hits if hit.decode() in self._rules}
        edits = [
            (start, start + len(hit), self._renames[hit])
            for hit in hits & self._renames.keys()
            for start in lexer.occurrences(code, hit)
        ]
        for directive in lexer.directives(code):
            if directive.name == b"include" and (match := lexer.header_name(source, directive)):
                spelling = match[0][1:-1].decode(errors="replace")
                if spelling not in own_headers and (new := self._table.header(spelling)):
                    edits.append((match.start(), match.end(), f"<{new}>".encode()))
        parts, done = [], 0
        for start, end, text in sorted(edits):
            if start >= done:
                parts += [source[done:start], text]
                done = end
        return Translation(b"".join([*parts, source[done:]]), frozenset(topics - {""}))
