"""Spreads work on files over the machine's cores, with progress in a terminal."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 32
_WORTH_A_PROCESS = 4 * _BATCH
_MOST_PROCESSES = 8
_QUIET_SECONDS = 0.3

_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def map_files(label: str, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on every item, in order. Only the results are pickled: forked workers inherit the rest."""
    processes = _processes_for(len(items))
    if processes < 2:
        return list(_with_progress(label, map(work, items), len(items)))

    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    global _inherited
    _inherited = work, items
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start_worker, (os.getpid(),))
    try:
        results = pool.map(_work_on, range(len(items)), chunksize=_BATCH)
        return list(_with_progress(label, results, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(work: Callable[[], object], files: int) -> Iterator[None]:
    """Runs `work` on idle cores during the block, if that is worthwhile. It may also fail, unheard."""
    if _processes_for(files) < 2:
        yield
        return
    parent, child = os.getpid(), os.fork()
    if not child:
        try:
            os.nice(10)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            _start_worker(parent)
            work()
        finally:
            os._exit(0)
    try:
        yield
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        os.waitpid(child, 0)


def _processes_for(files: int) -> int:
    """Only Linux has this call, and only there is forking without exec safe."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    return min(cores, _MOST_PROCESSES, files // _WORTH_A_PROCESS)


def _work_on(index: int) -> Any:
    work, items = _inherited
    return work(items[index])


def _start_worker(parent: int) -> None:
    def end_without_parent(*_: object) -> None:
        # A worker that outlived a killed run would hold the project's lock for ever.
        if os.getppid() != parent:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, end_without_parent)
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)


def _with_progress(label: str, results: Iterable[Result], total: int) -> Iterator[Result]:
    if not sys.stderr.isatty():
        yield from results
        return
    due = time.monotonic() + _QUIET_SECONDS
    try:
        for done, result in enumerate(results, 1):
            if time.monotonic() > due:
                due = time.monotonic() + 0.1
                print(f"\r{label} {done}/{total} files", end="", file=sys.stderr, flush=True)
            yield result
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
