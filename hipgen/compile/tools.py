"""Where the programs of a toolkit's bin/ start, and where their errors become exit statuses."""

from __future__ import annotations

import gc
import os
import shlex
from collections.abc import Sequence

from hipgen.base.diagnostics import Diagnostic, emit
from hipgen.base.errors import InputError
from hipgen.compile.session import CommandFailed, Session
from hipgen.compile.toolkit import COMPUTE_CAPABILITY, Toolkit, without_toolkits

# NVIDIA's nvcc is told to use this program as its host compiler.
TRIPWIRE = "hipgen-stop-nvcc"
# These stand first on PATH so that a build does not reach NVIDIA's own.
_NVIDIA_TOOLS = {"nvlink": "linker", "ptxas": "assembler", "fatbinary": "fat binary constructor"}
OTHER_TOOLS = (TRIPWIRE, "__nvcc_device_query", *_NVIDIA_TOOLS)
# The GPUs that the user named for this run, if any.
ARCHITECTURES_VARIABLE = "HIPGEN_EXEC_ARCHITECTURES"


def main(folder: str, name: str, words: Sequence[str]) -> int:
    gc.disable()
    try:
        with Session(Toolkit.load(folder)) as session:
            _run(name, words, session)
        return 0
    except CommandFailed as failure:
        return failure.status
    except InputError as error:
        emit([error.diagnostic])
    except OSError as error:
        emit([Diagnostic(os.fsdecode(error.filename or ""), 0, "error", "file-system", error.strerror or "")])
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()
    return 1


def _run(name: str, words: Sequence[str], session: Session) -> None:
    toolkit = session.toolkit
    if name in toolkit.launchers:
        # sccache replays the inner steps of NVIDIA's nvcc one by one, so the stand-in goes around it.
        is_nvcc = bool(words) and os.path.basename(words[0]) == "nvcc"
        session.hand_over(words if is_nvcc else [toolkit.launchers[name], *words])
    # The real compiler may be ccache under a compiler's name, which would find the wrapper again.
    os.environ["PATH"] = without_toolkits(os.environ.get("PATH", os.defpath))
    if name in toolkit.host_compilers:
        from hipgen.compile.host import driver as host

        host.run(toolkit.host_compilers[name], words, session)
    elif name == "nvcc":
        from hipgen.compile.nvcc import driver as nvcc

        _check_architectures(toolkit)
        nvcc.run(words, session)
    elif name == TRIPWIRE:
        raise _about_real_nvcc(toolkit)
    elif name == "__nvcc_device_query":
        print(COMPUTE_CAPABILITY)
    elif "--version" in words or "-V" in words:
        from hipgen.compile.nvcc.probes import version

        print(version(name, _NVIDIA_TOOLS[name]), end="")
    else:
        message = f"the build runs {name}, which works on code for NVIDIA's GPUs"
        raise InputError(message, code="nvidia-code", remedy="switch this part of the build off")


def _check_architectures(toolkit: Toolkit) -> None:
    """A build folder remembers the nvcc that it was configured with."""
    wanted, built = os.environ.get(ARCHITECTURES_VARIABLE), ";".join(toolkit.compiler.architectures)
    if wanted and set(wanted.split(";")) != set(built.split(";")):
        message = f"this build was configured for {built}, and --arch now names {wanted}"
        raise InputError(message, code="other-architecture", remedy="configure a new build folder")


def _about_real_nvcc(toolkit: Toolkit) -> InputError:
    from hipgen.compile.makefiles import fixed_variables

    message = "the build runs NVIDIA's own nvcc, whose code cannot run on AMD's GPUs"
    for variable in fixed_variables(os.curdir, toolkit.folder):
        remedy = f"add {variable.name}={shlex.quote(variable.value)} to make's command line"
        return InputError(message, code="nvidia-code", remedy=remedy, path=variable.path, line=variable.line)
    if os.path.exists("CMakeCache.txt") or os.path.exists("cmake_install.cmake"):
        remedy = "configure a new build folder under 'hipgen exec', without setting CMAKE_CUDA_COMPILER"
    else:
        remedy = f"set the variable or option that names CUDA's folder to {toolkit.folder}"
    return InputError(message, code="nvidia-code", remedy=remedy)
