"""Compares what hipgen would write with what is on disk. `configure` applies the result; `check` shows it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hipgen.base import stamps
from hipgen.base.errors import InputError


class Change(NamedTuple):
    path: str
    old: bytes | None
    new: bytes | None

    @property
    def verb(self) -> str:
        return "created" if self.old is None else "removed" if self.new is None else "updated"

    @property
    def loses_an_edit(self) -> bool:
        stamp = stamps.read(self.old or b"")
        return stamp is not None and not stamp.is_intact

    def diff(self) -> str:
        import difflib

        old, new = (
            stamps.with_unix_line_ends(content or b"").decode(errors="replace").splitlines()
            for content in (self.old, self.new)
        )
        old_name = "/dev/null" if self.old is None else f"a/{self.path}"
        new_name = "/dev/null" if self.new is None else f"b/{self.path}"
        return "\n".join(difflib.unified_diff(old, new, old_name, new_name, lineterm=""))


def compare(root: Path, files: Mapping[str, bytes], written: Iterable[str]) -> list[Change]:
    """The changes that give `root` these `files`, and remove the others that an earlier run has `written`."""
    changes = []
    for path, new in files.items():
        _refuse_escape(root, path)
        old = _read(root / path)
        if old is not None and not _is_ours(path, old):
            remedy = "move it away, since hipgen changes only files that it wrote"
            raise InputError(
                "hipgen needs this path for a file", code="foreign-file", remedy=remedy, path=path
            )
        if old is None or stamps.with_unix_line_ends(old) != stamps.with_unix_line_ends(new):
            changes.append(Change(path, old, new))
    for path in set(written) - files.keys():
        old = _read(root / path)
        if old is not None and _is_ours(path, old):
            _refuse_escape(root, path)
            changes.append(Change(path, old, None))
    return sorted(changes, key=lambda change: change.path)


def refuse_to_lose_edits(changes: Iterable[Change]) -> None:
    for change in changes:
        if change.loses_an_edit:
            raise InputError(
                "this generated file was edited, so nothing was written",
                code="edited",
                remedy="move the edit to hipgen.toml and run again with --force, which discards it",
                path=change.path,
            )


def describe(changes: Iterable[Change]) -> list[str]:
    """A sentence on what was written, and one on what was removed."""
    from hipgen.base.phrases import some

    ordered = sorted(changes, key=lambda change: (change.path.count("/"), change.path))
    written = [change.path for change in ordered if change.new is not None]
    removed = [change.path for change in ordered if change.new is None]
    return [
        *([f"Changed {some(written)}."] if written else []),
        *([f"Removed {some(removed)}, which hipgen wrote and no longer needs."] if removed else []),
    ]


def files_below(root: Path, folder: str) -> Iterator[str]:
    top = os.path.join(root, "")
    for parent, _, names in os.walk(root / folder):
        prefix = os.path.join(parent, "").removeprefix(top).replace(os.sep, "/")
        yield from (prefix + name for name in names)


def _read(path: Path) -> bytes | None:
    """A link or a folder reads as empty, so that it has no stamp and counts as the user's."""
    if not os.path.lexists(path):
        return None
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def _is_ours(path: str, content: bytes) -> bool:
    stamp = stamps.read(content)
    if stamp and stamp.format > stamps.FORMAT:
        message = f"it has format {stamp.format}, and this hipgen writes format {stamps.FORMAT}"
        raise InputError(message, code="newer-format", remedy="upgrade hipgen", path=path)
    return stamp is not None


def _refuse_escape(root: Path, path: str) -> None:
    if not Path(os.path.realpath((root / path).parent)).is_relative_to(root):
        message = "a link on the way to this file leads out of the tree"
        raise InputError(message, code="escapes-tree", remedy="make that link a real folder", path=path)
