"""Picks, from the tokens that are spelled like the toolkit's names, those that are the toolkit's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set

from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import lexer, macros
from hipgen.cxx.includes import includes
from hipgen.cxx.source import MEMBER_ACCESS, Source, Spans, once
from hipgen.port import ownership
from hipgen.port.context import Context
from hipgen.port.definitions import Definition, definitions
from hipgen.port.vendors import HipBranches

# Names that HIP has too, with another meaning.
_SHARED_WITH_HIP = re.compile(
    rb"warpSize|__(?:shfl|ballot|any|all|match|reduce|activemask|launch_bounds|[fd](?:add|sub|mul|sqrt)_rn)\w*"
)
_PROSE = lexer.INCLUDE_DIRECTIVES | {b"error", b"warning"}


def toolkit_names(
    source: Source, spellings: Set[bytes], context: Context, vocabulary: Vocabulary, hip: HipBranches
) -> list[int]:
    names = source.find(spellings)
    if not names:
        return []
    tokens, starts = source.tokens, source.starts
    kept = {index for index in names if index >= source.first_directive and not _is_a_name(source, index)}
    names = [index for index in names if index not in kept] if kept else names
    found = [_with_twins(definition, vocabulary) for definition in definitions(source, names)]
    if found or context.own_names:
        given = {name.encode() for name in context.own_names}
        given |= ownership.ported_names(source, names, found, vocabulary, hip)
        kept |= ownership.owned(source, names, found, given)
        kept.update(_stand_ins(source, names, found, vocabulary, hip))
    if shared := set(filter(_SHARED_WITH_HIP.fullmatch, spellings)):
        # A member of that name is the device properties' or the project's, never the built-in.
        kept.update(
            index
            for index in names
            if tokens[index] in shared and (tokens[index - 1] in MEMBER_ACCESS or starts[index] in hip.spans)
        )
    return [index for index in names if index not in kept] if kept else names


def _is_a_name(source: Source, index: int) -> bool:
    """In a directive, a word may be prose, or a part of a header's name or of a pasted name."""
    directive = macros.directive_name(source, index)
    if directive in _PROSE and (
        directive in (b"error", b"warning") or source.tokens[source.directive_start(index) + 2] == b"<"
    ):
        return False
    return not macros.is_pasted(source, index) and source.starts[index] not in _probed_headers(source)


@once
def _probed_headers(source: Source) -> Spans:
    return Spans((each.start, each.end) for each in includes(source) if each.is_probe)


def _with_twins(definition: Definition, vocabulary: Vocabulary) -> Definition:
    """Lets it be judged by its words as translated too, so that a second translation agrees."""
    twins = [vocabulary.renames.get(other, other) for other in definition.others if other != definition.name]
    return definition._replace(others=definition.others + twins)


def _stand_ins(
    source: Source,
    names: Sequence[int],
    found: Sequence[Definition],
    vocabulary: Vocabulary,
    hip: HipBranches,
) -> Iterator[int]:
    """The names in those definitions that would, renamed, redefine what HIP or the layer gives.

    Uses of such a name are renamed all the same, so the definition goes unused.
    """
    kept_macros = set()
    for definition in found:
        if definition.kind in ("local", "member") or ownership.is_own(source, definition):
            continue
        twin = vocabulary.renames.get(definition.name, b"")
        is_supplied = twin.lower().startswith(b"hipgen") and not ownership.extends(definition)
        if (
            twin in (b"", b"void")
            or twin in definition.others
            or ownership.is_alias(definition)
            or source.starts[definition.token] in hip.spans
            or is_supplied
        ):
            yield definition.token
            if definition.kind == "macro":
                kept_macros.add(definition.name)
    tokens = source.tokens
    yield from (index for index in names if tokens[index] in kept_macros and tokens[index - 1] == b"undef")
