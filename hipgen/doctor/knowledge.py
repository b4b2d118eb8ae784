"""The tables of data/doctor.toml."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hipgen.base.resources import DATA

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


class Knowledge(NamedTuple):
    rocblas_users: Sequence[str]
    drivers: Mapping[str, int]
    zluda: Mapping[str, str]
    adapters: Mapping[str, Mapping[str, str]]
    generic: Mapping[str, str]


@cache
def knowledge() -> Knowledge:
    return Knowledge(**tomllib.loads((DATA / "doctor.toml").read_text(encoding="utf-8")))
