"""Turns the facts of a scan into targets for each backend. It touches no disk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import BACKENDS
from hipgen.catalog.libraries import Catalog
from hipgen.plan import flags, generated, kernel_files, target_names, torch_modules, warnings
from hipgen.plan.alternatives import guessed_alternatives
from hipgen.plan.asserts import with_asserts
from hipgen.plan.availability import Availability
from hipgen.plan.definitions import Definitions
from hipgen.plan.dependencies import dependencies
from hipgen.plan.device_link import relocatable_groups
from hipgen.plan.foreign import foreign_sources
from hipgen.plan.groups import Grouping
from hipgen.plan.interfaces import Interfaces
from hipgen.plan.model import Group, Omission, Plan
from hipgen.plan.parts import Parts, most_important
from hipgen.plan.probes import plan_probes
from hipgen.plan.symbols import Symbols
from hipgen.plan.targets import TargetMaker
from hipgen.plan.ungenerated import ungenerated_headers
from hipgen.plan.usage import Usage
from hipgen.plan.variants import Variants, backend_macros
from hipgen.scan import Scan
from hipgen.settings import Config


def plan(scan: Scan, config: Config, catalog: Catalog, *, failed: Iterable[str] = ()) -> Plan:
    """`failed` sources are left out, and so are their callers."""
    settings = config.settings
    flags.refuse_wrong_nvcc_flags(config)
    sources = [path for path, file in scan.files.items() if file.role != "header"]
    if not settings.infer_targets:
        claims = [Patterns(target.sources) for target in settings.targets.values()]
        sources = [path for path in sources if any(path in patterns for patterns in claims)]
    symbols = Symbols(scan.tree, sources)
    definitions = Definitions(scan.tree, symbols.exports.keys())
    usage = Usage(scan.tree, catalog, scan.generated)
    grouping = Grouping(scan, config, symbols, definitions)
    warnings.refuse_equal_names(grouping.groups, config)
    mainless = [group for group in grouping.groups if _cannot_start(group, scan, usage, catalog)]
    groups = {group.name: group for group in grouping.groups if group not in mainless}
    links = dependencies(grouping, scan, config, symbols)
    foreign = foreign_sources(groups.values(), scan.tree, catalog)
    foreign |= dict.fromkeys(failed, Omission("failed", "it failed"))
    available = {
        backend: Availability(
            backend, list(groups.values()), scan, settings, catalog, usage, symbols, definitions, foreign
        )
        for backend in BACKENDS
    }
    probes = tuple(plan_probes(config, catalog, scan.table))
    macros = backend_macros(settings, catalog, probes)
    variants = Variants(list(groups.values()), links, available, scan, symbols, macros)
    relocatable = relocatable_groups(groups, links, scan, symbols)
    maker = TargetMaker(
        scan,
        settings,
        catalog,
        usage,
        Interfaces(scan, usage),
        groups,
        links,
        available,
        variants,
        relocatable,
    )
    ordered = sorted((groups[name] for name in links if name in groups), key=_reading_order)
    targets = tuple(
        maker.make(group, backend)
        for backend in BACKENDS
        for group in ordered
        if (group.name, backend) in variants.sources
    )
    warnings.refuse_unbuildable_names(targets, scan)
    warnings.refuse_equal_names(targets, config)
    stated = {
        target_names.on_backend(name, backend)
        for name, named in settings.targets.items()
        for backend in BACKENDS
        if named.depends is not None or not settings.infer_targets
    }
    # Hand-written HIP uses the new names, which the scan cannot match with their definitions.
    renamed = {target.name for target in targets if target.backend == "rocm" and settings.rocm.renames}
    generated.refuse_impossible(config, scan, targets)
    linking_whole = stated | renamed | generated.with_unknown_calls(settings, targets)
    parts = Parts(targets, linking_whole, scan.tree, definitions)
    left_out = {backend: available[backend].left_out for backend in BACKENDS}
    clashes = tuple(parts.clashes())
    return Plan(
        clashes=clashes,
        targets=with_asserts(parts.targets, scan.with_tests.framework),
        probes=probes,
        placements=grouping.placements,
        left_out=left_out,
        diagnostics=(
            *_mainless_tests(mainless),
            *warnings.untranslated_includes(targets, scan),
            *guessed_alternatives(left_out.values(), scan),
            *most_important(clashes),
            *warnings.guessed_module_names(targets, scan, settings),
            *torch_modules.guessed_names(targets, settings),
            *kernel_files.guesses(targets),
            *generated.stale_copies(scan),
            *(ungenerated_headers(targets, scan) if settings.read_old_build else ()),
            *warnings.unbuilt_test_cases(parts.targets, scan),
        ),
    )


def _reading_order(group: Group) -> tuple[int, str]:
    """Libraries keep their order of dependence; the rest follow by type and name."""
    rank = ("library", "support", "module", "kernels", "program", "test").index(group.type)
    return rank, group.name if rank > 1 else ""


def _cannot_start(group: Group, scan: Scan, usage: Usage, catalog: Catalog) -> bool:
    if group.type != "test" or group.settings or any(scan.files[path].has_main for path in group.sources):
        return False
    return not any(catalog[key].main for path in group.sources for key in usage.possible[path])


def _mainless_tests(groups: list[Group]) -> Iterator[Diagnostic]:
    if groups:
        others = f" (like {len(groups) - 1} more)" if len(groups) > 1 else ""
        message = f"left out{others}: this test has no main, and includes no framework that gives it one"
        remedy = "name it under [targets] with the file that has the main"
        yield Diagnostic(groups[0].entries[0], 0, "warning", "test-without-main", message, remedy)
