"""Spreads work on files over the machine's cores, with progress in a terminal."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from hipgen.base.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
Start = Callable[..., Callable[[], Any]]

_BATCH = 48
_WORTH_A_PROCESS = 128  # files
_MOST_PROCESSES = 8
_QUIET_SECONDS = 0.3

_inherited: Callable[[Any], Any]  # forked workers inherit it, so it need not be pickled
_has_background_worker = False


def map_files(label: str, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results of `work` on every item, in the order of the items."""
    return list(each_file(label, work, items))


def each_file(
    label: str, work: Callable[[Item], Result], items: Sequence[Item]
) -> Generator[Result, None, None]:
    """Like `map_files`, but yields each result as soon as it is ready."""
    processes = _processes_for(len(items))
    if processes < 2:
        yield from _with_progress(label, map(work, items), len(items))
        return
    with _pool(processes, lambda index: work(items[index])) as pool:
        yield from _with_progress(label, pool.map(_work, range(len(items)), chunksize=_BATCH), len(items))


@contextmanager
def background_worker(context: object, files: int) -> Iterator[Start]:
    """One other process, which does tasks in order. `start(work, *arguments)` adds a task.

    A task is the call `work(context, *arguments)`, and `start` returns a function that waits for its result.
    If there are too few `files` to be worth a process, that function does the task itself.
    """
    global _has_background_worker
    if _processes_for(files) < 2:
        yield lambda work, *arguments: lambda: work(context, *arguments)
        return
    _has_background_worker = True
    try:
        with _pool(1, lambda task: task[0](context, *task[1])) as pool:
            yield lambda work, *arguments: pool.submit(_work, (work, arguments)).result
    finally:
        _has_background_worker = False


def in_other_process(work: Callable[[], Result], meanwhile: Iterable[Callable[[], object]]) -> Result:
    """Does `work` in another process. While it waits, this one takes as many steps of `meanwhile` as fit."""
    if _cores() < 2:
        return work()
    import pickle
    import select

    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:  # a limit on processes
        os.close(reading)
        os.close(writing)
        return work()
    if not child:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with open(reading, "rb") as answer:
            for step in meanwhile:
                if select.select([answer], [], [], 0)[0]:
                    break
                step()
            pickled = answer.read()
    finally:
        with suppress(ChildProcessError):  # where SIGCHLD is ignored
            os.waitpid(child, 0)
    with suppress(EOFError, pickle.UnpicklingError):
        result: Result = pickle.loads(pickled)
        return result
    return work()  # if it failed there, this raises the same error


@contextmanager
def _pool(processes: int, work: Callable[[Any], Any]) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        processes, multiprocessing.get_context("fork"), _start_worker, (os.getpid(), work)
    )
    try:
        yield pool
    except BrokenExecutor:
        message = "one of hipgen's processes was killed, most likely for lack of memory"
        remedy = "free some memory and run again; 'taskset -c 0 hipgen ...' uses a single process"
        raise InputError(message, code="out-of-memory", remedy=remedy) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _processes_for(files: int) -> int:
    return min(_cores(), _MOST_PROCESSES, files // _WORTH_A_PROCESS)


def _cores() -> int:
    """Only Linux has this call, and only there is forking without exec safe."""
    # Beside a background worker, a second fork would copy its threads' locks in any state.
    return (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") and not _has_background_worker else 1
    )


def _work(item: Any) -> Any:
    return _inherited(item)


def _start_worker(parent: int, work: Callable[[Any], Any]) -> None:
    def end_without_parent(*_: object) -> None:
        # A worker that outlived a killed run would hold the project's lock for ever.
        if os.getppid() != parent:
            os._exit(1)

    global _inherited
    _inherited = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, end_without_parent)
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)


def _with_progress(label: str, results: Iterable[Result], total: int) -> Iterator[Result]:
    if not sys.stderr.isatty():
        yield from results
        return
    due, is_shown = time.monotonic() + _QUIET_SECONDS, False
    try:
        for done, result in enumerate(results, 1):
            if time.monotonic() > due:
                due, is_shown = time.monotonic() + 0.1, True
                print(f"\r{label} {done}/{total} files\x1b[K", end="", file=sys.stderr, flush=True)
            yield result
    finally:
        if is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
