"""A first `hipgen.toml`. It sets what the tree leaves no doubt about, and suggests the rest in comments."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hipgen.base.phrases import count, some
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.matrix.toolkits import toolkit
from hipgen.migrate.old_build import Passed, PassedFlag, passed_flags, passed_macros
from hipgen.migrate.switches import OldBuildSwitch, for_backend, gpu_only_sources, switches
from hipgen.migrate.toml_text import array, comment, exact_pattern, string
from hipgen.migrate.vendored import unused_vendored
from hipgen.plan.project import Project
from hipgen.report.make import make_report

_MOST_SWITCHES = 6
_MOST_PATHS = 12
_MOST_EXCLUSIONS = 3


def starter(project: Project) -> str:
    found, passed = switches(project), passed_macros(project)
    names = {switch.macro for switch in found}
    paragraphs = [
        [
            *comment("Settings of hipgen. All are optional; remove the '#' before one to use it."),
            f"name = {string(project.settings.name)}",
        ],
        *_vendored(project),
        *_macros([each for each in passed if each.macro not in names]),
        *_flags(passed_flags(project)),
        *_gpu_only(gpu_only_sources(project, found)),
    ]
    for backend in BACKENDS:
        lines = [
            *_architectures(project, backend),
            *_switches(for_backend(found, backend, project), passed),
            *(_native_warps(project, found) if backend == "rocm" else ()),
        ]
        if lines:
            paragraphs.append([f"[{backend}]", *lines])
    paragraphs += [*_blocked(project), *_libraries(project)]
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _vendored(project: Project) -> Iterator[list[str]]:
    paths = unused_vendored(project.scan)
    if paths:
        about = "Code of other projects that is built now, although yours does not seem to need it."
        yield [*comment(about + _more(paths)), *_list("exclude", map(exact_pattern, paths[:_MOST_PATHS]))]


def _architectures(project: Project, backend: Backend) -> Iterator[str]:
    if backend != "cpu" and project.plan.on(backend):
        names = [f"sm_{name}" if name.isdigit() else name for name in toolkit(backend).architectures]
        example = "H100" if backend == "cuda" else "780M"
        yield from comment(f"Targets, or products such as {example}. By default this machine's GPU, else:")
        yield from _list("architectures", names)


def _macros(passed: Sequence[Passed]) -> Iterator[list[str]]:
    def listed(some_of_them: Sequence[Passed]) -> str:
        shown = (f"{each.define or each.macro} ({each.path}:{each.line})" for each in some_of_them)
        return ", ".join(islice(shown, _MOST_PATHS))

    needed = [each for each in passed if (each.needed_by or each.is_always) and each.define]

    lines = []
    if needed:
        lines += comment(f"The sources use what your old build passes: {listed(needed)}.")
        lines += _list("defines", (each.define for each in needed), is_set=True)
    if valueless := [each for each in passed if (each.needed_by or each.is_always) and not each.define]:
        lines += comment(f"Add to 'defines', with the value that your old build gives: {listed(valueless)}.")
    if optional := [each for each in passed if not each.needed_by and not each.is_always]:
        lines += comment(f"The sources test what your old build may pass: {listed(optional)}.")
    if lines:
        yield lines


def _gpu_only(paths: Sequence[str]) -> Iterator[list[str]]:
    if paths:
        about = "Their headers depend on a GPU switch and they do not test it, so the CPU does without them."
        yield ["[classify]", *comment(about), *_list("cuda", map(exact_pattern, paths), is_set=True)]


def _switches(groups: Sequence[Sequence[OldBuildSwitch]], passed: Sequence[Passed]) -> Iterator[str]:
    """A group's only switch is set, and so is the only one of several that the old build passes."""
    shown = [group[:_MOST_SWITCHES] for group in groups]
    every = [switch for group in shown for switch in group]
    if every:
        tested = ", ".join(f"{switch.macro} ({count(switch.files, 'file')})" for switch in every)
        yield from comment(f"The sources test these, and nothing defines them for the whole tree: {tested}.")
        macros = {each.macro for each in passed}
        sure = [[switch for switch in group if switch.macro in macros] or group for group in shown]
        is_set = all(len(group) == 1 for group in sure)
        chosen = [group[0] for group in sure] if is_set else every
        yield from _list("defines", (f"{each.macro}=1" for each in chosen), is_set=is_set)


def _flags(passed: Sequence[PassedFlag]) -> Iterator[list[str]]:
    if passed:
        about = comment("Your old build always passes these to nvcc, and they change results.")
        yield [*about, *array("nvcc_flags", (each.flag for each in passed))]


def _native_warps(project: Project, found: list[OldBuildSwitch]) -> Iterator[str]:
    """A tree's own HIP port, once it is switched on, may count on the wave's width."""
    ported = tuple(each.macro for each in found if each.subject in ("HIP", "ROCM"))
    if len(ported) == 1 and project.plan.on("rocm"):
        rocm = dataclasses.replace(project.settings.rocm, defines=(f"{ported[0]}=1",))
        config = project.config._replace(settings=dataclasses.replace(project.settings, rocm=rocm))
        report = make_report(dataclasses.replace(project, config=config))[0]
        if any(finding.code == "own-warp-size" for finding in report.findings):
            yield from comment(f"The branches for {ported[0]} take a warp to be as wide as AMD's wave.")
            yield 'warp_size = "native"'


def _blocked(project: Project) -> Iterator[list[str]]:
    proposals = make_report(project)[0].proposals if project.plan.on("rocm") else ()
    shown = [proposal for proposal in proposals if len(proposal.paths) <= _MOST_PATHS][:_MOST_EXCLUSIONS]
    lines = [
        line
        for proposal in shown
        for line in (
            "# [[rocm.exclude]]",
            *_list("paths", proposal.paths),
            f"# reason = {string(proposal.reason)}",
        )
    ]
    if proposals:
        more = ", and proposes more to exclude" if len(shown) < len(proposals) else ""
        yield [*comment(f"Some files will not build for ROCm; 'hipgen report' says why{more}."), *lines]


def _libraries(project: Project) -> Iterator[list[str]]:
    """The GPU libraries that a build cannot do without. A twin follows the setting of its CUDA library."""
    needs = project.plan.needs("cuda") | project.plan.needs("rocm")
    libraries = [project.catalog[key] for key, need in needs.items() if need.required]
    twins = {library.twin for library in libraries}
    separate = [
        library
        for library in libraries
        if library.files and "cpu" not in library.backends and library.key not in twins
        if library.key != "cuda_driver"  # its header is included out of habit, all over a tree
    ]
    if separate:
        titles = ", ".join(library.title for library in separate)
        rarest = min(separate, key=lambda library: (bool(library.twin), _users(project, library.key)))
        yield [
            *comment(f"The build needs {titles}. To leave out the files that use one where it is missing:"),
            f"# [libraries.{rarest.key}]",
            "# optional = true",
        ]


def _users(project: Project, key: str) -> int:
    edges = (edge for edges in project.scan.tree.outside_includes.values() for edge in edges)
    return sum(project.catalog.of_header(edge.spelling) is project.catalog[key] for edge in edges)


def _more(paths: Sequence[str]) -> str:
    return f" So are {some(list(paths[_MOST_PATHS:]))}." if len(paths) > _MOST_PATHS else ""


def _list(key: str, values: Iterable[str], *, is_set: bool = False) -> list[str]:
    return [line if is_set else f"# {line}" for line in array(key, values)]
