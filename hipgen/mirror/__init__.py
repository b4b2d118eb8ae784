"""The translated copy of a tree: the same files under the same names, and the headers that they need."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hipgen.base import layout, stamps
from hipgen.base.output_folder import line_directive
from hipgen.base.parallel import map_files
from hipgen.catalog.compat_headers import compat_headers
from hipgen.compile.run_time_tables import with_tables
from hipgen.cxx import lexer
from hipgen.mirror.translations import Topics, Translations
from hipgen.plan.project import Project
from hipgen.port.preludes import prelude
from hipgen.scan import naming

_STAMP = f"/* {stamps.PLACEHOLDER} */\n".encode()


class Request(NamedTuple):
    """What a mirror is for. All that these files include comes along."""

    units: Mapping[str, bool]  # source -> whether it is compiled as HIP
    interfaces: Mapping[str, tuple[str, ...]]  # library -> the headers that it installs

    @staticmethod
    def of_plan(project: Project) -> Request:
        targets = project.plan.on("rocm")
        return Request(
            {source.path: source.device for target in targets for source in target.sources},
            {target.name: target.interface.headers for target in targets if target.interface},
        )


@dataclass(frozen=True)
class Mirror:
    translations: Translations
    request: Request
    origin: str = ""  # what leads from the compiler's working folder to the tree, for `#line`

    @cached_property
    def paths(self) -> list[str]:
        headers = (header for headers in self.request.interfaces.values() for header in headers)
        includes = self.project.scan.tree.includes
        reached = includes.reach([*self.request.units, *headers])
        return sorted(
            reached | includes.reach(self.second_names[path] for path in reached & self.second_names.keys())
        )

    @property
    def project(self) -> Project:
        return self.translations.project

    @cached_property
    def second_names(self) -> Mapping[str, str]:
        """Links to headers with `#pragma once`, which would count as two headers if each name had a copy."""
        facts, root = self.project.scan.tree.facts, self.project.root
        links = (
            path for path in self.project.scan.listing.links if path in facts and facts[path].has_pragma_once
        )
        real = {path: (root / path).resolve().relative_to(root).as_posix() for path in links}
        return {path: target for path, target in real.items() if target in facts}

    def inputs(self, path: str) -> tuple[object, ...]:
        """All that a mirrored file depends on besides its bytes, the name table and the destination."""
        if self.is_plain(path):
            return ()
        translations = self.translations
        return (*translations.context(path), self.second_names.get(path), *translations.renames.of(path))

    def read(self, path: str) -> bytes:
        return self.project.watch.read(path)

    def content(self, path: str, source: bytes) -> tuple[bytes, Topics]:
        """The mirrored file: its translation after a `#line` that names the original."""
        if source.removeprefix(lexer.BYTE_ORDER_MARK).startswith(b"#line 1 ") and stamps.read(source):
            return source, ()
        text, topics = self.translations.translate(path, source)
        if path in self.second_names:
            text = b'#include "%s"\n' % os.fsencode(
                posixpath.relpath(self.second_names[path], naming.folder_of(path) or ".")
            )
        return self.framed(path, text), topics

    def is_plain(self, path: str) -> bool:
        """Whether the scan has shown already that translation keeps this file's text."""
        has_work = self.project.scan.tree.facts[path].has_triggers or self.translations.declared_spaces(path)
        return not has_work and path not in self.second_names and not self.translations.renames.of(path)

    def framed(self, path: str, text: bytes) -> bytes:
        body = text.removeprefix(lexer.BYTE_ORDER_MARK)
        stamp = _STAMP.replace(b"\n", b"\r\n") if b"\r\n" in body[:1000] else _STAMP
        line = line_directive(self.origin + path) + stamp
        return stamps.sign(text[: len(text) - len(body)] + line + body)

    def files(self) -> dict[str, bytes]:
        """The whole mirror, by relative path."""
        _ = self.translations.translator, self.translations.lowered  # made once, before the workers start
        results = map_files("Translating", lambda path: self.content(path, self.read(path)), self.paths)
        mirrored = dict(zip(self.paths, results, strict=True))
        support = self.support({path: topics for path, (_, topics) in mirrored.items()})
        return {path: content for path, (content, _) in mirrored.items()} | dict(support)

    def support(self, topics: Mapping[str, Topics]) -> Iterator[tuple[str, bytes]]:
        """The compatibility headers, and for each source the header that includes those that it needs."""
        gathered = self.project.scan.tree.includes.gather({path: own for path, own in topics.items() if own})
        preludes: dict[tuple[frozenset[str], bool], bytes] = {}

        def prelude_of(paths: Iterable[str], device: bool) -> bytes:
            key = self.translations.topics_of_defines.union(*(gathered[path] for path in paths)), device
            if key not in preludes:
                table = self.project.scan.table
                text = with_tables(prelude(key[0], device=device, table=table), table)
                preludes[key] = stamps.sign(_STAMP + text.encode())
            return preludes[key]

        for path, device in self.request.units.items():
            yield f"{layout.MIRROR_SUPPORT}/sources/{path}.h", prelude_of([path], device)
        for library, headers in self.request.interfaces.items():
            yield f"{layout.MIRROR_SUPPORT}/libraries/{library}.h", prelude_of(headers, False)
        for name, content in compat_headers():
            yield f"{layout.MIRROR_SUPPORT}/include/{name}", stamps.sign(_STAMP + content)
