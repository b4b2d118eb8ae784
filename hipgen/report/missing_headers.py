"""Findings about the includes that ROCm targets will meet and that nothing provides."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.codes import load_codes
from hipgen.plan.missing_headers import find_missing_headers
from hipgen.plan.project import Project
from hipgen.report.model import Finding


def missing_headers(project: Project) -> Iterator[Finding]:
    on_rocm = project.plan.on("rocm")
    linked = {name for target in on_rocm for name in target.depends}
    targets = [
        *on_rocm,
        *(
            library
            for library in project.plan.on("cpu")
            if library.name in linked or any(source.part in linked for source in library.sources)
        ),
    ]
    missing = [header for header in find_missing_headers(project, targets) if not header.outside]
    holders = {path: [path] for header in missing for path, _ in header.places}
    reached = project.scan.tree.includes.gather(holders)
    sources: dict[str, set[str]] = {path: set() for path in holders}
    for source in (source for target in targets for source in target.sources) if missing else ():
        for path in reached[source.path]:
            sources[path].add(source.path)
    for header in missing:
        if header.template:
            code, message = "missing-header", f"the old build makes {header.spelling} from {header.template}"
        elif header.is_installed:
            code, message = (
                "unknown-library",
                f"{header.spelling} is installed, but no library is linked for it",
            )
        else:
            code, message = "missing-header", f"neither the tree nor a known library has {header.spelling}"
        record = load_codes()[code]
        for path, line in header.places:
            yield Finding(path, line, record.level, code, message, record.remedy, frozenset(sources[path]))
