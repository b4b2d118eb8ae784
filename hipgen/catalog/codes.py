"""The codes of findings, with their titles and remedies, from `data/report/codes.toml`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from hipgen.base import toml
from hipgen.base.diagnostics import Level
from hipgen.base.resources import DATA


class Code(NamedTuple):
    title: str
    level: Level  # the highest that it can have
    remedy: str
    at_run_time: bool = False  # the code builds, so what links it is not blocked


@cache
def _data() -> dict[str, Any]:
    return toml.loads((DATA / "report" / "codes.toml").read_text(encoding="utf-8"))


@cache
def load_codes() -> Mapping[str, Code]:
    return {code: Code(**fields) for code, fields in _data()["codes"].items()}


@cache
def advise(code: str, subject: str) -> tuple[str, str]:
    """The code and the remedy for a name, `<header>` or `asm INSTRUCTION` that ROCm does not have."""
    for advice in _data()["advice"] if code in ("no-twin", "no-twin-header", "inline-ptx") else ():
        if re.fullmatch(advice["pattern"], subject):
            general = advice.get("code", code)
            # PTX is PTX whatever it does, but its remedy may be another kind's.
            kept = code if code == "inline-ptx" else general
            return kept, advice.get("remedy", load_codes()[general].remedy)
    return code, load_codes()[code].remedy
