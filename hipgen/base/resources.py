"""Where the files that ship with hipgen are."""

from __future__ import annotations

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
DATA = PACKAGE / "data"
# A wheel holds the templates inside the package; a checkout holds them beside it.
TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
