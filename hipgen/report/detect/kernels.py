"""What kernels do that AMD's cannot: launch other kernels and call the runtime. And their launch bounds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.names import NameTable
from hipgen.port.text import next_token
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Site
from hipgen.report.view import View, function_name
from hipgen.scan.device_runtime import runs_on_device_only

WORDS = frozenset({"__launch_bounds__", "__maxnreg__"})
LAUNCH = re.compile(rb"<<(?<!<<<)(?<!operator<<)\s*<(?!<)")

_RUNTIME_CALL = re.compile(rb"cuda[A-Z]\w+ ?\(")
_LAUNCHING_MACRO = re.compile(rb"define[ \t]+(\w+)\b(?:[^\n<\\]|\\\r?\n|<(?!<)){0,1000}<< ?<")
_MOST_MACROS = 20
_RUNTIME_FUNCTION = re.compile(r"cuda[A-Z]\w+(?<!_t)")


def sites(subject: Subject, table: NameTable) -> Iterator[Site]:
    if not subject.is_hip:
        yield from _bounds(subject)
    if subject.facts.needs_device_link or (subject.facts.device_code and _may_start_work(subject.source)):
        view = subject.original
        launchers = set()
        for launch in LAUNCH.finditer(view.code):
            launchers.add(view.place(launch.start()).macro if view.in_directive(launch.start()) else "")
            yield from _on_device(view, launch.start(), "launches a kernel")
        for word in view.words(launchers - {""}):
            yield from _on_device(view, word.start, "launches a kernel")
        with_twin = (name for name in subject.words & table.names.keys() if table.names[name].hip)
        for word in view.words(filter(_RUNTIME_FUNCTION.fullmatch, with_twin)):
            if next_token(view.code, word.end) == b"(" and word.text != b"cudaExtent":
                yield from _on_device(view, word.start, f"calls {word.text.decode()}")


def _may_start_work(source: bytes) -> bool:
    """A look at the bytes, in which device code lasts to the next brace that starts a line."""
    marks = [b"<<<", b"<< <", *_LAUNCHING_MACRO.findall(source)[:_MOST_MACROS]]
    for specifier in (b"__global__", b"__device__"):
        end = 0
        while (start := source.find(specifier, end)) >= 0:
            end = source.find(b"\n}", start) + 1 or len(source)
            stretch = source[start:end]
            if _RUNTIME_CALL.search(stretch) or any(mark in stretch for mark in marks):
                return True
    return False


def _on_device(view: View, offset: int, action: str) -> Iterator[Site]:
    function = view.function_around(offset)
    if function and runs_on_device_only(function.head) and not view.in_directive(offset):
        name = function_name(function.head) or "device code"
        message = f"{name} {action} on the GPU, and ROCm has no dynamic parallelism"
        yield Site(view.place(offset), "dynamic-parallelism", "error", message, device_only=True)


def _bounds(subject: Subject) -> Iterator[Site]:
    words = subject.words & WORDS
    for word in subject.original.words(words) if words else ():
        view = subject.original
        if word.text == b"__maxnreg__":
            message = "__maxnreg__ is dropped: AMD's compiler chooses the registers"
        elif len(view.arguments(view.code.find(b"(", word.end) + 1)) > 1:
            message = "blocks per multiprocessor are converted to HIP's waves per SIMD unit, by estimate"
        else:
            continue
        yield Site(view.place(word.start), "launch-bounds", "note", message, device_only=True)
