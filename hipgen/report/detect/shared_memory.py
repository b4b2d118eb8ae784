"""How much shared memory kernels declare and launches ask for, as expressions still to be evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hipgen.catalog.knowledge import SHARED, listed
from hipgen.cxx import lexer
from hipgen.port.text import FAR, before, last_word, statement_before
from hipgen.report.detect.kernels import LAUNCH
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Place
from hipgen.report.view import View, function_name

# For each function that launches: the arguments that are the kernel and the bytes.
_LAUNCHERS = {
    "cudaLaunchKernel": (0, 4),
    "cudaLaunchCooperativeKernel": (0, 4),
    "cuLaunchKernel": (0, 7),
    "hipLaunchKernelGGL": (0, 3),
}
_DECORATION = re.compile(
    rb"\b(?:__align__|alignas|__attribute__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
    rb"|\b(?:__shared__|__device__|static|volatile)\b"
)
_CONFIGURATION = re.compile(rb"<<<([^;]{1,500}?)>>>")
_NO_BYTES = re.compile(rb",\s*0\s*(?:,[^,]*)?\Z")
_ARRAY = re.compile(rb"(\w+)\s*((?:\[[^\[\]]+\]\s*)+)")
_EXTENT = re.compile(rb"\[([^\[\]]+)\]")
_TEMPLATE_ARGUMENTS = re.compile(rb"<[^;(){}]*>\Z")


class Demand(NamedTuple):
    place: Place
    kind: Literal["static", "launch", "opt-in"]
    size: str  # in bytes
    kernel: str
    body: int = 0  # for a static array: the line at which its function starts
    is_used: bool = True  # the compiler drops an array that nothing touches


def may_launch(subject: Subject) -> bool:
    return bool(subject.facts.device_code) or subject.facts.maybe_device_code


def _may_ask_for_bytes(subject: Subject) -> bool:
    """A look at the bytes, which spares lexing the many files whose launches all ask for none."""
    if not may_launch(subject):
        return False
    configurations = _CONFIGURATION.findall(subject.source)
    return b"LaunchKernel" in subject.source or any(
        each.count(b",") > 1 and not _NO_BYTES.search(each) for each in configurations
    )


def demands(subject: Subject) -> Iterator[Demand]:
    opt_ins = subject.words & listed("shared_memory_opt_ins")
    if SHARED not in subject.words and not opt_ins and not _may_ask_for_bytes(subject):
        return
    view = subject.original
    for word in view.words([SHARED]):
        yield from _arrays(view, word.start)
    for word in view.words(opt_ins):
        rest = view.arguments(word.start)
        if len(rest) == 2:
            yield Demand(view.place(word.start), "opt-in", rest[1], "")
    for launch in LAUNCH.finditer(view.code):
        arguments = view.arguments(launch.end())
        if len(arguments) > 2 and arguments[2] != "0":
            kernel = last_word(_TEMPLATE_ARGUMENTS.sub(b"", before(view.code, launch.start())).rstrip())
            yield Demand(view.place(launch.start()), "launch", arguments[2], kernel.decode())
    for word in view.words(name for name in _LAUNCHERS if name.encode() in view.code):
        arguments = view.arguments(view.code.find(b"(", word.end) + 1)
        function, size = _LAUNCHERS[word.text.decode()]
        if len(arguments) > size and arguments[size] != "0":
            kernel = last_word(arguments[function].partition("<")[0].rstrip(") ").encode())
            yield Demand(view.place(word.start), "launch", arguments[size], kernel.decode())


def _arrays(view: View, offset: int) -> Iterator[Demand]:
    lead = statement_before(view.code, offset).rpartition(b"\n")[2]
    rest = view.code[offset : offset + FAR].partition(b";")[0]
    declaration = _DECORATION.sub(b" ", lead + b" " + rest)
    arrays = list(_ARRAY.finditer(declaration))
    if not arrays or b"extern" in lead + rest or b"#" in lead:
        return
    element = declaration[: arrays[0].start()].strip()
    function = view.function_around(offset)
    scope = view.code[offset : min(view.blocks.end(function), offset + 10 * FAR)] if function else b""
    for array in arrays:
        size = b" * ".join([b"sizeof(%s)" % element, *(b"(%s)" % each for each in _EXTENT.findall(array[2]))])
        yield Demand(
            view.place(offset, with_function=True),
            "static",
            size.decode(errors="replace"),
            function_name(function.head) if function else "",
            view.line(function.start if function else offset),
            len(list(lexer.occurrences(scope, array[1]))) > 1,
        )
