"""Reads the errors that Clang or GCC printed, and finds each one's line in the project."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from hipgen.base import toml
from hipgen.base.resources import DATA

_LOCATED = re.compile(
    r"(?:(?:In file included| +) from )?(.+?):(\d+)(?::\d+)?[:,](?: +(?:fatal )?(error|note|warning): )?(.*)"
)
_UNLOCATED = re.compile(r"\S*: (?:fatal )?error: (.*)")


class CompilerError(NamedTuple):
    path: str  # empty where no line of the project leads to it
    line: int
    message: str
    notes: str  # what the compiler added, for `remedy_for`


def errors_in(output: str, project_path: Callable[[str], str]) -> Iterator[CompilerError]:
    """`project_path` gives the project's name for a printed path, or nothing for a file outside it.

    An error in a header outside the project goes to the nearest line that led there. Clang names an
    instantiation after the error and an include before it; GCC names both before it.
    """
    error: CompilerError | None = None
    leading, is_placed = ("", 0), False
    for text in output.splitlines():
        located, unlocated = _LOCATED.fullmatch(text), _UNLOCATED.fullmatch(text)
        if located:
            printed, number, kind, message = located.groups()
        elif unlocated:
            printed, number, kind, message = "", "0", "error", unlocated[1]
        else:
            continue
        path = project_path(printed) if printed else ""
        if kind == "note" and error:
            error = error._replace(notes=f"{error.notes}\n{message}")
            if path and not is_placed and "candidate" not in message:
                error, is_placed = error._replace(path=path, line=int(number)), True
        elif kind in ("error", "warning"):
            yield from [error] if error else []
            is_placed = bool(path)
            outside = f" (in {printed}:{number})" if printed and not path else ""
            place = (path, int(number)) if path else leading
            is_error = kind == "error" and not message.startswith("too many errors")
            error = CompilerError(*place, message + outside, "") if is_error else None
        elif path:
            leading = path, int(number)
    yield from [error] if error else []


@cache
def _explanations() -> list[dict[str, Any]]:
    return list(toml.loads((DATA / "report" / "compiler_errors.toml").read_text(encoding="utf-8"))["error"])


def remedy_for(error: CompilerError) -> str:
    """Empty for an error that is no known difference between nvcc and Clang."""
    text = f"{error.message}{error.notes}".replace("\u2018", "'").replace("\u2019", "'")
    return next((each["remedy"] for each in _explanations() if re.search(each["pattern"], text)), "")
