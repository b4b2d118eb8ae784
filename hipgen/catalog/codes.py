"""The registry of diagnostic codes: the files in `data/codes`.

A file names its `area`, which several files may share, and has one table for each code, with the fields of
`Code`. After a change, `python -m tools.diagnostics_reference` rewrites the manual's page.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from hipgen.base import toml
from hipgen.base.diagnostics import Level
from hipgen.base.resources import DATA


class Code(NamedTuple):
    area: str  # the section of the manual's page; the findings of `hipgen report` are in "report"
    level: Level  # the highest that it can have
    cause: str  # for the manual, in Markdown
    levels: str = ""  # for the manual, where the level depends on the case
    # Only the report's findings have the rest. Other messages word their remedy where they are made.
    title: str = ""
    remedy: str = ""
    at_run_time: bool = False  # the code builds, so what links it is not blocked


@cache
def all_codes() -> Mapping[str, Code]:
    codes = {}
    for path in sorted((DATA / "codes").glob("*.toml"), key=lambda path: path.stem):
        tables = toml.loads(path.read_text(encoding="utf-8"))
        area = tables.pop("area")
        codes.update({name: Code(area, **fields) for name, fields in tables.items()})
    return codes


@cache
def load_codes() -> Mapping[str, Code]:
    """The codes of the findings of `hipgen report`."""
    return {name: code for name, code in all_codes().items() if code.area == "report"}


@cache
def _advice() -> list[dict[str, Any]]:
    return list(toml.loads((DATA / "report" / "advice.toml").read_text(encoding="utf-8"))["advice"])


@cache
def advise(code: str, subject: str) -> tuple[str, str]:
    """The code and the remedy for a name, `<header>` or `asm INSTRUCTION` that ROCm does not have."""
    for advice in _advice() if code in ("no-twin", "no-twin-header", "inline-ptx") else ():
        if re.fullmatch(advice["pattern"], subject):
            general = advice.get("code", code)
            # PTX is PTX whatever it does, but its remedy may be another kind's.
            kept = code if code == "inline-ptx" else general
            return kept, advice.get("remedy", load_codes()[general].remedy)
    return code, load_codes()[code].remedy
