"""AMD code as text, which stands in for PTX. `templates/compat/hipgen/runtime/module_text.h` reads it."""

from __future__ import annotations

from pathlib import Path

_BYTES_PER_LINE = 64


def rewrite_as_text(path: Path) -> None:
    bundle = path.read_bytes()
    digits = bundle.hex("\n", -_BYTES_PER_LINE)
    path.write_text(f"// hipgen module 1, bytes: {len(bundle)}\n{digits}\n")
