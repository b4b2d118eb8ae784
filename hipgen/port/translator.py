"""One file's translation: which words to visit, and the order in which the rewrites have their say."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from hipgen.catalog.names import NameTable
from hipgen.catalog.rules import Rule, load_list, load_rules
from hipgen.catalog.vocabulary import header_rule, vocabulary
from hipgen.cxx import lexer
from hipgen.port import (
    addresses,
    collisions,
    dialect,
    execution_spaces,
    guards,
    includes,
    launches,
    pasting,
    ptx,
    qualified,
    renaming,
    vectors,
)
from hipgen.port.preludes import NATIVE_WARPS
from hipgen.port.source import Source
from hipgen.port.text import Edit, Spans, Word, apply, find_words


class Translation(NamedTuple):
    """`text` has the source's lines, one for one. `topics` are for `prelude`."""

    text: bytes
    topics: frozenset[str]


class _Draft:
    """The edits and topics found so far. The first edit of a place stands."""

    def __init__(self) -> None:
        self.edits: dict[int, Edit] = {}
        self.insertions: list[Edit] = []
        self.topics: set[str] = set()
        self.unportable: list[int] = []

    def add(self, edits: Iterable[Edit], topic: str = "") -> None:
        for edit in edits:
            if edit.start == edit.end:
                self.insertions.append(edit)
            else:
                self.edits.setdefault(edit.start, edit)
            self.topics.add(topic)


class Translator:
    def __init__(self, table: NameTable, *, native_warps: bool = False) -> None:
        self._table = table
        self._native_warps = native_warps
        self._rules = load_rules()
        self._words = words = vocabulary(table)
        self._headers: dict[bytes, Rule | None] = {}
        self._prefixes: dict[bytes, bool] = {}
        self._members = qualified.members(words.qualified)
        self._overloadable = load_list("own_overloads")
        self._unportable = load_list("unportable")
        self._opaque = frozenset(
            name.encode() for name, rule in self._rules.items() if rule.becomes == "void"
        )
        # What it renames or knows to have no twin. Other names only call for a topic.
        self.known_names = words.without_twin.union(words.renames)
        self._triggers = self.known_names.union(
            self._overloadable,
            self._unportable,
            ptx.ASM_WORDS,
            vectors.TYPES,
            dialect.EXECUTION_SPACES,
            {b"__has_include"},
        )
        self.telling_words = self._triggers.union(qualifier[0] for qualifier in self._members)
        self._of_interest = self._triggers.union(words.topics, pasting.BARE_PREFIXES)

    def may_rewrite(self, code: bytes, words: Set[bytes]) -> bool:
        """False if, includes and launches apart, masked text with these `telling_words` stays as it is."""
        return not self._triggers.isdisjoint(words) or any(
            qualified.is_used(code, qualifier, members)
            for qualifier, members in self._members.items()
            if qualifier[0] in words
        )

    def supplies(self, name: str) -> bool:
        """Whether the compatibility layer gives this identifier or `<header>`."""
        return name in self._rules

    def translate(
        self,
        source: bytes,
        *,
        own_names: frozenset[str] = frozenset(),
        own_headers: frozenset[str] = frozenset(),
        code: bytes | None = None,
        words: Set[bytes] | None = None,
    ) -> Translation:
        """A caller that has the masked `code` or its `words` already may pass them."""
        file = Source(source, lexer.mask(source) if code is None else code)
        words = lexer.words(file.code) if words is None else words
        hits = self._of_interest.intersection(words)
        draft = _Draft()

        found = list(includes.includes(file, has_include=b"__has_include" in words))
        self._rename_includes(draft, found, own_headers)
        draft.add(launches.chevron_edits(file))
        self._follow_pasting(draft, file, hits)
        self._adapt_device_code(draft, file, hits)

        toolkits = []
        if named := hits & self.known_names:
            prose = Spans([*((start, end) for start, end, _ in found), *includes.messages(file.code)])
            tokens = [word for word in find_words(file.code, named) if word.start not in prose]
            toolkits = renaming.toolkit_words(file, tokens, own_names, self._words)
            self._mend_collisions(draft, file, hits, toolkits)
            self._steer_guards(draft, file, hits, toolkits)
        for edit, topic in qualified.member_edits(file, toolkits, words, self._members):
            draft.add([edit], topic)
        if b"cub" in hits:
            draft.add(qualified.exported_cub(file, toolkits), "warp_cub_alias")
        self._rename(draft, toolkits)

        draft.topics.update(self._words.topics.get(hit, "") for hit in hits - named)
        draft.topics.discard("")
        if self._native_warps and draft.topics:
            draft.topics.add(NATIVE_WARPS)
        return Translation(apply(source, [*draft.edits.values(), *draft.insertions]), frozenset(draft.topics))

    def _rename_includes(self, draft: _Draft, found: Iterable[includes.Include], own: Set[str]) -> None:
        for start, end, spelling in found:
            if spelling not in self._headers:
                self._headers[spelling] = header_rule(self._table, os.fsdecode(spelling))
            rule = self._headers[spelling]
            if rule is None or os.fsdecode(spelling) in own:
                continue
            if rule.becomes:
                draft.add([Edit(start, end, os.fsencode(rule.becomes))], rule.topic)
            else:
                draft.unportable.append(start)

    def _follow_pasting(self, draft: _Draft, file: Source, hits: frozenset[bytes]) -> None:
        operands = pasting.left_operands(file.code)
        bare = hits & pasting.BARE_PREFIXES if b"define" in file.code else frozenset()
        prefixes = filter(self._begins_a_name, pasting.prefixes(file.code, operands, bare))
        draft.topics.update(pasting.PASTE_TOPIC + prefix.decode() for prefix in prefixes)
        for stem in filter(pasting.is_stem_of_intrinsics, {operand.text for operand in operands}):
            draft.topics.update(topic for name, topic in self._words.topics.items() if name.startswith(stem))
        draft.add(pasting.shuffle_edits(file, operands), "warp")

    def _begins_a_name(self, prefix: bytes) -> bool:
        if prefix not in self._prefixes:
            self._prefixes[prefix] = any(name.startswith(prefix) for name in self._words.renames)
        return self._prefixes[prefix]

    def _adapt_device_code(self, draft: _Draft, file: Source, hits: frozenset[bytes]) -> None:
        own = hits & self._overloadable
        if not hits.isdisjoint(self._triggers):  # `may_rewrite` knows of no other files
            draft.add(execution_spaces.inherited_spaces(file))
            if b"min" in hits or b"max" in hits:
                own |= collisions.own_templates(file.code)
        draft.add(collisions.own_overloads(file, own), "own_overloads")
        if not hits.isdisjoint(dialect.EXECUTION_SPACES):
            draft.add(dialect.stray_pragmas(file.code))
        if vector_types := hits & vectors.TYPES:
            uses = find_words(file.code, vector_types)
            for edit in vectors.initializer_edits(file, uses):
                draft.add([edit], "vector_braces" if edit.text.startswith(vectors.BRACED) else "")
            draft.add(vectors.zero_assignments(file, uses))
            draft.add(dialect.struct_keywords(file, uses), "vector_types")
            draft.topics.update(vectors.topics(file, vector_types))
        for statement in ptx.assembly(file, hits & ptx.ASM_WORDS, self._rules):
            if statement.edit:
                draft.add([statement.edit], "ptx")
                draft.topics.add(statement.topic)
            else:
                draft.unportable.append(statement.start)

    def _mend_collisions(
        self, draft: _Draft, file: Source, hits: Set[bytes], toolkits: Sequence[Word]
    ) -> None:
        if b"case" in file.code:
            labels = [word for word in toolkits if collisions.is_label(file.code, word)]
            draft.add(collisions.dead_labels(file, labels, self._words.renames), "status")
        draft.add(collisions.dead_comparisons(file.code, toolkits, self._words.without_twin), "status")
        if b"CUresult" in hits and b"cudaError_t" in hits:
            draft.add(collisions.status_overloads(file, toolkits), "driver_status")
        if b"CUdeviceptr" in hits and any(word.text == b"CUdeviceptr" for word in toolkits):
            draft.add(addresses.address_edits(file), "address")
        if b"curandState" in file.code:
            draft.add(dialect.generator_states(file, toolkits), "storage")
        if opaque := hits & self._opaque:
            draft.add(dialect.struct_keywords(file, [word for word in toolkits if word.text in opaque]))
        if renaming.LAUNCH_BOUNDS in hits:
            draft.add(renaming.misplaced_attributes(file, toolkits))

    def _steer_guards(self, draft: _Draft, file: Source, hits: Set[bytes], toolkits: Sequence[Word]) -> None:
        if hits.isdisjoint(guards.CURRENT):
            return
        blockers = [word for word in toolkits if word.text in self._words.without_twin]
        blockers += find_words(file.code, self._unportable & hits)
        unportable = draft.unportable + [word.start for word in blockers if word.start not in draft.edits]
        draft.add(guards.guard_edits(file, unportable), "version")
        draft.add(guards.presence_tests(file.code, toolkits))

    def _rename(self, draft: _Draft, toolkits: Sequence[Word]) -> None:
        renames, topics = self._words.renames, self._words.topics
        for start, text in toolkits:
            if text in renames and start not in draft.edits:
                draft.edits[start] = Edit(start, start + len(text), renames[text])
        draft.topics.update(topics.get(text, "") for text in {word.text for word in toolkits})
