"""Fills in a target: its sources, what it links, and the options that the settings give it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hipgen.catalog.backends import Backend
from hipgen.catalog.libraries import Catalog
from hipgen.plan import flags, target_names, torch_modules
from hipgen.plan.availability import Availability
from hipgen.plan.groups import is_library
from hipgen.plan.interfaces import Interfaces
from hipgen.plan.model import Condition, Group, Need, Target, TargetSource
from hipgen.plan.module_names import possible_names
from hipgen.plan.usage import Usage
from hipgen.plan.variants import Variants
from hipgen.scan import Scan
from hipgen.scan.includes import is_outside, normal
from hipgen.settings.model import GpuOptions, Options, Settings, Strings, TargetSettings

_DEFAULT_STANDARD = 17
_UNNAMED = TargetSettings(sources=())


@dataclass(frozen=True)
class TargetMaker:
    scan: Scan
    settings: Settings
    catalog: Catalog
    usage: Usage
    interfaces: Interfaces
    groups: Mapping[str, Group]
    links: Mapping[str, Sequence[str]]
    available: Mapping[Backend, Availability]
    variants: Variants
    relocatable: set[str]

    def make(self, group: Group, backend: Backend) -> Target:
        paths = self.variants.sources[group.name, backend]
        own = self._tables(group, backend)
        # A library's defines and include folders are also those of its users.
        linked = [self.groups[name] for name in self.links[group.name]]
        switched = [each.settings.when for each in (group, *linked) if each.settings and each.settings.when]
        linked = linked if self.settings.infer_targets else []
        shared = [*own, *(table for library in linked for table in self._tables(library, backend))]
        nvcc_flags = _all(own, "nvcc_flags") if backend != "cpu" else ()
        implied = flags.implied_defines(nvcc_flags)
        defines = _unique([self.settings.backend_define(backend), *_all(shared, "defines"), *implied])
        defines += torch_modules.name_define(group, defines, self.scan)
        include_dirs = _unique([*map(normal, _all(shared, "include_dirs")), *self.usage.include_dirs(paths)])
        search_first = self.usage.search_first(paths, include_dirs)
        conditions = self.available[backend].conditions
        entry = next((path for path in group.entries if path in paths), None)
        always = tuple(conditions[entry]) if entry and len(group.entries) == 1 else ()
        always = tuple(dict.fromkeys([*always, *(Condition(option=name) for name in switched)]))
        named = group.settings or _UNNAMED
        output = self._output(group, backend, entry, defines)
        linked_as = target_names.linkable(output) if group.type in ("program", "test") else output
        on_gpu = [table for table in own if isinstance(table, GpuOptions)]
        on_host = [table for table in own if not isinstance(table, GpuOptions)]
        return Target(
            name=target_names.on_backend(group.name, backend),
            type=group.type,
            backend=backend,
            sources=tuple(
                self._source(path, backend, own)._replace(
                    conditions=tuple(condition for condition in conditions[path] if condition not in always),
                    include_dirs=search_first[path],
                )
                for path in paths
            ),
            conditions=always,
            entry=entry or "",
            is_named=group.settings is not None,
            depends=tuple(self._depends(group, backend)),
            needs=self._needs(group, paths, backend, own),
            include_dirs=include_dirs,
            defines=defines,
            device_flags=(*flags.from_nvcc(nvcc_flags, backend), *_all(on_gpu, "flags")),
            nvidia_flags=(*nvcc_flags, *_all(on_gpu, "flags")) if nvcc_flags and backend == "rocm" else (),
            host_flags=(*_all(on_host, "flags"), *_all(on_gpu, "host_flags")),
            link_flags=_all(own, "link_flags"),
            link_libraries=_unique(_all(own, "link_libraries")),
            generated=tuple(sorted(set().union(*(self._generated[path] for path in paths)))),
            asserts=_last(own, "asserts", False),
            shared=named.shared,
            whole_archive=named.whole_archive,
            file_name=output if named.output and (is_library(group) or output != linked_as) else "",
            standard=_last(own, "standard", _DEFAULT_STANDARD),
            relocatable=backend != "cpu"
            and group.type != "kernels"
            and _last(on_gpu, "relocatable", group.name in self.relocatable),
            output=linked_as,
            args=named.args,
            interface=self.interfaces.of(group, paths, backend, defines) if group.type == "library" else None,
        )

    def _source(self, path: str, backend: Backend, tables: Sequence[Options]) -> TargetSource:
        is_device = backend != "cpu" and self._is_device_code(path, backend)
        own = flags.of_source(path, is_device, tables, backend)
        for_nvcc = flags.of_source(path, is_device, tables, "cuda") if backend == "rocm" else own
        return TargetSource(path, is_device, flags=own, nvidia_flags=for_nvcc if for_nvcc != own else ())

    @cached_property
    def _generated(self) -> Mapping[str, frozenset[str]]:
        return self.scan.tree.includes.gather({path: [path] for path in self.scan.generated})

    def _tables(self, group: Group, backend: Backend) -> list[Options]:
        """The tables of options that apply, the most general first."""
        named = [group.settings, getattr(group.settings, backend)] if group.settings else []
        return [self.settings, self.settings.backend(backend), *named]

    def _is_device_code(self, path: str, backend: Backend) -> bool:
        libraries = (self.catalog.on(backend, key) for key in self.usage.required[path])
        return self.scan.files[path].device or any(library and library.device for library in libraries)

    def _depends(self, group: Group, backend: Backend) -> Iterator[str]:
        for name in (group.name, *self.links[group.name]):
            has_part = backend != "cpu" and (name, backend) in self.variants.sources
            if has_part and name != group.name:
                yield target_names.on_backend(name, backend)
            is_itself = name == group.name and (backend == "cpu" or not is_library(group))
            stands_alone = has_part and self.variants.stands_alone[backend]
            if (name, "cpu") in self.variants.sources and not is_itself and not stands_alone:
                yield name

    def _needs(
        self, group: Group, paths: list[str], backend: Backend, own: list[Options]
    ) -> tuple[Need, ...]:
        needs = list(self.usage.needs(paths, backend))
        if not self.settings.infer_targets:  # a pragma alone does not switch OpenMP on
            needs = [need for need in needs if need.required or need.library != "openmp"]
        for key in _all(own, "links"):
            library = self.catalog.on(backend, key)
            if library and not library.runtime:
                needs.append(Need(library.key, True, "the setting 'links'", 0))
        if group.type == "test" and not any(self.scan.files[path].has_main for path in paths):
            mains = [need._replace(library=self.catalog[need.library].main) for need in needs]
            needs += [need for need in mains if need.library][:1]
        strongest: dict[str, Need] = {}
        bundled = {key for need in needs if need.required for key in self.catalog[need.library].bundles}
        for need in sorted(needs, key=lambda need: not need.required):
            if need.library not in bundled:
                strongest.setdefault(need.library, need)
        # A user who names folders outside the tree may be pointing at a copy that CMake would not find.
        is_supplied = any(is_outside(normal(folder)) for folder in _all(own, "include_dirs"))

        def is_required(need: Need) -> bool:
            library = self.catalog[need.library]
            return need.required and not library.optional and not (library.third_party and is_supplied)

        return tuple(need._replace(required=is_required(need)) for _, need in sorted(strongest.items()))

    def _output(self, group: Group, backend: Backend, entry: str | None, defines: Strings) -> str:
        if group.type == "module" and group.settings and group.settings.output:
            return group.settings.output
        if entry and group.type == "module" and (names := possible_names(entry, defines, self.scan.tree)):
            return names[0]
        if group.type == "module" and not group.settings:  # it has PyTorch operators, and no entry point
            return torch_modules.USUAL_NAME
        has_cpu_twin = group.output and (group.name, "cpu") in self.variants.sources
        return target_names.on_backend(group.output, backend) if has_cpu_twin else group.output


def _all(tables: Iterable[Options], setting: str) -> Strings:
    return tuple(value for table in tables for value in getattr(table, setting))


def _last(tables: Sequence[Options], setting: str, default: Any) -> Any:
    values = (getattr(table, setting) for table in reversed(tables))
    return next((value for value in values if value is not None), default)


def _unique(values: Iterable[str]) -> Strings:
    return tuple(dict.fromkeys(values))
