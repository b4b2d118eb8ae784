"""Code and libraries that are loaded at run time, which translation never sees."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from hipgen.catalog.knowledge import words_of
from hipgen.cxx.functions import function_at
from hipgen.cxx.scopes import scopes
from hipgen.cxx.strings import in_strings
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.module_files import NVIDIA_CODE
from hipgen.port.registry import check
from hipgen.port.results import Site

_NVIDIA_OPTION = re.compile(rb"-(?:gpu-architecture|arch)[= ](?:sm_|compute_)|-(?:dlto|maxrregcount)\b")
_NVIDIA_LIBRARY = re.compile(
    rb"lib(?:cu(?:da|dart|blas|blasLt|dnn|fft|rand|solver|sparse|pti)|nv(?:rtc|idia-ml|ToolsExt)|nccl)\.so|nvcuda\.dll"
)
_FUNCTION = re.compile(rb"cu[a-z]*[A-Z]\w+(?<!_t)")
_FUNCTION_IN_QUOTES = re.compile(rb'"%s"' % _FUNCTION.pattern)
_NVIDIA_INPUTS = (b"CU_JIT_INPUT_PTX", b"CU_JIT_INPUT_CUBIN", b"CU_JIT_INPUT_FATBINARY")


@check(lambda _: words_of("compilers"), on_hip=True)
def run_time_compilation(file: File) -> Iterator[Site]:
    options = [index for index, _ in in_strings(file.source, _NVIDIA_OPTION)]
    if not file.context.is_hip and release(file.destination.rocm_version) >= (6, 4):
        what = "compiles text that is translated only when the program runs, so this report does not cover it"
        sites = _calls(file, words_of("compilers"), "runtime-compilation", what, [])
        return (site._replace(level="note") for site in sites)
    what = "compiles text that hipgen translates only with ROCm 6.4 or later"
    what += ", and is given NVIDIA's options" if options else ""
    return _calls(file, words_of("compilers"), "runtime-compilation", what, options)


@check(lambda _: words_of("loaders"), on_hip=True)
def nvidia_binaries(file: File) -> Iterator[Site]:
    proofs = [*(index for index, _ in in_strings(file.source, NVIDIA_CODE)), *file.find(_NVIDIA_INPUTS)]
    what = "is given" if proofs else "will fail if it is given"
    if proofs or file.words.isdisjoint(words_of("compilers")):  # what it has just compiled is hipRTC's
        yield from _calls(
            file, words_of("loaders"), "nvidia-binary", f"{what} PTX, a cubin or a fatbin", proofs
        )


@check(lambda _: words_of("library_loaders"), on_hip=True)
def nvidia_libraries(file: File) -> Iterator[Site]:
    for index, library in in_strings(file.source, _NVIDIA_LIBRARY):
        message = f"{library.decode()} is NVIDIA's, and strings are not translated"
        yield file.site(index, "nvidia-library", "warning", message)


@check([b"RTLD_NEXT"])
def hooks(file: File) -> Iterator[Site]:
    """The hooked function is named in a string, is defined, or is given to a macro that defines it."""
    source, tokens = file.source, file.tokens
    names = [text.strip(b'"') for _, text in in_strings(source, _FUNCTION_IN_QUOTES)]
    for index in source.find(file.words & file.vocabulary.known):
        function = function_at(source, index)
        is_argument = (
            tokens[index - 1] in (b"(", b",") and tokens[index + 1] == b"," and not source.in_directive(index)
        )
        if function.is_defined if function else is_argument and not scopes(source).function_around(index):
            names.append(tokens[index])
    hooked = [name for name in names if name in file.vocabulary.known and _FUNCTION.fullmatch(name)]
    for index in file.find([b"RTLD_NEXT"])[:1] if hooked else ():
        message = f"this file hooks {hooked[0].decode()}, which a program for ROCm does not call"
        yield file.site(index, "interposition", "error", message)


def _calls(file: File, names: Set[bytes], code: str, what: str, proofs: list[int]) -> Iterator[Site]:
    source, lines = file.source, tuple(sorted(set(map(file.line, proofs))))
    for index in file.find(name for name in names if name.decode() not in file.context.own_names):
        if file.tokens[index + 1] == b"(" and (
            source.in_directive(index) or scopes(source).function_around(index)
        ):
            message = f"{file.tokens[index].decode()} {what}" + (f" (line {lines[0]})" if lines else "")
            yield file.site(
                index, code, "error" if lines else "warning", message, needs_caller=True, proofs=lines
            )
