"""Sorts the sources into programs, tests, modules and libraries, before any backend is considered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from hipgen.base.patterns import Patterns
from hipgen.plan import kernel_files, target_names, torch_modules
from hipgen.plan.definitions import Definitions
from hipgen.plan.model import LIBRARY_TYPES, Group, TargetType
from hipgen.plan.modules import binding_owners
from hipgen.plan.ownership import headers_of, private_sources
from hipgen.plan.symbols import Symbols
from hipgen.scan import Scan, naming
from hipgen.scan.facts import BOOST_MAIN
from hipgen.scan.includes import ancestors
from hipgen.scan.naming import folder_of
from hipgen.settings import Config
from hipgen.settings.model import TargetSettings


class Grouping:
    """`groups` holds every compiled file, and `placements` says why each is where it is."""

    def __init__(self, scan: Scan, config: Config, symbols: Symbols, definitions: Definitions) -> None:
        self._scan, self._config, self._symbols = scan, config, symbols
        self._project = config.settings.name
        self.library = target_names.library_name(self._project)
        self.placements: dict[str, str] = {}
        self.support_folders: dict[str, str] = {}  # group -> the folder whose tests link it
        named = list(self._named_groups())
        self.groups = named
        if config.settings.infer_targets:
            every = (*named, *self._inferred_groups(named))
            self.groups = [_without_embedded(group, definitions) for group in every]
            self.groups += kernel_files.inferred_groups(self._project, list(symbols.exports), named, scan)

    def _type_of(self, path: str) -> TargetType | None:
        """What this file makes of a target, if it is where one starts."""
        file, facts = self._scan.files[path], self._scan.tree.facts[path]
        has_cases = path in self._scan.with_tests.cases
        if file.role == "test" and (file.has_main or has_cases or not self._symbols.exports[path]):
            return "test"
        if file.role == "program":
            return "program"
        return "module" if facts.python_module else None

    def _named_groups(self) -> Iterator[Group]:
        for name, settings in self._config.settings.targets.items():
            patterns = Patterns(settings.sources)
            sources = [path for path in self._symbols.exports if path in patterns]
            group = self._named_group(name, settings, sources)
            for path in group.sources:
                self.placements[path] = f"the setting targets.{name}.sources claims it"
            yield group

    def _named_group(self, name: str, settings: TargetSettings, sources: list[str]) -> Group:
        key = ("targets", name)
        if name in target_names.RESERVED:
            raise self._config.error(key, "has a name that CMake keeps for itself", "choose another")
        if settings.type == "kernels":
            return kernel_files.named_group(name, settings, sources, self._config)
        starts = {path: kind for path in sources if (kind := self._type_of(path))}
        kind = settings.type or _suggested_type(sources, starts)
        is_literal = not self._config.settings.infer_targets
        if kind == "library" and not is_literal:  # a folder's tests and programs stay targets of their own
            sources = [path for path in sources if path not in starts]
        mains = [path for path in sources if self._scan.files[path].has_main]
        are_twins = len({self._scan.files[path].kind == "hip" for path in mains}) == len(mains)
        if not are_twins and not is_literal:
            message = f"claims more than one main: {mains[0]} and {mains[1]}"
            raise self._config.error((*key, "sources"), message, 'narrow it, or set type = "library"')
        if not sources and not any(path in Patterns(settings.sources) for path in self._scan.files):
            remedy = "use patterns as in .gitignore, relative to the project's top folder"
            raise self._config.error((*key, "sources"), "matches no file", remedy)
        entries = () if kind == "library" else tuple(mains or starts or sources)
        return Group(name, kind, tuple(sources), entries, settings, settings.output or name)

    def _inferred_groups(self, named: list[Group]) -> Iterator[Group]:
        free = [path for path in self._symbols.exports if path not in self.placements]
        starts = {path: kind for path in free if (kind := self._type_of(path))}
        starts |= dict.fromkeys(torch_modules.operator_library(free, starts, self._scan), "module")
        loose = [path for path in free if path not in starts]
        programs = [path for path, kind in starts.items() if kind != "test"]
        others = [*self.placements, *(path for path, kind in starts.items() if kind == "test")]
        owners, shared = private_sources(loose, programs, others, self._scan.tree, self._symbols)
        owned = defaultdict(list)
        for source, program in owners.items():
            owned[program].append(source)
            self.placements[source] = f"{program} is the only program of its folder"
        modules = [path for path, kind in starts.items() if kind == "module"]
        unowned = [path for path in loose if path not in owners]
        for source, module in binding_owners(unowned, modules, self._scan.tree).items():
            owners[source] = module
            owned[module].append(source)
            self.placements[source] = f"it has Python bindings, and {module} is the nearest module"
        yield from self._executables(starts, owned)

        rest = [path for path in loose if path not in owners]
        yield from self._support_groups(rest, [*programs, *owners])
        rest = [path for path in rest if path not in self.placements]
        for path in rest:
            self.placements[path] = shared.get(path, "no program owns it") + ", so it is in the library"
        if any(group.name == self.library for group in named):
            self.library = f"{self._project}_rest"
        headers = () if rest else self._header_library()
        if rest or headers:
            yield Group(self.library, "library", tuple(rest), headers=headers)

    def _header_library(self) -> tuple[str, ...]:
        """The headers of a library without sources: in `include/`, in the project's folder, or all."""
        files, sources = self._scan.files, self._symbols.exports
        public = tuple(path for path in files if path.startswith("include/") and path not in sources)
        own = tuple(path for path in files if path.startswith(f"{self._project}/"))
        if public or (own and sources.keys().isdisjoint(own)):
            return public or own
        return () if sources else tuple(files)

    def _executables(self, starts: dict[str, TargetType], owned: dict[str, list[str]]) -> Iterator[Group]:
        runners = self._test_runners(starts)
        stems = target_names.program_stems([path for path in starts if path not in runners.values()])
        outputs = target_names.outputs(stems.values())
        for path, stem in stems.items():
            kind, sources = starts[path], [path, *owned[path]]
            self.placements[path] = f"each {kind} is a target of its own"
            if path in runners:
                sources.append(runners[path])
                self.placements[runners[path]] = "it has the main for the test cases in its folder"
            name = target_names.from_path(self._project, stem)
            yield Group(name, kind, tuple(sorted(sources)), (path,), None, outputs[stem])

    def _test_runners(self, starts: dict[str, TargetType]) -> dict[str, str]:
        """For tests without a `main`, the one file in or above their folder with only the framework's."""
        files, facts = self._scan.files, self._scan.tree.facts
        runners = defaultdict(list)
        for path in starts:
            runs_cases = b"RUN_ALL_TESTS(" in facts[path].mentions or any(
                macro.startswith(("CATCH_CONFIG_", "DOCTEST_CONFIG_IMPL", *BOOST_MAIN))
                for macro in facts[path].macros
            )
            if files[path].has_main and runs_cases and not facts[path].has_test_cases:
                runners[folder_of(path)].append(path)
        nearest = {
            path: next((runners[folder] for folder in ancestors(folder_of(path)) if folder in runners), [])
            for path, kind in starts.items()
            if kind == "test" and not files[path].has_main
        }
        return {
            path: near[0]
            for path, near in nearest.items()
            if len(near) == 1
            if folder_of(near[0]) == folder_of(path) or naming.test_folder(naming.parse(near[0]))
        }

    def _support_groups(self, loose: list[str], program_sources: list[str]) -> Iterator[Group]:
        """Helpers of tests stay out of the library, unless code that is no test includes their headers."""
        tree = self._scan.tree
        folders = {path: naming.test_folder(naming.parse(path)) for path in loose}
        product = tree.includes.reach([*program_sources, *(path for path in loose if folders[path] is None)])
        by_folder = defaultdict(list)
        for path, folder in folders.items():
            if folder is not None and product.isdisjoint(headers_of(path, tree, self._symbols)):
                by_folder[folder].append(path)
                self.placements[path] = "it supports tests, so only they link it"
        for folder, sources in by_folder.items():
            name = target_names.from_path(self._project, f"{folder}/test-support".lstrip("/"))
            self.support_folders[name] = folder
            yield Group(name, "support", tuple(sources))


def _without_embedded(group: Group, definitions: Definitions) -> Group:
    """A program that includes a source does not compile it a second time."""
    embedded = {path for entry in group.entries for path in definitions.embedded[entry]}
    return group._replace(sources=tuple(path for path in group.sources if path not in embedded))


def _suggested_type(sources: list[str], starts: dict[str, TargetType]) -> TargetType:
    """Tests that lie among other sources do not make those a test."""
    only_for_tests = all(
        path in starts or naming.test_folder(naming.parse(path)) is not None for path in sources
    )
    return next((kind for kind in starts.values() if kind != "test" or only_for_tests), "library")


def is_library(group: Group) -> bool:
    return group.type in LIBRARY_TYPES
