"""Chooses each CUDA name's twin: an exception, or else the proposal whose declaration fits best."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tools.name_table.declarations import Declaration, Declarations, Shape
from tools.name_table.fit import Fit, Judge, Level
from tools.name_table.rules import Library, apply_rules, normalised


class CudaName(NamedTuple):
    library: Library
    declarations: Mapping[str, Declaration]  # by CUDA release, oldest first

    @property
    def newest(self) -> Declaration:
        return list(self.declarations.values())[-1]


class Matcher:
    def __init__(
        self,
        cuda: Mapping[str, CudaName],
        rocm: Sequence[Declarations],
        exceptions: Mapping[str, str],
        platform_pairs: Mapping[str, Sequence[str]],
    ) -> None:
        """`rocm` lists the releases, those that a twin should rather be in first."""
        self._cuda = cuda
        self._rocm = rocm
        self._exceptions = exceptions
        self._platform_pairs = platform_pairs
        self._spellings: dict[str, list[str]] = {}
        for name in sorted({name for release in rocm for name in release}):
            self._spellings.setdefault(normalised(name), []).append(name)
        self._enumerators: dict[tuple[str, Shape | None, str], list[str]] = {}
        for name, (_, declarations) in cuda.items():
            for release, ours in declarations.items():
                self._enumerators.setdefault((release, ours.shape, ours.value), []).append(name)
        # Functions and enumerators are judged through the twins of their types, so types come first.
        self._types: dict[str, str] = {}
        types = [name for name in cuda if cuda[name].newest.role == "type"]
        self._types = {name: self._choose(name, self.proposals(name)) for name in types}
        self._types |= self._twins_of_aliases(types)

    def twin(self, name: str) -> str:
        if name in self._types:
            return self._types[name]
        return self._choose(name, self.proposals(name)) or self._twin_of_synonym(name)

    def fit(self, name: str, twin: str, release: Declarations) -> Fit:
        """The best fit of any CUDA release's declaration."""
        return min(self.fits(name, twin, release).values())

    def fits(self, name: str, twin: str, release: Declarations) -> dict[str, Fit]:
        judge = Judge(release, self._types)
        return {cuda: judge.fit(ours, release[twin]) for cuda, ours in self._cuda[name].declarations.items()}

    def release_with(self, twin: str) -> Declarations | None:
        return next((release for release in self._rocm if twin in release), None)

    def proposals(self, name: str) -> list[str]:
        """Names that some ROCm declares, best first."""
        by_rule = apply_rules(name, self._cuda[name].library.rules)
        respelled = [
            found for rule in by_rule for found in (rule, *self._spellings.get(normalised(rule), ()))
        ]
        proposed = dict.fromkeys([*respelled, *self._platform_pairs.get(name, ())])
        return [twin for twin in proposed if self.release_with(twin)]

    def _choose(self, name: str, proposals: Sequence[str]) -> str:
        if name in self._exceptions:
            return self._exceptions[name]
        return min(self._ranked(name, proposals), default=(0, 0, 0, ""))[-1]

    def _ranked(self, name: str, proposals: Sequence[str]) -> Iterator[tuple[int, int, int, str]]:
        for position, twin in enumerate(proposals):
            for preference, release in enumerate(self._rocm):
                if twin in release and (level := self.fit(name, twin, release).level) < Level.DIFFERS:
                    yield preference, level, position, twin

    def _twins_of_aliases(self, types: Sequence[str]) -> dict[str, str]:
        """Twins for a type's other names: for CUstream_st through CUstream, say."""
        proposals: dict[str, list[str]] = {}
        for name in types:
            shape, twin = self._cuda[name].newest.shape, self._types[name]
            release = self.release_with(twin)
            if shape and shape.category in ("record", "enum") and release and (theirs := release[twin].shape):
                named = [twin, theirs.base] if theirs.base in release else [twin]
                proposals.setdefault(shape.base, []).extend(named)
        twins = {}
        for name in types:
            declaration = self._cuda[name].newest
            if declaration.shape and (declaration.kind == "tag" or not self._types[name]):
                own = [self._types[name]] if self._types[name] else []
                twins[name] = self._choose(name, own + proposals.get(declaration.shape.base, []))
        return twins

    def _twin_of_synonym(self, name: str) -> str:
        """An enumerator's deprecated spelling has the value of the current one, and so its twin."""
        ours = self._cuda[name].newest
        if ours.kind != "enumerator" or name in self._exceptions:
            return ""
        synonyms = self._enumerators[list(self._cuda[name].declarations)[-1], ours.shape, ours.value]
        return next(filter(None, (self._choose(other, self.proposals(other)) for other in synonyms)), "")
