"""Picks, from the words that are spelled like the toolkit's, those that are the toolkit's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.port import ownership, pasting
from hipgen.port.definitions import Definition, definitions
from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, statement_before

LAUNCH_BOUNDS = b"__launch_bounds__"
# Names that HIP has too, with another meaning.
_SHARED_WITH_HIP = re.compile(
    rb"warpSize|__(?:shfl|ballot|any|all|match|reduce|activemask|launch_bounds|[fd](?:add|sub|mul|sqrt)_rn)\w*"
)
_UNDEF = re.compile(rb"#[ \t]*undef\Z")


def toolkit_words(source: Source, words: Sequence[Word], own: Set[str], vocabulary: Vocabulary) -> list[Word]:
    spellings = {word.text for word in words}
    found = [_with_twins(definition, vocabulary) for definition in definitions(source, words)]
    kept = set()
    if found or own:
        kept |= ownership.owned(source, words, found, own)
        kept.update(_stand_ins(source, words, found, vocabulary))
    if b"##" in source.code:
        kept.update(word.start for word in words if pasting.is_pasted(source.code, word.start, word.end))
    if shared := set(filter(_SHARED_WITH_HIP.fullmatch, spellings)):
        # A member of that name is the device properties' or the project's, never the built-in.
        kept.update(
            word.start
            for word in words
            if word.text in shared
            and (word.start in source.hip_only or before(source.code, word.start).endswith((b".", b"->")))
        )
    return [word for word in words if word.start not in kept]


def _with_twins(definition: Definition, vocabulary: Vocabulary) -> Definition:
    """Lets it be judged by its words as translated too, so that a second translation agrees."""
    twins = [
        vocabulary.renames.get(other, other) for other in definition.others if other != definition.word.text
    ]
    return definition._replace(others=definition.others + twins)


def _stand_ins(
    source: Source, words: Sequence[Word], found: Sequence[Definition], vocabulary: Vocabulary
) -> Iterator[int]:
    """The names in those definitions that would, renamed, redefine what HIP or the layer gives.

    Uses of such a name are renamed all the same, so the definition goes unused.
    """
    macros = set()
    for definition in found:
        word = definition.word
        if definition.kind in ("local", "member") or ownership.is_own(source, definition):
            continue
        twin = vocabulary.renames.get(word.text, b"")
        is_supplied = twin.lower().startswith(b"hipgen") and not ownership.extends(definition)
        if (
            not twin
            or twin in definition.others
            or ownership.is_alias(definition)
            or word.start in source.hip_only
            or is_supplied
        ):
            yield word.start
            if definition.kind == "macro":
                macros.add(word.text)
    for word in words:
        if word.text in macros and _UNDEF.search(before(source.code, word.start)):
            yield word.start


def misplaced_attributes(source: Source, words: Sequence[Word]) -> Iterator[Edit]:
    """nvcc lets launch bounds stand on a device function; clang allows them on kernels only."""
    for word in words:
        if word.text == LAUNCH_BOUNDS and not source.in_directive(word.start):
            rest = source.statements[word.end : word.end + NEAR].partition(b"{")[0].partition(b";")[0]
            declaration = statement_before(source.statements, word.start) + rest
            if b"__device__" in declaration and b"__global__" not in declaration:
                yield Edit(word.start, word.end, b"HIPGEN_IGNORED")
