"""cuBLAS's twins in rocBLAS, for a tree whose branches for ROCm call that library and not hipBLAS."""

from __future__ import annotations

import re

from hipgen.base.resources import DATA
from hipgen.catalog.names.table import ROCBLAS, Name, NameTable

# hipBLAS hands these on to rocBLAS with the same arguments, except for LAPACK's, which go to rocSOLVER.
_ROUTINE = re.compile(
    r"hipblas((?:[SDCZH]|I[sdcz])(?!getr|geqrf|gels)[a-z0-9]+)(Strided)?(Batched)?(?:_v2)?(?:_(64))?"
)
_HEADERS = dict.fromkeys(["cublas_v2.h", "cublas_api.h"], "rocblas/rocblas.h")


def with_rocblas(table: NameTable) -> NameTable:
    """Each name of cuBLAS goes by its twin in hipBLAS, so that all its spellings are covered."""
    lines = (DATA / "rocblas-names.tsv").read_text("ascii").splitlines()
    listed = dict(line.split("\t") for line in lines if not line.startswith("#"))
    names = {
        name: Name(listed.get(row.hip) or _routine(row.hip), ROCBLAS, "", False)
        for name, row in table.names.items()
        if row.library == "cublas" and row.hip.lower().startswith("hipblas")
    }
    return table._replace(
        names={**table.names, **names},
        headers={**table.headers, **_HEADERS},
        fingerprint=f"{table.fingerprint}, with rocBLAS",
    )


def _routine(hipblas_name: str) -> str:
    found = _ROUTINE.fullmatch(hipblas_name)
    return "_".join(["rocblas", *filter(None, found.groups())]).lower() if found else ""
