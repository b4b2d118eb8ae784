"""Finds what the generated CMake would add to a project's ROCm commands on this machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from hipgen.base import executables
from hipgen.base.errors import InputError
from hipgen.base.resources import TEMPLATES
from hipgen.catalog.backends import Backend
from hipgen.compile import HipCompiler
from hipgen.doctor.process import run_tool, tool_timeout
from hipgen.plan.project import Project
from hipgen.render.library_calls import libraries_of, library_calls, probe_call
from hipgen.report.compiling import InstalledLibrary, Machine

_PROJECT = Path(__file__).parent / "surroundings"
_BACKENDS: tuple[Backend, ...] = ("cpu", "rocm")


def machine_for(project: Project, compiler: HipCompiler, folder: Path) -> Machine:
    """CMake works in `folder`, which has to stay, since some libraries get a header there."""
    included = {edge.spelling for edges in project.scan.tree.outside_includes.values() for edge in edges}
    libraries = [
        each for side in _BACKENDS for each in libraries_of(project.plan, side, project.catalog, included)
    ]
    calls = list(_calls(project, included))
    if all(library.runtime and not library.define for library in libraries) and not project.plan.probes:
        found = {library.key: InstalledLibrary((), ()) for library in libraries}
        return Machine(compiler, found, dict.fromkeys(_BACKENDS, ()))

    keys = [library.key for library in libraries]
    _configure(project.root, folder, calls, keys, compiler.architectures)

    def fact(name: str) -> tuple[str, ...]:
        items = (folder / "facts" / name).read_text(encoding="utf-8").split(";")
        # Naming /usr/include would put it ahead of the C++ library's own headers.
        return tuple(item for item in dict.fromkeys(items) if item not in ("", "/usr/include"))

    found = {key: InstalledLibrary(fact(f"{key}.folders"), fact(f"{key}.defines")) for key in fact("found")}
    return Machine(compiler, found, {backend: fact(f"defines-{backend}") for backend in _BACKENDS})


def _calls(project: Project, included: set[str]) -> Iterator[str]:
    for backend in _BACKENDS:
        yield from library_calls(project.plan, backend, project.catalog, 0, included)
        yield from (
            probe_call(each, project.settings, 0) for each in project.plan.probes if each.backend == backend
        )


def _configure(
    root: Path, folder: Path, calls: list[str], keys: list[str], architectures: Sequence[str]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "calls.cmake").write_text("\n".join(calls) + "\n", encoding="utf-8")
    values = {
        "CMAKE_MAKE_PROGRAM": executables.ninja(),
        "USE_CUDA": "OFF",
        "USE_ROCM": "ON",
        "MODULES": (TEMPLATES / "cmake").as_posix(),
        "ROOT": root.as_posix(),
        "ARCHITECTURES": ";".join(architectures),
        "LIBRARIES": ";".join(keys),
    }
    command = [executables.cmake(), "--fresh", "-G", "Ninja", "-S", str(_PROJECT), "-B", str(folder)]
    outcome = run_tool(
        [*command, *(f"-D{name}={value}" for name, value in values.items())],
        seconds=tool_timeout() * (len(calls) + 8),
        environment=executables.environment(),
    )
    if outcome.failure:
        message = f"CMake could not look for the project's libraries: {outcome.failure}"
        raise InputError(
            message, code="missing-tool", remedy="'hipgen build --backend rocm' shows its message"
        )
