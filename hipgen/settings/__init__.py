"""Reads `hipgen.toml` or `[tool.hipgen]` into typed, checked settings."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from hipgen.base import layout, toml
from hipgen.base.diagnostics import Diagnostic, Level
from hipgen.base.errors import InputError
from hipgen.settings.model import FORMAT, Settings
from hipgen.settings.paths import with_relative_folders
from hipgen.settings.schema import Key, SettingError, convert

_VERSION = re.compile(r"-v?\d+(\.\d+)+$")  # as in the folder of an unpacked release


class Config(NamedTuple):
    """The settings, and the file they came from for messages about them."""

    settings: Settings
    path: str = ""
    text: str = ""

    def diagnostic(self, level: Level, key: Key, message: str, remedy: str, code: str) -> Diagnostic:
        dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)[1:]
        return Diagnostic(self.path, self.line_of(key), level, code, f"'{dotted}' {message}", remedy)

    def error(self, key: Key, message: str, remedy: str = "", code: str = "bad-setting") -> InputError:
        found = self.diagnostic("error", key, message, remedy, code)
        return InputError(found.message, code=code, remedy=remedy, path=found.path, line=found.line)

    def line_of(self, key: Key) -> int:
        """Where a key stands. The TOML parser keeps no positions, so this looks for its parts in turn."""
        offset = max(self.text.find("tool.hipgen"), 0) if self.path == layout.PYPROJECT else 0
        place: re.Pattern[str] | None = None
        for part in key:
            if isinstance(part, str):
                place = re.compile(rf"""(?<![\w-])["']?{re.escape(part)}["']?[ \t]*[=.\]]""")
            for repeat in range(part if isinstance(part, int) else 1):
                start = offset + 1 if isinstance(part, int) or repeat else offset
                found = place.search(self.text, start) if place else None
                offset = found.start() if found else offset
        return self.text.count("\n", 0, offset) + 1


def load(root: Path) -> Config:
    text, table = _read(root, layout.CONFIG)
    path = layout.CONFIG if text is not None else ""
    pyproject_text, pyproject = _read(root, layout.PYPROJECT, only_if_it_mentions="hipgen")
    tools = pyproject.get("tool")
    if isinstance(tools, dict) and "hipgen" in tools:
        if path:
            raise InputError(
                "settings stand both here and in [tool.hipgen] of pyproject.toml",
                code="two-configs",
                remedy="keep one of the two",
                path=path,
            )
        path, text, table = layout.PYPROJECT, pyproject_text, tools["hipgen"]
    config = Config(Settings(), path, text or "")
    if isinstance(table, dict) and table.get("format", FORMAT) != FORMAT:
        message = f"is {table['format']!r}, and this hipgen reads format {FORMAT}"
        raise config.error(("format",), message, "upgrade hipgen", "newer-format")
    try:
        settings = convert(Settings, table)
    except SettingError as error:
        raise config.error(error.key, error.message, error.remedy, error.code) from None
    name = settings.name or _default_name(root, pyproject)
    return config._replace(settings=with_relative_folders(dataclasses.replace(settings, name=name), root))


def _read(root: Path, name: str, only_if_it_mentions: str = "") -> tuple[str | None, dict[str, Any]]:
    """A TOML file's text and table. A fault in a file that is not about hipgen is not hipgen's to report."""
    try:
        data = (root / name).read_bytes()
    except FileNotFoundError:
        return None, {}
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return text, toml.loads(text)
    except (UnicodeDecodeError, toml.TOMLDecodeError, RecursionError) as error:
        if only_if_it_mentions.encode() not in data:
            return None, {}
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(
            f"not valid TOML: {error}",
            code="bad-toml",
            remedy="save it as UTF-8" if isinstance(error, UnicodeDecodeError) else "correct the syntax",
            path=name,
            line=int(line[1]) if line else 0,
        ) from None


def _default_name(root: Path, pyproject: dict[str, Any]) -> str:
    """The name in earlier output comes first, so that a clone in another folder generates the same files."""
    generated = root / layout.PROJECT_FILE
    if generated.is_file():
        earlier = re.search(rb"^hipgen_project\(\s*(\w[\w.+-]*)", generated.read_bytes(), re.MULTILINE)
        if earlier:
            return earlier[1].decode()
    package = pyproject.get("project")
    name = (
        str(package["name"])
        if isinstance(package, dict) and "name" in package
        else _VERSION.sub("", root.name)
    )
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.+-]+", "_", plain).strip("_.+-") or "project"
