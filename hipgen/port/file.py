"""One file while it is being translated: what a pass can ask, and how it makes its edits and findings."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from hipgen.base.diagnostics import Level
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import macros
from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import LONGEST_STATEMENT, Source
from hipgen.port.context import Context, Destination
from hipgen.port.results import Edit, Place, Site
from hipgen.port.toolkit_names import toolkit_names
from hipgen.port.vendors import HipBranches

_ALWAYS_KEPT = frozenset({b"operator", b"main", b"virtual", b"override", b"extern"})
_EMITTED_ON_DEMAND = re.compile(rb"(?i)template|inline|static")
_DEEPEST_CALL = 16


class File:
    def __init__(
        self,
        source: Source,
        words: set[bytes],
        context: Context,
        destination: Destination,
        vocabulary: Vocabulary,
    ) -> None:
        self.source, self.context, self.destination, self.vocabulary = (
            source,
            context,
            destination,
            vocabulary,
        )
        self.words = words  # the trigger words that it has
        self.edits: list[Edit] = []
        self.edited: set[int] = set()  # the offsets at which a replacement starts

    @property
    def tokens(self) -> list[bytes]:
        return self.source.tokens

    @cached_property
    def hip_branches(self) -> HipBranches:
        return HipBranches(self.source, self.destination)

    @cached_property
    def toolkit(self) -> list[int]:
        """The tokens that are CUDA's names here, and not the project's or HIP's of the same spelling."""
        names = self.words & self.vocabulary.known
        return toolkit_names(self.source, names, self.context, self.vocabulary, self.hip_branches)

    def find(self, words: Iterable[bytes]) -> list[int]:
        """Where these trigger words stand in code or in a macro's body."""
        found = self.source.find(self.words.intersection(words))
        return [index for index in found if macros.is_code(self.source, index)]

    def find_toolkit(self, words: Collection[bytes]) -> list[int]:
        return [] if self.words.isdisjoint(words) else [at for at in self.toolkit if self.tokens[at] in words]

    def is_edited(self, index: int) -> bool:
        return self.source.starts[index] in self.edited

    def is_in_hip_branch(self, index: int) -> bool:
        return self.source.starts[index] in self.hip_branches.spans

    def replace(self, index: int, text: bytes, topic: str = "") -> Edit:
        return Edit(self.source.starts[index], self.source.end(index), text, topic)

    def keep(self, index: int) -> Edit:
        """Saves a toolkit name from being renamed."""
        return self.replace(index, self.tokens[index])

    def insert_before(self, index: int, text: bytes, topic: str = "") -> Edit:
        return Edit(self.source.starts[index], self.source.starts[index], text, topic)

    def insert_after(self, index: int, text: bytes, topic: str = "") -> Edit:
        return Edit(self.source.end(index), self.source.end(index), text, topic)

    def wrap(self, tokens: range, opening: bytes, topic: str = "") -> tuple[Edit, Edit]:
        """Makes these tokens the last argument of a call, and leaves their text to other edits."""
        return self.insert_before(tokens[0], opening, topic), self.insert_after(tokens[-1], b")")

    def replace_all(
        self, tokens: range, text: bytes, topic: str = "", *, trim: bool = False
    ) -> Iterator[Edit]:
        """Comments and line ends between the tokens stay. `trim` also drops the spaces after them."""
        source = self.source
        for index in tokens:
            end, following = source.end(index), source.starts[index + 1]
            is_blank = (trim or index != tokens[-1]) and not source.text[end:following].strip(b" \t")
            yield Edit(source.starts[index], following if is_blank else end, text, topic)
            text = b""

    def translated(self, start: int, end: int) -> bytes:
        """The masked text between two offsets, with the edits of the earlier stages."""
        return edited(self.source.code, self.edits_between(start, end), start, end)

    def edits_between(self, start: int, end: int) -> list[Edit]:
        return self.edits[bisect_left(self.edits, (start,)) : bisect_left(self.edits, (end, end + 1))]

    def line(self, index: int) -> int:
        return self.source.line(self.source.starts[index])

    def site(self, index: int, code: str, level: Level, message: str, **details: Any) -> Site:
        """A finding at a token. `details` are the later fields of `Site`."""
        place = place_of(self.source, index, with_function=details.get("needs_caller", False))
        return Site(place, code, level, message, **details)


def edited(text: bytes, edits: Iterable[Edit], start: int, end: int) -> bytes:
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return b"".join([*parts, text[start:end]])


def place_of(source: Source, index: int, *, with_function: bool = False) -> Place:
    macro = macros.macro_around(source, index)
    function = _droppable_function(source, index) if with_function and not macro else b""
    names = (name.decode(errors="replace") for name in (macro, function))
    return Place(source.line(source.starts[index]), next(names), next(names), _calls_around(source, index))


def _droppable_function(source: Source, index: int) -> bytes:
    """The compiler keeps a host function or kernel that other files may call, and what is called unnamed."""
    blocks = scopes(source)
    function = blocks.function_around(index)
    head = blocks.head(function) if function else []
    if function is None or not _ALWAYS_KEPT.isdisjoint(head):
        return b""
    on_device_only = b"__device__" in head and b"__global__" not in head
    return (
        blocks.function_name(function)
        if on_device_only or _EMITTED_ON_DEMAND.search(b" ".join(head))
        else b""
    )


def _calls_around(source: Source, index: int) -> tuple[tuple[str, int], ...]:
    """The outermost first, each with the number of the argument that holds the token."""
    tokens, found = source.tokens, []
    for _ in range(_DEEPEST_CALL):
        bracket = source.arounds[index]
        if not bracket or (tokens[bracket] == b"{" and source.begins[index] != bracket + 1):
            break
        is_call = tokens[bracket] == b"(" and is_word(tokens[bracket - 1])
        if (
            is_call
            and not macros.is_defined_here(source, bracket - 1)
            and index - bracket < 4 * LONGEST_STATEMENT
        ):
            commas = [
                at for at in range(bracket, index) if tokens[at] == b"," and source.arounds[at] == bracket
            ]
            found.append((tokens[bracket - 1].decode(errors="replace"), len(commas)))
        index = bracket
    return tuple(reversed(found))
