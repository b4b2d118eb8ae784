"""The environment variables that lead a build to the toolkit."""

from __future__ import annotations

import os
from collections.abc import Mapping, MutableMapping

from hipgen.compile.nvidia_files import without_cudas_folders
from hipgen.compile.toolkit import Toolkit, is_toolkit, without_toolkits
from hipgen.compile.toolkit.layout import COMPILER_VARIABLES
from hipgen.compile.toolkit.torch import hook_variables
from hipgen.compile.tools import ARCHITECTURES_VARIABLE, TRIPWIRE

# CMake, FindCUDA, Meson, PyTorch, CuPy, NVIDIA's Makefiles and their many imitators each read one of these.
ROOT_VARIABLES = (
    *("CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"),
    *("CUDA_INSTALL_PATH", "CUDA_BIN_PATH"),
)
# These have no agreed meaning, so they are only changed where they name a real CUDA already.
_ROOTS_IF_SET = ("CUDA_DIR", "CUDADIR", "CUDAHOME", "CUDAROOT", "CUDA_TOOLKIT_ROOT", "CUDA_TOOLKIT_PATH")
_HEADER_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_COMPILERS_IF_SET = ("NVCC", "CUDACC", "CUDA_NVCC_EXECUTABLE")


def variables(
    toolkit: Toolkit, environment: Mapping[str, str], *, is_architecture_named: bool
) -> dict[str, str]:
    """Those to set on top of `environment`, which may be that of another toolkit."""
    nvcc = f"{toolkit.bin}/nvcc"

    def with_first(variable: str, folder: str) -> str:
        return os.pathsep.join(filter(None, [folder, without_toolkits(environment.get(variable, ""))]))

    found = {
        "PATH": with_first("PATH", toolkit.bin),
        "LIBRARY_PATH": with_first("LIBRARY_PATH", toolkit.lib),
        "CUDACXX": nvcc,
        # A cluster's module for CUDA sets these, and compilers would search them before the toolkit.
        **{name: without_cudas_folders(environment[name]) for name in _HEADER_PATHS if name in environment},
        **hook_variables(environment),
        **dict.fromkeys(ROOT_VARIABLES, toolkit.folder),
        **{name: toolkit.folder for name in _ROOTS_IF_SET if name in environment},
        **{name: nvcc for name in _COMPILERS_IF_SET if name in environment},
        ARCHITECTURES_VARIABLE: ";".join(toolkit.compiler.architectures) if is_architecture_named else "",
    }
    # NVIDIA's nvcc reads this too. If a build reaches it after all, it calls a program that explains.
    found["NVCC_APPEND_FLAGS"] = " ".join([*_own_nvcc_flags(environment), f"-ccbin={TRIPWIRE}"])
    for name in COMPILER_VARIABLES:
        words = environment.get(name, "").split()
        if (wrapped := [_wrapped(word, toolkit) for word in words]) != words:
            found[name] = " ".join(wrapped)
    return found


def leave_toolkit(environment: MutableMapping[str, str]) -> None:
    """Undo `hipgen env`, so that hipgen's other commands do not take the stand-in for NVIDIA's nvcc."""
    if environment.pop(ARCHITECTURES_VARIABLE, None) is None:
        return
    environment.pop("HIPGEN_TORCH_COMMAND", None)
    for name in ("PATH", "LIBRARY_PATH"):
        environment[name] = without_toolkits(environment.get(name, ""))
    for name in (*ROOT_VARIABLES, *_ROOTS_IF_SET, "CUDACXX", *_COMPILERS_IF_SET):
        if is_toolkit(environment.get(name, "").removesuffix("/bin/nvcc") or os.sep):
            del environment[name]
    environment["NVCC_APPEND_FLAGS"] = " ".join(_own_nvcc_flags(environment))


def _own_nvcc_flags(environment: Mapping[str, str]) -> list[str]:
    return [word for word in environment.get("NVCC_APPEND_FLAGS", "").split() if TRIPWIRE not in word]


def _wrapped(word: str, toolkit: Toolkit) -> str:
    name = os.path.basename(word)
    is_known = toolkit.host_compilers.get(name) == word or is_toolkit(os.path.dirname(os.path.dirname(word)))
    return name if is_known and os.path.isabs(word) else word
