"""Waits at barriers, latches and pipelines that can hang, because all lanes of a wave move in step."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from hipgen.catalog import architectures
from hipgen.cxx import assembly
from hipgen.cxx.scopes import after_template_arguments, scopes
from hipgen.cxx.source import Source
from hipgen.cxx.thread_branches import ThreadBranches
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_PRIMITIVES = [
    b"__mbarrier_%s_wait%s" % (kind, form) for kind in (b"test", b"try") for form in (b"", b"_parity")
]
_ARRIVE_TOO = (b"arrive_and_wait", b"__barrier_sync_count")
_OF_PIPELINES = (b"consumer_wait", b"producer_acquire")
_WAITS = [*_ARRIVE_TOO, b"wait_parity", b"wait", *_OF_PIPELINES, *_PRIMITIVES]
_ARRIVALS = (b"arrive", b"__mbarrier_arrive")
_DROPS = (b"arrive_and_drop", b"__mbarrier_arrive_and_drop")
_OF_CUDA = [*(name for name in _WAITS if name != b"wait"), b"arrive", b"count_down", *_DROPS]
_OF_PTX = re.compile(rb"mbarrier\.(?:test|try)_wait")


def _may_wait(source: Source, *_: object) -> bool:
    return any(name in source.code for name in _OF_CUDA) or bool(_OF_PTX.search(source.text))


@check([*_OF_CUDA, *assembly.KEYWORDS], when=_may_wait)
def waits_in_branches(file: File) -> Iterator[Site]:
    """A wave runs one side of a branch to its end, so lanes that wait there never see the others arrive."""
    source = file.source
    devices = [architectures.device(gpu) for gpu in file.destination.gpus]
    wave = max((device.wave if device else 64 for device in devices), default=64)
    branches = ThreadBranches(source, wave)
    waits = [*_waits(source, branches), *_waits_in_ptx(source)]
    for index in sorted({*waits, *_calls_of_functions_with(source, waits), *_calls(source, _DROPS)}):
        if scopes(source).runs_on_device_only(index) and branches.is_inside(index):
            name = "this wait" if file.tokens[index].startswith(b'"') else file.tokens[index].decode()
            message = f"only some threads reach {name}, which can hang if they split a wave of {wave}"
            yield file.site(index, "wait-in-wave", "warning", message, device_only=True, needs_caller=True)


def _waits_in_ptx(source: Source) -> Iterator[int]:
    tokens = (source.token_at(match.start()) for match in _OF_PTX.finditer(source.text))
    return (index for index in tokens if source.tokens[index].startswith(b'"'))


def _calls(source: Source, names: list[bytes] | tuple[bytes, ...]) -> Iterator[int]:
    for index in source.find(names):
        is_member = source.tokens[index - 1] in (b".", b"->")
        if source.tokens[index + 1] == b"(" and (is_member or source.tokens[index].startswith(b"__")):
            yield index


def _waits(source: Source, branches: ThreadBranches) -> Iterator[int]:
    """A wait is harmless in a thread's own pipeline, or after all threads have arrived together."""
    blocks = scopes(source)
    private = {
        blocks.around(index).function
        for index in source.find([b"make_pipeline"])
        if source.tokens[index + 1 : index + 3] == [b"(", b")"]
    }
    arrived = {
        blocks.around(index).function for index in _calls(source, _ARRIVALS) if not branches.is_inside(index)
    }
    arrived -= {
        blocks.around(index).function for index in _calls(source, _ARRIVALS) if branches.is_inside(index)
    }
    for index in _calls(source, _WAITS):
        name, function = source.tokens[index], blocks.around(index).function
        if name in _ARRIVE_TOO or function not in (private if name in _OF_PIPELINES else arrived):
            yield index


def _calls_of_functions_with(source: Source, waits: list[int]) -> Iterator[int]:
    """Producers and consumers are often functions, which a kernel calls in its two branches."""
    blocks, tokens = scopes(source), source.tokens
    calls = defaultdict(list)
    for index in range(source.first_directive if waits else 0):
        if tokens[index + 1] in (b"(", b"<") and blocks.around(index).kind == "code":
            calls[tokens[index]].append(index)
    pending, seen = list(waits), set()
    while pending:
        function = blocks.function_around(pending.pop())
        if function and function.brace not in seen:
            seen.add(function.brace)
            for index in calls.pop(blocks.function_name(function), ()):
                if tokens[after_template_arguments(source, index + 1)] == b"(":
                    pending.append(index)
                    yield index
