"""Turns the releases' declarations into the rows of the table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tools.name_table.declarations import Declarations
from tools.name_table.fetch import Release
from tools.name_table.fit import Level
from tools.name_table.match import CudaName, Matcher
from tools.name_table.rules import (
    Library,
    apply_rules,
    library_of,
    nvidia_platform_pairs,
    read_additions,
    read_exceptions,
)

# The release of tools/rocm-root, and the libraries that it lacks: the tests compile every other twin.
REFERENCE = "rocm-sid"
_NOT_IN_ROCM_ROOT = ("hipblaslt/", "rccl/")
_HIP_API = re.compile(r"(make_)?hip(?!cub)\w+|HIP[A-Z]*_\w+|HIP[a-z]\w+|__hip_(bfloat|fp\d)\w+|roctx\w+")


class Parsed(NamedTuple):
    release: Release
    declarations: Declarations


class Row(NamedTuple):
    cuda: str
    library: str
    hip: str = ""
    since: str = ""
    check: str = ""  # "compiled" by the tests, or only "declared" in a header that was read
    note: str = ""  # how the twin differs, or why a proposal was turned down


class Rocm(NamedTuple):
    releases: Sequence[Parsed]  # oldest first
    packages: Mapping[str, str]  # include folder -> Debian package

    @property
    def reference(self) -> Parsed:
        return next(parsed for parsed in self.releases if parsed.release.name == REFERENCE)

    def version(self, release: Release, file: str) -> str:
        return release.versions[self.packages[file.partition("/")[0]]]

    def dated(self, row: Row, releases: Iterable[Parsed]) -> Row:
        """The row with its first version among `releases`, and with how it is checked."""
        first = next((parsed for parsed in releases if row.hip in parsed.declarations), None)
        if first is None:
            raise RuntimeError(f"{row.cuda}: no ROCm declares {row.hip}")
        current = self.reference.declarations.get(row.hip)
        check = "compiled" if current and not current.file.startswith(_NOT_IN_ROCM_ROOT) else "declared"
        return row._replace(since=self.version(first.release, first.declarations[row.hip].file), check=check)

    def dated_header(self, header: str, twin: str) -> tuple[str, ...]:
        having = [parsed.release for parsed in self.releases if (parsed.release.include / twin).exists()]
        if not having:
            raise RuntimeError(f"{header}: no ROCm has {twin}")
        compiled = self.reference.release in having and not twin.startswith(_NOT_IN_ROCM_ROOT)
        return header, twin, self.version(having[0], twin), "compiled" if compiled else "declared"


def derive_rows(cuda: Sequence[Parsed], rocm: Rocm, rules: Mapping[str, Any]) -> list[Row]:
    libraries = [Library(key, **fields) for key, fields in rules["libraries"].items()]
    names = _cuda_names(cuda, libraries, rules["ignore"])
    # A name that only releases before the reference had is of no use.
    current = [parsed.declarations for parsed in rocm.releases[rocm.releases.index(rocm.reference) :]]
    platform_pairs = nvidia_platform_pairs(parsed.release.include for parsed in rocm.releases)
    matcher = Matcher(names, current, read_exceptions(names), platform_pairs)
    rows = {name: _matched_row(name, names[name], matcher, rocm) for name in names}
    for library in libraries:
        for hip in rocm.reference.declarations:
            for name in apply_rules(hip, library.retired):
                rows.setdefault(name, rocm.dated(Row(name, library.key, hip), rocm.releases))
    for name, hip, key, header in read_additions():
        rows[name] = Row(name, key, hip, *rocm.dated_header(name, header)[2:])
    return sorted(rows.values())


def hip_names(rocm: Rocm, rows: Sequence[Row]) -> list[str]:
    """Names that only HIP code uses. Macros such as HIP_ASSERT are left out: projects define their own."""
    declared = {
        name
        for parsed in rocm.releases
        for name, declaration in parsed.declarations.items()
        if declaration.kind != "macro" or name.startswith("hip")
    }
    candidates = declared | {row.hip for row in rows}
    return sorted({name for name in candidates if _HIP_API.fullmatch(name)} | {"hipcub"})


def _cuda_names(cuda: Sequence[Parsed], libraries: Sequence[Library], ignore: str) -> dict[str, CudaName]:
    names: dict[str, CudaName] = {}
    for release, declarations in cuda:
        for name, declaration in declarations.items():
            library = library_of(name, declaration.file, libraries)
            if library and not (declaration.kind == "macro" and re.fullmatch(ignore, name)):
                earlier = names[name].declarations if name in names else {}
                names[name] = CudaName(library, {**earlier, release.name: declaration})
    return dict(sorted(names.items()))


def _matched_row(name: str, cuda: CudaName, matcher: Matcher, rocm: Rocm) -> Row:
    twin = matcher.twin(name)
    if not twin:
        refused = [
            f"not {hip} ({_difference(name, hip, matcher) or 'an exception'})"
            for hip in matcher.proposals(name)
        ]
        return Row(name, cuda.library.key, note="; ".join(refused))
    having = [parsed for parsed in rocm.releases if twin in parsed.declarations]
    fitting = [
        parsed for parsed in having if matcher.fit(name, twin, parsed.declarations).level < Level.DIFFERS
    ]
    row = rocm.dated(Row(name, cuda.library.key, twin), fitting or having)
    notes = [_difference(name, twin, matcher)]
    if having[-1] is not rocm.releases[-1]:
        notes.append("gone in the newest ROCm")
    return row._replace(note="; ".join(filter(None, notes)))


def _difference(name: str, twin: str, matcher: Matcher) -> str:
    release = matcher.release_with(twin)
    assert release is not None
    fits = matcher.fits(name, twin, release)
    newest, newest_fit = list(fits.items())[-1]
    best = min(fits.values())
    if newest_fit.level > best.level:
        return "; ".join(filter(None, [best.note, f"with {newest}, {newest_fit.note}"]))
    return newest_fit.note
