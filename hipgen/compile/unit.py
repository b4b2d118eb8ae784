"""A source with all that it may include, found as the compiler finds it, and translated together."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hipgen.base.graph import Graph
from hipgen.compile.command import CompileCommand
from hipgen.compile.store import Store

if TYPE_CHECKING:
    from hipgen.compile.porting import Finding, Include, Names, Outline

_INSTALLED = ("/usr/local/include", "/usr/include")
_ROCM = ("hip", "roc", "hsa/", "miopen/", "rccl", "thrust/")
_OPERATING_SYSTEM = ("sys/", "bits/", "linux/", "asm", "gnu/", "net", "arpa/", "c++/")
# ROCm's twins of these libraries do not compile as C++14.
_NEED_CXX17 = ("thrust/", "cub/", "cuda/")


def is_installed(path: str) -> bool:
    """Whether it lies in the folders where every compiler looks for headers."""
    return f"{path}/".startswith(tuple(f"{folder}/" for folder in _INSTALLED))


class TranslatedFile(NamedTuple):
    spellings: list[str]  # each path by which the compiler may open it; the first is its name in messages
    real_path: str
    text: bytes
    is_changed: bool
    topics: Names
    findings: tuple[Finding, ...]


class _File(NamedTuple):
    spellings: list[str]
    source: bytes
    checksum: bytes
    outline: Outline
    included: list[str]  # real paths
    own_headers: set[str]


class Unit:
    """Includes are followed on both sides of every `#if`, so a unit may hold files that go unread."""

    def __init__(self, command: CompileCommand, store: Store) -> None:
        self._command, self._store = command, store
        named = [
            each for each in (*command.include_folders, *command.system_folders) if each not in _INSTALLED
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
        self.needs_cxx17 = False
        forced = [self.find_forced(name) for name in command.forced_includes]
        self._main = self._add(command.source)
        # The source sees what the forced includes define, as if it began with them.
        self._files[self._main].included.extend(self._add(path) for path in forced if path)

    def find_forced(self, name: str) -> str | None:
        return next(self._matches(name, ("", *self._quoted)), None)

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
            for path in [listed] if self._is_file(listed) else self._matches(listed, near):
                if self._key(path) not in self._real_paths and self._key(path).startswith(folders):
                    self._files[self._main].included.append(self._add(path))
        return len(self._real_paths) > before

    def translate(self) -> list[TranslatedFile]:
        """The source comes first."""
        own = self._own_names()
        return [self._translate(path, own.get(path, frozenset())) for path in self._files]

    def _translate(self, path: str, names: Names) -> TranslatedFile:
        file = self._files[path]
        headers = frozenset(file.own_headers)
        text, topics, findings = self._store.remember(
            ("translation", file.checksum, sorted(names), sorted(headers)),
            lambda: self._store.porter.translate(file.source, names, headers),
        )
        is_changed = text is not None
        return TranslatedFile(file.spellings, path, text or file.source, is_changed, topics, findings)

    def _own_names(self) -> dict[str, Names]:
        """A file sees the names of what it includes, and those that all of its includers see.

        A function that a header declares is the project's too: another unit defines it, and both must
        keep one spelling. One that only the source declares is taken for CUDA's.
        """
        labels = {
            path: file.outline[1] | (frozenset() if path == self._main else file.outline[2])
            for path, file in self._files.items()
        }
        if not any(labels.values()):
            return {}
        from hipgen.port.ownership import visible_names

        graph = Graph({path: file.included for path, file in self._files.items()})
        return visible_names({path: sorted(names) for path, names in labels.items() if names}, graph, graph)

    def _add(self, first: str) -> str:
        """Read a file and all that it includes, and give its real path."""
        waiting = [first] if self._open(first) else []
        while waiting:
            path = waiting.pop()
            file = self._files[self._real_paths[self._key(path)]]
            for include in file.outline[0]:
                self.needs_cxx17 |= include[0].startswith(_NEED_CXX17)
                if not include[0] and not is_installed(path):
                    self.computing[path] = None
                for found in self._resolve(path, include):
                    if self._open(found):
                        waiting.append(found)
                    file.included.append(self._real_paths[self._key(found)])
                    if include[3]:
                        file.own_headers.add(include[0])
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
                checksum = hashlib.sha256(source).digest()
                outline = self._store.outline(source)
                self._files[real] = _File([], source, checksum, outline, [], set())
        spellings = self._files[self._real_paths[key]].spellings
        if path not in spellings:
            spellings.append(path)
        return is_new

    def _resolve(self, includer: str, include: Include) -> list[str]:
        spelling, is_angled, is_next, is_cudas = include
        if not spelling:
            return []
        folders = self._angled if is_angled else (os.path.dirname(includer), *self._quoted)
        matches = self._matches(spelling, folders, is_cudas)
        if is_next:
            return [path for path in matches if self._key(path) != self._key(includer)]
        return [path for path in [next(matches, "")] if path]

    def _matches(self, spelling: str, folders: Iterable[str], is_cudas: bool = False) -> Iterator[str]:
        for folder in folders:
            path = os.path.join(folder, spelling)
            if self._is_file(path) and not self._is_toolchains(folder, spelling, is_cudas):
                yield path

    def _is_toolchains(self, folder: str, spelling: str, is_cudas: bool) -> bool:
        """The headers of ROCm and of the C library are never translated, whatever folder they share."""
        if folder.rstrip("/") in _INSTALLED:
            return is_cudas or "/" not in spelling or spelling.startswith((*_ROCM, *_OPERATING_SYSTEM))
        is_vendors = is_cudas or spelling.startswith(_ROCM)
        return is_vendors and self._is_file(os.path.join(folder, "hip/hip_version.h"))

    def _is_file(self, path: str) -> bool:
        if path not in self._exists:
            self._exists[path] = os.path.isfile(self._command.absolute(path))
        return self._exists[path]

    def _key(self, path: str) -> str:
        return os.path.normpath(self._command.absolute(path))
