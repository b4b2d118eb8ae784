"""Keeps the headers and libraries of a real CUDA out of a build for AMD."""

from __future__ import annotations

import os
import re

from hipgen.base.errors import InputError
from hipgen.compile import binaries
from hipgen.compile.host.arguments import Argument, HostCall, is_folder_flag
from hipgen.compile.toolkit import Toolkit, is_toolkit

_LIBRARY_FILE = re.compile(r"lib([\w-]+?)(?:_static(?:_nocallback)?)?\.(?:a|so(?:\.\d+)*)")
# These stay in a program that has NVIDIA's static runtime, even when it is stripped.
_STATIC_RUNTIME = (b"cuGetExportTable", b"CUDA driver version is insufficient for CUDA runtime version")
_NVIDIA_SECTIONS = frozenset({".nv_fatbin", ".nvFatBinSegment", "__nv_relfatbin"})


def redirect(call: HostCall, toolkit: Toolkit) -> HostCall:
    """The same call, with the toolkit in place of each folder and library of NVIDIA's."""
    arguments = []
    for argument in call.arguments:
        value = argument.value or ""
        if is_folder_flag(argument) and is_cudas_folder(value):
            # A folder that holds other headers too only moves to the back.
            arguments += [Argument("-idirafter", value)] if _is_shared(value) else []
        elif argument.flag == "-l" or (not argument.flag and os.path.isabs(value)):
            arguments.append(_library(argument, toolkit))
        else:
            arguments.append(argument)
    return HostCall(arguments)


def is_cudas_folder(folder: str) -> bool:
    """Whether it is the include folder of a CUDA toolkit, or lies in one as `include/cccl` does."""
    folder = os.path.abspath(folder)
    for each in (folder, os.path.dirname(folder), os.path.dirname(os.path.dirname(folder))):
        if os.path.isfile(f"{each}/cuda_runtime_api.h") and os.path.isfile(f"{each}/driver_types.h"):
            return each == folder or not _is_shared(each) or os.path.basename(folder) == "cccl"
    return False


def _is_shared(folder: str) -> bool:
    """The system's include folder, or a conda environment's."""
    return os.path.exists(f"{folder}/stdio.h") or os.path.exists(f"{folder}/../conda-meta")


def without_cudas_folders(search_path: str) -> str:
    folders = search_path.split(os.pathsep)
    return os.pathsep.join(each for each in folders if _is_shared(each) or not is_cudas_folder(each))


def _library(argument: Argument, toolkit: Toolkit) -> Argument:
    value = argument.value or ""
    file = (
        f"lib{value}.so"
        if argument.flag and not value.startswith(":")
        else os.path.basename(value.lstrip(":"))
    )
    name = library_name(file)
    if name not in toolkit.libraries and name not in toolkit.missing_libraries:
        return argument
    if not argument.flag and os.path.isfile(value) and not _is_vendors(value):
        return argument  # the project's own library has this name
    if name in toolkit.libraries:
        return Argument("", toolkit.library(name))
    reason, remedy = toolkit.missing_libraries[name]
    raise InputError(f"the build links {file}, but {reason}", code="missing-library", remedy=remedy)


def _is_vendors(path: str) -> bool:
    folder = os.path.dirname(path)
    return is_toolkit(os.path.dirname(folder)) or binaries.contains(path, b"NVIDIA") or "stubs" in folder


def library_name(file: str) -> str:
    """`libcudart_static.a` and `libcudart.so.12` both give `cudart`."""
    match = _LIBRARY_FILE.fullmatch(file)
    return match[1] if match else ""


def nvidia_code_in(path: str, toolkit: Toolkit) -> str:
    """What of NVIDIA's a program, a shared library or an object holds or loads; empty if nothing."""
    sections, needed = binaries.read_elf(path)
    if not _NVIDIA_SECTIONS.isdisjoint(sections):
        return "holds code for NVIDIA's GPUs"
    if ".dynamic" in sections and all(binaries.contains(path, mark) for mark in _STATIC_RUNTIME):
        return "holds NVIDIA's runtime"
    for file in needed:
        name = library_name(file)
        # ROCm's own libraries have other names, and a project's own has no version of CUDA's kind.
        if (name in toolkit.libraries or name in toolkit.missing_libraries) and not file.endswith(".so"):
            return f"loads NVIDIA's {file}"
    return ""
