"""Which sources a backend compiles, and why not the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import chain

from hipgen.base.patterns import Patterns
from hipgen.catalog.backends import Backend
from hipgen.catalog.libraries import Catalog
from hipgen.plan.alternatives import gpu_alternatives, hip_twins
from hipgen.plan.definitions import Definitions
from hipgen.plan.groups import is_library
from hipgen.plan.model import Condition, Group, Omission
from hipgen.plan.symbols import Symbols
from hipgen.plan.usage import Usage
from hipgen.scan import Scan, naming
from hipgen.settings.model import Settings

_KINDS = {"cpu": ("cpu",), "cuda": ("cpu", "cuda"), "rocm": ("cpu", "cuda", "hip")}
NO_MIOPEN_TWIN = Omission("no-twin", "ROCm has no cuDNN, and no _miopen file replaces it")


class Availability:
    """`left_out` has a reason for each source that is never compiled; `conditions` leave it to CMake."""

    def __init__(
        self,
        backend: Backend,
        groups: Sequence[Group],
        scan: Scan,
        settings: Settings,
        catalog: Catalog,
        usage: Usage,
        symbols: Symbols,
        definitions: Definitions,
        foreign: Mapping[str, Omission],
    ) -> None:
        self._backend, self._groups, self._symbols = backend, groups, symbols
        self._library_sources = [path for group in groups if is_library(group) for path in group.sources]
        files = [scan.files[path] for path in symbols.exports]
        reasons = {
            file.path: Omission("kind", f"its kind is {file.kind}")
            for file in files
            if file.kind not in _KINDS[backend]
        }
        conditional: dict[Condition, set[str]] = defaultdict(set)
        for exclusion in settings.gpu(backend).exclude if backend != "cpu" else ():
            patterns = Patterns(exclusion.paths)
            matched = {file.path for file in files if file.path in patterns}
            if exclusion.below:
                conditional[Condition(min_version=exclusion.below)] |= matched
            else:
                because = f": {exclusion.reason}" if exclusion.reason else ""
                excluded = Omission("excluded", f"{backend}.exclude matches it{because}")
                reasons = dict.fromkeys(matched, excluded) | reasons
        for name, switch in settings.options.items():
            patterns = Patterns(switch.sources)
            conditional[Condition(option=name)] |= {file.path for file in files if file.path in patterns}
        self.replaced: dict[str, str] = {}
        if backend == "rocm":
            self.replaced = dict(hip_twins([file for file in files if file.path not in reasons]))
            for file in files:
                if file.kind == "cuda" and naming.parse(file.path).suffix == "_cudnn":
                    reasons.setdefault(file.path, NO_MIOPEN_TWIN)
            reasons |= {
                path: Omission("twin", f"{twin} replaces it", twin) for path, twin in self.replaced.items()
            }
        for file in files:
            if usage.needs_windows[file.path] and file.path not in reasons:
                conditional[Condition(windows=True)].add(file.path)
            for key in usage.required[file.path] if file.path not in reasons else ():
                library = catalog.on(backend, key)
                if (library or catalog[key]).optional:
                    conditional[Condition(library=(library or catalog[key]).key)].add(file.path)
                elif library is None and backend == "cuda" and "cpu" not in catalog[key].backends:
                    reasons[file.path] = Omission("library", f"it needs {catalog[key].title}")
        if backend != "cpu" and settings.infer_targets:
            uncertain = set(reasons).union(foreign, *conditional.values())
            for path, other in gpu_alternatives(groups, uncertain, scan, definitions):
                self.replaced[path] = other
                reasons[path] = Omission("alternative", f"{other} replaces it", other)

        self._files = scan.files
        self._switched_on = symbols.behind(_switches(settings)) if backend != "cpu" else set()
        self.left_out, self.lost = self._with_dependents({**reasons, **foreign})
        self._switched_on = set()  # a call of what may be missing has an `#if` of its own
        self.conditions: dict[str, list[Condition]] = defaultdict(list)
        for condition, paths in sorted(conditional.items()):
            without, _ = self._with_dependents(self.left_out | dict.fromkeys(paths, Omission("excluded", "")))
            for path in without.keys() - self.left_out.keys():
                self.conditions[path].append(condition)

    def _with_dependents(self, reasons: Mapping[str, Omission]) -> tuple[dict[str, Omission], set[str]]:
        """Add the sources that could not be linked without those; also give what the libraries lose."""
        left_out = dict(reasons)
        lost, kept = self._drop_callers(self._library_sources, left_out, {}, set())
        for group in self._groups:
            if not is_library(group):
                self._drop_callers(group.sources, left_out, lost, kept)
        return left_out, set(lost)

    def _drop_callers(
        self,
        sources: Collection[str],
        left_out: dict[str, Omission],
        lost_in_libraries: Mapping[str, str],
        kept_in_libraries: Container[str],
    ) -> tuple[dict[str, str], set[str]]:
        """Gives the functions that these sources lose, each with a file that had it, and those they keep."""
        exports = self._symbols.exports
        # A twin may define its functions through macros, so it is trusted with all that it replaces.
        absent = [path for path in sources if self.replaced.get(path, path) in left_out]
        present = [path for path in sources if path not in left_out]
        definitions = Counter(chain.from_iterable(map(exports.__getitem__, set(sources).difference(absent))))
        lost: dict[str, str] = {}
        inherited = lost_in_libraries
        while True:
            gone = {
                name: path
                for path in absent
                for name in exports[path]
                if not definitions[name] and name not in kept_in_libraries
            }
            lost |= gone
            absent = []
            for path in self._symbols.may_call(present, gone) if not inherited else present:
                is_on = path in self._switched_on
                candidates = self._symbols.candidates(path, also_conditionally=is_on)
                missing = {name for name in inherited.keys() & candidates if not definitions[name]}
                missing |= gone.keys() & candidates
                name = self._symbols.called(path, missing)
                if is_on and not name:  # calls of CPU code may be in the `#else`
                    on_gpu = {
                        each
                        for each in missing
                        if self._files[gone.get(each) or inherited[each]].kind != "cpu"
                    }
                    name = self._symbols.called(path, on_gpu, also_conditionally=True)
                if name:
                    definer = gone.get(name) or inherited[name]
                    left_out[path] = Omission(
                        "calls", f"it calls {name}, which only {definer} defines", definer
                    )
                    absent.append(path)
            if not absent:
                return lost, definitions.keys() - lost.keys()
            for path in absent:
                definitions.subtract(exports[path])
            present, inherited = [path for path in present if path not in left_out], {}


def _switches(settings: Settings) -> set[str]:
    """The macros that the settings turn on for both GPU backends."""
    both = set(settings.cuda.defines) & set(settings.rocm.defines)
    return {define.partition("=")[0] for define in both if not define.endswith("=0")}
