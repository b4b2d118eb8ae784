"""Reads the table that ships with hipgen, which tools/name_table generates."""

from __future__ import annotations

import hashlib
from functools import cache

from hipgen.base.resources import DATA
from hipgen.catalog.names.table import Name, NameTable

FOLDER = DATA / "names"


@cache
def builtin_table() -> NameTable:
    libraries = {path.stem: path.read_text("ascii") for path in sorted((FOLDER / "libraries").glob("*.tsv"))}
    header_text = (FOLDER / "headers.tsv").read_text("ascii")
    hip_text = (FOLDER / "hip_names.tsv").read_text("ascii")

    names: dict[str, Name] = {}
    for library, text in libraries.items():
        no_twin = Name("", library, "", False)
        for row in _rows(text):
            if "\t" in row:
                cuda, hip, since, check = row.split("\t")
                names[cuda] = Name(hip, library, since, check == "compiled")
            else:
                names[row] = no_twin
    header_rows = (row.split("\t") for row in _rows(header_text))
    headers = {row[0]: row[1] if row[1:] else "" for row in header_rows}
    content = "\0".join([*libraries, *libraries.values(), header_text, hip_text])
    return NameTable(names, headers, frozenset(_rows(hip_text)), hashlib.sha256(content.encode()).hexdigest())


def read_rows(name: str) -> list[list[str]]:
    """Those of a file beside the table."""
    return [row.split("\t") for row in _rows((FOLDER / name).read_text("ascii"))]


def _rows(text: str) -> list[str]:
    """The lines after the notice and the names of the columns."""
    return text.splitlines()[2:]
