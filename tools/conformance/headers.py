"""Which of CUDA's public headers compile for ROCm, and whether the report names the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from tools.conformance.compiling import Tree, reported, run
from tools.conformance.declarations import CUDA_INCLUDE

_PUBLIC = ("*.h", "nvfunctional", "nv/target", "cooperative_groups/*.h", "cuda/[a-z]*", "cuda/std/[a-z]*")
# A use of what each of these declares. A header that includes one in CUDA has to give it on ROCm as well.
_BROUGHT = {
    "driver_types.h": "cudaError_t",
    "vector_types.h": "float4",
    "cuda.h": "CUresult",
    "cuda_fp16.h": "__half2",
    "cuda_bf16.h": "__nv_bfloat162",
}


def public_headers() -> list[str]:
    paths = (path for pattern in _PUBLIC for path in sorted(CUDA_INCLUDE.glob(pattern)) if path.is_file())
    return [path.relative_to(CUDA_INCLUDE).as_posix() for path in paths]


def _brought_by(header: str, folder: Path) -> list[str]:
    """libcu++ is left out: what it includes is no part of its interface."""
    if header.startswith("cuda/"):
        return []
    command = ["g++", "-xc++", "-M", "-MG", "-D__CUDACC__", f"-I{CUDA_INCLUDE}", str(CUDA_INCLUDE / header)]
    included = set(re.findall(r"[\w.]+(?=\s)", run(command, folder, check=False).stdout))
    return [kind for name, kind in _BROUGHT.items() if name in included]


def failures(folder: Path, prefix: Sequence[str], rocm_version: str) -> dict[str, tuple[str, bool]]:
    """For each header that fails alone or beside the others: the error, and whether the report names it."""
    folder.mkdir(parents=True, exist_ok=True)
    headers = {f"header{index}.cu": header for index, header in enumerate(public_headers())}
    files = {}
    for index, (name, header) in enumerate(headers.items()):
        uses = "".join(f"{kind} use{index}_{kind}; " for kind in _brought_by(header, folder))
        files[name] = f"#include <{header}>\n{uses}\n__global__ void kernel{index}() {{}}\n"
    tree = Tree(folder, files)
    named = {name for name, _ in reported(folder / "report", files, rocm_version)}

    errors = tree.errors(prefix, [name for name in files if name not in named], "all.cu")
    for names in tree.alike():
        if unnamed := [name for name in names if name not in named]:
            errors |= tree.errors(prefix, unnamed, unnamed[0])
    found = {headers[name]: ("the report names it", True) for name in sorted(named)}
    return found | {headers[name]: (message, False) for (name, _), message in errors.items()}
