"""The rows of data/nvcc-options.tsv, which explains the columns."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hipgen.base.resources import DATA


class Option(NamedTuple):
    long: str
    short: str
    takes: str
    effect: str
    detail: str = ""


@cache
def options() -> Mapping[str, Option]:
    """By both spellings, such as `--output-file` and `-o`."""
    lines = (DATA / "nvcc-options.tsv").read_text(encoding="utf-8").splitlines()
    rows = [Option(*line.split("\t")) for line in lines if not line.startswith("#")][1:]
    return {spelling: row for row in rows for spelling in (f"--{row.long}", f"-{row.short}")}
