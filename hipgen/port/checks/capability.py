"""Host code that chooses by the compute capability, which is 8.0 on every AMD GPU."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.source import MEMBER_ACCESS
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_COMPARISONS = (b"<", b">", b"<=", b">=", b"==", b"!=")
_REPORTED_MAJOR = 8


@check([b"cudaGetDeviceProperties"])
def compute_capability(file: File) -> Iterator[Site]:
    tokens = file.tokens
    for index in file.source.find([b"major"]):
        sign, number = [*tokens[index + 1 : index + 3], b""][:2]
        is_above = sign in _COMPARISONS and number.isdigit() and int(number) > _REPORTED_MAJOR
        if tokens[index - 1] in MEMBER_ACCESS and (is_above or file.is_in_hip_branch(index)):
            message = "every AMD GPU reports compute capability 8.0, for which its kernels are compiled"
            yield file.site(index, "compute-capability", "note", message)
            return  # One note for a file is enough.
