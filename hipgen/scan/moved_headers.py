"""Finds the headers that hand-written HIP includes from where another tool would put their translations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hipgen.scan.includes import Resolved, Resolver


def original_spellings(spelling: str, moved: Mapping[str, str]) -> Iterator[str]:
    """What an include may stand for, by the setting `rocm.moved_headers`. Longer parts are tried first."""
    for part in sorted(moved, key=len, reverse=True):
        if part in spelling:
            yield spelling.replace(part, moved[part], 1)


class MovedHeaderResolver(Resolver):
    """A file that is really there comes first."""

    moved: Mapping[str, str] = {}

    def resolve(self, folder: str, spelling: str, angled: bool) -> Resolved | None:
        found = super().resolve(folder, spelling, angled)
        if found or not self.moved or spelling.startswith("hip/"):
            return found
        for original in original_spellings(spelling, self.moved):
            if found := super().resolve(folder, original, angled):
                break
        return found
