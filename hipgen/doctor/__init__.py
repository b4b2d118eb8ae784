"""What this machine can build and run, and why not."""

from __future__ import annotations

from collections.abc import Sequence

from hipgen.catalog.presets import PRESETS
from hipgen.doctor.toolchain import discover


def missing_toolchain(backend: str, architectures: Sequence[str] = ()) -> str | None:
    """Why a backend or preset cannot be built here and what mends that, or None if it can."""
    facts = discover(PRESETS[backend], architectures=architectures)
    return f"{facts['REASON']}; {facts['REMEDY']}" if facts.get("PROBLEM") else None
