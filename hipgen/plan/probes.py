"""Puts each probe on the backends where it applies, in that backend's own names."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.catalog.backends import BACKENDS, GPU_BACKENDS, Backend
from hipgen.catalog.libraries import Catalog
from hipgen.catalog.names import NameTable
from hipgen.catalog.rules import load_rules
from hipgen.plan.model import PlannedProbe
from hipgen.settings import Config
from hipgen.settings.model import Probe


def plan_probes(config: Config, catalog: Catalog, table: NameTable) -> Iterator[PlannedProbe]:
    for index, probe in enumerate(config.settings.probes):
        library = catalog.of_header(probe.header)
        backends = probe.backends or _backends_with_header(probe, catalog, table)
        if probe.min_version and not probe.backends:
            # A version is that of the toolkit which the header is from.
            is_of_cuda = table.header(probe.header) is not None
            backends = library.backends if library else ("cuda",) if is_of_cuda else backends
        if probe.min_version and (len(backends) != 1 or "cpu" in backends):
            remedy = 'add backends = ["cuda"] or ["rocm"], and a second probe for the other'
            raise config.error(("probes", index, "min_version"), "must be about one toolkit", remedy)
        for backend in backends:
            header, symbol = _translated(probe, table) if backend == "rocm" else (probe.header, probe.symbol)
            there = library and catalog.on(backend, library.key)
            key = there.key if there and not there.runtime else ""
            yield PlannedProbe(backend, probe.define, header, symbol, probe.min_version, key)


def _backends_with_header(probe: Probe, catalog: Catalog, table: NameTable) -> tuple[Backend, ...]:
    library = catalog.of_header(probe.header)
    if library:
        return tuple(backend for backend in BACKENDS if catalog.on(backend, library.key))
    twin = table.header(probe.header)
    return BACKENDS if twin is None else GPU_BACKENDS if twin else ("cuda",)


def _translated(probe: Probe, table: NameTable) -> tuple[str, str]:
    """The header and the symbol that translated code would use."""
    header = table.header(probe.header)
    if not header:
        return probe.header, probe.symbol
    twins = [table.names[part].hip if part in table.names else "" for part in probe.symbol.split("::")]
    if not any(twins) and probe.symbol in load_rules():
        return header, ""  # the compatibility layer has it on every release
    parts = zip(twins, probe.symbol.split("::"), strict=True)
    return header, "::".join(twin or part for twin, part in parts)
