"""Decides for which backends each group is built, and from which of its sources."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hipgen.catalog.backends import BACKENDS, GPU_BACKENDS, Backend
from hipgen.catalog.libraries import Catalog
from hipgen.plan.availability import Availability
from hipgen.plan.groups import is_library
from hipgen.plan.model import Group, PlannedProbe
from hipgen.plan.ownership import headers_of
from hipgen.plan.symbols import Symbols
from hipgen.scan import Scan
from hipgen.settings.model import Settings


class Variants:
    """`sources[group, backend]` exists for every target that is to be made."""

    def __init__(
        self,
        groups: Sequence[Group],
        links: Mapping[str, Sequence[str]],
        available: Mapping[Backend, Availability],
        scan: Scan,
        symbols: Symbols,
        backend_macros: set[str],
    ) -> None:
        self._available, self._scan, self._symbols, self._links = available, scan, symbols, links
        testing = {
            p: [True] for p, f in scan.tree.facts.items() if not backend_macros.isdisjoint(f.tested_macros)
        }
        self._tests_backend = scan.tree.includes.gather(testing)
        self.sources: dict[tuple[str, Backend], list[str]] = {}
        libraries = [group for group in groups if is_library(group)]
        # Where the CPU sources mean something else on a backend, its libraries compile them again.
        self.stands_alone = {
            backend: any(self._differs(group, backend) for group in libraries) for backend in GPU_BACKENDS
        }
        self._registering: set[tuple[str, Backend]] = set()
        for group in libraries:
            self._add_library(group)
        for group in groups:
            if group.type == "kernels":
                compiled = {backend: self._compiled(group, backend) for backend in GPU_BACKENDS}
                self.sources |= {(group.name, backend): paths for backend, paths in compiled.items() if paths}
            elif not is_library(group):
                self._add_executable(group)

    def _compiled(self, group: Group, backend: Backend) -> list[str]:
        if group.settings and group.settings.backends is not None and backend not in group.settings.backends:
            return []
        return [path for path in group.sources if path not in self._available[backend].left_out]

    def _differs(self, group: Group, backend: Backend) -> bool:
        there, cpu = self._available[backend], self._available["cpu"]
        return any(
            self._tests_backend[path]
            or path in there.left_out
            or there.conditions[path] != cpu.conditions[path]
            for path in self._compiled(group, "cpu")
        )

    def _add_library(self, group: Group) -> None:
        on_cpu = self._compiled(group, "cpu")
        if on_cpu or not group.sources:
            self.sources[group.name, "cpu"] = on_cpu
        kinds = {self._scan.files[path].kind for path in group.headers}
        for backend in GPU_BACKENDS:
            if "cuda" in kinds or (backend == "rocm" and "hip" in kinds):
                self.sources[group.name, backend] = []
            there = self._compiled(group, backend)
            extra = sorted(set(there) - set(on_cpu))
            if extra or (there and self.stands_alone[backend]):
                self.sources[group.name, backend] = there if self.stands_alone[backend] else extra
            if any(not headers_of(path, self._scan.tree, self._symbols) for path in extra):
                self._registering.add((group.name, backend))

    def _add_executable(self, group: Group) -> None:
        compiled = {backend: self._compiled(group, backend) for backend in BACKENDS}
        buildable = [backend for backend in BACKENDS if set(group.entries) & set(compiled[backend])]
        is_stated = group.settings is not None and group.settings.backends is not None
        if "cpu" in buildable and not is_stated and self._is_for_gpus(group, compiled["cpu"]):
            buildable.remove("cpu")
        for backend in buildable:
            if (
                backend == "cpu"
                or is_stated
                or "cpu" not in buildable
                or not set(compiled[backend]) <= set(compiled["cpu"])
                or self._gains_from(group, compiled[backend], backend)
            ):
                self.sources[group.name, backend] = compiled[backend]

    def _is_for_gpus(self, group: Group, on_cpu: Sequence[str]) -> bool:
        """A CPU variant that cannot link would break every preset, so doubt counts against it."""
        for_gpus = set(group.sources).difference(on_cpu)
        return not any(self._tests_backend[path] for path in on_cpu) and any(
            self._symbols.serves(path, on_cpu) for path in for_gpus
        )

    def _gains_from(self, group: Group, sources: Sequence[str], backend: Backend) -> bool:
        """Whether something that builds for the CPU would do more on this backend."""
        if any(self._tests_backend[path] for path in sources):
            return True
        parts = [(name, backend) for name in self._links[group.name] if (name, backend) in self.sources]
        if not parts:
            return False
        if self.stands_alone[backend] or (group.type != "test" and not self._registering.isdisjoint(parts)):
            return True
        lost_on_cpu, lost_there = self._available["cpu"].lost, self._available[backend].lost
        return any(
            self._symbols.called(path, gained, also_conditionally=True)
            for path in sources
            if (
                gained := (self._symbols.candidates(path, also_conditionally=True) & lost_on_cpu) - lost_there
            )
        )


def backend_macros(settings: Settings, catalog: Catalog, probes: Sequence[PlannedProbe]) -> set[str]:
    """The macros that are not the same on every backend."""
    defines = [
        {
            settings.backend_define(backend),
            *settings.backend(backend).defines,
            *(define for target in settings.targets.values() for define in getattr(target, backend).defines),
            *(probe.define for probe in probes if probe.backend == backend),
            *(lib.define for lib in catalog.records.values() if lib.define and backend in lib.backends),
        }
        for backend in BACKENDS
    ]
    return {define.partition("=")[0] for define in set.union(*defines) - set.intersection(*defines)}
