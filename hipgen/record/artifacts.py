"""Reads a recording's journal as the programs and libraries that the build made."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from hipgen.base import executables
from hipgen.plan.target_names import RESERVED
from hipgen.record.journal import Compiled, Linked, Note, numbers_in
from hipgen.record.scratch import Recording
from hipgen.record.tools import is_check

Kind = Literal["program", "static", "shared", "module"]
_TARGET_FOLDER = re.compile(r"/CMakeFiles/([^/]+)\.dir/")
_PYTHON_MODULE = re.compile(r"\.(?:cpython-[^.]+|abi3|pypy[^.]+)\.so$")
_LIBRARY_FILE = re.compile(r"lib(.+?)\.(?:a|so(?:\.\d+)*)")


@dataclass(eq=False)
class Artifact:
    kind: Kind
    path: str
    sources: list[Compiled]
    link: Linked | None = None
    depends: list[Artifact] = field(default_factory=list)
    is_linked_whole: bool = False
    test_arguments: list[str] | None = None  # None unless CTest runs it
    name: str = ""  # of its target

    @property
    def output(self) -> str:
        """As the setting of that name spells it."""
        file = os.path.basename(self.path)
        if self.kind == "program":
            return file
        library = _LIBRARY_FILE.fullmatch(file)
        return library[1] if library and self.kind != "module" else file.partition(".")[0]


def find_artifacts(recording: Recording) -> list[Artifact]:
    """Libraries come first."""
    notes = recording.journal.all()
    links = {
        number: note for number, note in notes.items() if isinstance(note, Linked) and note.kind != "object"
    }
    last = {note.output: note for note in links.values() if not is_check(note.output)}  # libtool links again
    members = {path: numbers for note in last.values() for path, numbers, _ in note.archives}
    archives = (str(recording.tree / path) for path in sorted(recording.made) if path.endswith(".a"))
    members |= {
        path: numbers_in(path) for path in archives if not os.path.islink(path) and not is_check(path)
    }
    by_content: dict[frozenset[str], Artifact] = {}  # a copy of an archive is the same library
    by_path = {
        path: by_content.setdefault(frozenset(numbers), Artifact("static", path, _sources(numbers, notes)))
        for path, numbers in members.items()
    }
    for path, note in last.items():
        kind: Kind = (
            "program" if note.kind == "program" else "module" if _PYTHON_MODULE.search(path) else "shared"
        )
        by_path[path] = Artifact(kind, path, _sources(note.objects, notes), note)
    for path, note in last.items():
        artifact = by_path[path]
        for archive, numbers, is_whole in note.archives:
            if is_whole and not artifact.sources:  # libtool and others make a shared library so
                artifact.sources = _sources(numbers, notes)
            else:
                artifact.depends.append(by_path[archive])
                by_path[archive].is_linked_whole |= is_whole
        artifact.depends += [
            by_path[links[each].output] for each in note.shared if links[each].output in by_path
        ]
    # What is gone again together with its sources was a check.
    found = [
        each
        for each in dict.fromkeys(by_path.values())
        if each.sources
        and (os.path.exists(each.path) or any(os.path.exists(note.source) for note in each.sources))
    ]
    for artifact in found:
        artifact.depends = [each for each in dict.fromkeys(artifact.depends) if each in found]
    _mark_tests(by_path, recording)
    _give_names(found)
    return sorted(found, key=lambda each: (each.kind == "program", each.name))


def _sources(numbers: Iterable[str], notes: Mapping[str, Note]) -> list[Compiled]:
    def expanded(each: str) -> Iterator[Compiled]:
        note = notes[each]
        if isinstance(note, Linked):
            yield from _sources(note.objects, notes)
        elif isinstance(note, Compiled) and not is_check(note.source):
            yield note

    return list({note.source: note for number in numbers for note in expanded(number)}.values())


def _mark_tests(by_path: Mapping[str, Artifact], recording: Recording) -> None:
    """A program that is named for tests, and that CTest runs in just one way, becomes a test."""
    for folder in recording.build_folders:
        if (recording.tree / folder / "CTestTestfile.cmake").exists():
            command = [executables.ctest(), "--show-only=json-v1"]
            listed = subprocess.run(command, cwd=recording.tree / folder, capture_output=True, check=False)
            tests = json.loads(listed.stdout).get("tests", []) if listed.returncode == 0 else []
            commands = [test["command"] for test in tests if test.get("command")]
            runs = Counter(os.path.realpath(program) for program, *_ in commands)
            for program, *arguments in commands:
                artifact = by_path.get(os.path.realpath(program))
                if artifact and runs[artifact.path] == 1 and _is_named_for_tests(artifact, recording):
                    artifact.test_arguments = arguments


def _is_named_for_tests(artifact: Artifact, recording: Recording) -> bool:
    """Others may be products that also serve as a test, and those must be installed."""
    paths = (artifact.path, *(note.source for note in artifact.sources))
    return any("test" in os.path.relpath(path, recording.tree).lower() for path in paths)


def _give_names(artifacts: list[Artifact]) -> None:
    """CMake's own name where its objects show it, else the file's. Programs choose first."""
    folders = {
        each: Counter(name for note in each.sources for name in _TARGET_FOLDER.findall(note.output))
        for each in artifacts
    }
    owners = Counter(name for names in folders.values() for name in names)
    taken = set(RESERVED)
    for artifact in sorted(
        artifacts, key=lambda each: (each.kind != "program", each.kind != "shared", each.path)
    ):
        own = [name for name in folders[artifact] if owners[name] == 1]  # the others are object libraries
        wish = own[0] if len(own) == 1 else artifact.output
        wish = re.sub(r"[^\w.+-]", "_", wish, flags=re.ASCII).lstrip(".+-") or artifact.kind
        folder = re.sub(r"\W", "_", os.path.basename(os.path.dirname(artifact.path)), flags=re.ASCII)
        is_namesake = any((each.name, each.kind) == (wish, artifact.kind) for each in artifacts)
        choices = [
            wish,
            *([f"{folder}-{wish}"] if is_namesake else []),
            f"{wish}-{artifact.kind}",
            *(f"{wish}-{n}" for n in range(2, len(artifacts) + 2)),
        ]
        artifact.name = next(
            name for name in choices if taken.isdisjoint([name, f"{name}_cuda", f"{name}_hip"])
        )
        taken.update([artifact.name, f"{artifact.name}_cuda", f"{artifact.name}_hip"])
