"""The table's types."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from hipgen.base.diagnostics import Diagnostic

# In place of a library's key, for names that come from a layer.
USER = ""
TORCH = "torch"
ROCBLAS = "rocblas"


class Name(NamedTuple):
    """What a CUDA identifier is on ROCm."""

    hip: str  # empty: it has no twin
    library: str  # the key of its CUDA library, or one of the three above
    since: str  # the first ROCm known to have the twin; empty: unknown
    verified: bool  # the tests compile the twin against real ROCm headers


class NameTable(NamedTuple):
    # Keys are identifiers, and a few qualified names such as `thrust::cuda`.
    names: Mapping[str, Name]
    # An empty value means no twin. A key that ends in `/` stands for every header below that folder.
    headers: Mapping[str, str]
    hip_names: frozenset[str]
    fingerprint: str
    # Includes that start so are renamed the way PyTorch's ROCm build renames its own files.
    torch_prefixes: tuple[str, ...] = ()
    # What the layers hold that could not be used.
    diagnostics: tuple[Diagnostic, ...] = ()

    def header(self, spelling: str) -> str | None:
        """The HIP include for a CUDA one: empty if it has no twin, None if it is no toolkit header."""
        if spelling in self.headers:
            return self.headers[spelling]
        end = len(spelling)
        while (end := spelling.rfind("/", 0, end)) > 0:
            twin = self.headers.get(spelling[: end + 1])
            if twin is not None:
                return twin + spelling[end + 1 :] if twin.endswith("/") else twin
        if spelling.startswith(self.torch_prefixes):
            return spelling.replace("cuda", "hip").replace("CUDA", "HIP").replace("THC", "THH")
        return None
