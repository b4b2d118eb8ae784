"""Which of the libraries' symbols each file may use. Unlike `symbols`, it errs towards a use."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from hipgen.plan.definitions import Definitions, Symbol
from hipgen.scan.definitions import OPERATOR, VARIABLE
from hipgen.scan.facts import Facts
from hipgen.scan.mentions import mention_set
from hipgen.scan.naming import is_source
from hipgen.scan.tree import Tree

_SHORTEST_PASTED = 3
_FORMS = (b"%s", b"%s(", b".%s", b".%s(")  # as `mentions` spells a word
# A key is the name of a function or variable, or starts with one of these.
_ANY_FORM = "."  # before a word that counts without a declaration
_CLASS = "/"  # before the file that declares a class


class References:
    """`of` has the keys of each file, and `symbols` what each key stands for."""

    def __init__(self, tree: Tree, definitions: Definitions, library_sources: Collection[str]) -> None:
        self._tree, self._variables = tree, definitions.variables
        facts = tree.facts
        symbols = {symbol for path in library_sources for symbol in definitions.of[path]}
        scopes = {symbol.name.rpartition("::")[0] for symbol in symbols}
        names = {symbol.name.rpartition("::")[2] for symbol in symbols}
        self.class_files = _files_by_name({path: found.classes for path, found in facts.items()}, scopes)
        self._declarers = _files_by_name(
            {path: _declared(path, found) for path, found in facts.items()}, names
        )
        self._own_copies = _files_by_name(
            {path: (*found.inlines, *found.exports, *found.device_exports) for path, found in facts.items()},
            names,
        )
        indexes = self.class_files, self._declarers, self._own_copies
        self._bit, self._reach = tree.includes.bits(
            {path for index in indexes for paths in index.values() for path in paths}
        )
        self._masks: dict[tuple[int, str], int] = {}

        self.symbols: dict[str, set[Symbol]] = defaultdict(set)
        self.of: dict[str, set[str]] = defaultdict(set)
        for path in library_sources:
            for symbol in definitions.of[path]:
                self._index(symbol, path)
        self._serve_copied_headers(definitions)
        self._functions = sorted(key for key in self.symbols if not key.startswith((_ANY_FORM, _CLASS)))
        self._reversed = sorted(name[::-1] for name in self._functions)
        words = {key.removeprefix(_ANY_FORM).encode() for key in self.symbols if not key.startswith(_CLASS)}
        self._telling = mention_set(form % word for word in words for form in _FORMS)
        self._with_fragment = cache(self._find_with_fragment)
        for path in facts:
            self.of[path].update(self._mentioned(path))

    def class_files_of(self, symbol: Symbol, source: str) -> list[str]:
        """Where the class is declared of which a source defines this member."""
        scope = symbol.name.rpartition("::")[0]
        return [
            path for path in self.class_files.get(scope, ()) if self._reach[source] >> self._bit[path] & 1
        ]

    def likeness(self, header: str) -> tuple[str, frozenset[bytes]]:
        """Equal for copies of a header: its name, and the words in its classes and functions."""
        return header.rpartition("/")[2], frozenset(self._tree.facts[header].uses.split())

    def _index(self, symbol: Symbol, source: str) -> None:
        scope, _, function = symbol.name.rpartition("::")
        if declaring := self.class_files_of(symbol, source):
            # Whoever sees a class may use any member, through a virtual call or a destructor.
            keys = [_CLASS + path for path in declaring]
            for path in declaring:
                self.of[path].add(_CLASS + path)
        elif scope or function == OPERATOR:  # a nested class, one that a macro declares, or a namespace
            is_of_a_class = scope[:1].isupper() or function.lstrip("~") in (scope, OPERATOR, "")
            keys = [_ANY_FORM + word for word in (function, scope if is_of_a_class else "") if word]
        else:
            keys = [function]
        for key in keys:
            self.symbols[key].add(symbol)

    def _serve_copied_headers(self, definitions: Definitions) -> None:
        """A public header may be a copy of the one that the class's source includes."""
        repeated = {name for name, paths in self.class_files.items() if len(paths) > 1}
        with_own_source = {
            path
            for symbol, definers in definitions.definers.items()
            if symbol.name.rpartition("::")[0] in repeated
            for definer in definers
            for path in self.class_files_of(symbol, definer)
        }
        for paths in self.class_files.values():
            implemented = {self.likeness(path): path for path in paths if len(paths) > 1 and self.of[path]}
            for path in paths if implemented else ():
                if (
                    path not in with_own_source
                    and not self.of[path]
                    and (original := implemented.get(self.likeness(path)))
                ):
                    self.of[path] = set(self.of[original])

    def _mentioned(self, path: str) -> Iterator[str]:
        facts = self._tree.facts[path]
        for token in self._telling.among(b" ".join([facts.mentions, facts.maybe_mentions, facts.uses])):
            word = token.strip(b".(").decode()
            if _ANY_FORM + word in self.symbols:
                yield _ANY_FORM + word
            if word in self.symbols and self._may_mean_it(path, word, token):
                yield word
        for fragment in facts.pasted:
            if len(fragment) >= _SHORTEST_PASTED:
                yield from self._with_fragment(fragment)

    def _may_mean_it(self, path: str, word: str, token: bytes) -> bool:
        # A header's macro or template can use what only its includer declares.
        if word in self._declarers and (
            self._tree.facts[path].uses or self._sees(path, self._declarers, word)
        ):
            return True
        # A function can be declared inside another, or in C not at all.
        is_called = token == f"{word}(".encode() and word not in self._variables
        return is_called and not self._sees(path, self._own_copies, word)

    def _sees(self, path: str, index: Mapping[str, list[str]], name: str) -> bool:
        key = id(index), name
        if key not in self._masks:
            self._masks[key] = sum(1 << self._bit[each] for each in index.get(name, ()))
        return bool(self._reach[path] & self._masks[key])

    def _find_with_fragment(self, fragment: str) -> list[str]:
        """The functions whose names a macro may put together with `##`."""
        endings = (name[::-1] for name in _starting_with(self._reversed, fragment[::-1]))
        return [*_starting_with(self._functions, fragment), *endings]


def _starting_with(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "\uffff")]


def _declared(path: str, facts: Facts) -> Iterator[str]:
    yield from (*facts.prototypes, *facts.externs)
    if not is_source(path):  # a macro may stand for the `extern`
        yield from (name for name, _, _, flags in facts.definitions if flags & VARIABLE)


def _files_by_name(names_of: Mapping[str, Iterable[str]], wanted: set[str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = defaultdict(list)
    for path, names in names_of.items():
        for name in wanted.intersection(names):
            files[name].append(path)
    return dict(files)
