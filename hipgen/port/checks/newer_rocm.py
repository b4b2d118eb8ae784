"""Twins that came with a later ROCm than the one aimed at."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from hipgen.catalog.compat_headers import compat_headers
from hipgen.catalog.rules import load_rules
from hipgen.catalog.vocabulary import Vocabulary
from hipgen.cxx import lexer, macros
from hipgen.port.checks.missing_names import stand_ins
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Observation

# These use a newer name only under a test of the version, and do not define it.
_TESTS_THE_VERSION = re.compile(r"hipgen/(runtime/(?!missing_in_rocm5|overloads)|libraries/(blas|fft))")


@cache
def _newer(vocabulary: Vocabulary, version: str) -> Mapping[bytes, bool]:
    """For each such name, whether a release in between is known to lack it."""
    rows, rules, aimed = vocabulary.table.names, load_rules(), release(version)
    read = defaultdict(set)  # the releases that the table knows, by library
    for library, since in {(row.library, row.since) for row in rows.values() if row.since}:
        read[library].add(since)
    # Before the first release that was read, nothing is known of a library.
    later = {
        (library, since): any(aimed <= release(other) < release(since) for other in releases)
        for library, releases in read.items()
        for since in releases
        if release(since) > aimed and since != min(releases, key=release)
    }
    return {
        name.encode(): later[row.library, row.since]
        for name, row in rows.items()
        if (row.library, row.since) in later and not (name in rules and rules[name].becomes)
    }


@check(lambda vocabulary: vocabulary.known)
def twins_of_a_later_release(file: File) -> Iterator[Observation]:
    aimed, rows = file.destination.rocm_version, file.vocabulary.table.names
    newer = _newer(file.vocabulary, aimed)
    names = {
        name for name in file.words & newer.keys() if rows[name.decode()].hip.encode() not in _layer_words()
    }
    yield from stand_ins(file, names)
    for index in file.find_toolkit(names):
        word, start = file.tokens[index], file.source.starts[index]
        is_renamed = file.translated(start, start + len(word)).strip() == file.vocabulary.renames.get(word)
        if is_renamed and macros.is_code(file.source, index):
            name = word.decode()
            if newer[word]:
                message = f"ROCm {aimed} has no {name}; {rows[name].since} has"
            else:
                message = f"{name} is in ROCm {rows[name].since}, and may be missing in {aimed}"
            yield file.site(index, "newer-rocm", "error" if newer[word] else "warning", message, subject=name)


@cache
def _layer_words() -> frozenset[bytes]:
    """The layer builds on every ROCm, so it defines each name that it uses where that ROCm lacks it."""
    texts = (content for path, content in compat_headers() if not _TESTS_THE_VERSION.match(path))
    return frozenset(lexer.words(lexer.mask(b"\n".join(texts))))
