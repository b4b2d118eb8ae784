"""A scratch copy of a project as the next commit will have it, for when the work tree differs from that."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from hipgen.base import git, layout
from hipgen.base.changes import files_below
from hipgen.base.watch import Signature, signature
from hipgen.pipeline.index import Index
from hipgen.scan.naming import is_code

_LINK, _SUBMODULE = "120000", "160000"
_HEAD_BYTES = 8000  # where git too looks for a sign that a file is binary
# Even where git does not track these, they give the project's name and the places that are the user's.
_FROM_THE_WORK_TREE = (layout.CMAKE_LISTS, layout.CMAKE_PRESETS, layout.PROJECT_FILE)


class StagedCopy(NamedTuple):
    root: Path
    tracked: frozenset[str]
    originals: dict[str, Signature]  # of the sources and headers that were copied from the work tree


class _Entry(NamedTuple):
    mode: str
    object_name: str
    path: str


@contextmanager
def staged_copy(root: Path, index: Index) -> Iterator[StagedCopy]:
    top = git.top_of(root) or root
    with tempfile.TemporaryDirectory(prefix="hipgen-staged-") as scratch:
        copied_top = Path(scratch).resolve() / top.name
        copy = copied_top / root.relative_to(top)
        (copied_top / ".git").mkdir(parents=True)
        copy.mkdir(parents=True, exist_ok=True)

        in_changed_submodule = tuple(f"{path}/" for path in index.unstaged)
        same = {path for path in index.files - index.unstaged if not path.startswith(in_changed_submodule)}
        originals = {path: signature(f"{root}/{path}") for path in same if is_code(path)}
        for path in (*same, *git.records(root, "ls-files", "--", *index.outer_ignore_files, ".gitignore")):
            if path not in index.unstaged:
                _copy(root / path, copy / path)
        entries = [entry for entry in _staged_entries(root, index) if entry.path in index.unstaged]
        _export(root, entries, copy, in_submodule=False)

        tracked = frozenset(
            [*same, *files_below(copy, ""), *(each.path for each in entries if each.mode == _LINK)]
        )
        for path in _FROM_THE_WORK_TREE:
            if path not in tracked:
                _copy(root / path, copy / path)
        yield StagedCopy(copy, tracked, originals)


def _staged_entries(root: Path, index: Index) -> Iterator[_Entry]:
    for record in git.records(root, "ls-files", "--stage", "--", ".", *index.outer_ignore_files):
        fields, _, path = record.partition("\t")
        if path in index.files or fields.startswith(_SUBMODULE) or path in index.outer_ignore_files:
            yield _Entry._make([*fields.split()[:2], path])


def _copy(source: Path, target: Path) -> None:
    if not os.path.lexists(source) or os.path.lexists(target):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        target.symlink_to(os.readlink(source))
    elif source.is_dir():  # a submodule that is not checked out
        target.mkdir()
    else:
        with source.open("rb") as original, target.open("wb") as copy:
            head = original.read(_HEAD_BYTES)
            copy.write(head)
            if b"\0" not in head or source.suffix == ".toml" or is_code(source.name):  # data can be large
                shutil.copyfileobj(original, copy)


def _export(repository: Path, entries: Sequence[_Entry], target: Path, *, in_submodule: bool) -> None:
    """Writes the entries as git has stored them."""
    files = [entry for entry in entries if entry.mode != _SUBMODULE]
    names = "".join(f"{entry.object_name}\n" for entry in files).encode()
    answers = BytesIO(git.run(repository, "cat-file", "--batch", given=names, in_submodule=in_submodule))
    for entry in files:
        content = answers.read(int(answers.readline().split()[2]) + 1)[:-1]
        (target / entry.path).parent.mkdir(parents=True, exist_ok=True)
        if entry.mode == _LINK:
            (target / entry.path).symlink_to(os.fsdecode(content))
        else:
            (target / entry.path).write_bytes(content)
    for entry in entries:
        submodule = repository / entry.path
        if entry.mode == _SUBMODULE and (submodule / ".git").exists():
            records = git.records(submodule, "ls-tree", "-r", entry.object_name, in_submodule=True)
            rows = (record.split("\t", 1) for record in records)
            inner = [_Entry._make([*fields.split()[::2], path]) for fields, path in rows]
            _export(submodule, inner, target / entry.path, in_submodule=True)
