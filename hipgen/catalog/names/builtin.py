"""Reads the table that ships with hipgen, which tools/name_table generates."""

from __future__ import annotations

from collections.abc import Mapping, Set
from functools import cache

from hipgen.base.resources import DATA
from hipgen.catalog.names.table import Name, NameTable

FOLDER = DATA / "names"


@cache
def builtin_table() -> NameTable:
    hip_names = frozenset(_rows((FOLDER / "hip_names.tsv").read_text("ascii")))
    # Every cache is tied to hipgen's own files already, so this fingerprint need not follow them.
    return NameTable(_names(None), builtin_headers(), hip_names, "built in")


def builtin_table_for(words: Set[str]) -> NameTable:
    """Enough to rewrite one text that has these words, and made in a fraction of the time."""
    return NameTable(
        _names(words), builtin_headers(), frozenset(), "built in, for " + " ".join(sorted(words))
    )


@cache
def builtin_headers() -> Mapping[str, str]:
    return {row[0]: row[1] if row[1:] else "" for row in read_rows("headers.tsv")}


def _names(words: Set[str] | None) -> dict[str, Name]:
    names: dict[str, Name] = {}
    for path in sorted((FOLDER / "libraries").glob("*.tsv")):
        library, rows = path.stem, _rows(path.read_text("ascii"))
        no_twin = Name("", library, "", False)
        for row in (
            rows if words is None else (row for row in rows if row.partition("\t")[0] in words or ":" in row)
        ):
            if "\t" in row:
                cuda, hip, since, check = row.split("\t")
                names[cuda] = Name(hip, library, since, check == "compiled")
            else:
                names[row] = no_twin
    return names


def read_rows(name: str) -> list[list[str]]:
    """Those of a file beside the table."""
    return [row.split("\t") for row in _rows((FOLDER / name).read_text("ascii"))]


def _rows(text: str) -> list[str]:
    """The lines after the notice and the names of the columns."""
    return text.splitlines()[2:]
