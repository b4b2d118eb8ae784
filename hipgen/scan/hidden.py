"""Warns of sources that the walk passed over although they seem to belong to the project."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hipgen.base import stamps
from hipgen.base.diagnostics import Diagnostic
from hipgen.base.hiding import Hiding
from hipgen.base.patterns import Patterns
from hipgen.scan.naming import is_source


def hidden_sources(
    root: Path, places: Mapping[str, Hiding], evidence: Iterable[tuple[str, str]], exclude: Iterable[str]
) -> Iterator[Diagnostic]:
    """One warning for each place. `evidence` has pairs of a place and a file of the project in it."""
    excluded = Patterns(exclude)
    sources = defaultdict(list)
    for place, path in evidence:
        if path == place and (root / path).is_dir() and f"{path}/" not in excluded:
            yield Diagnostic(path, 0, "warning", "left-out", places[place].cause, places[place].remedy)
        elif (
            is_source(path)
            and "CMakeFiles/" not in path
            and path not in excluded
            and _is_original(root / path)
        ):
            sources[place].append(path)
    for place, (first, *others) in sources.items():
        subject = f"this source and {len(others)} more are" if others else "this source is"
        message = f"{subject} left out of the build, because {places[place].cause}"
        remedy = f"{places[place].remedy}, or add '/{place}' to 'exclude' if that is what you want"
        yield Diagnostic(first, 0, "warning", "left-out", message, remedy)


def misspelled_sources(files: Iterable[str]) -> Iterator[Diagnostic]:
    """Names such as MAIN.CPP, which a system that ignores the case of letters takes for sources."""
    for path in files:
        if not is_source(path) and is_source(path.lower()):
            message = "this source is left out of the build, because its extension has capital letters"
            yield Diagnostic(path, 0, "warning", "left-out", message, "rename it, or add it to 'exclude'")


def _is_original(file: Path) -> bool:
    if not file.is_file():
        return False
    stamp = stamps.read(file.read_bytes())
    return not (stamp and stamp.is_intact)
