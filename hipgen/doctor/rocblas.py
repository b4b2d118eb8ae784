"""Whether the installed rocBLAS has kernels for a target. Code that calls it compiles either way."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hipgen.catalog import architectures
from hipgen.doctor import files
from hipgen.doctor.amd import OVERRIDE, runs_on
from hipgen.doctor.model import Diagnosis, version_numbers

# AMD's layout, Debian's, the HIP SDK's, and AMD's wheels, which keep the libraries beside the compiler's.
_FOLDERS = (
    "lib*/rocblas/library",
    "lib/*/rocblas/library",
    "lib/*/rocblas/*/library",
    "bin/rocblas/library",
    "../_rocm_sdk_libraries*/*/rocblas/library",
)


def kernel_targets(rocm: Path) -> frozenset[str]:
    """The targets that rocBLAS has kernels for; none if it is not installed."""
    chosen = os.environ.get("ROCBLAS_TENSILE_LIBPATH")
    folders = [Path(chosen)] if chosen else files.matches(rocm, *_FOLDERS)
    names = (path.name for folder in folders for path in files.matches(folder, "Tensile*", "gfx*/Tensile*"))
    pattern = re.compile(r"TensileLibrary_(?:lazy_)?(gfx[0-9-]+-generic|gfx[0-9a-f]+)")
    return frozenset(found[1] for found in map(pattern.match, names) if found)


def check_kernels(
    rocm: Path, version: str, targets: Sequence[str], users: Sequence[str]
) -> Iterator[Diagnosis]:
    """`users` names the tree's libraries that load rocBLAS."""
    available = kernel_targets(rocm)
    chips = dict.fromkeys(name.partition(":")[0] for name in targets if available and "generic" not in name)
    lacking = [chip for chip in chips if not any(runs_on(name, chip) for name in available)]
    for target in lacking:
        effect = f"{', '.join(users)} will abort at run time" if users else "this tree does not use it"
        yield Diagnosis(
            "warning",
            "no-rocblas-kernels",
            f"rocBLAS has no kernels for {target}; {effect}",
            _remedy(target, version, available),
            "run" if users and len(lacking) == len(chips) else None,
        )


def _remedy(target: str, version: str, available: frozenset[str]) -> str:
    known = architectures.device(target)
    upgrade = f"install a rocBLAS that was built for {target}"
    if known and known.rocblas:
        is_newer = version_numbers(known.rocblas) > version_numbers(version)
        upgrade = f"install ROCm {known.rocblas} or newer" if is_newer else "install AMD's build of rocBLAS"
        if known.last_rocblas and version_numbers(version)[:2] > version_numbers(known.last_rocblas):
            upgrade = f"install ROCm {known.last_rocblas}, the last whose rocBLAS from AMD has {target}"

    stand_ins = {value: architectures.override_target(value) for value in (known.overrides if known else ())}
    usable = [(value, stand_in) for value, stand_in in stand_ins.items() if stand_in in available]
    if not usable:
        return upgrade
    (value, stand_in), *others = usable
    alternatives = "".join(
        f"; if it hangs, try {other} with {other_target}" for other, other_target in others
    )
    return (
        f"{upgrade}, or pass the GPU off as {stand_in}:\n"
        f"hipgen build --arch {stand_in}, and run with {OVERRIDE}={value}\n"
        "AMD does not support the override. It applies to every GPU, does not work on Windows,\n"
        f"and kernels tuned for the other chip may hang or miscompute{alternatives}"
    )
