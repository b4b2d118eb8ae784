"""What the stand-in compilers note, and the placeholder files that they leave in place of real outputs.

A placeholder is a valid object, program or shared library that holds the number of its note. So it stays
recognisable after the build has moved it, stripped it or put it into an archive.
"""

from __future__ import annotations

import json
import os
import re
import time
from typing import Any, NamedTuple

MARK = b"hipgen-recorded:"
BLANK_NUMBER = b"0" * 32
_MARKED = re.compile(MARK + rb"([0-9a-f]{32})")
_THIN_ARCHIVE = b"!<thin>\n"


class Compiled(NamedTuple):
    source: str  # absolute, like all paths here
    output: str
    folder: str  # where the compiler ran
    language: str
    defines: list[str]
    include_dirs: list[str]
    flags: list[str]  # the host compiler's others
    nvcc_options: dict[str, list[str]]
    is_relocatable: bool
    replay: list[str]  # the command that really compiles it, without its output


class Linked(NamedTuple):
    output: str
    folder: str
    kind: str  # program, shared, or object for `-r`
    objects: list[str]  # numbers of notes
    archives: list[tuple[str, list[str], bool]]  # path, members' numbers, whether it is linked whole
    shared: list[str]  # numbers of notes
    foreign: list[str]  # `-lNAME` and files that the recording did not make
    folders: list[str]  # of `-L`
    flags: list[str]


class Unsupported(NamedTuple):
    path: str
    what: str


Note = Compiled | Linked | Unsupported
_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Compiled, Linked, Unsupported)}


class Journal:
    """A folder with a file for each note, since a parallel build writes many at once."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def add(self, note: Note) -> str:
        number = f"{time.time_ns():020x}{os.urandom(6).hex()}"
        with open(f"{self.folder}/{number}.json", "w", encoding="ascii") as file:
            json.dump([type(note).__name__, *note], file)
        return number

    def get(self, number: str) -> Note:
        with open(f"{self.folder}/{number}.json", encoding="ascii") as file:
            kind, *fields = json.load(file)
        note: Note = _KINDS[kind](*fields)
        return note

    def all(self) -> dict[str, Note]:
        """The oldest first."""
        numbers = sorted(name[:-5] for name in os.listdir(self.folder) if name.endswith(".json"))
        return {number: self.get(number) for number in numbers}

    def leave_placeholder(self, kind: str, number: str, path: str) -> None:
        with open(f"{self.folder}/{kind}", "rb") as file:
            content = file.read().replace(MARK + BLANK_NUMBER, MARK + number.encode())
        if os.path.isfile(path):
            os.unlink(path)
        mode = 0o666 if kind == "object" else 0o777
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, mode), "wb") as output:
            output.write(content)


def numbers_in(path: str) -> list[str]:
    """Those of a placeholder, or of the placeholders in an archive."""
    with open(path, "rb") as file:
        content = file.read()
    if content.startswith(_THIN_ARCHIVE):  # it holds only the paths of its members
        names = re.findall(rb"([^\s`]+\.o)/", content)
        members = (os.path.join(os.path.dirname(path), os.fsdecode(name)) for name in names)
        return [number for member in members if os.path.isfile(member) for number in numbers_in(member)]
    return list(dict.fromkeys(number.decode() for number in _MARKED.findall(content)))
