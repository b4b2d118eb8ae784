"""Which sources call the functions that other sources define.

Names stand in for linker symbols, so a call counts only where the caller also sees a declaration.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hipgen.scan.mentions import mention_set
from hipgen.scan.tree import Tree

_ABOUT_GPUS = re.compile(
    r"CUDA|GPU|ROCM|NVCC|(^|_)(HIP|CPU|DEVICE|BACKEND|CUBLAS|CUDNN|CUFFT|NCCL)|_HAS_(CU|ROC|MIO)"
)


class Symbols:
    def __init__(self, tree: Tree, sources: Iterable[str]) -> None:
        self._certain_includes = tree.certain_includes
        self._facts = facts = tree.facts
        self.exports = {path: {*facts[path].exports, *facts[path].device_exports} for path in sources}
        self._definers = _index(self.exports, None)
        qualified = [name.rpartition("::") for name in self._definers if "::" in name]
        functions = {*self._definers, *(function for _, _, function in qualified)}
        self._declarers = _index({path: found.prototypes for path, found in facts.items()}, functions)
        self._inliners = _index({path: found.inlines for path, found in facts.items()}, set(self._definers))
        self._class_files = _index(
            {path: found.classes for path, found in facts.items()}, {scope for scope, _, _ in qualified}
        )
        indexes = self._declarers, self._inliners, self._class_files
        self._bit, self._reach = tree.includes.bits(
            {path for index in indexes for paths in index.values() for path in paths}
        )
        self._meanings = self._words_that_call()
        self._words = {scope: set(words) for scope, words in self._meanings.items()}
        self._scopes = set(self._words)
        self._telling = mention_set(self._scopes.union(*self._words.values()))
        self._masks: dict[int, int] = {}
        self._calls: dict[tuple[str, bool], set[str]] = {}

    def _words_that_call(self) -> dict[bytes, dict[bytes, set[str]]]:
        """A scope that a caller must mention, or none -> a word of the caller's -> what that may call."""
        meanings: dict[bytes, dict[bytes, set[str]]] = defaultdict(lambda: defaultdict(set))

        def add(spelled: str, name: str) -> None:
            scope, _, function = spelled.encode().rpartition(b"::")
            meanings[scope][function + b"("].add(name)
            if scope:
                meanings[scope][function if function == scope else b".%s(" % function].add(name)
                meanings[scope + b"("] = meanings[scope]

        for name in self._definers:
            if "::" in name or name in self._declarers:
                add(name, name)
        for facts in self._facts.values():
            for name in facts.device_exports:  # device code often takes a function's address
                meanings[b""][name.encode()].add(name)
            for wrapper, called in facts.wrappers:
                for name in self._definers.keys() & called:
                    add(wrapper, name)
        return meanings

    def called(self, path: str, among: set[str], *, also_conditionally: bool = False) -> str | None:
        """The first of these functions that the source calls."""
        if not among:
            return None
        hits = self.candidates(path, also_conditionally=also_conditionally) & among
        return next((name for name in sorted(hits) if self._needs_definition(path, name)), None)

    def behind(self, switches: set[str]) -> set[str]:
        """The sources that test these macros, and no other that is about GPUs."""
        tested = ((path, self._facts[path].tested_macros) for path in (self.exports if switches else ()))
        return {
            path
            for path, macros in tested
            if not switches.isdisjoint(macros) and not any(map(_ABOUT_GPUS.search, set(macros) - switches))
        }

    def may_call(self, sources: Iterable[str], names: Iterable[str]) -> list[str]:
        """Those that see a declaration of one of these functions: far cheaper to tell than a call."""
        declaring = 0
        for name in names:
            declaring |= self._mask(self._declaring(name))
        return [path for path in sources if self._reach[path] & declaring] if declaring else []

    def _declaring(self, name: str) -> Sequence[str]:
        scope, _, function = name.rpartition("::")
        return self._class_files.get(scope) or self._declarers.get(function, ())

    def serves(self, source: str, others: Sequence[str]) -> bool:
        """Whether a source seems to define something that the others count on, though no call was seen.

        Either they see its declaration and never mention it under an `#if`, or they call something that is
        declared but that nothing visibly defines, and the source names it too: a macro may make it there.
        """
        seen = self._certain_includes.reach(others)
        declared = {name for path in seen.difference(others) for name in self._facts[path].prototypes}
        declared.difference_update(*(self._facts[path].inlines for path in seen))
        sure = {word for path in others for word in self._facts[path].mentions.split()}
        unsure = {word for path in others for word in self._facts[path].maybe_mentions.split()}
        own = set(self._facts[source].mentions.split())
        for name in declared.difference(*(self.exports[path] for path in others)):
            call = f"{name}(".encode()
            if self._definers.get(name) == [source] and call not in unsure:
                return True
            if name not in self._definers and not name.isupper() and call in sure and call in own:
                return True
        return False

    def declares_exports(self, header: str, source: str) -> bool:
        return not self.exports[source].isdisjoint(self._facts[header].prototypes)

    def candidates(self, path: str, *, also_conditionally: bool = False) -> set[str]:
        """The functions of other sources whose names it mentions in a call."""
        facts = self._facts[path]
        # A module links with functions missing, and fails at import. So only an `#if` about GPUs excuses one.
        if facts.python_module and not any(map(_ABOUT_GPUS.search, facts.tested_macros)):
            also_conditionally = True
        key = path, also_conditionally and bool(facts.maybe_mentions)
        if key not in self._calls:
            mentions = facts.mentions + b" " + facts.maybe_mentions if key[1] else facts.mentions
            if facts.python_module:  # bindings name their functions without calling them
                words = {form % word for word in mentions.split() for form in (b"%s", b"%s(", b".%s(")}
            else:
                words = self._telling.among(mentions)
            words.add(b"")
            found = {
                name
                for scope in words & self._scopes
                for word in words & self._words[scope]
                for name in self._meanings[scope][word]
            }
            self._calls[key] = found - self.exports[path]
        return self._calls[key]

    def _mask(self, files: Sequence[str]) -> int:
        """The lists are those of the indexes, which last, so each is turned into bits once."""
        if files and id(files) not in self._masks:
            self._masks[id(files)] = sum(1 << self._bit[path] for path in set(files))
        return self._masks[id(files)] if files else 0

    def _needs_definition(self, path: str, name: str) -> bool:
        if self._reach[path] & self._mask(self._inliners.get(name, ())):
            return False
        declaring = self._reach[path] & self._mask(self._declaring(name))
        if "::" not in name:
            return bool(declaring)
        # Classes of one name are common, so caller and callee must share the header of this one.
        return any(self._reach[source] & declaring for source in self._definers[name])


def _index(names_of: Mapping[str, Iterable[str]], wanted: set[str] | None) -> dict[str, list[str]]:
    files: dict[str, list[str]] = defaultdict(list)
    for path, names in names_of.items():
        for name in names if wanted is None else wanted.intersection(names):
            files[name].append(path)
    return dict(files)
