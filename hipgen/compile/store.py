"""Translations in the user's cache folder, under names made from all that they depend on.

No entry ever changes, so parallel builds share the store without locks.
"""

from __future__ import annotations

import hashlib
import marshal
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from hipgen.base import cache
from hipgen.compile.records import FileOutline, StoredFinding, StoredInclude, Surroundings, Translated

if TYPE_CHECKING:
    from hipgen.compile.porting import Porter
    from hipgen.settings.model import RocmSettings

Value = TypeVar("Value")
Pairs = tuple[tuple[str, str], ...]
_KEPT_SECONDS = 14 * 24 * 3600


class TranslationSettings(NamedTuple):
    """What a project's settings add to a translation."""

    root: str = ""  # the folder that may hold hipify's custom mappings
    names: Pairs = ()
    headers: Pairs = ()
    native_warps: bool = False
    torch: bool = False
    torch_overrides: bool = False
    fingerprint: str = ""  # of the name table that these give

    @staticmethod
    def of(rocm: RocmSettings, *, torch: bool) -> TranslationSettings:
        """Without the root and the fingerprint."""
        return TranslationSettings(
            names=tuple(sorted(rocm.mappings.items())),
            headers=tuple(sorted(rocm.header_mappings.items())),
            native_warps=rocm.warp_size == "native",
            torch=torch,
            torch_overrides=torch and rocm.hipify_torch == "override",
        )


def cache_folder() -> str:
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get("HIPGEN_CACHE_DIR") or os.path.join(shared, "hipgen"))


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def version_digest() -> str:
    """Changes with any file of hipgen itself."""
    return hashlib.sha256(cache.dump("", "")).hexdigest()[:24]


def publish(path: str, content: bytes, mode: int = 0o666) -> None:
    """Write a file that other processes may be writing or reading at the same moment."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    unfinished = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
        os.replace(unfinished, path)
    except OSError:
        with suppress(OSError):
            os.unlink(unfinished)
        raise


def _plain(value: Any) -> Any:
    """The same value without named tuples, which `marshal` does not take."""
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


class Store:
    def __init__(self, cache_folder: str, settings: TranslationSettings | None = None) -> None:
        self.settings = settings or TranslationSettings()
        self._all_stores = os.path.join(cache_folder, "translations")
        # A new store begins every two weeks, so that old ones can be removed whole while builds run.
        period = int(time.time() // _KEPT_SECONDS)
        self.folder = os.path.join(self._all_stores, digest(version_digest(), self.settings[1:], period))
        self._porter: Porter | None = None

    @property
    def porter(self) -> Porter:
        if self._porter is None:
            from hipgen.compile.porting import Porter

            self._porter = Porter(self.settings)
        return self._porter

    def remember(self, key: tuple[object, ...], compute: Callable[[], Value]) -> Value:
        """The value is made of what `marshal` takes: plain tuples, sets, strings and numbers."""
        path = self.path(*key)
        with suppress(FileNotFoundError, EOFError, ValueError), open(path, "rb") as file:
            known: Value = marshal.loads(file.read())
            return known
        value: Any = compute()
        publish(path, marshal.dumps(value))
        return value  # type: ignore[no-any-return]

    def outline(self, text: bytes, around: Surroundings) -> FileOutline:
        key = "outline", hashlib.sha256(text).digest(), around.defines
        includes, *rest = self.remember(key, lambda: _plain(self.porter.outline(text, around)))
        return FileOutline(tuple(map(StoredInclude._make, includes)), *rest)

    def translate(self, text: bytes, around: Surroundings) -> Translated:
        key = "translation", hashlib.sha256(text).digest(), around
        translated, topics, findings = self.remember(key, lambda: _plain(self.porter.translate(text, around)))
        return Translated(translated, topics, tuple(map(StoredFinding._make, findings)))

    def keep(self, name: str, content: bytes) -> str:
        """The path of a file with this content. Files of different names stay apart, for `#pragma once`."""
        path = f"{self.path(name, hashlib.sha256(content).digest())}-{os.path.basename(name)[-100:]}"
        try:
            is_whole = os.path.getsize(path) == len(content)
        except FileNotFoundError:
            is_whole = False
        if not is_whole:
            publish(path, content)
        return path

    def path(self, *key: object) -> str:
        name = digest(*key)
        return f"{self.folder}/{name[:2]}/{name[2:]}"

    def remove_old_stores(self) -> None:
        import shutil

        with suppress(FileNotFoundError), os.scandir(self._all_stores) as entries:
            for entry in entries:
                if time.time() - entry.stat().st_mtime > 2 * _KEPT_SECONDS:
                    shutil.rmtree(entry.path, ignore_errors=True)
