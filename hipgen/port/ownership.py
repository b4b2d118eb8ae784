"""Decides which occurrences of a toolkit name belong to the project, and so keep their spelling.

What a file passes on to those that include it is a set of strings. A name alone is the project's
everywhere; beside entries of the form `Scope::name` it is the project's in those scopes only.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from hipgen.port.definitions import Definition, definitions
from hipgen.port.source import Source
from hipgen.port.text import Spans, Word, before, find_words, last_word

_NO_SCOPE = b"{}"
_VENDOR_AFFIXES = re.compile(rb"\A(?:cuda|cu|hip|musa)_?|_t\Z")
_USING = re.compile(rb"\busing\s+(?:namespace\s+[\w:]*?(\w+)|[\w:]*?(\w+)::(\w+))\s*;")
_OPENED_SCOPE = re.compile(rb"\b(\w+)\s*(?:<[^<>()]{0,200}>\s*)?::\s*~?\w+\s*\(")
_WORD = re.compile(rb"\w+")


def own_names(code: bytes, candidates: set[bytes]) -> tuple[frozenset[str], frozenset[str]]:
    """Of the candidates in this masked file, those that it defines and those that it only declares."""
    if not candidates:
        return frozenset(), frozenset()
    source = Source(code, code)
    found = list(definitions(source, find_words(code, candidates)))
    defined = claims(source, found)
    declared = {each.word.text for each in found if each.kind == "prototype" and not extends(each)} - defined
    return _decoded(defined), _decoded(declared)


def _decoded(names: Iterable[bytes]) -> frozenset[str]:
    return frozenset(name.decode(errors="replace") for name in names)


def claims(source: Source, found: Iterable[Definition]) -> set[bytes]:
    entries = set()
    for definition in found:
        if is_own(source, definition):
            name = definition.word.text
            scope = _NO_SCOPE if definition.kind == "local" else definition.scope
            entries |= {name, scope + b"::" + name}
    # A name that is the project's at file scope alone needs no second entry.
    scoped = {entry.rpartition(b"::")[2] for entry in entries if entry.find(b"::") > 0}
    return {entry for entry in entries if not entry.startswith(b"::") or entry[2:] in scoped}


def is_own(source: Source, definition: Definition) -> bool:
    """False for a stand-in that a build may skip, and for a wrapper or alias of the real thing."""
    if definition.kind in ("local", "member"):
        return True
    if definition.word.start in source.conditional:
        return False
    if definition.word.text.startswith(b"__shfl") and extends(definition):
        return False
    if definition.scope:
        return True
    return definition.kind != "prototype" and not (extends(definition) or is_alias(definition))


def extends(definition: Definition) -> bool:
    """A wrapper or overload of the toolkit's function. Renamed with its calls, it stays one."""
    name = definition.word.text
    is_function = definition.kind in ("function", "prototype")
    is_status_template = b"template" in definition.others and b"cudaError_t" in definition.others
    return name in definition.others or (is_function and (name.startswith(b"__shfl") or is_status_template))


def is_alias(definition: Definition) -> bool:
    """It names its counterpart in another API, as `#define cudaMalloc hipMalloc` does."""
    name = definition.word.text
    stem = _VENDOR_AFFIXES.sub(b"", name.lower())
    return any(
        other != name and other.lower() != stem and _VENDOR_AFFIXES.sub(b"", other.lower()) == stem
        for other in definition.others
    )


def owned(source: Source, words: Sequence[Word], found: Sequence[Definition], given: Set[str]) -> set[int]:
    """The offsets of those words that mean something of the project's."""
    entries = claims(source, found) | {entry.encode() for entry in given}
    scopes = defaultdict(set)
    for entry in entries:
        scope, separator, name = entry.rpartition(b"::")
        if separator:
            scopes[name].add(scope)
    by_name = defaultdict(list)
    for word in words:
        if word.text in entries:
            by_name[word.text].append(word)
    local_ranges = defaultdict(list)
    for definition in found:
        if definition.kind == "local":
            local_ranges[definition.word.text].append((definition.word.start, definition.end))

    offsets: set[int] = set()
    for name, uses in by_name.items():
        if not scopes[name] or b"" in scopes[name]:
            offsets.update(word.start for word in uses)
            continue
        # A macro may stand for the local or for the toolkit's name. Renaming both keeps either meaning.
        in_macro = any(source.in_directive(word.start) for word in uses)
        named = scopes[name] - {_NO_SCOPE}
        visible = Spans([*([] if in_macro else local_ranges[name]), *_ranges(source, named, name)])
        offsets.update(word.start for word in uses if _reaches(source.code, word, named, visible))
    return offsets


def _ranges(source: Source, scopes: Set[bytes], name: bytes) -> Iterable[tuple[int, int]]:
    """Where a name of these scopes is visible without a qualifier."""
    if not scopes:
        return
    blocks = source.blocks
    for block in blocks.all:
        if block.kind == "code":
            inside = not scopes.isdisjoint(_OPENED_SCOPE.findall(block.head))
        else:  # the head of a derived class names its base
            inside = block.name in scopes or not scopes.isdisjoint(_WORD.findall(block.head))
        if inside:
            yield block.start - len(block.head) - 1, blocks.end(block)
    for using in _USING.finditer(source.statements):
        if using[1] in scopes or (using[2] in scopes and using[3] == name):
            yield using.start(), blocks.end(blocks.around(using.start()))


def _reaches(code: bytes, word: Word, scopes: Set[bytes], visible: Spans) -> bool:
    lead = before(code, word.start)
    if lead.endswith((b".", b"->")):
        return bool(scopes)
    if lead.endswith(b"::"):
        qualifier = last_word(lead[:-2])
        return bool(scopes) and (qualifier in scopes or lead.endswith(b">::"))
    return word.start in visible
