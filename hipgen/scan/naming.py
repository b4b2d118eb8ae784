"""What a file's path says about it, by Caffe2's conventions."""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple

Kind = Literal["cpu", "cuda", "hip"]
Role = Literal["source", "test", "program", "header"]

SOURCE_EXTENSIONS = (".cu", ".hip", ".cc", ".cpp", ".cxx", ".c++", ".c", ".C")
HEADER_EXTENSIONS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tpp", ".tcc", ".txx")
_CODE_EXTENSIONS = SOURCE_EXTENSIONS + HEADER_EXTENSIONS
_SUFFIXES: dict[str, Kind] = {
    "_hip": "hip",
    "_hipdev": "hip",
    "_miopen": "hip",
    "_gpu": "cuda",
    "_cudnn": "cuda",
    "_cuda": "cuda",
}
_EXTENSIONS: dict[str, Kind] = {"hip": "hip", "cu": "cuda", "cuh": "cuda"}
_TEST_FOLDERS = ("test", "tests")


class FileName(NamedTuple):
    """`ops/hip/relu_miopen_test.cc` has the base `relu`, the suffix `_miopen` and the extension `cc`."""

    folders: tuple[str, ...]
    base: str
    suffix: str
    is_test: bool
    extensions: tuple[str, ...]

    @property
    def is_makefile(self) -> bool:
        return self.base.lower().partition(".")[0] in ("makefile", "gnumakefile", "dockerfile")


def is_code(path: str) -> bool:
    return path.endswith(_CODE_EXTENSIONS)


def is_source(path: str) -> bool:
    return path.endswith(SOURCE_EXTENSIONS)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


@cache
def parse(path: str) -> FileName:
    *folders, file = path.split("/")
    stem, _, extension = file.rpartition(".") if "." in file else (file, "", "")
    extensions: tuple[str, ...] = (extension,)
    if stem.endswith((".cu", ".hip")):  # x.cu.cc, x.hip.h
        stem, _, inner = stem.rpartition(".")
        extensions = inner, extension
    base = stem.removesuffix("_test")
    suffix = base[base.rfind("_") :]
    suffix = suffix if suffix in _SUFFIXES else ""
    return FileName(tuple(folders), base.removesuffix(suffix), suffix, base != stem, extensions)


def kind_by_name(name: FileName) -> tuple[Kind, str] | None:
    """The kind and its reason. HIP wins where a name says both, as in `hip/x_gpu.cc`."""
    found: list[tuple[Kind, str]] = []
    if name.extensions[0] in _EXTENSIONS:
        found.append((_EXTENSIONS[name.extensions[0]], f"its name ends in .{'.'.join(name.extensions)}"))
    if name.suffix:
        found.append((_SUFFIXES[name.suffix], f"its name has the suffix {name.suffix}"))
    if "hip" in name.folders:
        found.append(("hip", "it is in a hip/ folder"))
    return min(found, key=lambda entry: entry[0] != "hip") if found else None


def test_folder(name: FileName) -> str | None:
    """For a file that is named or placed like a test's, the folder of the tests it belongs with."""
    for depth, folder in enumerate(name.folders, 1):
        if folder in _TEST_FOLDERS:
            return "/".join(name.folders[:depth])
    return "/".join(name.folders) if name.is_test or name.base.startswith("test_") else None
