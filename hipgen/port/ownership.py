"""Decides which occurrences of a toolkit name belong to the project, and so keep their spelling.

What a file passes on to those that include it is a set of strings. A name alone is the project's
everywhere; beside entries of the form `Scope::name` it is the project's in those scopes only.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from hipgen.base.graph import Graph
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx.conditionals import conditionals
from hipgen.cxx.declarations import qualifier_of
from hipgen.cxx.includes import includes
from hipgen.cxx.scopes import UNNAMED, scopes
from hipgen.cxx.source import MEMBER_ACCESS, Source, Spans, once
from hipgen.port.definitions import Definition, definitions
from hipgen.port.vendors import HipBranches

# HIP has these in every release, and with the width of the wave.
WAVE_NAMES = frozenset(b"warpSize __shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all".split())

_VENDOR_AFFIXES = re.compile(rb"\A(?:cuda|cu|hip|musa)_?|_t\Z")


def own_names(
    source: Source, candidates: Set[bytes], vocabulary: Vocabulary, hip: HipBranches
) -> tuple[frozenset[str], frozenset[str]]:
    """Of the candidates, those that the file defines and those that it only declares."""
    names = source.find(candidates)
    found = list(definitions(source, names)) if names else []
    defined = claims(source, found) | ported_names(source, names, found, vocabulary, hip)
    declared = {each.name for each in found if each.kind == "prototype" and not extends(each)} - defined
    return _decoded(defined), _decoded(declared)


def _decoded(names: Iterable[bytes]) -> frozenset[str]:
    return frozenset(name.decode(errors="replace") for name in names)


def visible_names(
    labels: Mapping[str, Iterable[str]], certain: Graph, possible: Graph
) -> dict[str, frozenset[str]]:
    """Each file sees the names of what it is certain to include, and those that all of its includers see."""
    own = certain.gather(labels)
    inherited: dict[str, frozenset[str]] = {}
    for component in reversed(possible.components() if labels else []):
        for path in component:
            if inherited.get(path):
                own[path] |= inherited[path]
            if not own[path]:
                inherited.update(dict.fromkeys(possible.edges[path], own[path]))
                continue
            for included in possible.edges[path]:
                inherited[included] = inherited.get(included, own[path]) & own[path]
    return own


def claims(source: Source, found: Iterable[Definition]) -> set[bytes]:
    entries = set()
    for definition in found:
        if is_own(source, definition):
            scope = UNNAMED if definition.kind == "local" else definition.scope
            entries |= {definition.name, scope + b"::" + definition.name}
    # A name that is the project's at file scope alone needs no second entry.
    scoped = {entry.rpartition(b"::")[2] for entry in entries if entry.find(b"::") > 0}
    return {entry for entry in entries if not entry.startswith(b"::") or entry[2:] in scoped}


def ported_names(
    source: Source,
    names: Sequence[int],
    found: Sequence[Definition],
    vocabulary: Vocabulary,
    hip: HipBranches,
) -> set[bytes]:
    """The warp functions to which the project's own port for HIP has given the width of the wave."""
    ported: set[bytes] = set()
    overloaded = set()
    for definition in found:
        if definition.name not in vocabulary.warp_names:
            continue
        if definition.kind == "macro" and not WAVE_NAMES.isdisjoint(definition.others):
            offset = source.starts[definition.token]
            if hip.is_active_port(offset) or (_is_for_hip_alone(source) and is_own(source, definition)):
                ported |= {definition.name, *WAVE_NAMES}
        elif definition.name in WAVE_NAMES and extends(definition):
            overloaded.add(definition.name)
    # An overload that a branch for HIP calls belongs with HIP's function.
    calls = (index for index in names if source.tokens[index] in overloaded) if overloaded else ()
    return ported.union(source.tokens[index] for index in calls if source.starts[index] in hip.spans)


@once
def _is_for_hip_alone(source: Source) -> bool:
    guard = conditionals(source).include_guard
    return any(
        each.spelling.startswith(b"hip/") and each.branch in (None, guard) for each in includes(source)
    )


def is_own(source: Source, definition: Definition) -> bool:
    """False for a stand-in that a build may skip, and for a wrapper or alias of the real thing."""
    if definition.kind in ("local", "member"):
        return True
    if conditionals(source).is_conditional(source.starts[definition.token]):
        return False
    if definition.name.startswith(b"__shfl") and extends(definition):
        return False
    if definition.scope:
        return True
    return definition.kind != "prototype" and not (extends(definition) or is_alias(definition))


def extends(definition: Definition) -> bool:
    """A wrapper or overload of the toolkit's function. Renamed with its calls, it stays one."""
    name = definition.name
    is_function = definition.kind in ("function", "prototype")
    is_status_template = b"template" in definition.others and b"cudaError_t" in definition.others
    return name in definition.others or (is_function and (name.startswith(b"__shfl") or is_status_template))


def is_alias(definition: Definition) -> bool:
    """It names its counterpart in another API, as `#define cudaMalloc hipMalloc` does."""
    name = definition.name
    stem = _VENDOR_AFFIXES.sub(b"", name.lower())
    return any(
        other != name and other.lower() != stem and _VENDOR_AFFIXES.sub(b"", other.lower()) == stem
        for other in definition.others
    )


def owned(source: Source, names: Sequence[int], found: Sequence[Definition], given: Set[bytes]) -> set[int]:
    """Those of these tokens that mean something of the project's."""
    entries = claims(source, found) | given
    owners = defaultdict(set)
    for entry in entries:
        scope, separator, name = entry.rpartition(b"::")
        if separator:
            owners[name].add(scope)
    by_name = defaultdict(list)
    for index in names:
        if source.tokens[index] in entries:
            by_name[source.tokens[index]].append(index)
    local_ranges = defaultdict(list)
    for definition in found:
        if definition.kind == "local":
            local_ranges[definition.name].append((source.starts[definition.token], definition.end))

    own: set[int] = set()
    for name, uses in by_name.items():
        if not owners[name] or b"" in owners[name]:
            own.update(uses)
            continue
        # A macro may stand for the local or for the toolkit's name. Renaming both keeps either meaning.
        in_macro = any(map(source.in_directive, uses))
        named = owners[name] - {UNNAMED}
        visible = Spans([*([] if in_macro else local_ranges[name]), *_ranges(source, named, name)])
        own.update(index for index in uses if _reaches(source, index, named, visible))
    return own


def _ranges(source: Source, owners: Set[bytes], name: bytes) -> Iterator[tuple[int, int]]:
    """Where a name of these scopes is visible without a qualifier."""
    for owner in owners:
        for imported in (b"", name):
            yield from _opened_scopes(source).get((owner, imported), ())


@once
def _opened_scopes(source: Source) -> Mapping[tuple[bytes, bytes], list[tuple[int, int]]]:
    """By scope, and by the one name that a `using` takes from it, if it takes only one."""
    tokens, blocks, found = source.tokens, scopes(source), defaultdict(list)
    for block in blocks.all():
        if block.kind == "code":
            opened = {
                tokens[qualifier_of(source, index - 1)] for index in block.head if tokens[index] == b"("
            }
        else:  # the head of a derived class names its base
            opened = {block.name, *blocks.head(block)}
        for owner in opened:
            found[owner, b""].append((source.starts[block.head.start], blocks.end(block)))
    for using in source.find([b"using"]):
        last = source.next_of(using, (b"=",)) - 1
        if tokens[last + 1] == b";":
            is_whole = tokens[using + 1] == b"namespace"
            key = (tokens[last], b"") if is_whole else (tokens[qualifier_of(source, last)], tokens[last])
            found[key].append((source.starts[using], blocks.end(blocks.around(using))))
    return found


def _reaches(source: Source, index: int, owners: Set[bytes], visible: Spans) -> bool:
    tokens = source.tokens
    if tokens[index - 1] in MEMBER_ACCESS:
        return bool(owners)
    if tokens[index - 1] == b"::":
        return bool(owners) and (tokens[index - 2] in owners or tokens[index - 2] == b">")
    return source.starts[index] in visible
