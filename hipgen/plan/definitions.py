"""What each source defines for the linker, in a form in which two sources' definitions can be compared."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from hipgen.scan import naming
from hipgen.scan.definitions import CERTAIN, ON_DEVICE, UNIQUE, VARIABLE, Definition
from hipgen.scan.included_sources import is_switched_by
from hipgen.scan.tree import Tree

_TOKEN = re.compile(rb"\w+|\S")
_TYPE_WORDS = frozenset(b"void bool char short int long float double signed unsigned".split())
_IGNORED_WORDS = frozenset(
    b"const volatile struct class enum typename __restrict__ __restrict restrict".split()
)


class Symbol(NamedTuple):
    """`signature` tells apart the definitions of one name, and is empty where there is only one."""

    name: str
    signature: str


class Definitions:
    def __init__(self, tree: Tree, sources: Collection[str]) -> None:
        self._tree, self._sources = tree, sources
        self.embedded = self._embedded_files()
        raw = {path: list(self._with_embedded(path)) for path in sources}
        counts = Counter(name for found in raw.values() for name, *_ in found)
        # Each symbol of a source, and whether a second definition of it would certainly be an error.
        self.of: dict[str, dict[Symbol, bool]] = {}
        self.definers: dict[Symbol, list[str]] = defaultdict(list)
        self.variables: set[str] = set()
        for path, found in raw.items():
            own = self.of[path] = {}
            for name, namespace, parameters, flags in found:
                signature = f"{namespace}({_types(parameters)})" if counts[name] > 1 else ""
                symbol = Symbol(name, signature)
                own[symbol] = own.get(symbol, False) or flags & (CERTAIN | UNIQUE) == CERTAIN | UNIQUE
                if flags & VARIABLE:
                    self.variables.add(name)
            for symbol in own:
                self.definers[symbol].append(path)

    def acts_by_itself(self, path: str) -> bool:
        """Whether it may matter to a program that never names it. So may one that defines nothing visible."""
        facts = self._tree.facts
        return not self.of[path] or any(facts[each].runs_by_itself for each in (path, *self.embedded[path]))

    @cached_property
    def rivals(self) -> Mapping[Symbol, list[str]]:
        """The symbols that several sources define."""
        return {symbol: paths for symbol, paths in self.definers.items() if len(paths) > 1}

    def _embedded_files(self) -> dict[str, list[str]]:
        """For each source, the files whose definitions become its own by being included."""
        tree, facts = self._tree, self._tree.facts
        defining = {
            path: [path]
            for path, found in facts.items()
            if found.runs_by_itself or any(flags & UNIQUE for *_, flags in found.definitions)
        }
        included = {path for paths in tree.includes.edges.values() for path in paths}
        lone = self._included_by_one_source()
        reached = tree.includes.gather(
            {
                path: label
                for path, label in defining.items()
                if path in included
                and (path in lone or naming.is_source(path) or _has_optional_definitions(tree, path))
            }
        )
        return {
            source: sorted(
                path
                for path in reached[source]
                if path != source and self._is_embedded(path, source, path in lone)
            )
            for source in self._sources
        }

    def _is_embedded(self, path: str, source: str, is_lone: bool) -> bool:
        facts = self._tree.facts
        if path in self._sources:  # compiled by itself too
            return path in self._tree.includes.edges[source] and not is_switched_by(source, path, self._tree)
        # A header that many include defines something only for the source that asks for it with a macro.
        asks = not set(facts[source].macros).isdisjoint(facts[path].tested_macros)
        return is_lone or naming.is_source(path) or asks

    def _included_by_one_source(self) -> set[str]:
        edges, users = self._tree.includes.edges, dict[str, str]()
        for source in self._sources:
            pending = list(edges[source])
            while pending:
                path = pending.pop()
                if users.get(path) not in (source, ""):
                    users[path] = "" if path in users else source
                    pending += edges[path]
        return {path for path, user in users.items() if user}

    def _with_embedded(self, source: str) -> Iterator[Definition]:
        yield from self._tree.facts[source].definitions
        for path in self.embedded[source]:
            # In a header, a macro may well have made the function inline.
            doubt = 0 if naming.is_source(path) else CERTAIN
            for name, namespace, parameters, flags in self._tree.facts[path].definitions:
                if flags & UNIQUE or not doubt:
                    yield name, namespace, parameters, flags & ~doubt


def _has_optional_definitions(tree: Tree, path: str) -> bool:
    """Under an `#if`; or variables, before which a macro may put `extern`."""
    every = (flags for *_, flags in tree.facts[path].definitions if flags & UNIQUE)
    return any(flags & VARIABLE or not flags & (CERTAIN | ON_DEVICE) for flags in every)


@lru_cache(maxsize=4096)
def _types(parameters: bytes) -> str:
    """The types in `const float* x, int n = 1) const`, without the parameters' names and defaults."""
    tokens = _TOKEN.findall(parameters)
    kept: list[bytes] = []
    depth, has_type, in_default = 0, False, False
    for index, token in enumerate(tokens):
        depth += (token in b"(<") - (token in b")>")
        if depth < 0:
            kept += [token] if tokens[index + 1 : index + 2] == [b"const"] else []
            break
        if token == b"," and not depth:
            has_type = in_default = False
        in_default |= token == b"="
        is_word = token[:1].isalpha() or token[:1] == b"_"
        is_name = is_word and has_type and not depth and token not in _TYPE_WORDS and kept[-1] != b":"
        is_top_level_const = token == b"const" and not _is_indirect(tokens[index:])
        if token == b"const" and not is_top_level_const:
            kept.append(token)
        elif not (in_default or is_name or token in _IGNORED_WORDS):
            kept.append(token)
            has_type |= is_word
    return b" ".join(kept).decode("ascii", "replace").replace("[ ]", "*").removeprefix("void")


def _is_indirect(tokens: list[bytes]) -> bool:
    """Whether a pointer, reference or array comes before this parameter ends."""
    return next((token for token in tokens if token in b",)*&["), b",") in b"*&["
