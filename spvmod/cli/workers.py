"""A process for each core, and a progress bar where a terminal can show one."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from spvmod.errors import ToolError

S = TypeVar("S")
T = TypeVar("T")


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
    sys.stdout.flush()  # or each forked worker would write what is buffered again
    pool = ProcessPoolExecutor(min(cores, len(items)), initializer=_start_worker)
    try:
        yield from _with_progress(pool.map(job, items), len(items))
    except BrokenProcessPool:
        raise ToolError("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _with_progress(results: Iterable[T], total: int) -> Generator[T, None, None]:
    if not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # What is printed meanwhile passes through this console, so it must not interpret anything.
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(results, total=total)
