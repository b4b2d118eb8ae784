"""Finds the sites in one file, whether or not ROCm compiles the branch that they are in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from hipgen.catalog.knowledge import SHARED, listed
from hipgen.catalog.names import NameTable
from hipgen.report.aim import Aim
from hipgen.report.detect import assembly, guards, kernels, loading, meanings, shared_memory
from hipgen.report.detect.differences import Differences
from hipgen.report.detect.names import Names
from hipgen.report.detect.shared_memory import Demand
from hipgen.report.detect.structures import Structures
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Place, Site

__all__ = ["Detected", "Detector", "Subject", "frozen", "thawed"]


class Detected(NamedTuple):
    sites: list[Site]
    stand_ins: list[tuple[str, int]]  # the project's own definitions of what ROCm lacks, with their lines
    demands: list[Demand]


class Detector:
    def __init__(self, table: NameTable, aim: Aim) -> None:
        self._table, self._aim = table, aim
        self._structures = Structures(aim)
        self._names, self._differences = Names(table, aim), Differences(aim)
        self._words = self._names.words.union(
            self._differences.words,
            self._structures.words,
            assembly.WORDS,
            meanings.WORDS,
            kernels.WORDS,
            {SHARED},
            *map(listed, ("loaders", "compilers", "library_loaders", "shared_memory_opt_ins")),
        )

    def suspects(self, subject: Subject) -> bool:
        """From the scan's facts alone."""
        return (
            not self._words.isdisjoint(subject.words)
            or subject.facts.needs_device_link
            or shared_memory.may_launch(subject)
            or self._names.suspects(subject)
            or guards.suspects(subject)
            or self._differences.suspects(subject)
        )

    def detect(self, subject: Subject) -> Detected:
        sites = list(self._sites(subject))
        return Detected(sites, list(self._names.stand_ins(subject)), list(shared_memory.demands(subject)))

    def _sites(self, subject: Subject) -> Iterator[Site]:
        yield from self._names.sites(subject)
        yield from self._differences.sites(subject)
        yield from self._structures.sites(subject)
        yield from meanings.sites(subject, self._aim)
        yield from assembly.sites(subject)
        yield from guards.sites(subject)
        yield from kernels.sites(subject, self._table)
        yield from loading.sites(subject)


def frozen(found: Detected) -> tuple[object, ...]:
    """As plain tuples, for the cache."""
    sites, demands = ([(tuple(each[0]), *each[1:]) for each in part] for part in (found.sites, found.demands))
    return sites, found.stand_ins, demands


def thawed(values: Any) -> Detected:
    sites, stand_ins, demands = values
    return Detected(
        [Site(Place._make(place), *rest) for place, *rest in sites],
        stand_ins,
        [Demand(Place._make(place), *rest) for place, *rest in demands],
    )
