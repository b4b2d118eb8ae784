from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from hipgen.base.diagnostics import printable
from hipgen.base.errors import InputError
from hipgen.base.patterns import Patterns
from hipgen.base.phrases import some
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.pipeline.project import load
from hipgen.pipeline.root import root_around
from hipgen.plan.model import Condition
from hipgen.plan.project import Project
from hipgen.scan.classify import ClassifiedFile


def run(arguments: Namespace) -> int:
    given: Path = arguments.file
    if not given.is_file():
        raise InputError(
            "there is no such file", code="no-file", remedy="name a file of the tree", path=str(given)
        )
    file = given.parent.resolve() / given.name
    here = Path.cwd().resolve()
    project = load(root_around(file) or (here if file.is_relative_to(here) else _repository_around(file)))
    path = file.relative_to(project.root).as_posix()
    print(printable(path))
    for label, text in _explain(project, path):
        print(f"  {label + ':':<8} {printable(text)}")
    return 0


def _repository_around(file: Path) -> Path:
    return next((folder for folder in file.parents if (folder / ".git").exists()), file.parent)


def _explain(project: Project, path: str) -> Iterator[tuple[str, str]]:
    file = project.scan.files.get(path)
    if file is None:
        yield "skipped", _why_skipped(project, path)
        return
    yield "kind", f"{file.kind}, because {file.kind_reason}"
    yield "role", f"{file.role}, because {file.role_reason}"
    if path in project.plan.placements:
        yield "place", project.plan.placements[path]
    yield from (("clash", each.message) for each in project.plan.clashes if each.path == path)
    for backend in BACKENDS:
        yield (
            backend,
            _header(project, path, backend) if file.role == "header" else _source(project, file, backend),
        )


def _why_skipped(project: Project, path: str) -> str:
    if path in project.scan.listing.links:
        return "it is a link; the file that it points to is compiled"
    said = (diagnostic.message for diagnostic in project.scan.diagnostics if diagnostic.path == path)
    unused = "its extension is not that of C, C++, CUDA or HIP, and nothing includes it"
    return project.scan.listing.why_skipped(path) or next(said, unused)


def _header(project: Project, path: str, backend: Backend) -> str:
    reaches = project.scan.tree.includes.gather({path: [True]})
    users = [t.name for t in project.plan.on(backend) if any(reaches[source.path] for source in t.sources)]
    return f"included in {some(users)}" if users else "no target includes it"


def _source(project: Project, file: ClassifiedFile, backend: Backend) -> str:
    plan = project.plan
    if file.path in plan.left_out[backend]:
        return f"left out, because {plan.left_out[backend][file.path].text}"
    found = [
        (target, source)
        for target in plan.on(backend)
        for source in target.sources
        if source.path == file.path
    ]
    if not found:
        on_cpu = any(source.path == file.path for target in plan.on("cpu") for source in target.sources)
        return "it is linked as the CPU target compiled it" if on_cpu else "no target has it"
    target, source = found[0]
    parts = [f"in {some([target.name for target, _ in found])}"]
    if backend != "cpu":
        parts.append(f"compiled as {'device' if source.device else 'host'} code")
    if backend == "rocm":
        parts.append("as it is written" if file.kind == "hip" else "after translation")
        replaced = [
            path
            for path, why in plan.left_out[backend].items()
            if why.cause != "calls" and why.because_of == file.path
        ]
        parts += [f"in place of {some(replaced)}"] if replaced else []
    parts += [
        _condition(project, file, backend, condition)
        for condition in (*target.conditions, *source.conditions)
    ]
    return ", ".join(parts)


def _condition(project: Project, file: ClassifiedFile, backend: Backend, condition: Condition) -> str:
    if condition.windows:
        return "only on Windows, whose headers it needs"
    if condition.option:
        return f"only while the option {condition.option} is on"
    if condition.library:
        return f"only where {project.catalog[condition.library].title} is found"
    reasons = (
        f" ({exclusion.reason})"
        for exclusion in project.settings.gpu(backend).exclude
        if exclusion.reason
        and exclusion.below == condition.min_version
        and file.path in Patterns(exclusion.paths)
    )
    return f"but excluded below version {condition.min_version}{next(reasons, '')}"
