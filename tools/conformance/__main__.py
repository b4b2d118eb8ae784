"""python -m tools.conformance table | prepare FOLDER [NVCC] | keep FOLDER

table     prints the coverage for ROCm 6.4, as docs/reference/coverage.md has it
prepare   builds the program that records an NVIDIA GPU's results
keep      writes recorded.tsv from what that program left in FOLDER
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from tools.conformance import coverage, recording


def _print_table() -> None:
    with tempfile.TemporaryDirectory() as folder:
        functions = coverage.Functions(Path(folder))
        errors = functions.errors_together([str(Path(__file__).parent.parent / "rocm-root")])
        print(*coverage.table(functions.failures(errors, "6.4")), sep="\n")


match sys.argv[1:]:
    case ["table"]:
        _print_table()
    case ["prepare", folder, *nvcc] if len(nvcc) < 2:
        recording.prepare(Path(folder), nvcc[0] if nvcc else "nvcc")
    case ["keep", folder]:
        recording.keep(Path(folder))
    case _:
        sys.exit(__doc__)
