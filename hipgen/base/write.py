"""Writes and removes files. A file is replaced whole or not at all, and only when it differs."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hipgen.base import layout
from hipgen.base.changes import Change
from hipgen.base.errors import InputError
from hipgen.base.watch import entry_names

UNFINISHED = ".hipgen-unfinished"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Runs on one folder take turns. The lock is on the folder itself, so a kill leaves nothing behind."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks; writes are still atomic
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def apply(root: Path, changes: Sequence[Change]) -> None:
    """Everything is written before anything is replaced, so a full disk leaves all files as they were."""
    staged: dict[str, Path] = {}
    try:
        for change in changes:
            if change.new is not None:
                staged[_stage(str(root / change.path), change.new, durable=True)] = root / change.path
        for unfinished, path in staged.items():
            os.replace(unfinished, path)
    finally:
        for unfinished in staged:
            Path(unfinished).unlink(missing_ok=True)
    remove(root, [change.path for change in changes if change.new is None])


def replace(path: str, content: bytes) -> bool:
    """Writes a file in a build folder, unless it has this content. Returns whether it wrote."""
    with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:
        if file.read() == content:
            return False
    create(path, content)
    return True


def create(path: str, content: bytes) -> None:
    """Writes a file in a build folder that is known to be absent."""
    os.replace(_stage(path, content, durable=False), path)


def remove(root: Path, paths: Iterable[str]) -> None:
    """Remove files, and the folders that this leaves empty."""
    for path in paths:
        (root / path).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (root / folder).rmdir()


def store(caches: Mapping[str, bytes]) -> None:
    """A cache only saves time, so failing to write one is no error."""
    for path, content in caches.items():
        with suppress(OSError):
            replace(path, content)


def make_build_folder(root: Path) -> None:
    """Also records which Python has hipgen, so that CMake can run it from outside that environment."""
    if (root / layout.BUILD).is_file():
        message = "hipgen needs this name for its build folder"
        raise InputError(message, code="foreign-file", remedy="rename the file", path=layout.BUILD)
    # A folder that holds anything else may be the user's. A killed run may have left an empty one.
    if entry_names(str(root / layout.BUILD)) <= {".hipgen/", f"..gitignore{UNFINISHED}"}:
        replace(str(root / layout.BUILD / ".gitignore"), b"*\n")
    replace(str(root / layout.CACHE / ".gitignore"), b"*\n")
    replace(str(root / layout.CACHE / "python"), os.fsencode(sys.executable))


def _stage(path: str, content: bytes, *, durable: bool) -> str:
    start = max(path.rfind("/"), path.rfind(os.sep)) + 1
    folder, name = path[:start], path[start:]
    unfinished = f"{folder}.{name[:200]}{UNFINISHED}"
    try:
        try:
            descriptor = _create(unfinished)
        except (FileNotFoundError, FileExistsError):
            os.makedirs(folder, exist_ok=True)
            Path(unfinished).unlink(missing_ok=True)
            descriptor = _create(unfinished)
        try:
            rest = memoryview(content)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            if durable:
                os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        with suppress(OSError):
            os.unlink(unfinished)
        raise OSError(error.errno, error.strerror, path) from None
    return unfinished


def _create(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o666)
