"""Which of CUDA's device functions and headers compile for ROCm, and whether the report names the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tools.conformance.compiling import Place, Tree, reported
from tools.conformance.declarations import Overload, overloads
from tools.conformance.probes import Probe, includes, probes

AMPERE, HOPPER = 800, 900


class Failure(NamedTuple):
    probe: Probe
    message: str
    is_reported: bool

    def __str__(self) -> str:
        return f"{self.probe.overload.signature} [{self.probe.role}]: {self.message}"


class Functions:
    """A tree with a file for each function, in which each line after the includes is a probe."""

    def __init__(self, folder: Path) -> None:
        by_function = defaultdict(list)
        for overload in dict.fromkeys([*overloads(AMPERE), *overloads(HOPPER)]):
            key = (overload.area, overload.function, *includes(overload))
            by_function[key].append(overload)
        self.files: dict[str, str] = {}
        self.probes: dict[Place, Probe] = {}
        for index, ((_, _, *headers), members) in enumerate(by_function.items()):
            name = f"function{index}.cu"
            lines = [f"#include <{header}>" for header in [*headers, "type_traits"]]
            for probe in (probe for overload in members for probe in probes(overload)):
                lines.append(probe.line(len(self.probes)))
                self.probes[name, len(lines)] = probe
            self.files[name] = "\n".join(lines) + "\n"
        self.tree = Tree(folder, self.files)

    def errors_together(self, prefix: Sequence[str]) -> dict[Place, str]:
        return self._of_probes(self.tree.errors(prefix, self.tree.names, "all.cu"))

    def errors_alone(self, prefix: Sequence[str]) -> dict[Place, str]:
        groups = [self.tree.errors(prefix, names, names[0]) for names in self.tree.alike()]
        return self._of_probes({place: message for errors in groups for place, message in errors.items()})

    def failures(self, errors: dict[Place, str], rocm_version: str) -> list[Failure]:
        """A finding counts for a probe if it is on the probe's line, or on an include of its file."""
        files = {name: self.files[name] for name, _ in errors}
        named = reported(self.tree.folder / f"report-{rocm_version}", files, rocm_version)
        whole_files = {name for name, line in named if (name, line) not in self.probes}
        not_called = {self.probes[place].overload for place in errors if self.probes[place].role == "device"}
        return [
            Failure(probe, message, place in named or place[0] in whole_files)
            for place, message in errors.items()
            if (probe := self.probes.get(place))
            and (probe.role == "device" or probe.overload not in not_called)
        ]

    def lines_with(self, errors: dict[Place, str]) -> set[Place]:
        """The failed lines, and the includes of the files in which every probe failed."""
        working = {name for name, line in self.probes.keys() - errors.keys()}
        return {*errors, *((name, line) for name in self.files.keys() - working for line in range(1, 6))}

    def _of_probes(self, errors: dict[Place, str]) -> dict[Place, str]:
        """An include that fails takes every probe of its file with it."""
        broken = {
            name: message for (name, line), message in errors.items() if (name, line) not in self.probes
        }
        return {
            place: broken.get(place[0]) or errors[place]
            for place in self.probes
            if place in errors or place[0] in broken
        }


class Share(NamedTuple):
    """A function compiles if all of its overloads do."""

    functions: int
    functions_compiled: int
    overloads: int
    overloads_compiled: int


def share(members: Iterable[Overload], failures: Iterable[Failure]) -> Share:
    every = set(members)
    failed = every & {failure.probe.overload for failure in failures}
    functions, failed_functions = (
        {(each.area, each.function) for each in group} for group in (every, failed)
    )
    return Share(len(functions), len(functions - failed_functions), len(every), len(every - failed))


def table(failures: Sequence[Failure]) -> Iterator[str]:
    """The manual's table, for the functions that an sm_80 device has."""
    areas = defaultdict(list)
    for overload in overloads(AMPERE):
        areas[overload.area].append(overload)
    yield "| Area | Functions | Of them compile | Overloads | Of them compile |"
    yield "|---|--:|--:|--:|--:|"
    for area, members in [*sorted(areas.items(), key=lambda item: -len(item[1])), ("all", overloads(AMPERE))]:
        yield f"| {area} | {' | '.join(f'{number:,}' for number in share(members, failures))} |"
