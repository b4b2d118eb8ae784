"""Which files of an output folder this project's hipgen wrote, and so may change or remove.

A stamp only shows that some hipgen wrote a file somewhere. So each output folder has a record of
whose it is, where it was written, and which files it got.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hipgen.base import layout, stamps
from hipgen.base.changes import files_below
from hipgen.base.errors import InputError
from hipgen.base.resources import DATA

_RECORD = "written.json"
_LIBRARY_PRELUDE = re.compile(rf"{layout.MIRROR_SUPPORT}/libraries/[\w+-]+\.h")
_SHIPPED_MIRROR = re.compile(r'\bSHIPPED_MIRROR\s+(?:"((?:[^"\\]|\\.)*)"|([^\s)]+))')


@dataclass(frozen=True)
class OutputFolder:
    """The generated CMake's folder, or a translated tree. Paths of files are relative to `path`."""

    root: Path
    path: Path
    is_mirror: bool

    @property
    def record_path(self) -> str:
        return f"{layout.MIRROR_SUPPORT}/{_RECORD}" if self.is_mirror else _RECORD

    def record(self, files: Iterable[str]) -> bytes:
        document = {"about": stamps.PLACEHOLDER, **self._place, "files": sorted(files)}
        return stamps.sign(json.dumps(document, indent=1).encode() + b"\n")

    def written(self) -> list[str]:
        """What an earlier run put here. Refuses a folder that another project writes to."""
        if self._stored is None and not self._is_link_to_other_project:
            return list(self._written_without_record())
        if self._stored is None or not self.is_recorded_as_ours:
            raise InputError(
                "hipgen wrote this folder for another project or in another place, so nothing was written",
                code="foreign-file",
                remedy="choose another folder, or remove this one if no project needs it",
                path=os.path.relpath(self.path, self.root),
            )
        listed = set(self._stored["files"])
        return [self.record_path, *(path for path in self.present if path in listed)]

    def refuse_links(self, files: Iterable[str]) -> None:
        """A link inside the folder could lead to the files of another output folder."""
        real = self.path.resolve()
        for folder in sorted({os.path.dirname(path) for path in files}):
            if (real / folder).resolve() != real / folder:
                raise InputError(
                    "a link on the way to this folder leads elsewhere, so nothing was written",
                    code="escapes-tree",
                    remedy="remove the link",
                    path=os.path.relpath(self.path / folder, self.root),
                )

    @property
    def is_recorded_as_ours(self) -> bool:
        return self._stored is not None and self._place.items() <= self._stored.items()

    def was_written_here(self) -> bool:
        """Whether this is the mirror that the project's CMake names, and no copy or link in its place."""
        if self.path != self.path.resolve() or (self._stored is not None and not self.is_recorded_as_ours):
            return False
        project = self.root / layout.PROJECT_FILE
        text = project.read_text(encoding="utf-8", errors="replace") if project.is_file() else ""
        named = _SHIPPED_MIRROR.search(text)
        return named is not None and self.path == self.root / re.sub(r"\\(.)", r"\1", named[1] or named[2])

    @cached_property
    def present(self) -> list[str]:
        return list(files_below(self.path, ""))

    @property
    def _is_link_to_other_project(self) -> bool:
        real = self.path.resolve()
        return real != self.path and real.match(layout.GENERATED) and (real / "Project.cmake").exists()

    @cached_property
    def _place(self) -> dict[str, str]:
        real = self.path.resolve()
        ways = {"project": os.path.relpath(self.root, real), "folder": os.path.relpath(real, self.root)}
        return {key: way.replace(os.sep, "/") for key, way in ways.items()}

    @cached_property
    def _stored(self) -> dict[str, Any] | None:
        """The record on disk. It is None if a merge has damaged it, and then counts as an edited file."""
        file = self.path / self.record_path
        content = file.read_bytes() if file.is_file() else b""
        stamp = stamps.read(content)
        return json.loads(content) if stamp and stamp.is_intact and stamp.format <= stamps.FORMAT else None

    def _written_without_record(self) -> Iterator[str]:
        """The first release kept no record. It wrote fixed names, and translations that name themselves."""
        fixed = set((DATA / "first-release-files.txt").read_text(encoding="utf-8").splitlines())
        for path in self.present:
            translated = path.removeprefix(f"{layout.MIRROR_SUPPORT}/sources/").removesuffix(".h")
            is_prelude = translated != path.removesuffix(".h")
            suits_folder = path.startswith(layout.MIRROR_SUPPORT) == self.is_mirror
            is_fixed = suits_folder and (path in fixed or _LIBRARY_PRELUDE.fullmatch(path))
            if is_fixed or (self.is_mirror and names_itself(self.path, translated if is_prelude else path)):
                yield path


def line_directive(original: str) -> bytes:
    """The start of a translated file, which names its original."""
    name = os.fsencode(original).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'#line 1 "%s" ' % name


def names_itself(folder: Path, path: str, origin: str = "") -> bool:
    """Whether this is a translation at the path where it was written, and not a copy of one."""
    file = folder / path
    if file.is_symlink() or not file.is_file():
        return False
    content = file.read_bytes()
    return line_directive(origin + path) in content[: stamps.HEAD_BYTES] and stamps.read(content) is not None
