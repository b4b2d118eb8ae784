"""The table's types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Name(NamedTuple):
    """What a CUDA identifier is on ROCm."""

    hip: str  # empty: it has no twin
    library: str  # the key of its CUDA library; empty for a name that only a layer knows
    since: str  # the first ROCm known to have the twin; empty: unknown
    verified: bool  # the twin compiles against real ROCm headers


@dataclass(frozen=True)
class NameTable:
    names: Mapping[str, Name]
    # An empty value means no twin. A key that ends in `/` stands for every header below that folder.
    headers: Mapping[str, str]
    hip_names: frozenset[str]
    fingerprint: str

    def header(self, spelling: str) -> str | None:
        """The HIP include for a CUDA one: empty if it has no twin, None if it is no toolkit header."""
        if spelling in self.headers:
            return self.headers[spelling]
        end = len(spelling)
        while (end := spelling.rfind("/", 0, end)) > 0:
            twin = self.headers.get(spelling[: end + 1])
            if twin is not None:
                return twin + spelling[end + 1 :] if twin.endswith("/") else twin
        return None
