"""A source with all that it may include, found as the compiler finds it, and translated together."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hipgen.base.graph import Graph
from hipgen.catalog.torch_headers import holds_installed_torch
from hipgen.compile.command import CompileCommand, HipCompiler, Insertion
from hipgen.compile.records import FileOutline, Names, Prototype, StoredFinding, StoredInclude, Surroundings
from hipgen.compile.store import Store

_INSTALLED = ("/usr/local/include", "/usr/include")
_ROCM = ("hip", "roc", "hsa/", "miopen/", "rccl", "thrust/")
_TEMPLATE_LIBRARIES = ("thrust/", "cub/", "cuda/")
# These two only spare the translator the defines that cannot concern it.
_MAY_CHOOSE_HIP = re.compile(r"\w*(?:HIP|ROCM|GFX|AMDGCN)")
_MAY_NAME_CUDA = re.compile(r'[^=]*=[^"\n]*[A-Za-z][^\n]*(?<!\\)')


def is_installed(path: str) -> bool:
    """Whether it lies in the folders where every compiler looks for headers."""
    return f"{path}/".startswith(tuple(f"{folder}/" for folder in _INSTALLED))


class TranslatedFile(NamedTuple):
    spellings: list[str]  # each path by which the compiler may open it; the first is its name in messages
    real_path: str
    source: bytes
    text: bytes
    is_changed: bool
    topics: Names
    findings: tuple[StoredFinding, ...]


class _File(NamedTuple):
    spellings: list[str]
    source: bytes
    outline: FileOutline
    included: list[str]  # real paths
    own_headers: set[str]


def _with_insertions(text: bytes, insertions: Iterable[Insertion]) -> bytes:
    """In their order, since each place was named in the text that the earlier ones had left."""
    lines = text.splitlines(keepends=True)
    for _, line, column, added in insertions:
        lines[line - 1] = lines[line - 1][: column - 1] + added + lines[line - 1][column - 1 :]
    return b"".join(lines)


class Unit:
    """Includes are followed on both sides of every `#if`, so a unit may hold files that go unread."""

    def __init__(self, command: CompileCommand, compiler: HipCompiler, store: Store) -> None:
        self._command, self._store = command, store
        switches = tuple(sorted(each for each in command.defines if _MAY_CHOOSE_HIP.match(each)))
        release = ".".join(compiler.rocm_version.split(".")[:2])
        self._around = Surroundings(release, compiler.architectures, switches, command.takes_hip_branches)
        self._sees_cuda_h = False
        self._unread: set[str] = set()
        named = [
            each
            for each in (*command.include_folders, *command.system_folders)
            if each not in _INSTALLED and not holds_installed_torch(command.absolute(each))
        ]
        # Installed libraries such as GLM and Eigen have branches for nvcc. For a host file they need no
        # translation: CUDA's headers in the toolkit serve them.
        if command.language == "cuda":
            self._angled = (*named, *_INSTALLED)
        else:
            self._angled = tuple(folder for folder in named if not is_installed(folder))
        self._quoted = (*command.quote_folders, *self._angled)
        self._files: dict[str, _File] = {}
        self._real_paths: dict[str, str] = {}  # by the absolute path without `..`
        self._exists: dict[str, bool] = {}
        self.computing: dict[str, None] = {}  # the files with an include that a macro spells
        self.uses_templates = False
        forced = [self.find_forced(name) for name in command.forced_includes]
        self._main = self._add(command.source)
        # The source sees what the forced includes define, as if it began with them.
        self._files[self._main].included.extend(self._add(path) for path in forced if path)

    def find_forced(self, name: str) -> str | None:
        return next(self._matches(StoredInclude(name), ("", *self._quoted)), None)

    def add_unseen(self, paths: Iterable[str]) -> bool:
        """Take in the files of the project that the preprocessor read, and say whether any was new."""
        before = len(self._real_paths)
        beside = [os.path.dirname(file.spellings[0]) for file in self._files.values()]
        folders = tuple({os.path.join(self._key(folder), "") for folder in (*self._quoted, *beside)})
        # These hold the toolchain's headers too, which the preprocessor lists with all others.
        folders = tuple(
            each
            for each in folders
            if not is_installed(each) and not self._is_file(f"{each}hip/hip_version.h")
        )
        near = [os.path.dirname(path) for path in self.computing]
        for listed in paths:
            # A compiler that reads a copy of the unit misses a neighbour, and lists its bare name.
            for path in [listed] if self._is_file(listed) else self._matches(StoredInclude(listed), near):
                if self._key(path) not in self._real_paths and self._key(path).startswith(folders):
                    self._files[self._main].included.append(self._add(path))
        return len(self._real_paths) > before

    def headers_with_own_names(self) -> set[str]:
        naming = (path for path, file in self._files.items() if file.outline.defined or file.outline.declared)
        return set(naming) - {self._main}

    def disregard_names_of_unread(self, read: Sequence[str]) -> bool:
        """A header for another vendor may define CUDA's names behind an `#if`. Says whether one does."""
        if read:
            self._unread = self.headers_with_own_names() - {
                self._real_paths.get(self._key(each)) for each in read
            }
        return bool(self._unread)

    def translate(self) -> list[TranslatedFile]:
        """The source comes first."""
        own = self._own_names()
        # Guards that test the same thing take the same side throughout the unit.
        guards = sorted({guard for file in self._files.values() for guard in file.outline.guards})
        lowered = (
            self._store.remember(("lowered", guards), lambda: self._store.porter.lowered(guards))
            if guards
            else ()
        )
        declaring = self._declaring_headers()
        symbols = tuple(sorted({name for file in self._files.values() for name in file.outline.symbols}))
        translated = []
        for path, file in self._files.items():
            around = self._around._replace(
                own_names=tuple(sorted(own.get(path, ()))),
                own_headers=tuple(sorted(file.own_headers)),
                # Units share a header's translation unless it depends on what they differ in.
                sees_cuda_h=self._sees_cuda_h or b"CUDA_VERSION" not in file.source,
                lowered=lowered if file.outline.guards else (),
                prototypes=self._prototypes(file, declaring.get(path, frozenset()) - {path}),
                symbols=symbols if b"__constant__" in file.source else (),
            )
            text, topics, findings = self._store.translate(file.source, around)
            if insertions := [each for each in self._command.insertions if each.real_path == path]:
                text = _with_insertions(text or file.source, insertions)
            translated.append(
                TranslatedFile(
                    file.spellings, path, file.source, text or file.source, bool(text), topics, findings
                )
            )
        return translated

    def _declaring_headers(self) -> dict[str, Names]:
        """For each file, the headers in its reach that declare device functions."""
        labels = {path: [path] for path, file in self._files.items() if file.outline.prototypes}
        return self._graph().gather(labels) if labels and self._command.language == "cuda" else {}

    def _prototypes(self, file: _File, headers: Names) -> tuple[Prototype, ...]:
        declared = {each for header in headers for each in self._files[header].outline.prototypes}
        # An operator's name may be spelled with spaces.
        return tuple(sorted(each for each in declared if each[1] in file.source or b"operator" in each[1]))

    def _graph(self) -> Graph:
        return Graph({path: file.included for path, file in self._files.items()})

    def translate_defines(self) -> tuple[tuple[str, ...], Names]:
        """A macro's value may name something of CUDA's, as in `-DSTREAM=cudaStreamPerThread`."""
        results = [self._translate_define(define) for define in self._command.defines]
        return tuple(define for define, _ in results), frozenset[str]().union(*(each for _, each in results))

    def _translate_define(self, define: str) -> tuple[str, Names]:
        if not _MAY_NAME_CUDA.fullmatch(define):
            return define, frozenset()
        store = self._store
        return store.remember(("define", define), lambda: store.porter.translate_define(define, self._around))

    def includes_of(self, text: bytes) -> list[str]:
        return [include.spelling for include in self._store.outline(text, self._around).includes]

    def _own_names(self) -> dict[str, Names]:
        """A file sees the names of what it includes, and those that all of its includers see.

        A function that a header declares is the project's too: another unit defines it, and both must
        keep one spelling. One that only the source declares is taken for CUDA's.
        """
        labels = {
            path: file.outline.defined | (frozenset() if path == self._main else file.outline.declared)
            for path, file in self._files.items()
            if path not in self._unread
        }
        if not any(labels.values()):
            return {}
        from hipgen.port.ownership import visible_names

        graph = self._graph()
        return visible_names({path: sorted(names) for path, names in labels.items() if names}, graph, graph)

    def _add(self, first: str) -> str:
        """Read a file and all that it includes, and give its real path."""
        waiting = [first] if self._open(first) else []
        while waiting:
            path = waiting.pop()
            file = self._files[self._real_paths[self._key(path)]]
            for include in file.outline.includes:
                if not include.spelling and not is_installed(path):
                    self.computing[path] = None
                resolved = self._resolve(path, include)
                self.uses_templates |= include.spelling.startswith(_TEMPLATE_LIBRARIES) and not resolved
                self._sees_cuda_h |= include.may_bring_cuda_h and not resolved
                for found in resolved:
                    if self._open(found):
                        waiting.append(found)
                    file.included.append(self._real_paths[self._key(found)])
                    if include.is_cudas:
                        file.own_headers.add(include.spelling)
        return self._real_paths[self._key(first)]

    def _open(self, path: str) -> bool:
        """Says whether the path is new. A file behind a link has several, each with its own neighbours."""
        key = self._key(path)
        is_new = key not in self._real_paths
        if is_new:
            self._real_paths[key] = real = os.path.realpath(self._command.absolute(path))
            if real not in self._files:
                with open(self._command.absolute(path), "rb") as file:
                    source = file.read()
                outline = self._store.outline(source, self._around)
                self._files[real] = _File([], source, outline, [], set())
        spellings = self._files[self._real_paths[key]].spellings
        if path not in spellings:
            spellings.append(path)
        return is_new

    def _resolve(self, includer: str, include: StoredInclude) -> list[str]:
        if not include.spelling:
            return []
        folders = self._angled if include.is_angled else (os.path.dirname(includer), *self._quoted)
        matches = self._matches(include, folders)
        if include.is_next:
            return [path for path in matches if self._key(path) != self._key(includer)]
        return list(islice(matches, 1))

    def _matches(self, include: StoredInclude, folders: Iterable[str]) -> Iterator[str]:
        for folder in folders:
            path = os.path.join(folder, include.spelling)
            if self._is_file(path) and not self._is_toolchains(include, folder):
                yield path

    def _is_toolchains(self, include: StoredInclude, folder: str) -> bool:
        """The headers of ROCm and of the C library are never translated, whatever folder they share."""
        is_vendors = include.is_cudas or include.spelling.startswith(_ROCM)
        if folder.rstrip("/") in _INSTALLED:
            return is_vendors or include.is_systems or "/" not in include.spelling
        return is_vendors and self._is_file(os.path.join(folder, "hip/hip_version.h"))

    def _is_file(self, path: str) -> bool:
        if path not in self._exists:
            self._exists[path] = os.path.isfile(self._command.absolute(path))
        return self._exists[path]

    def _key(self, path: str) -> str:
        return os.path.normpath(self._command.absolute(path))
