"""What nvcc's options become for Clang, for the host compiler and for the linker. Nothing here runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.base.errors import InputError
from hipgen.compile.command import CompileCommand, Language
from hipgen.compile.host import arguments as host
from hipgen.compile.nvcc.arguments import NvccCall
from hipgen.compile.nvcc.options import options
from hipgen.compile.recipe import Recipe

_AS_FOR_GCC = {
    "include-path": "-I",
    "system-include": "-isystem",
    "pre-include": "-include",
    "define-macro": "-D",
    "undefine-macro": "-U",
}
# Builds pass these to make a host compiler list a device file's includes. HIP would take them for NVIDIA.
_NVCCS_MACROS = ("__CUDACC__", "__NVCC__", "__CUDA_ARCH__")
# nvcc keeps the host compiler's code generation away from the GPU's code, and Clang must be told to.
_HOST_ONLY = re.compile(
    r"-O|-g(?!cc)|-pg$|--coverage$|-f(?:no-)?(?:fast-math|unsafe-math|finite-math|fp-|associative-math|"
    r"reciprocal-math|signed-zeros|math-errno|trapping-math|rounding-math|sanitize|stack-|cf-protection|"
    r"profile-|test-coverage|instrument-|omit-frame-pointer|trapv|unroll-|tree-vectorize|inline)"
)
# Clang's warnings are not GCC's, and GCC's linker cannot read Clang's code for link-time optimization.
_NOT_FOR_CLANG = re.compile(
    r"-Werror|-pedantic-errors$|-Wfatal-errors$|-flto|-f(?:no-)?fat-lto|-std=|-fPIE|-fpie"
)
_QUIET = ("-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument")
# HIP's headers and the compatibility headers need C++14.
_STANDARDS = {"": "gnu++17", "c++03": "c++14", "c++11": "c++14", "c++23": "c++2b"}


def refuse_what_cannot_be_kept(call: NvccCall) -> None:
    reasons = {name: row.detail for name in call.values if (row := options()[f"--{name}"]).effect == "refuse"}
    if call.last("machine") == "32":
        reasons["machine=32"] = "ROCm builds only 64-bit programs"
    for name, reason in reasons.items():
        message = f"nvcc's --{name} cannot be kept: {reason}"
        raise InputError(message, code="unsupported-option", remedy="build without it")


def as_host_call(call: NvccCall) -> host.HostCall:
    """The options for the host compiler, with the folders and macros that both compilers get."""
    words = [word for name, flag in _AS_FOR_GCC.items() for value in call.all(name) for word in (flag, value)]
    if call.last("default-stream") == "per-thread":
        words.append(f"-D{Recipe().per_thread_macro}=1")
    if call.has("optimize"):
        words.append(f"-O{call.last('optimize')}")
    return host.parse([*words, *_table_flags(call, "host", "both"), *call.host_flags])


def host_command(command: CompileCommand, call: NvccCall) -> CompileCommand:
    """For a C or C++ file that nvcc hands to the host compiler."""
    standard = [f"-std={call.last('std')}"] if call.has("std") and command.language == "c++" else []
    return command._replace(flags=(*standard, *command.flags))


def device_command(command: CompileCommand, call: NvccCall, clang_version: int) -> CompileCommand:
    """For a CUDA file. `command` has the flags of `as_host_call`."""
    named = [flag.removeprefix("-std=") for flag in command.flags if flag.startswith("-std=")]
    standard = call.last("std") or "".join(named[-1:]).replace("gnu", "c").replace("0x", "11")
    flags = [f"-std={_STANDARDS.get(standard, standard)}", *_QUIET]
    for flag in command.flags:
        if not _NOT_FOR_CLANG.match(flag):
            flags += ["-Xarch_host", flag] if _HOST_ONLY.match(flag) else [flag]
    flags += [word for flag in _device_flags(call) for word in ("-Xarch_device", flag)]
    flags += _floating_point_flags(call, clang_version)
    defines = [define for define in command.defines if define.partition("=")[0] not in _NVCCS_MACROS]
    if call.is_relocatable:
        flags.append("-fgpu-rdc")
        defines.append("__CUDACC_RDC__")
    if call.has("device-debug"):
        defines.append("__CUDACC_DEBUG__")
    return command._replace(flags=tuple(flags), defines=tuple(defines))


def command_for(
    call: NvccCall, shared: host.HostCall, source: str, language: Language, clang_version: int
) -> CompileCommand:
    """`shared` is what `as_host_call` gives."""
    command = shared.command(source, language)
    return device_command(command, call, clang_version) if language == "cuda" else host_command(command, call)


def _table_flags(call: NvccCall, *effects: str) -> Iterator[str]:
    for name in call.values:
        if (option := options()[f"--{name}"]).effect in effects:
            yield option.detail.format(call.last(name))


def _device_flags(call: NvccCall) -> Iterator[str]:
    """nvcc optimizes the GPU's code whatever `-O` says, unless it is to be debugged."""
    yield "-O0" if call.has("device-debug") and not call.has("dopt") else "-O3"
    yield from ["-g"] if call.has("device-debug") else _table_flags(call, "device")
    is_fused = not any(re.fullmatch(r"--?fmad[= ]false", flag) for flag in call.all("ptxas-options"))
    if call.last("fmad") == "false" or not is_fused:
        yield "-ffp-contract=off"


def _floating_point_flags(call: NvccCall, clang_version: int) -> Iterator[str]:
    """Unlike Clang's `-ffast-math`, nvcc's fast math keeps infinities, NaNs and the order of sums."""
    is_fast = call.has("use_fast_math")
    if call.last("ftz", str(is_fast).lower()) == "true":
        yield "-fgpu-flush-denormals-to-zero"
    # Clang has one switch for both, and the precise result is always a permitted one.
    if all(call.last(name, str(not is_fast).lower()) == "false" for name in ("prec-div", "prec-sqrt")):
        yield "-fno-hip-fp32-correctly-rounded-divide-sqrt"
    if is_fast:
        yield "-fgpu-approx-transcendentals" if clang_version >= 18 else "-fcuda-approx-transcendentals"
