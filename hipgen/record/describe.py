"""Turns a recording into settings that are short enough to maintain."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from hipgen.base.diagnostics import Diagnostic
from hipgen.catalog.libraries import Catalog, built_in_libraries
from hipgen.catalog.names.builtin import builtin_table
from hipgen.migrate.toml_text import exact_pattern
from hipgen.record import options
from hipgen.record.artifacts import Artifact
from hipgen.record.cmake_options import plain_options
from hipgen.record.includes import IncludedFiles, RecordedIncludes
from hipgen.record.journal import Unsupported
from hipgen.record.options import Table
from hipgen.record.outputs import Outputs
from hipgen.record.places import Places
from hipgen.record.scratch import Recording
from hipgen.scan import naming
from hipgen.settings import checks
from hipgen.settings.schema import SettingError

_TYPES = {"program": "program", "static": "library", "shared": "library", "module": "module"}
_HOISTED_LISTS = ("defines", "include_dirs", "nvcc_flags", "flags", "links")
_CHECKS = {
    "defines": checks.define,
    "args": checks.argument,
    **dict.fromkeys(("flags", "nvcc_flags", "link_flags"), checks.argument),
}
_OF_CUDA = re.compile(r"/cuda\b|^-l(cu|nv|npp|nccl)")
_OLDEST_FOR_ROCM = 14
_OLDEST_FOR_THRUST = 17
_FEWEST_FOR_A_WILDCARD = 3


class Description:
    """`settings` has the shape of the TOML file, and `sources` is what each target must compile."""

    def __init__(self, root: Path, recording: Recording, artifacts: Sequence[Artifact]) -> None:
        self._root, self._recording, self._places = root, recording, Places(recording)
        self._catalog = Catalog(built_in_libraries().values())
        includes = RecordedIncludes(str(recording.tree))
        self._reach = {each: includes.reach(each.sources) for each in artifacts}
        self._outputs = Outputs(
            recording, set().union(*(each.files for each in self._reach.values())), artifacts
        )
        self._generated = [
            each for path, entry in self._outputs.entries.items() for each in (path, *entry.get("also", ()))
        ]
        self.diagnostics = [*self._outputs.diagnostics, *self._unsupported(artifacts)]
        self.sources = {
            each.name: {
                self._places.in_project(note.source): note.language == "cuda" for note in each.sources
            }
            for each in artifacts
        }
        targets = {each.name: self._target(each) for each in artifacts}
        self.settings: Table = {
            **_hoist(list(targets.values())),
            "options": {},
            "classify": self._classes(),
            "generate": self._outputs.entries,
            "targets": targets,
        }
        self._add_options()

    def _target(self, artifact: Artifact) -> Table:
        own = list(self.sources[artifact.name])
        on_gpu = self._is_for_gpus(artifact)
        is_library = artifact.kind in ("static", "shared")
        output = self._output(artifact)
        standard = options.standard_of(artifact.sources)
        if standard and on_gpu:
            uses_thrust = any(
                each.startswith(("thrust/", "cub/", "cuda/")) for each in self._reach[artifact].outside
            )
            standard = max(standard, _OLDEST_FOR_THRUST if uses_thrust else _OLDEST_FOR_ROCM)
        linked = (artifact, *(each for each in artifact.depends if each.kind == "static"))
        is_relocatable = any(each.is_relocatable for part in linked for each in part.sources)
        table = {
            "type": "test" if artifact.test_arguments is not None else _TYPES[artifact.kind],
            "output": output if output != artifact.name or (is_library and on_gpu) else "",
            "shared": artifact.kind == "shared" if is_library else None,
            "whole_archive": False if artifact.kind == "static" and not artifact.is_linked_whole else None,
            "backends": ["cuda", "rocm"] if on_gpu else ["cpu"],
            "sources": self._patterns(own),
            "depends": [each.name for each in artifact.depends],
            "include_dirs": options.include_folders(artifact.sources, self._places, self._generated),
            "standard": standard if standard != _OLDEST_FOR_THRUST else None,
            **options.link_options(
                artifact.link,
                artifact.sources,
                self._places,
                self._recording.toolkit.libraries.keys() | self._cuda_files(),
            ),
            "args": [self._places.with_placeholders(each) for each in artifact.test_arguments or ()],
            **dict.fromkeys(("cuda.relocatable", "rocm.relocatable"), is_relocatable or None),
            **options.compile_options(artifact.sources, self._places, lambda paths: _within(paths, own)),
        }
        for holder in (table, *table["files"]):
            self._drop_what_cmake_cannot_take(holder, artifact.name)
        return table

    def _output(self, artifact: Artifact) -> str:
        """All programs go into one folder, so those of one name keep the folders that they had."""
        namesakes = sum((each.kind, each.output) == (artifact.kind, artifact.output) for each in self._reach)
        wish = artifact.output if namesakes == 1 else artifact.name
        if namesakes > 1 and artifact.kind == "program":
            wish = self._places.in_project(artifact.path).removeprefix("generated/")
        return wish if _is_valid(checks.output, wish) else artifact.name

    def _cuda_files(self) -> set[str]:
        return {
            name
            for each in self._catalog.records.values()
            if each.backends == ("cuda",)
            for name in each.files
        }

    def _is_for_gpus(self, artifact: Artifact) -> bool:
        if any(each.language == "cuda" for each in artifact.sources) or any(
            map(self._is_for_gpus, artifact.depends)
        ):
            return True
        return self._includes_cuda(self._reach[artifact]) and self._is_given_cuda(artifact)

    def _includes_cuda(self, reach: IncludedFiles) -> bool:
        libraries = (self._catalog.of_header(spelling) for spelling in reach.outside)
        return any(each and "cpu" not in each.backends for each in libraries) or any(
            builtin_table().header(spelling) is not None for spelling in reach.outside
        )

    def _is_given_cuda(self, artifact: Artifact) -> bool:
        """An include of CUDA's may stand under an `#if` that this build leaves off."""
        words = [
            *(artifact.link.foreign if artifact.link else ()),
            *(folder for each in artifact.sources for folder in each.include_dirs),
        ]
        return (
            artifact.link is None
            or any(each.nvcc_options for each in artifact.sources)
            or any(_OF_CUDA.search(word) for word in words)
        )

    def _patterns(self, paths: Collection[str]) -> list[str]:
        """A wildcard where it is shorter than the list, even with the files that it must leave out."""
        by_kind: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in sorted(paths):
            by_kind[os.path.dirname(path), os.path.splitext(path)[1]].append(path)
        patterns = []
        for (folder, extension), own in by_kind.items():
            names = os.listdir(self._root / folder) if (self._root / folder).is_dir() else []
            alike = {*(os.path.join(folder, name) for name in names), *self._generated}
            others = sorted(
                path
                for path in alike.difference(own)
                if (os.path.dirname(path), os.path.splitext(path)[1]) == (folder, extension)
            )
            if len(own) >= _FEWEST_FOR_A_WILDCARD + 2 * len(others):
                patterns += [
                    f"{exact_pattern(folder).rstrip('/')}/*{extension}",
                    *(f"!{exact_pattern(path)}" for path in others),
                ]
            else:
                patterns += map(exact_pattern, own)
        return patterns

    def _classes(self) -> Table:
        """`verify` adds what only a scan can tell."""
        by_nvcc = {
            path for sources in self.sources.values() for path, is_device in sources.items() if is_device
        }
        return {
            "device": sorted(
                exact_pattern(path) for path in by_nvcc if "cu" not in naming.parse(path).extensions
            )
        }

    def _add_options(self) -> None:
        entries = self._outputs.entries.values()
        for name, is_on, doc, defines in plain_options(self._recording):
            users = [entry["values"] for entry in entries if name in entry.get("values", ())]
            is_about_gpus = any(word in name.upper() for word in ("CUDA", "GPU", "HIP", "ROCM"))
            # Macros that only some targets got stay with those.
            is_everywhere = not is_on or set(defines) <= set(self.settings["defines"])
            is_valid = _is_valid(checks.option_name, name) and all(
                _is_valid(checks.define, each) for each in defines
            )
            if (users or defines) and is_everywhere and is_valid and not is_about_gpus:
                self.settings["options"][name] = {"doc": doc, "default": is_on or None, "defines": defines}
                self.settings["defines"] = [
                    each for each in self.settings["defines"] if not is_on or each not in defines
                ]
                for values in users:
                    del values[name]

    def _drop_what_cmake_cannot_take(self, table: Table, target: str) -> None:
        for key, check in _CHECKS.items():
            for word in [word for word in table.get(key, ()) if not _is_valid(check, word)]:
                table[key].remove(word)
                message = f"{target} does not get {word}, which CMake cannot pass on as text"
                self.diagnostics.append(
                    Diagnostic("", 0, "warning", "not-recorded", message, "define it in a header")
                )

    def _unsupported(self, artifacts: Iterable[Artifact]) -> Iterator[Diagnostic]:
        for note in self._recording.journal.all().values():
            if isinstance(note, Unsupported):
                message = f"the build gives this to {note.what}, and the generated CMake does not"
                yield Diagnostic(
                    self._places.in_project(note.path),
                    0,
                    "warning",
                    "not-recorded",
                    message,
                    "compile its kernels into a program",
                )
        for artifact in artifacts:
            for path in filter(self._places.is_made, artifact.link.foreign if artifact.link else ()):
                message = f"{artifact.name} links this, which no recorded C, C++ or CUDA compiler made"
                remedy = "name the compilers without their folder, as in: make CC=gcc CXX=g++ NVCC=nvcc"
                yield Diagnostic(self._places.in_project(path), 0, "warning", "not-recorded", message, remedy)


def _within(paths: Collection[str], of_target: Collection[str]) -> list[str]:
    """Patterns that choose these among a target's sources."""
    patterns: list[str] = []
    for extension in sorted({os.path.splitext(path)[1] for path in paths}):
        own, every = ([path for path in each if path.endswith(extension)] for each in (paths, of_target))
        patterns += [f"*{extension}"] if len(own) == len(every) else map(exact_pattern, sorted(own))
    return patterns


def _hoist(targets: list[Table]) -> Table:
    """Moves what all of several targets have to the top level."""
    top: Table = {}
    for key in _HOISTED_LISTS:
        # The order of flags and folders matters, so those move only as a whole.
        is_alike = all(each[key] == targets[0][key] for each in targets)
        top[key] = (
            list(targets[0][key])
            if is_alike
            else options.common(each[key] for each in targets)
            if key in ("defines", "links")
            else []
        )
        for each in targets:
            each[key] = [item for item in each[key] if item not in top[key]]
    for key in ("standard", "asserts"):
        if all(each[key] == targets[0][key] for each in targets):
            top[key] = targets[0][key]
            for each in targets:
                del each[key]
    return top


def _is_valid(check: Any, value: str) -> bool:
    try:
        check(value)
    except SettingError:
        return False
    return True
