"""Which blockers cost the most, and how far each folder is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from hipgen.report.model import Finding, Report, Status

Cause = TypeVar("Cause")


class Cost(NamedTuple):
    """What the errors of one code, or in one file, stand in the way of."""

    cause: str
    errors: int
    sources: int
    targets: int
    alone: int  # the targets that nothing else blocks


class Folder(NamedTuple):
    path: str
    name: str  # with the folders above it that hold nothing else
    sources: Counter[Status]
    folders: list[Folder]


def blockers(report: Report, describe: Callable[[int], Cause]) -> dict[str, set[Cause]]:
    """For each target, what `describe` says of the errors in it and in the libraries that it links."""
    return {
        target.name: {
            describe(index)
            for index in (*target.findings, *target.linked_findings)
            if report.findings[index].blocks
        }
        for target in report.targets
    }


def costs(report: Report, cause_of: Callable[[Finding], str]) -> list[Cost]:
    """Those that block the most targets come first."""
    errors: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if finding.blocks:
            errors[cause_of(finding)].append(finding)
    blocked: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for causes in blockers(report, lambda index: cause_of(report.findings[index])).values():
        blocked.update(causes)
        alone.update(causes if len(causes) == 1 else ())
    found = [
        Cost(cause, len(its), len(frozenset().union(*(f.sources for f in its))), blocked[cause], alone[cause])
        for cause, its in errors.items()
    ]
    return sorted(found, key=lambda cost: (-cost.targets, -cost.sources, -cost.errors, cost.cause))


def folder_tree(sources: Mapping[str, Status]) -> Folder:
    top = Folder("", "", Counter(), [])
    folders = {"": top}
    for path, status in sources.items():
        folder = top
        top.sources[status] += 1
        for name in path.split("/")[:-1]:
            inner = f"{folder.path}{name}/"
            if inner not in folders:
                folders[inner] = Folder(inner, f"{name}/", Counter(), [])
                folder.folders.append(folders[inner])
            folder = folders[inner]
            folder.sources[status] += 1
    return _tidied(top)


def _tidied(folder: Folder) -> Folder:
    """Join each folder to its only subfolder, and put the worst first."""
    while folder.path and len(folder.folders) == 1 and folder.folders[0].sources == folder.sources:
        folder = folder.folders[0]._replace(name=folder.name + folder.folders[0].name)
    inner = sorted(folder.folders, key=lambda it: (-it.sources["blocked"], -it.sources["check"], it.path))
    return folder._replace(folders=[_tidied(each) for each in inner])
