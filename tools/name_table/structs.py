"""How the members of CUDA's structures differ from those of their twins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tools.name_table.derive import Parsed, Rocm, Row


def lacking_members(cuda: Sequence[Parsed], rocm: Rocm, rows: Sequence[Row]) -> Iterator[tuple[str, ...]]:
    """A structure, a member that its twin has not always had, and the first ROCm with it, if any."""
    for row, members in _structures(cuda, rows):
        twins = [(parsed.release, parsed.declarations.get(row.hip)) for parsed in rocm.releases]
        having = [(release, twin) for release, twin in twins if twin and twin.fields]
        for member in members if having else ():
            versions = [rocm.version(release, twin.file) for release, twin in having if member in twin.fields]
            if member not in having[0][1].fields and "reserved" not in member.lower():
                yield row.cuda, member, *versions[:1]


def reordered(cuda: Sequence[Parsed], rocm: Rocm, rows: Sequence[Row]) -> Iterator[tuple[str, ...]]:
    """A structure whose twin has its members in another order, and how many come before the first such."""
    for row, members in _structures(cuda, rows):
        twin = rocm.reference.declarations.get(row.hip)
        theirs = _outer(twin.fields) if twin else []
        moved = [
            place for place, name in enumerate(members) if name in theirs and theirs.index(name) != place
        ]
        if moved:
            yield row.cuda, str(moved[0])


def _structures(cuda: Sequence[Parsed], rows: Sequence[Row]) -> Iterator[tuple[Row, list[str]]]:
    """Each with the members of its newest release, then those that only older ones have."""
    for row in rows:
        known = (parsed.declarations.get(row.cuda) for parsed in reversed(cuda))
        members = [member for each in known if each and row.hip for member in _outer(each.fields)]
        if members and "nv_" not in row.cuda:  # the number types are classes
            yield row, list(dict.fromkeys(members))


def _outer(fields: Sequence[str]) -> list[str]:
    return [field for field in fields if "." not in field]
