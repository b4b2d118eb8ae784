"""The settings for a tree whose hand-written HIP expects other names than its CUDA code has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from hipgen.settings import checks
from hipgen.settings.schema import SettingError, option, required


@dataclass(frozen=True, kw_only=True)
class Renaming:
    parts: Mapping[str, str] = required('Parts of names with what they become, such as `CUDA = "HIP"`.')
    paths: tuple[str, ...] = option(
        (), "The files to rename in; those of kind `cuda` by default.", checks.pattern
    )
    keep: tuple[str, ...] = option((), "Whole names that stay as they are.", checks.identifier)

    def __post_init__(self) -> None:
        for old, new in self.parts.items():
            if not (old and new and f"_{old}{new}".isidentifier() and f"{old}{new}".isascii()):
                remedy = "use letters, digits and underscores on both sides"
                raise SettingError(f"cannot turn {old!r} into {new!r}", remedy, ("parts", old))
