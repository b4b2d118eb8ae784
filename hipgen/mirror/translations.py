"""Gives each file of a project the context that its translation needs, and translates it."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from hipgen.base.graph import Graph
from hipgen.cxx.source import Source
from hipgen.mirror.renames import Renames
from hipgen.plan.model import Target
from hipgen.plan.project import Project
from hipgen.port.context import Context, Threshold, may_bring_cuda_h
from hipgen.port.declared_spaces import DeclaredSpaces
from hipgen.port.older_branches import Guard, decide, in_question
from hipgen.port.translator import Translation, Translator

Topics = tuple[str, ...]
Lowered = Mapping[str, frozenset[Threshold]]


class Translations:
    """The report and the mirror share one, so that a file is translated once for both."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._contexts: dict[str, Context] = {}
        self._kept: dict[str, tuple[bytes, Topics]] = {}

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.project.scan.table, self.project.scan.destination)

    @cached_property
    def renames(self) -> Renames:
        return Renames(self.project)

    def use(self, lowered: Lowered) -> None:
        """For a process that has no plan: another's decision, or a guess at it."""
        for path in self.undecided:
            if path in self._contexts and self._contexts[path].lowered != lowered[path]:
                del self._contexts[path]
                self._kept.pop(path, None)
        self.lowered = lowered

    def guess_lowered(self) -> Lowered:
        """What each file would decide alone, which is mostly what its targets decide."""
        return {path: decide(guards) for path, guards in self.undecided.items()}

    def context(self, path: str) -> Context:
        if path not in self._contexts:
            scan = self.project.scan
            mapped = self.project.settings.rocm.header_mappings
            own = {edge.spelling for edge in scan.tree.edges[path] if edge.path}
            self._contexts[path] = Context(
                is_hip=scan.kind_of(path) == "hip",
                own_names=scan.tree.own_names[path],
                # One header of the tree may be mapped to another.
                own_headers=frozenset(each for each in own if mapped.get(each) not in own),
                sees_cuda_h=not scan.tree.facts[path].names_cuda_version or path in self._beside_cuda_h,
                lowered=self.lowered[path] if path in self.undecided else frozenset(),
                declared_spaces=self.declared_spaces(path),
                symbols=self._symbols.intersection(scan.tree.facts[path].constants),
            )
        return self._contexts[path]

    def declared_spaces(self, path: str) -> frozenset[DeclaredSpaces]:
        """The device functions of its headers that a file may define, going by their names."""
        scan = self.project.scan
        facts, file = scan.tree.facts[path], scan.files.get(path)
        if not self._declaring.get(path) or not file or not (file.device or file.role == "header"):
            return frozenset()
        names = {name.rpartition("::")[2].encode() for name in (*facts.exports, *facts.inlines)}
        declared = (
            each
            for header in self._declaring[path] - {path}
            for each in scan.tree.facts[header].declared_spaces
        )
        # The scan keeps no names of operators.
        return frozenset(
            each for each in declared if each[1] in names or (file.device and each[1].startswith(b"operator"))
        )

    @cached_property
    def _symbols(self) -> frozenset[str]:
        return frozenset(name for facts in self.project.scan.tree.facts.values() for name in facts.symbols)

    @cached_property
    def _declaring(self) -> Mapping[str, frozenset[str]]:
        """For each file, the headers in its reach that declare device functions."""
        tree = self.project.scan.tree
        return tree.includes.gather(
            {path: [path] for path, facts in tree.facts.items() if facts.declared_spaces}
        )

    def translate(self, path: str, source: bytes) -> tuple[bytes, Topics]:
        """The text, line for line, and the compatibility headers that it needs."""
        if path in self._kept:
            return self._kept.pop(path)
        translation = self.translator.translate(source, self.context(path))
        return self.renames.apply(path, translation.text), tuple(sorted(translation.topics))

    def examine(self, path: str, source: Source, translator: Translator) -> Translation:
        """For the report, whose translator may aim at other GPUs. The text is kept for `translate`."""
        translation = translator.translate(source, self.context(path))
        self._kept[path] = self.renames.apply(path, translation.text), tuple(sorted(translation.topics))
        return translation

    def with_translated_defines(self, target: Target) -> Target:
        """A macro's value becomes a part of the source, so ROCm must get it translated too."""
        if target.backend != "rocm":
            return target

        def translated(words: tuple[str, ...], prefix: str = "") -> tuple[str, ...]:
            return tuple(
                self._translate_define(word)[0] if word.startswith(prefix) else word for word in words
            )

        return dataclasses.replace(
            target,
            defines=translated(target.defines),
            device_flags=translated(target.device_flags, "-D"),
            nvidia_flags=translated(target.nvidia_flags, "-D"),
            host_flags=translated(target.host_flags, "-D"),
            sources=tuple(
                each._replace(
                    flags=translated(each.flags, "-D"), nvidia_flags=translated(each.nvidia_flags, "-D")
                )
                for each in target.sources
            ),
            interface=target.interface
            and target.interface._replace(defines=translated(target.interface.defines)),
        )

    def translated_define(self, define: str) -> str:
        return self._translate_define(define)[0]

    def _translate_define(self, define: str) -> tuple[str, frozenset[str]]:
        """Most values are numbers, for which no translator needs to be made."""
        has_words = any(map(str.isalpha, define.partition("=")[2]))
        return self.translator.translate_define(define) if has_words else (define, frozenset())

    @cached_property
    def topics_of_defines(self) -> frozenset[str]:
        """What the values of the settings' macros need, in whichever source they are expanded."""
        defines = _defines_in(dataclasses.asdict(self.project.settings))
        return frozenset().union(*(self._translate_define(define)[1] for define in defines))

    @cached_property
    def _beside_cuda_h(self) -> set[str]:
        """The files of the units that may include <cuda.h>, and those that no source of the tree includes."""
        scan = self.project.scan
        bringers = {
            path: [True]
            for path, edges in scan.tree.outside_includes.items()
            if any(may_bring_cuda_h(each.spelling) for each in edges)
        }
        graph = scan.tree.includes
        bringing = graph.gather(bringers)
        sources = {path for path, file in scan.files.items() if file.role != "header"}
        return graph.reach(path for path in sources if bringing[path]) | (
            graph.edges.keys() - graph.reach(sources)
        )

    @cached_property
    def undecided(self) -> Mapping[str, list[Guard]]:
        """The files whose `#if` lines may take an older branch, which depends on the plan's targets."""
        facts = self.project.scan.tree.facts
        guards = {
            path: [Guard._make(each) for each in found.guards]
            for path, found in facts.items()
            if found.guards
        }
        wished = in_question([guard for found in guards.values() for guard in found])
        return {
            path: found
            for path, found in guards.items()
            if any(wished.intersection(each.thresholds) for each in found)
        }

    @cached_property
    def lowered(self) -> Lowered:
        """The files of one target decide together, and so do those of targets that share such a file."""
        if not self.undecided:
            return {}
        reached = self.project.scan.tree.includes.gather({path: [path] for path in self.undecided})
        joined: dict[str, list[str]] = defaultdict(list, {path: [] for path in self.undecided})

        def join(one: str, other: str) -> None:
            joined[one].append(other)
            joined[other].append(one)

        targets = self.project.plan.on("rocm")
        held = {
            target.name: set().union(*{reached[each.path] for each in target.sources}) for target in targets
        }
        for target in targets:
            for path in held[target.name]:
                join(f"/{target.name}", path)
            for library in target.depends:
                if held.get(library):
                    join(f"/{target.name}", f"/{library}")
        found: dict[str, frozenset[Threshold]] = {}
        for component in Graph(joined).components():
            paths = [path for path in component if path in self.undecided]
            found |= dict.fromkeys(paths, decide(guard for path in paths for guard in self.undecided[path]))
        return found


def _defines_in(setting: object, key: str = "") -> Iterator[str]:
    """Those of every table of the settings, however deep."""
    if isinstance(setting, dict):
        for name, value in setting.items():
            yield from _defines_in(value, name)
    elif isinstance(setting, tuple):
        for value in setting:
            yield from _defines_in(value, key)
    elif isinstance(setting, str) and (
        key == "defines" or (key.endswith("flags") and setting.startswith("-D"))
    ):
        yield setting
