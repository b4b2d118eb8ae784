"""What a plan consists of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hipgen.base.diagnostics import Diagnostic
from hipgen.catalog.backends import Backend
from hipgen.settings.model import Strings, TargetSettings

# `support` is a library of helpers that only tests link, and that is not installed.
# `kernels` is a file of device code that a program loads.
TargetType = Literal["library", "support", "program", "test", "module", "kernels"]
LIBRARY_TYPES = ("library", "support")


class Group(NamedTuple):
    """Sources that belong together, whatever the backend. A group gives up to one target a backend."""

    name: str
    type: TargetType
    sources: Strings
    entries: Strings = ()  # those with the `main`, the test cases or the module; without one, no target
    settings: TargetSettings | None = None
    output: str = ""  # a program's path below bin/
    headers: Strings = ()  # those of an inferred library that has no sources


class Condition(NamedTuple):
    """Something that only CMake can tell: a library was found, an option is on, and so on."""

    library: str = ""
    min_version: str = ""
    windows: bool = False
    option: str = ""


class TargetSource(NamedTuple):
    path: str
    device: bool
    conditions: tuple[Condition, ...] = ()
    include_dirs: Strings = ()  # before the target's, where those would give it the wrong header
    flags: Strings = ()  # for this source alone
    nvidia_flags: Strings = ()  # in their place, where nvcc compiles HIP
    part: str = ""  # the target that builds it for the users who link only some of its library


class Omission(NamedTuple):
    """Why a backend does not compile a source."""

    cause: Literal[
        "kind", "excluded", "twin", "alternative", "no-twin", "library", "foreign", "failed", "calls"
    ]
    text: str
    because_of: str = ""  # the source that replaces it, or that has what it calls


class Need(NamedTuple):
    """Why a library is linked. One that is not `required` is linked if it is found."""

    library: str
    required: bool
    path: str
    line: int


class Interface(NamedTuple):
    """What the users of a library get."""

    headers: Strings
    root: str  # the folder that installed headers are relative to
    include_dirs: Strings
    defines: Strings


@dataclass(frozen=True, kw_only=True)
class Target:
    name: str
    type: TargetType
    backend: Backend
    sources: tuple[TargetSource, ...]
    conditions: tuple[Condition, ...] = ()
    entry: str = ""  # the source with the `main`, the test cases or the module
    is_named: bool = False  # by the settings
    depends: Strings = ()  # every library or part of one that it links, users before what they use
    needs: tuple[Need, ...] = ()
    include_dirs: Strings = ()
    defines: Strings = ()
    device_flags: Strings = ()
    nvidia_flags: Strings = ()  # in place of those, where nvcc compiles HIP; empty if they are the same
    host_flags: Strings = ()
    link_flags: Strings = ()
    link_libraries: Strings = ()
    generated: Strings = ()  # the generated files that it compiles or includes
    asserts: bool = False
    shared: bool | None = None
    whole_archive: bool = True
    file_name: str = ""  # where it differs from what CMake would make of the name or of `output`
    standard: int = 17
    relocatable: bool = False
    output: str = ""
    args: Strings = ()
    interface: Interface | None = None


def linked_sources(targets: Iterable[Target]) -> Mapping[str, list[TargetSource]]:
    """The sources behind each name that can stand in a target's `depends`."""
    found = defaultdict(list)
    for target in targets:
        for source in target.sources:
            for name in filter(None, (target.name, source.part)):
                found[name].append(source)
    return found


class PlannedProbe(NamedTuple):
    backend: Backend
    define: str
    header: str
    symbol: str
    min_version: str
    library: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    targets: tuple[Target, ...]  # each after those that it depends on
    probes: tuple[PlannedProbe, ...]
    placements: Mapping[str, str]  # source -> why it is in its targets
    left_out: Mapping[Backend, Mapping[str, Omission]]  # by source
    diagnostics: tuple[Diagnostic, ...]
    clashes: tuple[Diagnostic, ...]  # all definitions that stand twice; `diagnostics` has only a few

    def on(self, backend: Backend) -> list[Target]:
        return [target for target in self.targets if target.backend == backend]

    def needs(self, backend: Backend) -> dict[str, Need]:
        """The libraries of one backend's targets, each with its strongest reason."""
        found: dict[str, Need] = {}
        for target in self.on(backend):
            for need in target.needs:
                if need.library not in found or need.required > found[need.library].required:
                    found[need.library] = need
        return dict(sorted(found.items()))
