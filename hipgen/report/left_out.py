"""Findings about what ROCm targets do not compile: cuDNN files without a twin, and the exclusions."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import Level
from hipgen.base.patterns import Patterns
from hipgen.base.phrases import some
from hipgen.catalog.backends import GPU_BACKENDS
from hipgen.catalog.codes import load_codes
from hipgen.cxx.source import Source
from hipgen.plan.availability import NO_MIOPEN_TWIN
from hipgen.plan.project import Project
from hipgen.port.context import release
from hipgen.report.files import Files
from hipgen.report.model import Finding, Proposal
from hipgen.settings.schema import Key

_CUDNN_CALL = re.compile(rb"\bcudnn[A-Z]\w*\s*\(")
_SPECIAL_IN_PATTERNS = re.compile(r"[\\*?\[\]]| $")


def about_setting(project: Project, key: Key, code: str, message: str) -> Finding:
    level, remedy = load_codes()[code].level, load_codes()[code].remedy
    found = project.config.diagnostic(level, key, message, remedy, code)
    return Finding(found.path, found.line, level, code, found.message, remedy)


def without_miopen(project: Project, files: Files) -> Iterator[Finding]:
    """A library builds without such a file and lacks what it does; a program that calls it is not built."""
    left_out = project.plan.left_out["rocm"]
    programs = [path for path in left_out if project.scan.files[path].role == "program"]
    for path, why in left_out.items():
        if why != NO_MIOPEN_TWIN:
            continue
        lost = [each for each in programs if each == path or left_out[each].because_of == path]
        level: Level = "error" if lost else "warning"
        message = "ROCm has no cuDNN, so this file is left out" + (
            f" and {some(lost)} not built" if lost else ""
        )
        twin = "_miopen".join(path.rpartition("/")[2].rsplit("_cudnn", 1))
        remedy = f"write {twin} beside it or in hip/, or accept the gap with [[rocm.exclude]]"
        line = files.ask(path, "first cuDNN call", _first_call)
        yield Finding(path, line, level, "cudnn", message, remedy, frozenset({path}))


def _first_call(source: Source) -> int:
    call = _CUDNN_CALL.search(source.code)
    return source.line(call.start()) if call else 1


def about_exclusions(project: Project, if_compiled: Sequence[Finding]) -> Iterator[Finding]:
    """`if_compiled` are the findings that the excluded sources would have."""
    sources = {path: file for path, file in project.scan.files.items() if file.role != "header"}
    hindered = {path for finding in if_compiled if finding.level != "note" for path in finding.sources}
    for backend in GPU_BACKENDS:
        for index, exclusion in enumerate(project.settings.gpu(backend).exclude):
            key, patterns = (backend, "exclude", index), Patterns(exclusion.paths)
            matched = [path for path in sources if path in patterns]
            if not matched:
                yield about_setting(project, key, "unused-exclusion", "matches no source")
                continue
            aimed = release(project.settings.report.rocm_version)
            applies = backend == "rocm" and (not exclusion.below or aimed < release(exclusion.below))
            if applies and hindered.isdisjoint(matched) and not any("_cudnn" in path for path in matched):
                what = matched[0] if len(matched) == 1 else f"any of its {len(matched)} sources"
                yield about_setting(project, key, "stale-exclusion", f"has no known blocker in {what}")


def proposals(findings: Sequence[Finding]) -> Iterator[Proposal]:
    """Entries that would leave out every source with an error, one for each combination of causes."""
    causes: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        for source in finding.sources if finding.blocks else ():
            causes[source].add(load_codes()[finding.code].title)
    by_reason: dict[str, list[str]] = defaultdict(list)
    for source, titles in sorted(causes.items()):
        by_reason["; ".join(sorted(titles))].append("/" + _SPECIAL_IN_PATTERNS.sub(r"\\\g<0>", source))
    return (Proposal(tuple(paths), reason) for reason, paths in sorted(by_reason.items()))
