"""Turns the paths of a recording into those of the settings."""

from __future__ import annotations

import os
import posixpath
import re

from hipgen.record.scratch import Recording

_GENERATED = "generated"


class Places:
    def __init__(self, recording: Recording) -> None:
        self._recording, self.tree = recording, str(recording.tree)
        folders = [each for each in recording.build_folders if each != "."]
        if not folders and any(path.startswith("build/") for path in recording.made):
            folders = ["build"]
        self._build_folders = sorted(folders, key=len, reverse=True)
        self._in_text = re.compile(re.escape(self.tree) + r"(/[^\s\"';|&<>,:]*)?")

    def relative(self, path: str) -> str | None:
        """None outside the copy."""
        return os.path.relpath(path, self.tree) if f"{path}/".startswith(self.tree + "/") else None

    def is_made(self, path: str) -> bool:
        return self.relative(path) in self._recording.made

    def is_in_build_folder(self, path: str) -> bool:
        return any(f"{self.relative(path)}/".startswith(f"{each}/") for each in self._build_folders)

    def in_project(self, path: str) -> str:
        """What the build wrote into its build folder gets a path below `generated/`."""
        relative = self.relative(path)
        if relative is None:
            return path
        for folder in self._build_folders:
            if f"{relative}/".startswith(f"{folder}/"):
                return posixpath.normpath(_GENERATED + relative[len(folder) :])
        return relative

    def with_placeholders(self, text: str) -> str:
        """With `{root}` in place of the copy's folder."""
        return text.replace(self.tree, "{root}")

    def in_command(self, text: str) -> str:
        """Also with `{generated}` before what the build made."""

        def replaced(found: re.Match[str]) -> str:
            path = os.path.normpath(found[0])
            if self.is_made(path) or self.is_in_build_folder(path):
                return "{generated}/" + self.in_project(path)
            return self.with_placeholders(found[0])

        return self._in_text.sub(replaced, text)
