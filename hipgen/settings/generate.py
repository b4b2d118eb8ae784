"""The settings for files that the build generates, and for options that its users switch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hipgen.settings import checks
from hipgen.settings.schema import SettingError, option

Method = Literal["template", "text", "protobuf", "cython", "command"]
_METHODS: tuple[Method, ...] = ("template", "text", "protobuf", "cython", "command")
_ONLY_WITH: Mapping[str, tuple[Method, ...]] = {
    "values": ("template",),
    "flags": ("protobuf", "cython"),
    "import_dirs": ("protobuf", "cython"),
    **dict.fromkeys(("folder", "stdout", "also", "includes"), ("command",)),
}


@dataclass(frozen=True, kw_only=True)
class Generated:
    template: str = option("", "A file for CMake's `configure_file` to fill in.", checks.file_in_tree)
    values: Mapping[str, str] = option(dict, "The template's variables.", checks.variable)
    text: str = option("", "The file's whole content.")
    protobuf: str = option("", "A `.proto` file; its header is generated too.", checks.file_in_tree)
    cython: str = option("", "A `.pyx` file.", checks.file_in_tree)
    import_dirs: tuple[str, ...] = option((), "Where protoc or Cython looks for imports.", checks.folder)
    flags: tuple[str, ...] = option((), "More arguments for protoc or Cython.")
    command: tuple[str, ...] = option((), "A program with its arguments. It may be a target of the project.")
    folder: str = option("", "Where the command runs; `{root}` by default.")
    stdout: bool = option(False, "The file is what the command prints.")
    also: tuple[str, ...] = option((), "Further files that the command writes.", checks.file_in_tree)
    includes: tuple[str, ...] = option((), "What the command's output includes.", checks.header)
    inputs: tuple[str, ...] = option((), "More files whose change makes it again.", checks.file_in_tree)

    def __post_init__(self) -> None:
        if sum(bool(getattr(self, method)) for method in _METHODS) != 1:
            raise SettingError("must have one way to make the file", "give one of " + ", ".join(_METHODS))
        for name, methods in _ONLY_WITH.items():
            if getattr(self, name) and self.method not in methods:
                raise SettingError(f"has no meaning beside '{self.method}'", "remove it", (name,))

    @property
    def method(self) -> Method:
        return next(method for method in _METHODS if getattr(self, method))

    def outputs(self, path: str) -> tuple[str, ...]:
        """For the entry of this path."""
        return (path, path.removesuffix(".cc") + ".h") if self.protobuf else (path, *self.also)


@dataclass(frozen=True, kw_only=True)
class Switch:
    default: bool = option(False, "Whether it is on unless the user says otherwise.")
    doc: str = option("", "What it does; CMake shows this.")
    defines: tuple[str, ...] = option((), "Macros that every target gets while it is on.", checks.define)
    sources: tuple[str, ...] = option((), "Files that are compiled only while it is on.", checks.pattern)
