"""Links a program or a shared library with the host compiler, against ROCm's libraries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from hipgen.base.diagnostics import Diagnostic
from hipgen.base.errors import InputError
from hipgen.compile import binaries
from hipgen.compile.device_link import find_device_code, input_files, link_device_code, needs_device_link
from hipgen.compile.host.arguments import HostCall
from hipgen.compile.nvidia_files import library_name, nvidia_code_in
from hipgen.compile.session import Session
from hipgen.compile.toolkit import Toolkit

_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )(\w+)")


def link(compiler: str, call: HostCall, session: Session, *, links_device_code: bool = True) -> None:
    """`call` has no NVIDIA folders or libraries left in it."""
    toolkit = session.toolkit
    files = list(input_files(call))
    first = []
    if links_device_code and not call.has("-r"):
        code = find_device_code(files)
        if needs_device_link(code, session):
            link_device_code(code, path := session.temporary_path("device_link.o"), session)
            first.append(path)
            kept = (
                each
                for each in call.arguments
                if each.flag or os.path.realpath(each.value or "") not in code.only_linked
            )
            call = HostCall(list(kept))
    first += _openmp_runtime(files, toolkit)
    last = ["-isystem", toolkit.include] if call.may_read_headers else []
    if toolkit.compiler.root != "/usr" and any(file.startswith(toolkit.folder) for file in files):
        last += ["-Xlinker", f"-rpath={os.path.dirname(toolkit.compiler.runtime)}"]
    status, messages = session.attempt([compiler, *first, *_words(call, toolkit), *last])
    if status:
        messages += "".join(f"{each}\n" for each in _causes(messages, files, toolkit))
    session.conclude(status, messages)
    output = call.last("-o") or "a.out"
    if not session.is_dry_run and (leak := nvidia_code_in(output, toolkit)):
        os.unlink(output)
        objects = (file for file in files if binaries.contains(file, b".nv_fatbin"))
        culprit = next(objects, "")
        raise InputError(
            f"the result {leak}" + (f", from {culprit}" if culprit else ""),
            code="nvidia-code",
            remedy="remove what was built without 'hipgen exec', libraries too, and build it again",
            path=output,
        )


def _words(call: HostCall, toolkit: Toolkit) -> Iterator[str]:
    """ROCm's libraries are shared ones, even where the build asks for CUDA's static ones."""
    has_static_part = any("-Bstatic" in word for word in call.words)
    for argument in call.arguments:
        if has_static_part and not argument.flag and (argument.value or "").startswith(toolkit.folder):
            yield from ("-Wl,--push-state,-Bdynamic", *argument.words, "-Wl,--pop-state")
        else:
            yield from argument.words


def _openmp_runtime(files: Sequence[str], toolkit: Toolkit) -> list[str]:
    """Clang's OpenMP code needs LLVM's runtime. It serves GCC's code too, if it comes before GCC's own."""
    objects = (file for file in files if file.endswith((".o", ".a")))
    if not any(
        binaries.contains(file, b"\0__kmpc_") and binaries.contains(file, b"clang version")
        for file in objects
    ):
        return []
    if not (library := openmp_library(toolkit.compiler.path)):
        return []
    folder = os.path.dirname(library)
    return ["-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state", "-Xlinker", f"-rpath={folder}"]


def openmp_library(clang: str) -> str:
    """Empty if it is not installed."""
    path = os.path.normpath(f"{os.path.realpath(clang)}/../../lib/libomp.so")
    return path if os.path.exists(path) else ""


def _causes(messages: str, files: Sequence[str], toolkit: Toolkit) -> list[Diagnostic]:
    """What hipgen knows of the symbols that the linker missed."""
    symbols = sorted(set(_UNDEFINED.findall(messages)))
    causes = []
    for name in dict.fromkeys(library_name(os.path.basename(file)) for file in files):
        if name in toolkit.missing_libraries and any(s.startswith((name[:3], "hip", "roc")) for s in symbols):
            causes.append(Diagnostic("", 0, "note", "missing-library", *toolkit.missing_libraries[name]))
    if cudas := [
        symbol for symbol in symbols if re.match(r"(?:__)?cuda[A-Z]|cu(?:blas|rand|fft)?[A-Z]", symbol)
    ]:
        causes.append(
            Diagnostic(
                "",
                0,
                "note",
                "nvidia-code",
                f"something calls {cudas[0]} under CUDA's name, so hipgen may not have compiled it",
                "clean what was built without 'hipgen exec', and name compilers by name alone (CC=gcc)",
            )
        )
    if any(symbol.startswith("__kmpc_") for symbol in symbols) and not openmp_library(toolkit.compiler.path):
        message = "Clang compiles the OpenMP in .cu files, and its runtime is not installed"
        causes.append(Diagnostic("", 0, "note", "missing-library", message, "install libomp for this Clang"))
    return list(dict.fromkeys(causes))
