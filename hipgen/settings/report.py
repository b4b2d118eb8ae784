"""The `[report]` section."""

from __future__ import annotations

from dataclasses import dataclass

from hipgen.settings import checks
from hipgen.settings.schema import SettingError, did_you_mean, option, required


def _finding_code(value: str) -> None:
    from hipgen.catalog.codes import load_codes

    if value not in load_codes():
        raise SettingError(f"cannot hold {value!r}", did_you_mean(value, load_codes()))


@dataclass(frozen=True, kw_only=True)
class Suppression:
    codes: tuple[str, ...] = required("The codes of the findings to suppress.", _finding_code)
    paths: tuple[str, ...] = option((), "The files to suppress them in; all by default.", checks.pattern)
    reason: str = option("", "Why; the JSON and HTML reports show it.")


@dataclass(frozen=True, kw_only=True)
class ReportSettings:
    rocm_version: str = option("6.4", "The ROCm release that the port is for.", checks.version)
    suppress: tuple[Suppression, ...] = option((), "Findings that are known and accepted.")
