"""Atomics that fail on AMD: locks within a warp, updates of the host's memory, and those of 16 bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.cxx.lexer import is_word
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import LONGEST_STATEMENT, MEMBER_ACCESS, Source
from hipgen.cxx.variables import Variables
from hipgen.port.checks.missing_names import left_as_they_are, stand_ins
from hipgen.port.file import File, place_of
from hipgen.port.registry import check
from hipgen.port.results import Mark, Observation, Site

_SCOPES = (b"", b"_block", b"_system")
_LOCKING = [name + scope for name in (b"atomicCAS", b"atomicExch") for scope in _SCOPES]
# A lock is taken with constants. A loop that retries an update passes variables.
_CONSTANT = re.compile(rb"(?:\( [\w ]+ \) )?(?:- )?(?:\d\w*|true|false|[A-Z][A-Z0-9_]+|k[A-Z]\w*)")
_ONE_THREAD = re.compile(rb"(?:threadIdx \. x|thread_rank \( \)|\btid) == 0|! (?:threadIdx \. x|tid)\b")
_DEEPEST_BLOCK = 32
_OF_16_BYTES = b"""int4 uint4 float4 double2 long2 ulong2 longlong2 ulonglong2 cuDoubleComplex
    __int128 __int128_t __uint128_t""".split()
_BEFORE_A_TYPE = (b"reinterpret_cast", b"static_cast", b"unsigned")

_NOT_ON_PCIE = [
    b"atomic" + name + scope
    for name in (b"Min", b"Max", b"And", b"Or", b"Xor", b"Inc", b"Dec")
    for scope in (b"", b"_system")
]
_MAPPING = (
    b"cudaHostGetDevicePointer",
    b"cuMemHostGetDevicePointer",
    b"cudaHostAllocMapped",
    b"cudaHostRegisterMapped",
)
_MAPS_HOST_MEMORY = "maps host memory"


@check(_LOCKING)
def locks(file: File) -> Iterator[Site]:
    """AMD's lanes move in step, so the one that leaves the loop waits there for those that still spin."""
    source = file.source
    for index in file.find(_LOCKING):
        values = [source.spelled(argument) for argument in source.inside(index + 1)[1:]]
        loop = _loop_tested_by(source, index)
        if loop and values and _CONSTANT.fullmatch(values[0]) and not _is_for_one_thread(source, loop):
            yield _contended(file, index)


@check([b"cuda"], when=lambda source, _: b"atomic" in source.code or b"semaphore" in source.code)
def locks_of_libcudacxx(file: File) -> Iterator[Site]:
    source, tokens = file.source, file.tokens
    has_semaphores = bool(source.find([b"binary_semaphore", b"counting_semaphore"]))
    for index in source.find([b"acquire", b"exchange", b"test_and_set", b"try_acquire"]):
        if tokens[index - 1] not in (b".", b"->") or not scopes(source).runs_on_device_only(index):
            continue
        values = [source.spelled(argument) for argument in source.inside(index + 1)]
        if tokens[index] == b"acquire":
            start = index if has_semaphores else 0
        elif tokens[index] != b"exchange" or (values and _CONSTANT.fullmatch(values[0])):
            start = _loop_tested_by(source, index)
        else:
            start = 0
        if start and not _is_for_one_thread(source, start):
            yield _contended(file, index)


@check(_LOCKING)
def wide_atomics(file: File) -> Iterator[Observation]:
    """They are templates for any type of 16 bytes, which the call's first argument shows."""
    source, tokens = file.source, file.tokens
    aligned = (at for at in source.find([b"alignas", b"__align__"]) if tokens[at + 2] == b"16")
    classes = [tokens[at + 4] for at in aligned if tokens[at - 1] in (b"struct", b"class")]
    types = source.find({*_OF_16_BYTES, *classes})
    wide = {*types, *(use for use, _, _ in Variables(source, types).uses())}
    names = file.words.intersection(_LOCKING)
    yield from stand_ins(file, names)
    for index in left_as_they_are(file, names):
        address = next(iter(source.inside(index + 1)), range(0))
        words = [at for at in address if is_word(tokens[at]) and tokens[at] not in _BEFORE_A_TYPE]
        selects_a_member = any(tokens[at] in MEMBER_ACCESS for at in address)
        if words and words[0] in wide and not selects_a_member:
            name = tokens[index].decode()
            yield file.site(index, "no-twin", "error", f"ROCm has no {name} of 16 bytes", subject=name)


def _contended(file: File, index: int) -> Site:
    message = "if two threads of a warp want this lock, the winner waits for the other and both hang"
    return file.site(index, "lock-in-warp", "warning", message, device_only=True, needs_caller=True)


def _loop_tested_by(source: Source, index: int) -> int:
    """The `while` whose condition holds this token, or 0."""
    for _ in range(_DEEPEST_BLOCK):
        index = int(source.arounds[index])
        if source.tokens[index] != b"(":
            break
        if source.tokens[index - 1] == b"while":
            return index - 1
    return 0


def _is_for_one_thread(source: Source, index: int) -> bool:
    """The first lane of each warp is not enough, since two warps share a wave of 64."""
    conditions, blocks = [source.lead(index)], scopes(source)
    block = blocks.around(index)
    while block.kind == "code" and len(conditions) < _DEEPEST_BLOCK:
        conditions.append(blocks.head(block)[-LONGEST_STATEMENT:])
        block = blocks.around(block.brace)
    return any(words[:1] == [b"if"] and _ONE_THREAD.search(b" ".join(words)) for words in conditions)


@check(_MAPPING)
def mapped_memory(file: File) -> Iterator[Mark]:
    for index in file.find(_MAPPING):
        yield Mark(place_of(file.source, index, with_function=True), _MAPS_HOST_MEMORY)


@check(_NOT_ON_PCIE)
def atomics_on_mapped_memory(file: File) -> Iterator[Site]:
    for index in file.find(_NOT_ON_PCIE):
        if file.tokens[index + 1] == b"(" and scopes(file.source).around(index).kind == "code":
            message = (
                f"{file.tokens[index].decode()} does nothing over PCIe, and this source maps host memory"
            )
            details = {"device_only": True, "needs_caller": True, "only_with": _MAPS_HOST_MEMORY}
            yield file.site(index, "host-memory-atomic", "warning", message, **details)
