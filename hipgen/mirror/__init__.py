"""The translated copy of a tree: the same files under the same names, and the headers that they need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from hipgen.base import layout, stamps
from hipgen.base.output_folder import line_directive
from hipgen.base.parallel import map_files
from hipgen.catalog.compat_headers import compat_headers
from hipgen.catalog.vocabulary import header_rule
from hipgen.cxx import lexer
from hipgen.plan.project import Project
from hipgen.port import Translator, prelude
from hipgen.scan import naming

Topics = tuple[str, ...]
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
    project: Project
    request: Request
    origin: str = ""  # what leads from the compiler's working folder to the tree, for `#line`

    @cached_property
    def paths(self) -> list[str]:
        headers = (header for headers in self.request.interfaces.values() for header in headers)
        return sorted(self.project.scan.tree.includes.reach([*self.request.units, *headers]))

    @property
    def translator(self) -> Translator:
        return self.project.translator

    def context(self, path: str) -> tuple[bool, frozenset[str], frozenset[str]]:
        """All that a file's translation depends on besides its bytes and the name table."""
        if path not in self.project.contexts:
            self.project.contexts[path] = self._find_context(path)
        return self.project.contexts[path]

    def _find_context(self, path: str) -> tuple[bool, frozenset[str], frozenset[str]]:
        scan = self.project.scan
        file = scan.files.get(path)
        kind = file.kind if file else (naming.kind_by_name(naming.parse(path)) or ("cpu",))[0]
        own_headers = frozenset([edge.spelling for edge in scan.tree.edges[path] if edge.path])
        return kind == "hip", scan.tree.own_names[path], own_headers

    def read(self, path: str) -> bytes:
        return self.project.watch.read(path)

    def translate(self, path: str, source: bytes, code: bytes | None = None) -> tuple[bytes, Topics]:
        """The text alone, line for line. Hand-written HIP is left as it is.

        The report passes the masked `code` that it has, and that translation is kept for the mirror.
        """
        is_hip, own_names, own_headers = self.context(path)
        if is_hip:
            return source, ()
        earlier = self.project.translations.pop(path, None)
        if earlier is None or earlier[0] != source:
            earlier = (
                source,
                self.translator.translate(source, own_names=own_names, own_headers=own_headers, code=code),
            )
        if code is not None:
            self.project.translations[path] = earlier
        text, topics = earlier[1]
        return text, tuple(sorted(topics))

    def content(self, path: str, source: bytes) -> tuple[bytes, Topics]:
        """The mirrored file: its translation after a `#line` that names the original."""
        if source.removeprefix(lexer.BYTE_ORDER_MARK).startswith(b"#line 1 ") and stamps.read(source):
            return source, ()
        text, topics = self.translate(path, source)
        return self.framed(path, text), topics

    def is_plain(self, path: str) -> bool:
        """Whether the scan has shown already that translation keeps this file's text."""
        scan = self.project.scan
        if scan.tree.facts[path].has_triggers:
            return False
        return not any(self._is_toolkit_header(edge.spelling) for edge in scan.tree.outside_includes[path])

    @cached_property
    def _is_toolkit_header(self) -> Callable[[str], bool]:
        return cache(lambda spelling: header_rule(self.project.scan.table, spelling) is not None)

    def framed(self, path: str, text: bytes) -> bytes:
        body = text.removeprefix(lexer.BYTE_ORDER_MARK)
        stamp = _STAMP.replace(b"\n", b"\r\n") if b"\r\n" in body[:1000] else _STAMP
        line = line_directive(self.origin + path) + stamp
        return stamps.sign(text[: len(text) - len(body)] + line + body)

    def files(self) -> dict[str, bytes]:
        """The whole mirror, by relative path."""
        _ = self.translator  # made once, before the workers start
        results = map_files("Translating", lambda path: self.content(path, self.read(path)), self.paths)
        mirrored = dict(zip(self.paths, results, strict=True))
        support = self.support({path: topics for path, (_, topics) in mirrored.items()})
        return {path: content for path, (content, _) in mirrored.items()} | dict(support)

    def support(self, topics: Mapping[str, Topics]) -> Iterator[tuple[str, bytes]]:
        """The compatibility headers, and for each source the header that includes those that it needs."""
        gathered = self.project.scan.tree.includes.gather({path: own for path, own in topics.items() if own})
        preludes: dict[tuple[frozenset[str], bool], bytes] = {}

        def prelude_of(paths: Iterable[str], device: bool) -> bytes:
            key = frozenset().union(*(gathered[path] for path in paths)), device
            if key not in preludes:
                text = prelude(key[0], device=device, table=self.project.scan.table)
                preludes[key] = stamps.sign(_STAMP + text.encode())
            return preludes[key]

        for path, device in self.request.units.items():
            yield f"{layout.MIRROR_SUPPORT}/sources/{path}.h", prelude_of([path], device)
        for library, headers in self.request.interfaces.items():
            yield f"{layout.MIRROR_SUPPORT}/libraries/{library}.h", prelude_of(headers, False)
        for name, content in compat_headers():
            yield f"{layout.MIRROR_SUPPORT}/include/{name}", stamps.sign(_STAMP + content)
