"""AMD code as text, which stands in for PTX. `templates/compat/hipgen/runtime/module_text.h` reads it."""

from __future__ import annotations

from pathlib import Path

_BYTES_PER_LINE = 64
_FIRST_WORDS = "// hipgen module 1, bytes: "


def rewrite_as_text(path: Path) -> None:
    bundle = path.read_bytes()
    digits = bundle.hex("\n", -_BYTES_PER_LINE)
    path.write_text(f"{_FIRST_WORDS}{len(bundle)}\n{digits}\n")


def holds_amd_code(path: Path) -> bool:
    return path.read_bytes().startswith((_FIRST_WORDS.encode(), b"__CLANG_OFFLOAD_BUNDLE__"))
