"""Finds the shell line that wrote a generated file, and rewrites it as an entry for `[generate]`."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hipgen.base import executables
from hipgen.plan.generated import GENERATED, OUTPUT, PYTHON, ROOT
from hipgen.record.places import Places
from hipgen.record.scratch import Recording

_SHELL_SYNTAX = re.compile(r"[;&|<>`$*?(){}\n]")
_SHELL_WORD = re.compile(r"[^\s;&|<>()'\"=]+")
_MOVE = re.compile(r"cd (\S+|\"[^\"]*\") && ")
_PYTHON = re.compile(r"python[\d.]*")
# Such a line only runs others, or writes files by rules that it does not show.
_OF_THE_BUILD_SYSTEM = re.compile(
    r"(?:^|[\s/])(?:g?make|ninja|meson|configure|config\.status)(?:\s|$)"
    r"|cmake\S* (?!-E|-P|-D)|cmake_echo_color"
)


class Line(NamedTuple):
    folder: str
    text: str


def line_that_wrote(file: Path, recording: Recording) -> Line | None:
    """Of the lines that ran at the same time, the one that names the file."""
    lines = [*_of_ninja(file, recording), *_of_make(file, recording.recipes)]
    lines = [line for line in lines if not _OF_THE_BUILD_SYSTEM.search(line.text)]
    stem = re.compile(rf"(?<![A-Za-z\d]){re.escape(file.name.partition('.')[0])}(?![A-Za-z\d])")
    return min(lines, key=lambda line: not stem.search(line.text), default=None)


class Rewriter:
    """For the line that wrote `file`. `programs` has the project's own, each with its target's name."""

    def __init__(self, line: Line, file: Path, places: Places, programs: Mapping[str, str]) -> None:
        self._file, self._places, self._programs = file, places, programs
        self._folder, self._text = line
        if moved := _MOVE.match(line.text):
            self._folder = os.path.normpath(os.path.join(line.folder, shlex.split(moved[1])[0]))
            self._text = line.text[moved.end() :]
        self.made_files: list[str] = []  # the other files that it names and that the build made

    def entry(self) -> dict[str, Any] | None:
        """None if it runs a program of the project anywhere but as its first word."""
        redirection = re.search(rf"\s*>\s*\S*{re.escape(self._file.name)}\s*$", self._text)
        plain = self._text[: redirection.start()] if redirection else self._text
        if _SHELL_SYNTAX.search(re.sub(r"'[^']*'", "", plain)):
            words, redirection = ["sh", "-c", _SHELL_WORD.sub(self._in_script, self._text)], None
        else:
            first, *rest = shlex.split(plain)
            words = [self._programs.get(self._path(first)) or self._word(first), *map(self._word, rest)]
        if not self._programs.keys().isdisjoint(self.made_files):
            return None
        if not redirection and not any(OUTPUT in word or GENERATED in word for word in words):
            folder = self._generated(self._folder)  # it writes where it runs
        elif self._places.relative(self._folder) in (None, ".") or self._places.is_in_build_folder(
            self._folder
        ):
            folder = ""
        else:
            folder = f"{ROOT}/{self._places.relative(self._folder)}"
        return {"command": words, "stdout": bool(redirection) or None, "folder": folder}

    def _path(self, word: str) -> str:
        return os.path.normpath(os.path.join(self._folder, word))

    def _generated(self, path: str) -> str:
        return f"{GENERATED}/{self._places.in_project(path)}".removesuffix("/.")

    def _in_script(self, found: re.Match[str]) -> str:
        """A placeholder's value may have spaces, so it stands in quotes unless it is in some already."""
        word, before = self._word(found[0]), found.string[: found.start()]
        is_quoted = before.count('"') % 2 or before.count("'") % 2
        return f'"{word}"' if word != found[0] and not is_quoted else word

    def _word(self, word: str) -> str:
        """With placeholders, so that it means the same file in any checkout and from any folder."""
        flag, equals, value = word.partition("=")
        if flag.startswith("-") and value:
            return flag + equals + self._word(value)
        path = self._path(word)
        if path == str(self._file):
            return OUTPUT
        if _PYTHON.fullmatch(os.path.basename(word)):
            return PYTHON
        if self._places.relative(path) is None:
            is_program = os.path.isfile(word) and os.access(word, os.X_OK)
            return os.path.basename(word) if is_program and self._text.startswith(word) else word
        if not word or not os.path.exists(path):
            return self._places.in_command(word)
        if self._places.is_made(path):
            self.made_files.append(path)
        if path == str(self._file.parent):
            return self._generated(path)
        return self._places.in_command(path) if os.path.isfile(path) or "/" in word else word


def _of_make(file: Path, recipes: Path) -> Iterator[Line]:
    """The lines that ran while the file was written, the innermost first."""
    written = file.stat().st_mtime_ns
    spans = []
    for end in recipes.glob("*.end"):
        start = end.with_suffix("")
        if start.stat().st_mtime_ns <= written <= end.stat().st_mtime_ns:
            spans.append((-start.stat().st_mtime_ns, start))
    for _, note in sorted(spans):
        yield Line(*os.fsdecode(note.read_bytes()).split("\0", 1))


def _of_ninja(file: Path, recording: Recording) -> Iterator[Line]:
    for folder in (recording.tree / each for each in recording.build_folders):
        for name in (os.path.relpath(file, folder), str(file)) if (folder / "build.ninja").exists() else ():
            command = [executables.ninja(), "-t", "commands", "-s", name]
            listed = subprocess.run(command, cwd=folder, capture_output=True, check=False)
            if listed.returncode == 0 and listed.stdout.strip():
                yield Line(str(folder), os.fsdecode(listed.stdout).strip())
                break
