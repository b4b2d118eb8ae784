"""Code and libraries that are loaded at run time, which translation never sees."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.knowledge import listed
from hipgen.port.text import next_token
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Site

_NVIDIA_CODE = re.compile(rb"\.(?:ptx|cubin|fatbin)\b|\.target\s+sm_")
_NVIDIA_OPTION = re.compile(rb"-(?:gpu-architecture|arch)[= ](?:sm_|compute_)|-(?:dlto|maxrregcount)\b")
_NVIDIA_LIBRARY = re.compile(
    rb"lib(?:cu(?:da|dart|blas|blasLt|dnn|fft|rand|solver|sparse|pti)|nv(?:rtc|idia-ml|ToolsExt)|nccl)\.so|nvcuda\.dll"
)
_NVIDIA_INPUTS = ("CU_JIT_INPUT_PTX", "CU_JIT_INPUT_CUBIN", "CU_JIT_INPUT_FATBINARY")


def sites(subject: Subject) -> Iterator[Site]:
    if compilers := subject.words & listed("compilers"):
        options = subject.original.literals(_NVIDIA_OPTION)
        what = "compiles text that hipgen does not translate" + (", with NVIDIA's options" if options else "")
        yield from _calls(subject, compilers, "runtime-compilation", what, options)
    if loaders := subject.words & listed("loaders"):
        view = subject.original
        proofs = [*view.literals(_NVIDIA_CODE), *(word.start for word in view.words(_NVIDIA_INPUTS))]
        what = "is given" if proofs else "will fail if it is given"
        if proofs or not compilers:  # what it has just compiled is hipRTC's
            yield from _calls(subject, loaders, "nvidia-binary", f"{what} PTX, a cubin or a fatbin", proofs)
    if subject.words & listed("library_loaders") and _NVIDIA_LIBRARY.search(subject.source):
        view = subject.original
        for offset in view.literals(_NVIDIA_LIBRARY):
            library = _NVIDIA_LIBRARY.match(view.text, offset)
            message = f"{library[0].decode() if library else ''} is NVIDIA's, and strings are not translated"
            yield Site(view.place(offset), "nvidia-library", "warning", message)


def _calls(
    subject: Subject, names: frozenset[str], code: str, what: str, proofs: list[int]
) -> Iterator[Site]:
    view = subject.original
    lines = tuple(sorted(set(map(view.line, proofs))))
    for word in view.words(names - subject.tree.own_names[subject.path]):
        if next_token(view.code, word.end) != b"(":
            continue
        place = view.place(word.start, with_function=True)
        if place.macro or view.function_around(word.start):
            message = f"{word.text.decode()} {what}" + (f" (line {lines[0]})" if lines else "")
            yield Site(place, code, "error" if lines else "warning", message, needs_caller=True, proofs=lines)
