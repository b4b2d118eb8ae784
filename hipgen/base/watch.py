"""Records what a run saw on disk, so that the next run can prove that nothing has changed."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterable

Signature = tuple[int, ...]
ABSENT: Signature = ()

_SECOND = 1_000_000_000
_FINE_CLOCK_TICK = _SECOND // 50
_CHUNK_BYTES = 1 << 16


def signature(path: str) -> Signature:
    """The change time is part of it because, unlike the modification time, it cannot be set back."""
    try:
        status = os.stat(path)
    except OSError:
        return ABSENT
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def entry_name(entry: os.DirEntry[str]) -> str:
    """The entry's name with its type, because the scan changes when a link replaces a file."""
    if entry.is_symlink():
        return f"{entry.name}\0{os.path.realpath(entry.path)}"
    return entry.name + "/" if entry.is_dir() else entry.name


def entry_names(folder: str) -> set[str]:
    try:
        with os.scandir(folder) as entries:
            return {entry_name(entry) for entry in entries}
    except OSError:
        return set()


def digest(names: Iterable[str]) -> tuple[int, int]:
    text = os.fsencode("\0".join(sorted(names)))
    return zlib.crc32(text), zlib.adler32(text)


class Watch:
    """The files and folders that a run has looked at. Paths are relative to `root`, or absolute."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self.files: dict[str, Signature] = {}
        self.folders: dict[str, set[str]] = {}
        # The files that a build generates, each with the text that is read under its path in the tree.
        self.generated: dict[str, bytes] = {}
        self.generated_folder = ""  # where a build has put them, when it is a build that asks
        self.reliable = True
        self._started = time.time_ns()

    def file(self, path: str) -> Signature:
        """Note a file. Call this before reading it, so that a write in between is seen next time."""
        if path in self.generated:
            return len(self.generated[path]), 0, 0, zlib.crc32(self.generated[path])
        if path not in self.files:
            self.files[path] = signature(os.path.join(self.root, path))
            self.reliable &= self.settled(self.files[path])
        return self.files[path]

    def read(self, path: str) -> bytes:
        """Reads a file of the tree. This takes half the system calls that `open` would make."""
        if path in self.generated:
            return self.generated[path]
        size = (self.file(path) or (0,))[0]
        descriptor = os.open(self._prefix + path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            content = os.read(descriptor, size + 1)
            if len(content) == size:
                return content
            return b"".join([content, *iter(lambda: os.read(descriptor, _CHUNK_BYTES), b"")])
        finally:
            os.close(descriptor)

    def settled(self, seen: Signature) -> bool:
        """A file written within the clock's current tick can change again and keep its signature."""
        if seen == ABSENT:
            return True
        changed = max(seen[1], seen[2]) if os.name == "nt" else seen[2]
        tick = _FINE_CLOCK_TICK if changed % _SECOND else 2 * _SECOND
        return changed + tick < self._started

    def wrote(self, path: str) -> None:
        """Notes a file that hipgen wrote. Listing its folder again would hide a user's new file."""
        self.files[path] = signature(os.path.join(self.root, path))
        self.made(path, is_folder=False)

    def made(self, path: str, *, is_folder: bool) -> None:
        folder, _, name = path.rpartition("/")
        entry = name + "/" if is_folder else name
        if folder not in self.folders:
            self.folders[folder] = set()
            if folder:
                self.made(folder, is_folder=True)
        if not any(seen.startswith(name + "\0") for seen in self.folders[folder]):
            self.folders[folder].add(entry)
