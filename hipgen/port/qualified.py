"""Names that mean something only inside a namespace, such as `cub::WarpReduce` and `thrust::cuda`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from hipgen.catalog.rules import Rule
from hipgen.port.declarations import may_declare
from hipgen.port.source import Source
from hipgen.port.text import NEAR, Edit, Word, before, find_words, last_word, next_token

# By qualifier, then by member.
Members = Mapping[tuple[bytes, ...], Mapping[bytes, Rule]]

_USING_OR_ALIAS = re.compile(rb"\b(?:using\s+namespace|namespace\s+(\w+)\s*=)[\s:]*\Z")


def members(rules: Mapping[str, Rule]) -> Members:
    """The longest names come first, and so win."""
    found: dict[tuple[bytes, ...], dict[bytes, Rule]] = {}
    for name, rule in sorted(rules.items(), key=lambda item: -item[0].count("::")):
        *qualifier, member = name.encode().split(b"::")
        found.setdefault(tuple(qualifier), {})[member] = rule
    return found


def member_edits(
    source: Source, toolkits: Sequence[Word], words: Set[bytes], rules: Members
) -> Iterator[tuple[Edit, str]]:
    """Each edit with its topic."""
    code = source.code
    for qualifier, known in rules.items():
        if not all(part in words for part in qualifier):
            continue
        leads = (before(code, word.start) for word in toolkits if (word.text,) == qualifier)
        openers = {found[1] for found in map(_USING_OR_ALIAS.search, leads) if found}
        if not openers and not is_used(code, qualifier, known):
            continue
        uses = find_words(code, {member for member in known if member in words})
        own_functions = {word.text for word in uses if may_declare(code, word)} if None in openers else set()
        for word in uses:
            rule = known[word.text]
            path = _path(code, word, len(qualifier))
            written = tuple(part.text for part in path[:-1])
            if written == qualifier or (len(written) == 1 and written[0] in openers):
                yield from ((edit, rule.topic) for edit in _replace(source, path, rule.becomes.encode()))
            elif None in openers and not before(code, word.start).endswith((b".", b"->", b"::")):
                following = next_token(code, word.end)
                if following == b"<" or (following == b"(" and word.text not in own_functions):
                    yield Edit(word.start, word.end, rule.becomes.encode()), rule.topic


def exported_cub(source: Source, toolkits: Sequence[Word]) -> Iterator[Edit]:
    """A header's alias of `cub` serves other files, which would reach hipCUB's warp primitives through it."""
    for word in toolkits:
        if word.text == b"cub" and next_token(source.code, word.end) == b";" and _is_exported(source, word):
            yield Edit(word.start, word.end, b"hipgen_hipcub")


def _is_exported(source: Source, word: Word) -> bool:
    return bool(_USING_OR_ALIAS.search(before(source.code, word.start))) and source.is_header


def is_used(code: bytes, qualifier: Sequence[bytes], members: Iterable[bytes]) -> bool:
    return bool(re.search(rb"%s\s*::\s*(?:%s)\b" % (rb"\s*::\s*".join(qualifier), b"|".join(members)), code))


def _path(code: bytes, word: Word, depth: int) -> list[Word]:
    """The word, after as many as `depth` of its qualifiers."""
    path = [word]
    for _ in range(depth):
        lead = before(code, path[0].start)
        if not lead.endswith(b"::"):
            break
        lead = lead[:-2].rstrip()
        name = last_word(lead)
        path.insert(0, Word(max(0, path[0].start - NEAR) + len(lead) - len(name), name))
    return path


def _replace(source: Source, path: Sequence[Word], becomes: bytes) -> Iterator[Edit]:
    parts = becomes.split(b"::")
    if len(parts) == len(path):
        yield from (Edit(word.start, word.end, part) for word, part in zip(path, parts, strict=True))
    else:
        start, end = path[0].start, path[-1].end
        line_ends = re.findall(rb"\\?\r?\n", source.text[start:end])
        yield Edit(start, end, becomes + b"".join(line_ends))
