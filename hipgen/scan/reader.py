"""Gives the facts of files, from the cache where a file is provably unchanged."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Sequence
from contextlib import closing

from hipgen.base import cache, limits
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.base.parallel import each_file
from hipgen.base.watch import Signature, Watch
from hipgen.catalog.names.table import TORCH, USER, NameTable
from hipgen.port.context import Destination
from hipgen.port.translator import Translator
from hipgen.scan.facts import Facts, TellingWords, extract
from hipgen.scan.naming import HEADER_EXTENSIONS

_API_PREFIXES = ("cu", "CU", "nv", "NV", "nccl", "__nv")
_telling_words: dict[object, TellingWords] = {}


def why_not_text(source: bytes) -> tuple[str, str] | None:
    """The cause and the remedy, for a file that no compiler would read as it is."""
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "it is UTF-16, which GCC, Clang and nvcc do not read", "save it as UTF-8"
    if b"\0" in source[:8192]:
        return "it is binary, or UTF-16 without a byte order mark", "save it as UTF-8, or add it to 'exclude'"
    return None


def refuse_if_too_large(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        message = f"the file has {size:,} bytes, and the limit is {limits.FILE_BYTES:,}"
        raise InputError(message, code="too-large", remedy="split it, or add it to 'exclude'", path=path)


def telling_words(table: NameTable, destination: Destination) -> TellingWords:
    key = table.fingerprint, destination
    if key not in _telling_words:
        _telling_words[key] = TellingWords(
            # Short names such as `cub` are everyday words, and a user's mapping may be about anything.
            # Tags such as `CUstream_st` are declared by headers that want to do without CUDA.
            cuda=frozenset(
                name.encode()
                for name, row in table.names.items()
                if row.library not in (USER, TORCH)
                and len(name) > 5
                and name.startswith(_API_PREFIXES)
                and not name.endswith("_st")
            ),
            hip=frozenset(name.encode() for name in table.hip_names - table.names.keys() if len(name) > 6),
            translator=Translator(table, destination),
        )
    return _telling_words[key]


class Reader:
    def __init__(self, watch: Watch, table: NameTable, destination: Destination, cache_file: str) -> None:
        self.watch, self.key, self._cache_file = watch, (table.fingerprint, tuple(destination)), cache_file
        self.diagnostics: list[Diagnostic] = []
        self._vocabulary = telling_words(table, destination)
        # Facts stay packed as a worker sent them, so that storing them costs nothing more.
        self._stored: dict[str, tuple[Signature, bytes]] = cache.load(cache_file, self.key) or {}
        self._current: dict[str, tuple[Signature, bytes]] = {}
        self._changed = False

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        """Each file as soon as it is read. One that is not text is left out, with a warning."""
        seen = {path: self.watch.file(path) for path in paths}
        stale = [path for path in paths if self._stored.get(path, (None,))[0] != seen[path]]
        for path in stale:
            refuse_if_too_large(path, seen[path][0] if seen[path] else 0)
        self._changed |= bool(stale)
        fresh, is_stale = each_file("Scanning", self._extract, stale), set(stale)
        with closing(fresh):
            for path in paths:
                packed = next(fresh) if path in is_stale else self._stored[path][1]
                if self.watch.settled(seen[path]):
                    self._current[path] = seen[path], packed
                values = marshal.loads(packed)
                if isinstance(values, tuple):
                    yield path, Facts._make(values)
                else:
                    cause, remedy = values
                    self.diagnostics.append(
                        Diagnostic(path, 0, "warning", "not-text", f"left out: {cause}", remedy)
                    )

    def caches(self) -> dict[str, bytes]:
        return {self._cache_file: cache.dump(self.key, self._current)} if self._changed else {}

    def _extract(self, path: str) -> bytes:
        source = self.watch.read(path)
        fault = why_not_text(source)
        if fault:
            return cache.pack(list(fault))
        facts = extract(source, self._vocabulary, compiled=not path.endswith(HEADER_EXTENSIONS))
        return cache.pack(tuple(facts))
