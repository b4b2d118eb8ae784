"""Names and headers that ROCm does not have, or not in the release aimed at."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.knowledge import listed, missing_names
from hipgen.catalog.names.table import TORCH, USER, NameTable
from hipgen.catalog.rules import load_rules
from hipgen.catalog.vocabulary import header_rule
from hipgen.cxx import lexer
from hipgen.port import ownership
from hipgen.port.definitions import definitions
from hipgen.port.text import Word, before, find_words
from hipgen.report.aim import Aim, release
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Place, Site

# Thrust and CUB bring libcu++ along, so its names need no include of their own.
_LIBCUDACXX = re.compile(
    rb"cuda::(?<![\w:]cuda::)(?:std::\w+|atomic(?:_ref)?|barrier|(?:make_)?pipeline|memcpy_async)\b"
)
_BRINGS_LIBCUDACXX = ("cuda/", "cub/", "thrust/")
_IN_CUB = re.compile(rb"\bcub\s*::\Z")
_MATRIX_PRODUCT = re.compile(rb"wmma\s*::\s*(b?mma_sync)\b")
_WMMA_ALIAS = re.compile(rb"rocwmma|namespace\s+wmma\b")


class Names:
    def __init__(self, table: NameTable, aim: Aim) -> None:
        self._table, self._aim = table, aim
        rules, aimed = load_rules(), release(aim.rocm_version)
        self._absent = {name for name, row in table.names.items() if not row.hip and name not in rules}
        self._absent |= {name for name in missing_names() if name not in table.names and name not in rules}
        read = defaultdict(set)  # the releases that the table knows, by library
        for library, since in {(row.library, row.since) for row in table.names.values() if row.since}:
            read[library].add(since)
        # Before the first release that was read, nothing is known of a library.
        later = {
            (library, since): any(aimed <= release(other) < release(since) for other in releases)
            for library, releases in read.items()
            for since in releases
            if release(since) > aimed and since != min(releases, key=release)
        }
        self._newer = {
            name: later[row.library, row.since]
            for name, row in table.names.items()
            if (row.library, row.since) in later and not (name in rules and rules[name].becomes)
        }
        self.words = frozenset(self._absent).union(self._newer, ["cub"])
        self._twin = cache(self._header_twin)

    def suspects(self, subject: Subject) -> bool:
        if subject.words and subject.is_hip:
            return True
        return any(
            edge.spelling.startswith(_BRINGS_LIBCUDACXX) or self._is_missing(edge.spelling, subject)
            for edge in subject.tree.outside_includes[subject.path]
        )

    def sites(self, subject: Subject) -> Iterator[Site]:
        yield from self._headers(subject)
        if absent := subject.words & self._absent:
            yield from self._without_twin(subject, absent)
        if subject.is_hip:
            yield from self._untranslated(subject)
        elif newer := subject.words & self._newer.keys():
            yield from self._too_new(subject, newer)
        if "cub" in subject.words:
            yield from self._cub_members(subject)

    def stand_ins(self, subject: Subject) -> Iterator[tuple[str, int]]:
        names = subject.words if subject.is_hip else subject.words & self.words
        if names and (subject.facts.own_defined or subject.facts.tested_macros or subject.facts.macros):
            view = subject.original
            for found in definitions(view, find_words(view.code, {name.encode() for name in names})):
                if found.kind in ("macro", "function", "other"):
                    yield found.word.text.decode(), view.line(found.word.start)

    def _header_twin(self, spelling: str) -> str | None:
        rule = header_rule(self._table, spelling)
        return rule and rule.becomes

    def _is_missing(self, spelling: str, subject: Subject) -> bool:
        twin = self._twin(spelling)
        is_toolkits = twin is not None and not spelling.startswith(self._table.torch_prefixes)
        return twin == "" or (is_toolkits and twin != spelling and subject.is_hip)

    def _headers(self, subject: Subject) -> Iterator[Site]:
        edges = subject.tree.outside_includes[subject.path]
        for edge in edges:
            if edge.line and self._is_missing(edge.spelling, subject):
                header = f"<{edge.spelling}>"
                if self._twin(edge.spelling):
                    message = f"{header} is CUDA's, and hand-written HIP is not translated"
                    yield Site(Place(edge.line), "cuda-in-hip", "error", message, header)
                else:
                    yield Site(Place(edge.line), "no-twin-header", "error", f"ROCm has no {header}", header)
        brought = [edge.spelling for edge in edges if edge.spelling.startswith(_BRINGS_LIBCUDACXX)]
        is_mapped = any(spelling.startswith("cuda/") and self._twin(spelling) for spelling in brought)
        if brought and not is_mapped and _LIBCUDACXX.search(subject.source):
            view = subject.translated
            for use in _LIBCUDACXX.finditer(view.code):
                name = use[0].decode()
                # Many projects have a namespace `cuda` of their own.
                if "::std::" in name or any(spelling.startswith("cuda/") for spelling in brought):
                    yield Site(view.place(use.start()), "no-twin", "error", f"ROCm has no {name}", name)

    def _toolkit_words(self, subject: Subject, names: Set[str]) -> list[Word]:
        """Those that translation left in the text, and that are not the project's own."""
        view = subject.translated
        words = view.words(names)
        found = list(definitions(view, words))
        own = ownership.owned(view, words, found, subject.tree.own_names[subject.path])
        own.update(definition.word.start for definition in found)
        return [word for word in words if word.start not in own]

    def _without_twin(self, subject: Subject, names: Set[str]) -> Iterator[Site]:
        view = subject.translated
        for word in self._toolkit_words(subject, names - {"wmma"}):
            name = word.text.decode()
            yield Site(view.place(word.start), "no-twin", "error", f"ROCm has no {name}", name)
        if "wmma" in names and "nvcuda" in names and not _WMMA_ALIAS.search(view.code):
            for use in _MATRIX_PRODUCT.finditer(view.code):
                name = f"wmma::{use[1].decode()}"
                yield Site(view.place(use.start()), "no-twin", "error", f"ROCm has no {name}", name)

    def _cub_members(self, subject: Subject) -> Iterator[Site]:
        aimed = self._aim.rocm_version
        absent = listed("cub_missing") | (listed("cub_since_7") if release(aimed) < (7, 0) else frozenset())
        names = [name for name in absent if name.encode() in subject.source]
        for word in subject.original.words(names) if names else ():
            view, name = subject.original, word.text.decode()
            if _IN_CUB.search(before(view.code, word.start)):
                place, member = view.place(word.start), f"cub::{name}"
                if name in listed("cub_missing"):
                    yield Site(place, "no-twin", "error", f"ROCm has no {member}", member)
                else:
                    yield Site(place, "newer-rocm", "error", f"ROCm {aimed} has no {member}; 7.2 has", member)

    def _untranslated(self, subject: Subject) -> Iterator[Site]:
        rows = {name: self._table.names[name] for name in subject.words & self._table.names.keys()}
        renamed = {
            name
            for name, row in rows.items()
            if row.hip not in ("", name)
            and row.library not in (USER, TORCH)
            and name not in self._table.hip_names
        }
        for word in self._toolkit_words(subject, renamed - {"cub"}) if renamed else ():
            name = word.text.decode()
            message = f"{name} is CUDA's name for {rows[name].hip}, and hand-written HIP is not translated"
            yield Site(subject.original.place(word.start), "cuda-in-hip", "error", message, name)

    def _too_new(self, subject: Subject, names: Set[str]) -> Iterator[Site]:
        by_twin = {self._table.names[name].hip: name for name in sorted(names)}
        missing = [twin for twin in by_twin if twin.encode() not in _layer_words()]
        for word in subject.translated.words(missing) if missing else ():
            name = by_twin[word.text.decode()]
            since, aimed = self._table.names[name].since, self._aim.rocm_version
            place = subject.translated.place(word.start)
            if self._newer[name]:
                yield Site(place, "newer-rocm", "error", f"ROCm {aimed} has no {name}; {since} has", name)
            else:
                message = f"{name} is in ROCm {since}, and may be missing in {aimed}"
                yield Site(place, "newer-rocm", "warning", message, name)


@cache
def _layer_words() -> frozenset[bytes]:
    """The layer builds on every ROCm, so it defines each name that it uses where that ROCm lacks it."""
    headers = (TEMPLATES / "compat").rglob("*.h")
    return frozenset(lexer.words(lexer.mask(b"\n".join(header.read_bytes() for header in headers))))
