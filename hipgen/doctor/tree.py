"""What a tree asks of the toolchains: architectures and libraries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hipgen.catalog import architectures
from hipgen.catalog.backends import BACKENDS, Backend
from hipgen.catalog.libraries import Library
from hipgen.doctor.model import NeededLibrary
from hipgen.plan.project import Project
from hipgen.render.library_calls import library_calls


class Wishes(NamedTuple):
    """Those of one backend."""

    architectures: tuple[str, ...] = ()
    libraries: tuple[NeededLibrary, ...] = ()
    declarations: str = ""  # the generated project's hipgen_find_library() calls
    asked: bool = False  # an architecture of this backend was named on the command line


def read_wishes(tree: Project, arch: Sequence[str]) -> Mapping[str, Wishes]:
    named = [architectures.resolve(name) for name in arch]
    wishes = {}
    for backend in BACKENDS:
        chosen = [found for found in named if found.backend in ("", backend) and backend != "cpu"]
        configured = () if backend == "cpu" else tree.settings.gpu(backend).architectures
        wishes[str(backend)] = Wishes(
            architectures=tuple(found.name for found in chosen or map(architectures.resolve, configured)),
            libraries=_libraries(tree, backend),
            declarations="\n".join(library_calls(tree.plan, backend, tree.catalog, 0)),
            asked=any(found.backend == backend for found in chosen),
        )
    return wishes


def _libraries(tree: Project, backend: Backend) -> tuple[NeededLibrary, ...]:
    return tuple(
        NeededLibrary(
            key=key,
            name=record.title,
            needed_by=need.path,
            optional=record.optional or not need.required,
            install=_remedy(record, backend),
        )
        for key, need in tree.plan.needs(backend).items()
        if not (record := tree.catalog[key]).runtime
    )


def _remedy(library: Library, backend: Backend) -> str:
    if backend not in library.backends:
        return f"{backend} has no such library: give that file a hand-written twin, or exclude it"
    return library.install or "install it, or add its folder to CMAKE_PREFIX_PATH"
