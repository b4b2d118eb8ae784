"""Runtime calls that go wrong on AMD because of where they stand."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from hipgen.cxx.launches import launches
from hipgen.cxx.scopes import scopes
from hipgen.port.context import release
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site

_READS_LAST_ERROR = (b"cudaGetLastError", b"cudaPeekAtLastError")
_FIRST_TO_KEEP_ERRORS = (6, 4)
_TAKES_CALLBACK = (
    b"cudaLaunchHostFunc",
    b"cudaStreamAddCallback",
    b"cuLaunchHostFunc",
    b"cuStreamAddCallback",
)
# Texts of errors, channel formats and complex arithmetic do not enter the runtime.
_RUNTIME_CALL = re.compile(rb"cu(?:da)?(?!GetError|CreateChannel|Complex|C[a-z]+$)[A-Z]\w+")


def _runtime_calls(file: File) -> list[int]:
    tokens = file.tokens
    return sorted(at for at in file.toolkit if tokens[at + 1] == b"(" and _RUNTIME_CALL.fullmatch(tokens[at]))


@check(_READS_LAST_ERROR)
def lost_launch_errors(file: File) -> Iterator[Site]:
    if release(file.destination.rocm_version) >= _FIRST_TO_KEEP_ERRORS:
        return
    calls, blocks, tokens = _runtime_calls(file), scopes(file.source), file.tokens
    for launch in launches(file.source):
        first = bisect_left(calls, launch.closing)
        between, reader = [*calls[first : first + 2], 0, 0][:2]
        is_lost = tokens[between] not in _READS_LAST_ERROR and tokens[reader] in _READS_LAST_ERROR
        if is_lost and blocks.around(reader).function == blocks.around(launch.closing).function:
            message = f"before ROCm 6.4, {tokens[between].decode()} clears the error of the launch before it"
            yield file.site(reader, "last-error-lost", "warning", message)


@check(_TAKES_CALLBACK)
def calls_in_callbacks(file: File) -> Iterator[Site]:
    source, blocks = file.source, scopes(file.source)
    given = [each for index in file.find_toolkit(_TAKES_CALLBACK) for each in source.inside(index + 1)[1:2]]
    names = {file.tokens[argument[-1]] for argument in given}
    lambdas = {source.partners[argument[-1]] for argument in given if file.tokens[argument[-1]] == b"}"}
    for index in _runtime_calls(file):
        function = blocks.function_around(index)
        if blocks.returning_from(index) in lambdas or (function and blocks.function_name(function) in names):
            message = f"a stream's callback calls {file.tokens[index].decode()}, which can hang on AMD"
            yield file.site(index, "call-in-callback", "warning", message)
