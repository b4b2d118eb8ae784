"""The naming rules and exceptions of data/, and the pairs that HIP's NVIDIA platform spells out."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

DATA = Path(__file__).parent / "data"
NO_TWIN = "-"

_HIP = r"(?P<hip>(?:make_)?(?:hip|HIP)\w+)"
_CUDA = r"(?P<cuda>(?:make_)?(?:cu|CU|nvrtc|NVRTC)\w+)"
_NVIDIA_PLATFORM_PAIRS = (
    rf"#\s*define\s+{_HIP}\s+{_CUDA}[ \t]*\r?\n",
    rf"typedef\s+(?:enum\s+|struct\s+)?{_CUDA}\s+{_HIP};",
    rf"{_HIP}\([^{{}};]*\)\s*\{{\s*return\s+(?:\w+To\w+\(\s*)?{_CUDA}\(",
    rf"case\s+{_HIP}:\s*(?:return|\w+\s*=)\s*{_CUDA};",
    rf"case\s+{_CUDA}:\s*return\s+{_HIP};",
)


class Library(NamedTuple):
    key: str
    files: str
    names: str
    rules: Sequence[Sequence[str]]
    retired: Sequence[Sequence[str]] = ()


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a tab-separated file, without its comments and its row of column names."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")][1:]


def read_additions() -> list[list[str]]:
    return read_rows(DATA / "additions.tsv")


def read_exceptions(names: Collection[str]) -> dict[str, str]:
    """The twins, or "", that data/exceptions.tsv lays down for `names`. The first row to match decides."""
    twins: dict[str, str] = {}
    for pattern, twin, _ in read_rows(DATA / "exceptions.tsv"):
        matches = list(filter(None, map(re.compile(pattern).fullmatch, names)))
        if not matches:
            raise RuntimeError(f"exceptions.tsv: {pattern} matches no CUDA name")
        for match in matches:
            twins.setdefault(match[0], "" if twin == NO_TWIN else match.expand(twin))
    return twins


def library_of(name: str, file: str, libraries: Sequence[Library]) -> Library | None:
    """The library that the header belongs to, unless the name is not distinctly that library's."""
    library = next(library for library in libraries if re.fullmatch(library.files, file))
    return library if re.fullmatch(library.names, name) else None


def apply_rules(name: str, rules: Iterable[Sequence[str]]) -> list[str]:
    for pattern, *replacements in rules:
        if match := re.fullmatch(pattern, name):
            return [match.expand(replacement) for replacement in replacements]
    return []


def normalised(name: str) -> str:
    return re.sub(r"(_t|_st|_enum|_union)$", "", name).replace("_", "").lower()


def nvidia_platform_pairs(includes: Iterable[Path]) -> Mapping[str, Sequence[str]]:
    """CUDA name -> the HIP names that hip/nvidia_detail defines through it."""
    pairs: dict[str, list[str]] = {}
    for include in includes:
        for path in sorted(include.glob("hip/nvidia_detail/*.h")):
            text = path.read_text(encoding="latin-1")
            for pattern in _NVIDIA_PLATFORM_PAIRS:
                for match in re.finditer(pattern, text):
                    pairs.setdefault(match["cuda"], []).append(match["hip"])
    return pairs
