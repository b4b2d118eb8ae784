"""Finds the uses of the toolkit's qualified names, also through an alias or a `using namespace`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from hipgen.catalog.rules import Rule
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import lexer, macros
from hipgen.cxx.declarations import is_declared
from hipgen.cxx.source import MEMBER_ACCESS, Source

if TYPE_CHECKING:
    from hipgen.port.file import File


def has_qualified_name(source: Source, vocabulary: Vocabulary) -> bool:
    """`cuda` and `at` are everyday words, so a quick search spares most files their tokens."""
    return any(pattern.search(source.code) for pattern in _patterns(vocabulary))


@cache
def _patterns(vocabulary: Vocabulary) -> list[re.Pattern[bytes]]:
    return [
        re.compile(rb"%s\s*::\s*(?:%s)\b" % (rb"\s*::\s*".join(qualifier), b"|".join(members)))
        if qualifier[0] not in vocabulary.known
        else re.compile(qualifier[0])
        for qualifier, members in vocabulary.members.items()
    ]


def opened_as(source: Source, index: int) -> bytes | None:
    """The alias that a statement gives this namespace; empty for `using namespace`, and None for neither."""
    tokens, at = source.tokens, index - 1 - (source.tokens[index - 1] == b"::")
    if tokens[index + 1] != b";":
        return None
    if tokens[at - 1 : at + 1] == [b"using", b"namespace"]:
        return b""
    return tokens[at - 1] if tokens[at] == b"=" and tokens[at - 2] == b"namespace" else None


def member_uses(file: File) -> Iterator[tuple[range, str, Rule]]:
    """The tokens of each use, the full name, and its rule."""
    source, tokens, words = file.source, file.tokens, lexer.words(file.source.code)
    taken: set[int] = set()
    for qualifier, known in file.vocabulary.members.items():
        if not words.issuperset(qualifier):
            continue
        namespaces = file.find_toolkit(qualifier) if len(qualifier) == 1 else []
        aliases = {opened_as(source, index) for index in namespaces}
        uses = [index for index in source.find(words & known.keys()) if macros.is_code(source, index)]
        own = {tokens[index] for index in uses if is_declared(source, index)} if b"" in aliases else set()
        spelled = b" :: ".join(qualifier) + b" ::"
        for index in uses:
            first = index - 2 * len(qualifier)
            if source.spelled(range(max(first, 0), index)) != spelled:
                is_bare = b"" in aliases and tokens[index - 1] not in (*MEMBER_ACCESS, b"::")
                if tokens[index - 1] == b"::" and tokens[index - 2] and tokens[index - 2] in aliases:
                    first = index - 2
                elif is_bare and (
                    tokens[index + 1] == b"<" or (tokens[index + 1] == b"(" and tokens[index] not in own)
                ):
                    first = index
                else:
                    continue
            if taken.isdisjoint(path := range(first, index + 1)):
                taken.update(path)
                yield path, b"::".join([*qualifier, tokens[index]]).decode(), known[tokens[index]]
