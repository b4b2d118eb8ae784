"""Gives every file its kind and role: the settings first, then its name, then its content."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import BACKENDS
from hipgen.catalog.libraries import Catalog
from hipgen.catalog.names import NameTable
from hipgen.scan import naming
from hipgen.scan.branches import ALWAYS, MAYBE
from hipgen.scan.cases import is_framework_header
from hipgen.scan.files_with_tests import find_files_with_tests
from hipgen.scan.included_sources import IncludedSources
from hipgen.scan.naming import FileName, Kind, Role
from hipgen.scan.tree import Tree
from hipgen.settings.model import Settings

Class = TypeVar("Class", Kind, Role)
_KINDS: tuple[Kind, ...] = ("cpu", "cuda", "hip")
_ROLES: tuple[Role, ...] = ("header", "source", "program", "test")


class ClassifiedFile(NamedTuple):
    path: str
    kind: Kind
    role: Role
    kind_reason: str
    role_reason: str
    has_main: bool
    device: bool  # the GPU compiler compiles it, not the host compiler


class Classifier:
    def __init__(self, tree: Tree, settings: Settings, table: NameTable, catalog: Catalog) -> None:
        self._tree, self._table, self._catalog = tree, table, catalog
        self._kinds, self._roles = _patterns(settings, _KINDS), _patterns(settings, _ROLES)
        self._device = Patterns(settings.classify.device)
        self._is_literal = not settings.infer_targets
        self._listed = {line for target in settings.targets.values() for line in target.sources}
        self._apis: dict[str, tuple[str, ...]] = {}
        self._direct = {path: dict(self._evidence(path)) for path in tree.facts}
        self._reached = tree.certain_includes.gather(
            {path: uses for path, uses in self._direct.items() if uses}
        )
        self._defined = {
            *(macro for facts in tree.facts.values() for macro in facts.macros),
            *(define.partition("=")[0] for define in settings.all_defines()),
            *map(settings.backend_define, BACKENDS),
        }
        self.with_tests = find_files_with_tests(tree)
        self._included = IncludedSources(tree, self.with_tests.cases, self._may_be_on)

    def classify(self, path: str) -> ClassifiedFile:
        name = naming.parse(path)
        kind, kind_reason = (
            _configured(self._kinds, path) or naming.kind_by_name(name) or self._kind(path, name)
        )
        is_stated = _configured(self._kinds, path) is not None
        if kind == "cpu" and not is_stated and path in self._device and naming.is_source(path):
            kind, kind_reason = "cuda", "the setting classify.device matches it"
        guard = self._tree.facts[path].main_guard
        # A switch that nothing sets hides a `main` only in a file that has something else to offer.
        has_main = guard is not None and (self._may_be_on(guard) or not self._tree.facts[path].exports)
        role, role_reason = _configured(self._roles, path) or self._role(path, name, has_main)
        by_content = "device" in self._reached[path] and not self._is_literal
        by_language = kind == "hip" or "cu" in name.extensions or by_content
        device = kind != "cpu" and ((by_language and name.extensions != ("c",)) or path in self._device)
        return ClassifiedFile(
            path, kind, role, kind_reason, role_reason, has_main or role == "program", device
        )

    def _may_be_on(self, guard: str) -> bool:
        return guard in (ALWAYS, MAYBE) or guard in self._defined

    def _api_of(self, spelling: str) -> tuple[str, ...]:
        """Which of `cuda`, `hip` and `device` an include from outside the tree is evidence of."""
        if spelling not in self._apis:
            library = self._catalog.of_header(spelling)
            if library and "cpu" not in library.backends:
                api = "cuda" if "cuda" in library.backends else "hip"
                self._apis[spelling] = (api, "device") if library.device else (api,)
            else:
                self._apis[spelling] = () if self._table.header(spelling) is None else ("cuda",)
        return self._apis[spelling]

    def _evidence(self, path: str) -> Iterator[tuple[str, str]]:
        """What the file itself shows outside any `#if`, the most telling last."""
        facts, own = self._tree.facts[path], self._tree.own_names[path]
        if facts.device_code:
            yield "device", f"has device code ({facts.device_code})"
        for api, names in (("cuda", facts.cuda_names), ("hip", facts.hip_names)):
            used = next((name for name in names if name not in own and name not in facts.macros), "")
            if used and used not in facts.exports:
                yield api, f"uses {used}"
        for edge in reversed(self._tree.outside_includes[path]):
            for api in self._api_of(edge.spelling) if edge.guard == ALWAYS else ():
                yield api, f"includes <{edge.spelling}>"

    def _kind(self, path: str, name: FileName) -> tuple[Kind, str]:
        direct, reached = self._direct[path], self._reached[path]
        if "hip" in direct and "cuda" not in direct:
            return "hip", f"it {direct['hip']}, and no CUDA API"
        if "cuda" in reached:
            return "cuda", self._trace(path, "cuda")
        if "hip" in reached:
            return "hip", self._trace(path, "hip")
        if "device" in reached:
            return "cuda", self._trace(path, "device")
        facts = self._tree.facts[path]
        maybe = facts.maybe_cuda or facts.maybe_device_code
        if maybe or any("cuda" in self._api_of(edge.spelling) for edge in self._tree.outside_includes[path]):
            hint = next((folder for folder in name.folders if folder in ("gpu", "cuda")), "")
            if hint:
                return "cuda", f"it uses CUDA under an #if, and is in a {hint}/ folder"
            return "cpu", "it uses CUDA only under an #if or in macros"
        return "cpu", "neither its name nor its content speaks of a GPU"

    def _trace(self, path: str, api: str) -> str:
        if api in self._direct[path]:
            return f"it {self._direct[path][api]}"
        via = next(
            included
            for included in self._tree.certain_includes.edges[path]
            if api in self._reached[included] and included != path
        )
        how = self._direct[via].get(api, f"uses {'HIP' if api == 'hip' else 'CUDA'} through its includes")
        return f"it includes {via}, which {how}"

    def _role(self, path: str, name: FileName, has_main: bool) -> tuple[Role, str]:
        if not naming.is_source(path):
            return "header", "its extension is a header's" if naming.is_code(path) else "it is included"
        if name.extensions[-1] in ("hip", "cu") and (self._tree.facts[path].is_script or name.is_makefile):
            return "header", "it is not C++, whatever its extension, so nothing compiles it"
        is_listed = self._is_literal and f"/{path}" in self._listed
        if path in self._included.includers and not has_main and not is_listed:
            why_compiled = self._included.why_compiled_too(path)
            if why_compiled:
                return "source", why_compiled
            return "header", f"{min(self._included.includers[path])} includes it, and it has no main"
        if name.is_test:
            return "test", "its name ends in _test"
        if path in self.with_tests.cases and (
            naming.test_folder(name) is not None or self._tests(path, name)
        ):
            return "test", "it has test cases"
        if naming.test_folder(name) is not None:
            if has_main:
                return "test", "it is named or placed like a test, and has a main"
            return "source", "it supports tests: it is named or placed like one, without a main or test cases"
        return ("program", "it has a main") if has_main else ("source", "it has no main")

    def _tests(self, path: str, name: FileName) -> bool:
        """A source that offers functions through a header of its own stays one, whatever else it has."""
        tree = self._tree
        if path not in self.with_tests.framework:
            return False
        if any(edge.guard == ALWAYS and is_framework_header(edge.spelling) for edge in tree.edges[path]):
            return True
        has_header = any(naming.parse(each).base == name.base for each in tree.includes.edges[path])
        return not (has_header and tree.facts[path].exports)


def _patterns(settings: Settings, classes: Iterable[Class]) -> dict[Class, Patterns]:
    return {name: Patterns(lines) for name in classes if (lines := getattr(settings.classify, name))}


def _configured(patterns: Mapping[Class, Patterns], path: str) -> tuple[Class, str] | None:
    for name, matching in patterns.items():
        if path in matching:
            return name, f"the setting classify.{name} matches it"
    return None
