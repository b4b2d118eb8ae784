"""The few lines in which `configure` says what it found."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from hipgen.base.patterns import Patterns
from hipgen.base.phrases import count, some
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.migrate.own_build import about_own_build
from hipgen.plan.availability import NO_MIOPEN_TWIN
from hipgen.plan.project import Project


def summarise(project: Project) -> list[str]:
    files = project.scan.files.values()
    if not files:
        return [f"{project.settings.name}: no C, C++, CUDA or HIP files"]
    kinds = Counter(file.kind for file in files)
    by_kind = ", ".join(f"{number} {kind}" for kind, number in sorted(kinds.items()))
    lines = [f"{project.settings.name}: {count(len(files), 'file')} ({by_kind})"]
    for backend in BACKENDS:
        first, *rest = _about_backend(project, backend)
        lines += [f"  {backend:<5} {first}", *(f"        {line}" for line in rest)]
    foreign = defaultdict(list)
    for path, why in sorted(project.plan.left_out["cpu"].items()):
        if why.cause == "foreign":
            foreign[why.text].append(path)
    lines += [f"  left out {some(paths)}: {why}" for why, paths in foreign.items()]
    return lines + about_own_build(project)


def _about_backend(project: Project, backend: Backend) -> Iterator[str]:
    plan = project.plan
    types = Counter(target.type for target in plan.on(backend))
    counts = [count(types[name], name) for name in ("library", "module", "program", "test") if types[name]]
    counts += [count(types["kernels"], "kernel file")] if types["kernels"] else []
    yield ", ".join(counts) or "no targets"

    libraries = []
    already_said = plan.needs("cpu") if backend != "cpu" else {}
    for key, need in plan.needs(backend).items():
        library = project.catalog[key]
        if library.optional and backend not in library.backends:
            continue
        notes = [
            *(["optional"] if library.optional else [] if need.required else ["if found"]),
            *([f"which {backend} does not have"] if backend not in library.backends else []),
            *({"lazy": ["loaded lazily"], "none": ["headers only"]}.get(library.link, [])),
        ]
        is_news = key not in already_said or "cpu" not in library.backends or library.optional
        if (
            library.headers
            and is_news
            and (library.install or backend == "cpu" or key in project.settings.libraries)
        ):
            libraries.append(library.title + (f" ({', '.join(notes)})" if notes else ""))
    if libraries:
        yield "uses " + ", ".join(libraries)
    if backend == "cpu":
        return

    left_out = plan.left_out[backend]
    by_cause = defaultdict(list)
    for path, why in sorted(left_out.items()):
        by_cause[why.cause].append(path)
    if by_cause["twin"]:
        yield f"hand-written HIP replaces {some(by_cause['twin'])}"
    if by_cause["alternative"]:
        yield f"GPU sources replace {some(by_cause['alternative'])}"
    if by_cause["no-twin"]:
        yield f"leaves out {some(by_cause['no-twin'])}: {NO_MIOPEN_TWIN.text}"
    for exclusion in project.settings.gpu(backend).exclude:
        patterns = Patterns(exclusion.paths)
        matched = [
            path for path, file in project.scan.files.items() if file.role != "header" and path in patterns
        ]
        when = f" below version {exclusion.below}" if exclusion.below else ""
        because = f": {exclusion.reason}" if exclusion.reason else ""
        yield f"excludes {some(matched) or 'nothing by ' + ', '.join(exclusion.paths)}{when}{because}"
    if by_cause["calls"] and backend == "rocm":
        yield f"leaves out {some(by_cause['calls'])}, which would call what is left out"
