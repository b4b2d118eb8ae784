"""Lets an `#if` on CUDA's version or architecture take an older branch, where the newest cannot be ported.

Code behind one test is often one half of a pair, such as an encoder and its decoder. So a threshold is
lowered for every guard of a target or for none, and for none if that would drop code that has no alternative.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hipgen.catalog.rules import load_list
from hipgen.cxx import assembly
from hipgen.cxx.conditionals import Branch, Chain, conditionals, possible
from hipgen.cxx.includes import includes
from hipgen.cxx.macros import UNDEFINED, Macro
from hipgen.cxx.scopes import scopes
from hipgen.cxx.source import LONGEST_STATEMENT, Source
from hipgen.port.context import Threshold
from hipgen.port.vendors import CURRENT, HIP_COMPILER, ON_ROCM

if TYPE_CHECKING:
    from hipgen.port.file import File

ARCHITECTURE_MACRO, VERSION_MACRO = "__CUDA_ARCH__", "CUDA_VERSION"
SPELLINGS = {ARCHITECTURE_MACRO: (ARCHITECTURE_MACRO,), VERSION_MACRO: (VERSION_MACRO, "CUDART_VERSION")}
STEP = 10  # between two architectures, and between two versions

_NUMBER = re.compile(r"\b\d{3,5}\b")
_LOWEST = {ARCHITECTURE_MACRO: 100, VERSION_MACRO: 1000}
_MOST_THRESHOLDS = 12
_GIVES_UP = re.compile(rb"(?i)assert|trap|abort|# error|unused|not_?(?:impl|supp)|unsupported|no_device")
_IDLE = re.compile(rb"\( void \) \w+|\b(?:return|false|true|nullptr|printf|\d[\w.]*)\b")
_ONLY_WHERE_USED = re.compile(rb"(?i)device|inline|static|template|typedef|using|struct|class")
_RUNS_UNASKED = re.compile(rb"__global__|\btemplate < >|\bTEST")


class Guard(NamedTuple):
    """An `#if` chain, as far as the decision needs it."""

    thresholds: tuple[Threshold, ...]  # at which it changes its branch, for each macro the highest first
    usable: tuple[Threshold, ...]  # those below which it still has portable code for the same job
    is_blocked: bool  # its newest branch cannot be ported


def decide(guards: Iterable[Guard]) -> frozenset[Threshold]:
    """The thresholds to lower, for the guards of files that end up in one program."""
    distinct = sorted(set(guards))
    lowered: frozenset[Threshold] = frozenset()
    for guard in distinct:
        for wish in guard.usable if guard.is_blocked and lowered.isdisjoint(guard.thresholds) else ():
            attempt = _with_those_above(lowered | {wish}, distinct)
            if all(set(lowest(each.thresholds, attempt)) <= set(each.usable) for each in distinct):
                lowered = attempt
                break
    return lowered


def in_question(guards: Sequence[Guard]) -> frozenset[Threshold]:
    """The thresholds that `decide` may lower, for these guards or for some of them."""
    wishes = frozenset(wish for guard in guards if guard.is_blocked for wish in guard.usable)
    return _with_those_above(wishes, guards)


def lowest(thresholds: Sequence[Threshold], lowered: Collection[Threshold]) -> list[Threshold]:
    """For each macro, the threshold that a guard ends up just below."""
    return list({threshold[0]: threshold for threshold in thresholds if threshold in lowered}.values())


def _with_those_above(lowered: frozenset[Threshold], guards: Sequence[Guard]) -> frozenset[Threshold]:
    """A chain that falls below one of its thresholds falls below its higher ones too."""
    while True:
        wider = lowered.union(
            other
            for guard in guards
            for macro, number in lowest(guard.thresholds, lowered)
            for other in guard.thresholds
            if other[0] == macro and other[1] > number
        )
        if wider == lowered:
            return lowered
        lowered = wider


def read_guards(file: File) -> Iterator[tuple[Blocked, Guard]]:
    """The chains that ROCm may reach and that have no branch for HIP, the inner ones first."""
    blockers = sorted(_blockers(file))
    live: list[int] = []  # the blockers so far that no inner chain can steer past
    seen, unreached = 0, _unreached(file.source)
    for chain in conditionals(file.source).chains:
        reached = bisect_left(blockers, chain[-1].end)
        live += blockers[seen:reached]
        seen = reached
        blocked = Blocked(
            chain, {each for each in chain if bisect_left(live, each.body) < bisect_left(live, each.end)}
        )
        del live[bisect_left(live, chain[0].start) :]
        is_steered = any(name in branch.condition for branch in chain for name in CURRENT)
        if (
            chain[0].outer in unreached
            or not (blocked.branches or is_steered)
            or _has_hip_branch(file, chain)
        ):
            continue
        guard = _guard(file.source, blocked)
        yield blocked, guard
        if guard.is_blocked and not guard.usable and not other_compilers_branch(file.source, blocked):
            live.append(chain[0].start)


class Blocked(NamedTuple):
    chain: Chain
    branches: set[Branch]  # those that hold something that ROCm cannot compile


def _has_hip_branch(file: File, chain: Chain) -> bool:
    """An earlier pass has then left CUDA's macros undefined in it."""
    tested = (index for branch in chain for index in file.source.tokens_of(branch.start, branch.body))
    is_left_alone = any(file.is_edited(index) and file.tokens[index].startswith(b"__") for index in tested)
    return is_left_alone or bool(file.hip_branches.of_the_compiler(chain))


def _blockers(file: File) -> Iterator[int]:
    source, vocabulary = file.source, file.vocabulary
    for include in includes(source):
        rule = vocabulary.header(include.spelling)
        if (
            rule
            and not rule.becomes
            and not include.is_probe
            and include.spelling.decode() not in file.context.own_headers
        ):
            yield include.start
    names = [*file.find_toolkit(vocabulary.without_twin), *file.find(load_list("unportable"))]
    yield from (source.starts[index] for index in names if not file.is_edited(index))
    if not file.words.isdisjoint(assembly.KEYWORDS):
        from hipgen.port.ptx.lowering import outcomes

        yield from (source.starts[each.statement.keyword] for each in outcomes(file) if each.instruction)


def _unreached(source: Source) -> set[Branch]:
    """Only HIP's macros rule a branch out here, since the others may yet be lowered."""
    found: set[Branch] = set()
    for chain in reversed(conditionals(source).chains):
        if chain[0].outer in found:
            found.update(chain)
        elif any("__HIP" in branch.condition or branch.condition == "0" for branch in chain):
            found.update(set(chain).difference(possible(chain, HIP_COMPILER.get)))
    return found


def _guard(source: Source, blocked: Blocked) -> Guard:
    chain = blocked.chain
    newest = possible(chain, ON_ROCM.get)
    conditions = " ".join(branch.condition for branch in chain)
    limits = {int(number) + more for number in _NUMBER.findall(conditions) for more in (0, STEP)}
    thresholds, usable = [], []
    for macro, spellings in SPELLINGS.items():
        numbers = sorted((each for each in limits if _LOWEST[macro] < each <= CURRENT[macro]), reverse=True)
        above = newest
        for number in (
            numbers[: 2 * _MOST_THRESHOLDS] if any(each in conditions for each in spellings) else ()
        ):
            below = possible(chain, {**ON_ROCM, **dict.fromkeys(spellings, Macro(str(number - STEP)))}.get)
            if below != above:
                thresholds.append((macro, number))
                if blocked.branches.isdisjoint(below) and _does_the_same_job(source, newest, below, macro):
                    usable.append((macro, number))
            above = below
    return Guard(tuple(thresholds), tuple(usable), not blocked.branches.isdisjoint(newest))


def _does_the_same_job(source: Source, newest: list[Branch], older: list[Branch], macro: str) -> bool:
    bodies = [_body(source, branch) for branch in older]
    if all(_only_declares(source, branch) for branch in newest if branch not in older):
        return not any(_GIVES_UP.search(body) for body in bodies) or all(map(_does_work, bodies))
    if macro == ARCHITECTURE_MACRO:  # the host may still launch a kernel whose branch is idle
        return bool(bodies) and all(map(_does_work, bodies))
    return bool(bodies) and all(body and not _GIVES_UP.search(body) for body in bodies)


def _only_declares(source: Source, branch: Branch) -> bool:
    """Includes and helpers do nothing by themselves. A build that needs them fails without them."""
    index, end = source.code_from(branch.body), source.code_from(branch.end)
    if any(line.name == b"define" for line in conditionals(source).directives_in(branch)):
        return False
    if index < end and scopes(source).around(index).kind == "code":
        return False
    for _ in range(LONGEST_STATEMENT):
        if index >= end:
            return True
        last = source.next_of(index, (b"{",))
        head = source.spelled(range(index, last))
        if head and (not _ONLY_WHERE_USED.search(head) or _RUNS_UNASKED.search(head)):
            return False
        index = source.after(last)
    return False


def other_compilers_branch(source: Source, blocked: Blocked) -> bytes:
    """The macro to leave undefined, if the branch for other compilers or for the host can stand in.

    Such a branch has to give the same results as CUDA's, so each chain may take it by itself.
    """
    for name in ("__NVCC__", ARCHITECTURE_MACRO):
        macros: Mapping[str, Macro] = {**ON_ROCM, name: UNDEFINED}
        taken = possible(blocked.chain, macros.get)
        bodies = [_body(source, branch) for branch in taken]
        if not taken or not blocked.branches.isdisjoint(taken) or any(map(_GIVES_UP.search, bodies)):
            continue
        is_a_pair = len(blocked.chain) == 2 and len(taken) == len(blocked.branches) == 1
        if name == "__NVCC__" or (
            is_a_pair and _computes_the_same(source, next(iter(blocked.branches)), bodies[0])
        ):
            return name.encode()
    return b""


def _computes_the_same(source: Source, device: Branch, host: bytes) -> bool:
    """Without volatile or a clobber, PTX only computes. Host code on the same inputs stands for it."""
    everywhere = assembly.statements(source)
    first, end = (
        bisect_left(everywhere, offset, key=lambda each: source.starts[each.keyword])
        for offset in (device.body, device.end)
    )
    statements = everywhere[first:end]
    inputs = {source.tokens[operand.expression.start] for each in statements for operand in each.inputs}
    is_pure = all(each.outputs and not each.is_volatile and not each.has_clobbers for each in statements)
    return is_pure and bool(inputs) and inputs <= set(host.split()) and _does_work(host)


def _body(source: Source, branch: Branch) -> bytes:
    """The first tokens of its code and of its directives, which tell what kind of branch it is."""
    ranges = (
        range(source.code_from(branch.body), source.code_from(branch.end)),
        source.tokens_of(branch.body, branch.end),
    )
    return b" ".join(source.spelled(tokens[: 2 * LONGEST_STATEMENT]) for tokens in ranges).strip()


def _does_work(body: bytes) -> bool:
    return not _GIVES_UP.search(body) and re.search(rb"[A-Za-z]", _IDLE.sub(b"", body)) is not None
