"""Which units really compile a place: through includes, `#if` branches, macros and calls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipgen.cxx.macros import OPAQUE, UNDEFINED, Macro
from hipgen.port.results import Place
from hipgen.report.files import Files
from hipgen.report.includes import Includes, Units
from hipgen.report.preprocessor import MAYBE, SURELY, Preprocessor
from hipgen.report.users import Users
from hipgen.scan.tree import Edge

_LONGEST_CHAIN = 12  # of macros or functions that use each other; beyond that they count as used
_WORTH_ASKING_EACH = 64  # units


class Reach(NamedTuple):
    sure: Units = 0
    possible: Units = 0  # with the sure ones

    def both(self, other: Reach) -> Reach:
        return Reach(self.sure & other.sure, self.possible & other.possible)

    def either(self, other: Reach) -> Reach:
        return Reach(self.sure | other.sure, self.possible | other.possible)

    def without(self, other: Reach) -> Reach:
        return Reach(self.sure & ~other.possible, self.possible & ~other.sure)

    def where(self, taken: int) -> Reach:
        return self if taken == SURELY else Reach(0, self.possible if taken == MAYBE else 0)


def each_unit(units: Units) -> Iterator[int]:
    while units:
        lowest = units & -units
        yield lowest.bit_length() - 1
        units ^= lowest


class Tracer:
    """Follows one compilation."""

    def __init__(self, preprocessor: Preprocessor, includes: Includes, files: Files, users: Users) -> None:
        self.preprocessor, self._includes, self._files, self._users = preprocessor, includes, files, users
        self._reached: dict[str, Reach] = {}
        self._used: dict[tuple[str, str, bool, bool], Reach] = {}
        self._single: dict[int, Preprocessor] = {}
        self._depth = 0

    def line(self, path: str, line: int) -> Reach:
        units = self._includes.units[path] & self.preprocessor.units
        taken = units and self.preprocessor.takes(path, line)
        if taken != MAYBE or not 1 < units.bit_count() <= _WORTH_ASKING_EACH:
            return self._file(path).where(taken) if taken else Reach()
        found = Reach()  # the units may be sure, each in its own way
        for index in each_unit(self._file(path).possible):
            if index not in self._single:
                self._single[index] = self.preprocessor.only(1 << index)
            found = found.either(Reach(1 << index, 1 << index).where(self._single[index].takes(path, line)))
        return found.both(self._file(path))

    def place(self, path: str, place: Place, *, needs_caller: bool = False, once: bool = False) -> Reach:
        """`once`: any one unit that surely uses the place's macro will do, which saves looking for all."""
        found = self.line(path, place.line)
        for callee, index in place.calls if found.possible else ():
            if self._may_drop(callee, index, found.possible):
                found = found.where(_passes_on(self.preprocessor.macro(path, place.line, callee), index))
        owner = place.macro or (place.function if needs_caller else "")
        return found.both(self._uses(path, owner, needs_caller, once)) if owner and found.possible else found

    def _may_drop(self, macro: str, argument: int, units: Units) -> bool:
        return any(
            not _passes_on(definition, argument)
            for definer in self._includes.definers(macro)
            if self._includes.units[definer] & units
            for _, definition in self._files.directives(definer).changes(macro)
        )

    def _file(self, path: str) -> Reach:
        if path not in self._reached:
            files: set[str] = set()
            doubtful: list[str] = []
            sure = self._climb([path], files, 0, doubtful)
            self._reached[path] = Reach(sure, self._climb(doubtful, files, sure, doubtful))
        return self._reached[path]

    def _climb(self, pending: list[str], seen: set[str], units: Units, doubtful: list[str]) -> Units:
        """Add the units that include these files. An `#if` is evaluated only if it could add another.

        Files that may or may not include one of them go to `doubtful`.
        """
        includes, ours = self._includes, self.preprocessor.units
        guarded: list[tuple[str, Edge]] = []
        while pending or guarded:
            if not pending:
                includer, edge = guarded.pop()
                if includer not in seen and includes.units[includer] & ours & ~units:
                    taken = self.preprocessor.follows(includer, edge)
                    (pending if taken == SURELY else doubtful).extend([includer] if taken else [])
            elif (path := pending.pop()) not in seen and includes.units[path] & ours & ~units:
                seen.add(path)
                units |= includes.certain.get(path, 0) & ours
                pending += includes.plain_includers[path]
                guarded += includes.guarded_includers[path]
        return units

    def _uses(self, path: str, name: str, needs_caller: bool, once: bool) -> Reach:
        """The units that name a macro or function of this file, in code that they compile."""
        key, everywhere = (path, name, needs_caller, once), self._file(path)
        if key in self._used:
            return self._used[key]
        if self._depth >= _LONGEST_CHAIN or (needs_caller and self._is_linked_to(path, name)):
            return everywhere
        found = self._used[key] = Reach()
        self._depth += 1
        for user in self._users.of(path, name):
            if once and found.sure:
                break
            if self._includes.units[user] & everywhere.possible & ~found.sure:
                for place in self._files.uses(user, name, with_functions=needs_caller):
                    found = found.either(self.place(user, place, needs_caller=needs_caller, once=once))
                    if not self._includes.units[user] & everywhere.possible & ~found.sure:
                        break
        self._depth -= 1
        self._used[key] = found
        return found

    def _is_linked_to(self, path: str, function: str) -> bool:
        """Whether another source calls a device function of this one, through relocatable device code."""
        facts = self._includes.tree.facts
        if path not in self._includes.compiled or function not in facts[path].device_exports:
            return False
        call = f" {function}(".encode()
        return any(
            call in b" " + facts[source].mentions and function not in facts[source].device_exports
            for source in self._includes.compiled
        )


def _passes_on(macro: Macro | None, index: int) -> int:
    """Whether a macro's argument becomes code. One that is dropped, quoted or pasted does not."""
    if macro is None or macro == OPAQUE:
        return MAYBE
    if macro == UNDEFINED or not macro.parameters:
        return SURELY
    parameter = macro.parameters[min(index, len(macro.parameters) - 1)]
    if parameter.endswith("..."):
        parameter = parameter[:-3].strip() or "__VA_ARGS__"
        return SURELY * (parameter in macro.body)
    return SURELY * any(
        not lead and not trail
        for lead, trail in re.findall(rf"(#\s*)?\b{re.escape(parameter)}\b(\s*##)?", macro.body)
    )
