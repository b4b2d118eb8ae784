"""How a rewrite or a check says when it runs. The scan's filter is derived from the same declarations."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hipgen.catalog.vocabulary import Vocabulary
    from hipgen.cxx.source import Source
    from hipgen.port.file import File
    from hipgen.port.results import Result

    Run = Callable[[File], Iterable[Result]]
    Triggers = Iterable[bytes] | Callable[[Vocabulary], Iterable[bytes]]
    When = Callable[[Source, Vocabulary], object]


class Stage(IntEnum):
    """A pass sees the edits of earlier stages. Two passes of one stage must not edit the same token."""

    ADAPT = 1
    CHOOSE_BRANCHES = 2  # knows what still cannot be ported
    RENAME = 3  # gives its twin to each toolkit name that no pass has edited
    COPY = 4  # may repeat translated text
    HEADERS = 5  # yields topics alone, so it never makes the scan take a file for changed
    CHECK = 6


class Pass(NamedTuple):
    run: Run
    stage: Stage
    triggers: Triggers | None
    when: When | None
    on_hip: bool


_registered: list[Pass] = []


def rewrite(
    triggers: Triggers | None = None, *, when: When | None = None, stage: Stage = Stage.ADAPT
) -> Callable[[Run], Run]:
    """The function runs on a file that has one of the trigger words, and of which `when` holds.

    `when` alone runs on every file, so it must be quick. With neither, the function runs on every file
    that some other rewrite runs on.
    """
    return _registrar(stage, triggers, when, on_hip=False)


def check(
    triggers: Triggers | None = None, *, when: When | None = None, on_hip: bool = False
) -> Callable[[Run], Run]:
    """The same for a function that yields no edits. With `on_hip`, it runs on hand-written HIP too."""
    return _registrar(Stage.CHECK, triggers, when, on_hip)


def _registrar(
    stage: Stage, triggers: Triggers | None, when: When | None, on_hip: bool
) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        _registered.append(Pass(run, stage, triggers, when, on_hip))
        return run

    return register


@cache
def passes_in(folder: str) -> list[Pass]:
    """Those of the modules in `passes` or in `checks`, in the order in which they run."""
    package = f"{__package__}.{folder}"
    for name in os.listdir(os.path.join(os.path.dirname(__file__), folder)):
        if name.endswith(".py") and not name.startswith(("_", ".")):
            import_module(f"{package}.{name.removesuffix('.py')}")
    found = [each for each in _registered if each.run.__module__.startswith(package)]
    return sorted(found, key=lambda each: (each.stage, each.run.__module__))
