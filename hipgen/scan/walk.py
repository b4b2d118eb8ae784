"""Lists a tree's files, without what is ignored, excluded, generated or someone's environment."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import attrgetter

from hipgen.base import layout, limits
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.base.hiding import MARKERS, Hiding
from hipgen.base.patterns import Patterns
from hipgen.base.watch import Watch, entry_name
from hipgen.scan.naming import is_code, is_source
from hipgen.settings.model import Settings

_NEVER_SOURCES = frozenset(
    {".git", ".hg", ".svn", "__pycache__", "node_modules", "CMakeFiles", layout.MIRROR_SUPPORT}
)
_IGNORED = "a .gitignore file matches it"
_EXCLUDED = "the setting 'exclude' matches it"
_Ignores = tuple[tuple[str, Patterns], ...]


@dataclass
class Listing:
    files: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # paths that reach a file through a symbolic link
    skipped: dict[str, str] = field(default_factory=dict)  # file or folder -> why
    hiding: dict[str, Hiding] = field(default_factory=dict)  # what is skipped without the settings saying so
    hidden: list[tuple[str, str]] = field(default_factory=list)  # the project's files in those places
    untracked: list[str] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    tracked: Collection[str] | None = None
    consulted: list[str] = field(default_factory=list)  # files that affect the result but are not in `files`

    def counts(self, path: str) -> bool:
        """Whether an existing file may affect the result. The answer is kept for the next run to check."""
        is_counted = self.tracked is None or path in self.tracked
        (self.consulted if is_counted else self.untracked).append(path)
        return is_counted

    @property
    def is_partial(self) -> bool:
        """Whether only single files were asked for, so that the tree around them was not walked."""
        return "" in self.skipped

    def why_skipped(self, path: str) -> str:
        while path and path not in self.skipped:
            path = path.rpartition("/")[0]
        return self.skipped.get(path, "")


def walk(root: str, settings: Settings, watch: Watch, tracked: Collection[str] | None = None) -> Listing:
    walker = _Walker(root, settings, watch, tracked)
    walker.visit("", _outer_ignores(root, watch), linked=False)
    return walker.listing


def _read_ignores(path: str, watch: Watch) -> Patterns:
    watch.file(path)
    try:
        with open(os.path.join(watch.root, path), encoding="utf-8-sig", errors="surrogateescape") as file:
            return Patterns(file.read().splitlines())
    except (FileNotFoundError, IsADirectoryError):
        return Patterns(())


def _outer_ignores(root: str, watch: Watch) -> _Ignores:
    """The `.gitignore` files between a project and the top of its repository, each with the way down."""
    found = []
    folder, way_down = root, ""
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return ()
        way_down = f"{name}/{way_down}"
        found.append((way_down, _read_ignores(os.path.join(folder, ".gitignore"), watch)))
    # A tree that the repository around it ignores as a whole is not part of that repository.
    return () if any(way in patterns for way, patterns in found) else tuple(found)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()


class _Walker:
    def __init__(self, root: str, settings: Settings, watch: Watch, tracked: Collection[str] | None) -> None:
        self.root, self.watch, self.tracked = root, watch, tracked
        self.exclude = Patterns(settings.exclude)
        self.own = {layout.BUILD: "the build folder", layout.GENERATED: "the generated CMake"}
        if settings.rocm.mirror:
            self.own[os.path.normpath(settings.rocm.mirror).replace(os.sep, "/")] = "the translated tree"
        self.listing = Listing(tracked=tracked)
        self.entries_seen = 0

    def visit(self, folder: str, ignores: _Ignores, *, linked: bool) -> None:
        """`ignores` is innermost first, each with this folder's path as seen from its own."""
        entries = self._entries(folder)
        names = {entry_name(entry) for entry in entries}
        marker = min(names & MARKERS.keys(), default="") if folder else ""
        if marker and self._marker_counts(folder, marker):
            self.watch.file(f"{folder}/{marker}")
            self.listing.skipped[folder] = f"it is in {MARKERS[marker]}"
            cause = f"{folder}/{marker} makes its folder look like {MARKERS[marker]}"
            self.listing.hiding[folder] = Hiding(cause, f"remove {marker} or move the sources")
            return
        if folder and not names:  # git tracks an empty folder only as a submodule
            cause = "this submodule is not checked out, so its sources are left out of the build"
            self.listing.hiding[folder] = Hiding(
                cause, "run 'git submodule update --init', or add it to 'exclude'"
            )
        self.watch.folders[folder] = names
        prefix = folder + "/" if folder else ""
        if ".gitignore" in names and self.listing.counts(prefix + ".gitignore"):
            ignores = (("", _read_ignores(prefix + ".gitignore", self.watch)), *ignores)
        typed = [entry.name + "/" if _is_folder(entry) else entry.name for entry in entries]
        matched = self._matched(prefix, typed, ignores)
        for entry, typed_name in zip(entries, typed, strict=True):
            path, is_link, is_folder = prefix + entry.name, entry.is_symlink(), typed_name[-1] == "/"
            why = self._why_never(path, entry.name, is_folder) or matched.get(typed_name, "")
            if not why and is_link and not linked and not self.listing.counts(path):
                continue
            if not why and is_link:
                why = self._why_not_followed(entry.path, path, is_folder, linked)
            if why:
                self.listing.skipped[path] = why
                if is_folder or is_source(path):
                    self._note_hiding(path, entry.name, why)
            elif is_folder:
                inner = tuple((f"{way}{entry.name}/", patterns) for way, patterns in ignores)
                self.visit(path, inner, linked=linked or is_link)
            elif entry.is_file():
                self._add(path, linked=linked or is_link)

    def _note_hiding(self, path: str, name: str, why: str) -> None:
        if why == _IGNORED:
            self.listing.hiding[path] = Hiding(
                f"a .gitignore file matches {path}", "take the pattern back with '!'"
            )
        elif path in (layout.BUILD, layout.GENERATED) or name == "node_modules":
            self.listing.hiding[path] = Hiding(f"hipgen never scans {path}", "move the sources")

    def _marker_counts(self, folder: str, marker: str) -> bool:
        """In a commit, an untracked marker such as CMakeCache.txt does not hide the tracked files near it."""
        if marker.endswith("/") or self.listing.counts(f"{folder}/{marker}"):
            return True
        return not any(path.startswith(folder + "/") for path in self.tracked or ())

    def _add(self, path: str, *, linked: bool) -> None:
        if linked:
            self.listing.links.append(path)
        elif self.tracked is None or path in self.tracked:
            self.listing.files.append(path)
        else:
            self.listing.untracked.append(path)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        if folder.count("/") >= limits.FOLDER_DEPTH:
            message = f"folders are nested more than {limits.FOLDER_DEPTH} deep"
            raise InputError(message, code="too-deep", remedy="add the folder to 'exclude'", path=folder)
        with os.scandir(os.path.join(self.root, folder)) as found:
            entries = sorted(found, key=attrgetter("name"))
        self.entries_seen += len(entries)
        if self.entries_seen > limits.FILE_COUNT:
            message = f"the tree has more than {limits.FILE_COUNT:,} files"
            raise InputError(message, code="too-many-files", remedy="add folders to 'exclude'", path=folder)
        return entries

    def _why_never(self, path: str, name: str, is_folder: bool) -> str:
        if is_folder and path in self.own:
            return f"it is in {self.own[path]}"
        if name in _NEVER_SOURCES or name.startswith((".#", "._")):
            return f"{name} belongs to another tool"
        return ""

    def _matched(self, prefix: str, names: list[str], ignores: _Ignores) -> dict[str, str]:
        """The entries that a pattern leaves out, each with the reason."""
        ignored: dict[str, bool] = {}
        for way, patterns in reversed(ignores):
            ignored |= patterns.verdicts(way, names)
        excluded = self.exclude.verdicts(prefix, names)
        return {
            **{name: _IGNORED for name in ignored if ignored[name]},
            **{name: _EXCLUDED for name in excluded if excluded[name]},
        }

    def _why_not_followed(self, link: str, path: str, is_folder: bool, inside_link: bool) -> str:
        target = os.path.realpath(link)
        if not os.path.exists(link):
            why = "it is a link to nothing"
        elif not (target + os.sep).startswith(self.root.rstrip(os.sep) + os.sep):
            why = "it is a link out of the tree"
        elif is_folder and (inside_link or link.startswith(target + os.sep)):
            return "it is a link that could loop"
        else:
            return ""
        if is_folder or is_code(path):
            remedy = "copy what it points to into the tree, or add it to 'exclude'"
            self.listing.diagnostics.append(
                Diagnostic(path, 0, "warning", "link", f"left out: {why}", remedy)
            )
        return why
