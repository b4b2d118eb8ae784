"""Where `CMakeLists.txt` and `CMakePresets.json` go, given those that the user has written."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from hipgen.base import layout, stamps
from hipgen.base.watch import Watch, signature

_INCLUDE_LINE = f"include({layout.PROJECT_FILE})"
_OWN_PRESETS = f"{layout.GENERATED}/{layout.CMAKE_PRESETS}"


class TopFiles(NamedTuple):
    """Each field holds the content of the user's own file, or None if hipgen may write that file."""

    lists: bytes | None
    presets: bytes | None

    @property
    def builds_from_top(self) -> bool:
        lines = (self.lists or b"").splitlines()
        return self.lists is None or any(
            layout.PROJECT_FILE.encode() in line.partition(b"#")[0] for line in lines
        )

    @property
    def lists_path(self) -> str | None:
        if self.lists is None:
            return layout.CMAKE_LISTS
        return None if self.builds_from_top else f"{layout.GENERATED}/{layout.CMAKE_LISTS}"

    @property
    def presets_path(self) -> str:
        return layout.CMAKE_PRESETS if self.presets is None and self.builds_from_top else _OWN_PRESETS

    def advice(self) -> list[str]:
        lines = []
        if not self.builds_from_top:
            lines += [
                "CMakeLists.txt is yours. To get these targets there, add after project():",
                f"  {_INCLUDE_LINE}",
            ]
        if self.presets is not None and _OWN_PRESETS.encode() not in self.presets:
            lines += [
                'CMakePresets.json is yours. To get the presets there, add (with "version" 4 or later):',
                f'  "include": ["{_OWN_PRESETS}"]',
            ]
        return lines


def inspect_top_files(watch: Watch) -> TopFiles:
    return TopFiles(hand_written(watch, layout.CMAKE_LISTS), hand_written(watch, layout.CMAKE_PRESETS))


def hand_written(watch: Watch, name: str) -> bytes | None:
    """The content of the user's file of this name. None if there is no file, or hipgen wrote it."""
    path = Path(watch.root, name)
    if not os.path.lexists(path):
        return None
    before = signature(str(path))
    content = path.read_bytes() if path.is_file() else b""
    if stamps.read(content) and not path.is_symlink():
        return None
    watch.reliable &= watch.file(name) == before
    return content
