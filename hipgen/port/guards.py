"""Steers `#if` chains that test CUDA's compiler, architecture or version.

They take the branch that a current CUDA takes, with two exceptions. A chain that has a branch for
HIP keeps it. And where the current branch cannot be ported, the chain sees the newest older
architecture or version for which it has a branch that can.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from hipgen.cxx.lexer import words
from hipgen.port.branches import Branch, Chain, hip_only, possible
from hipgen.port.conditions import UNDEFINED
from hipgen.port.source import Source
from hipgen.port.text import FAR, Edit, Word, before

ARCHITECTURE = 800
VERSION = 12040
# What translated device code sees. templates/compat/hipgen/version.h defines the same values.
CURRENT: Mapping[bytes, int] = {
    b"__CUDA_ARCH__": ARCHITECTURE,
    b"CUDA_VERSION": VERSION,
    b"CUDART_VERSION": VERSION,
    b"__CUDACC_VER_MAJOR__": VERSION // 1000,
    b"__CUDACC_VER_MINOR__": VERSION % 1000 // 10,
    b"__CUDACC__": 1,
    b"__NVCC__": 1,
}
_ON_ROCM = {
    **CURRENT,
    **dict.fromkeys([b"__HIP__", b"__HIPCC__", b"__HIP_DEVICE_COMPILE__", b"__HIP_PLATFORM_AMD__"], 1),
    **dict.fromkeys([b"__HIP_PLATFORM_NVIDIA__", b"__CUDACC_RTC__"], UNDEFINED),
}
_COMPILER = re.compile(rb"\b(?:__CUDACC__|__NVCC__|__CUDA_ARCH__)\b")
# A project's own USE_ROCM may be off in this build, so it is no reason to skip CUDA's branch.
_HIP_COMPILER = re.compile(rb"\b__(?:HIP|AMDGCN)")
_STEERED = re.compile(rb"\b(?:__CUDA_ARCH__|CUDA_VERSION|CUDART_VERSION|__NVCC__)\b")
_DEFINED = re.compile(rb"\b(?:defined[\s(]*|(?:el)?ifn?def)\Z")
_NUMBER = re.compile(rb"\b\d{3,5}\b")
_GIVES_UP = re.compile(rb"(?i)assert|trap|abort|#\s*error|unused|not_?(?:impl|supp)|unsupported|no_device")
_IDLE = re.compile(rb"\(\s*void\s*\)\s*\w+|\b(?:return|false|true|nullptr|printf|\d[\w.]*)\b")
_LETTER = re.compile(rb"[A-Za-z]")
_PURE_ASSEMBLY = re.compile(rb"asm_*\s*\([^:;]*:[^:;]+:([^:;]+);")
_INPUT = re.compile(rb'"\s*\(\s*(\w+)')
_MOST_ATTEMPTS = 12


def guard_edits(source: Source, unportable: Sequence[int]) -> Iterator[Edit]:
    """`unportable` are the offsets of what ROCm cannot compile. An edit may keep a macro as it is."""
    blockers = sorted(unportable)
    live: list[int] = []  # the blockers so far that no inner chain has steered past
    seen = 0
    for chain, hip_branch in _with_hip_branches(source):
        reached = bisect_left(blockers, chain[-1].end)
        live += blockers[seen:reached]
        seen = reached
        blocked = {each for each in chain if bisect_left(live, each.body) < bisect_left(live, each.end)}
        del live[bisect_left(live, chain[0].start) :]

        if hip_branch is not None:
            earlier = [branch for branch in chain if branch.start < hip_branch]
            yield from (Edit(*macro.span(), macro[0]) for macro in _tested(source, earlier, _COMPILER))
        elif not blocked.isdisjoint(possible(chain, _ON_ROCM.get)):
            if (older := _older(source, chain, blocked)) is None:
                live.append(chain[0].start)
            else:
                yield from _pretend(source, chain, older)


def _with_hip_branches(source: Source) -> Iterator[tuple[Chain, int | None]]:
    """Each chain, inner ones first, with the start of its last branch for HIP's compiler."""
    chains_for_hip = set()
    for chain in source.chains:
        starts = [branch.start for branch in hip_only(chain) if _HIP_COMPILER.search(branch.condition)]
        if starts:
            chains_for_hip.add(chain[0].start)
        # `#else` followed by `#if` may stand in for `#elif`.
        nested = chain[-1].body + _space_after(source, chain[-1])
        if len(chain) > 1 and nested in chains_for_hip:
            starts.append(nested)
        yield chain, max(starts, default=None)


def _space_after(source: Source, branch: Branch) -> int:
    following = source.code[branch.body : branch.body + FAR]
    return following.rfind(b"\n", 0, len(following) - len(following.lstrip())) + 1


def _tested(
    source: Source, branches: Sequence[Branch], macros: re.Pattern[bytes]
) -> Iterator[re.Match[bytes]]:
    for branch in branches:
        yield from macros.finditer(source.code, branch.start, branch.body)


def _older(source: Source, chain: Chain, blocked: set[Branch]) -> Mapping[bytes, int] | None:
    """The macros under which the chain takes a portable branch."""
    conditions = b" ".join(branch.condition for branch in chain)
    limits = {int(number) for number in _NUMBER.findall(conditions)}
    values = sorted(limits | {limit - 10 for limit in limits}, reverse=True)
    attempts = [{b"__CUDA_ARCH__": value} for value in values if 0 < value < ARCHITECTURE]
    attempts += [{b"CUDA_VERSION": v, b"CUDART_VERSION": v} for v in values if 1000 <= v < VERSION]
    for attempt in [*attempts[:_MOST_ATTEMPTS], {b"__NVCC__": UNDEFINED}]:
        taken = possible(chain, {**_ON_ROCM, **attempt}.get)
        if not blocked.isdisjoint(taken):
            continue
        bodies = [source.code[branch.body : min(branch.end, branch.body + FAR)] for branch in taken]
        if b"__CUDA_ARCH__" in attempt:
            # The host picks kernels by the real device, so an idle branch would run and do nothing.
            if bodies and all(map(_does_work, bodies)):
                return attempt
        elif not any(map(_GIVES_UP.search, bodies)) and (bodies or b"__NVCC__" not in attempt):
            return attempt
    on_the_host = {b"__CUDA_ARCH__": UNDEFINED}
    taken = possible(chain, {**_ON_ROCM, **on_the_host}.get)
    if len(chain) == 2 and len(taken) == len(blocked) == 1 and blocked.isdisjoint(taken):
        device, host = (
            source.code[each.body : min(each.end, each.body + FAR)] for each in (*blocked, *taken)
        )
        if _does_work(host) and _computes_the_same(device, host):
            return on_the_host
    return None


def _computes_the_same(device: bytes, host: bytes) -> bool:
    """Without volatile or a clobber, PTX only computes. Host code on the same inputs stands for it."""
    statements = _PURE_ASSEMBLY.findall(device)
    inputs = {name for operands in statements for name in _INPUT.findall(operands)}
    return len(statements) == device.count(b"asm") and bool(inputs) and inputs <= words(host)


def _does_work(body: bytes) -> bool:
    return not _GIVES_UP.search(body) and _LETTER.search(_IDLE.sub(b"", body)) is not None


def _pretend(source: Source, chain: Chain, macros: Mapping[bytes, int]) -> Iterator[Edit]:
    for macro in _tested(source, chain, _STEERED):
        value = macros.get(macro[0])
        if value == UNDEFINED:
            yield Edit(*macro.span(), b"HIPGEN_NOT_NVCC" if macro[0] == b"__NVCC__" else macro[0])
        elif value is not None and not _DEFINED.search(before(source.code, macro.start())):
            name = b"ARCH" if macro[0] == b"__CUDA_ARCH__" else b"VERSION"
            yield Edit(*macro.span(), b"HIPGEN_CUDA_%s_AS(%d)" % (name, value))


def presence_tests(code: bytes, words: Sequence[Word]) -> Iterator[Edit]:
    """`defined(CUDA_VERSION)` asks whether the toolkit's header has been included by now."""
    for word in words:
        if word.text in (b"CUDA_VERSION", b"CUDART_VERSION") and _DEFINED.search(before(code, word.start)):
            yield Edit(word.start, word.end, b"HIP_INCLUDE_HIP_HIP_RUNTIME_API_H")
