"""Which of the toolkit's names a file defines itself."""

from __future__ import annotations


def own_names(code: bytes, candidates: set[bytes]) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(), frozenset()
