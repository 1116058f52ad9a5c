"""A process for each core, and a progress bar where a terminal can show one."""

import multiprocessing
import os
import signal
import stat
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

from spvmod.cli.output.console import complain
from spvmod.errors import ToolError

S = TypeVar("S")
T = TypeVar("T")
_PATIENCE = 2  # seconds
_MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor refuses more there


def _start_worker() -> None:
    """A worker finishes the file in hand on an interrupt, and does not outlive a parent that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def in_parallel(job: Callable[[S], T], items: Sequence[S]) -> Generator[T, None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if sys.platform == "win32":
        cores = min(cores, _MAX_WINDOWS_WORKERS)
    sys.stdout.flush()  # or each forked worker would write what is buffered again
    pool = ProcessPoolExecutor(min(cores, len(items)), initializer=_start_worker)
    futures: deque[Future[T]] = deque()
    try:
        with _interrupts_deferred():
            futures.extend(pool.submit(job, item) for item in items)
        yield from _with_progress(_results(futures), len(items))
    except BrokenProcessPool:
        raise ToolError("a worker process died, perhaps for lack of memory") from None
    finally:
        _stop(pool, futures)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Block SIGINT while workers start. They inherit the block, so one that is still starting prints no traceback."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _results(futures: deque[Future[T]]) -> Iterator[T]:
    while futures:
        yield futures[0].result()
        futures.popleft()


def _stop(pool: ProcessPoolExecutor, futures: Iterable[Future[T]]) -> None:
    """Cancel the work that has not begun, and wait for the rest. A further interrupt kills the workers."""
    try:
        if unfinished := wait([future for future in futures if not future.cancel()], _PATIENCE).not_done:
            # This drops the cancelled work, on which Python 3.11's pool would fail once its workers are killed.
            pool.shutdown(wait=False, cancel_futures=True)
            complain("spvmod: finishing the files in hand; interrupt now to abandon them")
            wait(unfinished)
        pool.shutdown()
    except KeyboardInterrupt:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise


def _with_progress(results: Iterable[T], total: int) -> Generator[T, None, None]:
    # The next program of a pipeline, such as a pager, would write over the bar.
    if not sys.stderr.isatty() or stat.S_ISFIFO(os.fstat(1).st_mode):
        yield from results
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # What is printed meanwhile passes through this console, so it must not interpret anything.
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(results, total=total)
