"""A project's own mappings in hipify-torch's format: {"custom_map": {"from": "to"}}."""

from __future__ import annotations

import json
from pathlib import Path

from hipgen.base import layout
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.catalog.names.layer import Layer, sort_replacements

# hipify-torch's README gives the first name and its code reads the second, which therefore wins.
FILE_NAMES = layout.HIPIFY_TORCH_MAPPINGS
_FORM = 'write it as {"custom_map": {"cudaName": "hipName"}}'


def read_custom_mappings(path: Path) -> tuple[Layer, list[Diagnostic]]:
    """The file's names and headers, and a warning for each entry that is neither."""
    layer, unusable = sort_replacements(_read(path).items())
    warnings = [
        Diagnostic(
            path.name,
            0,
            "warning",
            "mapping-ignored",
            f"the mapping of {key!r} is ignored, because only whole names and headers are renamed",
            "map a name to text on one line, or a header to a header",
        )
        for key in unusable
    ]
    return layer, warnings


def _read(path: Path) -> dict[str, str]:
    def refuse(message: str, remedy: str = _FORM, line: int = 0) -> InputError:
        return InputError(message, code="bad-mappings", remedy=remedy, path=path.name, line=line)

    if not path.is_file():
        raise refuse("is not a regular file", "remove it or make it one")
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", "check its permissions") from error
    except json.JSONDecodeError as error:
        raise refuse(f"is not valid JSON: {error.msg}", line=error.lineno) from error
    except UnicodeDecodeError as error:
        raise refuse("is not Unicode text", "save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise refuse("holds too long a number or too deep a nesting") from error
    mappings = document.get("custom_map") if isinstance(document, dict) else None
    if not isinstance(mappings, dict):
        raise refuse('has no "custom_map" object')
    for key, value in mappings.items():
        if not isinstance(value, str):
            raise refuse(f"maps {key!r} to something other than a string")
    return mappings
