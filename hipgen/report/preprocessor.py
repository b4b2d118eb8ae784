"""Says which lines a compilation takes, by evaluating only the `#if` lines and macros that decide it.

All the units of one command line are followed at once. Where they would disagree about a macro, it is
unknown, and so is each branch that depends on it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from hipgen.cxx.expressions import evaluate
from hipgen.cxx.macros import OPAQUE, UNDEFINED, Macro
from hipgen.report.directives import OUTSIDE, Directives
from hipgen.report.includes import Includes, Units
from hipgen.scan.branches import ALWAYS
from hipgen.scan.tree import Edge

Answer = TypeVar("Answer")

NEVER, MAYBE, SURELY = 0, 1, 2
_DEEPEST = 40  # questions that wait for each other; beyond that the answer is unknown
_MOST_UNITS = 200  # for so many, what a header's includers define is still looked up


class Effect(NamedTuple):
    """What some text may make of a macro, and whether it surely makes one of these of it."""

    values: frozenset[Macro | None] = frozenset()
    is_sure: bool = False


_UNKNOWN_EFFECT = Effect(frozenset({None}), True)


class Preprocessor:
    def __init__(
        self,
        units: Units,
        predefined: Mapping[str, Macro | None],
        includes: Includes,
        directives: Callable[[str], Directives],
    ) -> None:
        self.units = units
        self._predefined, self._includes, self._directives = predefined, includes, directives
        self._answers: dict[tuple[object, ...], Any] = {}
        self._depth = 0

    def only(self, units: Units) -> Preprocessor:
        return Preprocessor(units, self._predefined, self._includes, self._directives)

    def takes(self, path: str, line: int) -> int:
        """Whether the line is compiled where its file is."""
        directives = self._directives(path)
        found, branch = SURELY, directives.branch_at(line)
        nesting = []
        while branch != OUTSIDE:
            nesting.append(branch)
            branch = directives.branches[branch][2]
        for branch in reversed(nesting):
            found = min(found, self._holds(path, branch))
            while found and (branch := directives.branches[branch][3]) != OUTSIDE:
                found = min(found, SURELY - self._holds(path, branch))
            if not found:
                break
        return found

    def follows(self, path: str, edge: Edge) -> int:
        if edge.guard == ALWAYS:
            return SURELY
        if not edge.line:
            return MAYBE
        return NEVER if self._is_never_defined(edge.guard, path) else self.takes(path, edge.line)

    def _is_never_defined(self, switch: str, path: str) -> bool:
        """The scan names the macro that switches an include on, which spares reading most files."""
        includes = self._includes
        if not switch.isidentifier() or includes.definers(switch) or includes.is_renamed(switch):
            return False
        return self._initial(switch, self.units & includes.units[path]) == UNDEFINED

    def macro(self, path: str, line: int, name: str) -> Macro | None:
        """Its definition at the start of a line; None if that cannot be known."""
        units = self.units & self._includes.units[path]
        if not self._includes.units_with(self._includes.definers(name)) & units:
            return self._initial(name, units)
        effect = self._effect(path, line, name)
        return _agreed(effect.values if effect.is_sure else [*effect.values, self._on_entry(path, name)])

    def is_predefined(self, name: str) -> bool:
        return name in self._predefined

    def _initial(self, name: str, units: Units) -> Macro | None:
        return self._predefined[name] if name in self._predefined else self._includes.outside(name, units)

    def _once(
        self, key: tuple[object, ...], work: Callable[[], Answer], meanwhile: Answer, too_deep: Answer
    ) -> Answer:
        """`meanwhile` is the answer for a question that comes up again while it is being answered."""
        if key not in self._answers:
            if self._depth >= _DEEPEST:
                return too_deep
            self._answers[key] = meanwhile
            self._depth += 1
            self._answers[key] = work()
            self._depth -= 1
        answer: Answer = self._answers[key]
        return answer

    def _holds(self, path: str, branch: int) -> int:
        def work() -> int:
            line, condition, _, _ = self._directives(path).branches[branch]
            value = evaluate(condition, lambda name: self.macro(path, line, name), lambda _: 0)
            return MAYBE if value is None else SURELY if value else NEVER

        return self._once((path, branch), work, MAYBE, MAYBE)

    def _effect(self, path: str, before: float, name: str) -> Effect:
        """Of a file's lines up to `before`, with what they include."""
        values: set[Macro | None] = set()
        for taken, effect in self._changes_backwards(path, before, name):
            values |= effect.values
            if taken == SURELY and effect.is_sure:
                return Effect(frozenset(values), True)
        return Effect(frozenset(values))

    def _changes_backwards(self, path: str, before: float, name: str) -> Iterator[tuple[int, Effect]]:
        is_contested = self._includes.is_contested(name)
        changes = self._changes(path, name)
        for at in reversed(range(bisect_left(changes, before, key=itemgetter(0)))):
            line, change = changes[at]
            if isinstance(change, Macro):
                if taken := self.takes(path, line):
                    yield taken, Effect(frozenset({change}), True)
            elif taken := self.follows(path, change):
                if is_contested and self._includes.may_repeat(change.path, self.units):
                    taken = MAYBE
                yield taken, self._whole_effect(change.path, name)

    def _changes(self, path: str, name: str) -> list[tuple[int, Edge | Macro]]:
        """By line: the file's own definitions of a macro, and its includes that lead to one."""

        def work() -> list[tuple[int, Edge | Macro]]:
            includes, definers = self._includes, self._includes.definers(name)
            edges = (
                edge
                for edge in includes.tree.edges[path]
                if edge.path and includes.leads_to(edge.path, definers)
            )
            found: list[tuple[int, Edge | Macro]] = [(edge.line, edge) for edge in edges]
            if path in definers:
                found += self._directives(path).changes(name)
            return sorted(found, key=itemgetter(0))

        key = "changes", path, name
        if key not in self._answers:
            self._answers[key] = work()
        changes: list[tuple[int, Edge | Macro]] = self._answers[key]
        return changes

    def _whole_effect(self, path: str, name: str) -> Effect:
        key = "effect", path, name
        # Asked again, it is about a second include, which adds nothing unless the order matters.
        again = _UNKNOWN_EFFECT if self._includes.is_contested(name) else Effect()
        return self._once(key, lambda: self._effect(path, float("inf"), name), again, _UNKNOWN_EFFECT)

    def _on_entry(self, path: str, name: str) -> Macro | None:
        includes = self._includes
        units = self.units & includes.units[path]
        others = [definer for definer in includes.definers(name) if definer != path]
        if not includes.units_with(others) & units:
            return self._initial(name, units)
        if units.bit_count() > _MOST_UNITS:
            return None

        def values() -> Iterator[Macro | None]:
            if includes.compiled.get(path, 0) & units:
                yield self._initial(name, units)
            for includer, edge in includes.includers(path):
                if includes.units[includer] & units and self.follows(includer, edge):
                    yield self.macro(includer, edge.line, name)

        return self._once(("entry", path, name), lambda: _agreed(values()), None, None)


def _agreed(values: Iterable[Macro | None]) -> Macro | None:
    found = set()
    for value in values:
        found.add(value)
        if value is None or (len(found) > 1 and UNDEFINED in found):
            return None
    return found.pop() if len(found) == 1 else OPAQUE if found else None
