"""Processes that rewrite modules, so that a program's threads do not queue, and a crash costs only one module."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from spvmod.causes import crash_of
from spvmod.layer.rewrite.rewriting import Job, Plan, Rewritten, rewrite

SLOW_SECONDS = 20
"""After which the user is told what the program is waiting for."""
MOST_SECONDS = 600


class _Worker:
    def __init__(self, plan: Plan) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # Standard input and output are the program's, so what a pass prints goes to standard error.
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(os.getpid())]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=2, pass_fds=[theirs.fileno()])
        self.connection = Connection(ours.detach())
        self.connection.send(plan)

    def stop(self) -> int:
        self.process.kill()
        return self.process.wait()


class Workers:
    """Up to one for each core, started as they are needed. The first starts at once, while the program does."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._turns = threading.Semaphore(len(os.sched_getaffinity(0)))
        self._all = [_Worker(plan)]
        self._idle = list(self._all)

    def rewrite(self, job: Job, when_slow: Callable[[], None]) -> Rewritten:
        with self._turns:
            try:
                worker = self._idle.pop()
            except IndexError:
                self._all.append(worker := _Worker(self._plan))
            try:
                worker.connection.send(job)
                if not worker.connection.poll(SLOW_SECONDS):
                    when_slow()
                    if not worker.connection.poll(MOST_SECONDS - SLOW_SECONDS):
                        worker.stop()
                        return Rewritten(reason=f"the passes did not end within {MOST_SECONDS} seconds")
                answer: Rewritten = worker.connection.recv()
            except (EOFError, OSError):
                worker.connection.close()
                status = worker.process.wait()
                return Rewritten(
                    reason=f"the process that ran the passes ended with {crash_of(status) or f'status {status}'}"
                )
            self._idle.append(worker)
            return answer

    def stop(self) -> None:
        for worker in self._all:
            worker.stop()


def _end_with(parent: int) -> None:
    """A pass that hangs would never notice that its connection has closed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _serve(connection: Connection) -> None:
    plan: Plan = connection.recv()
    with suppress(Exception):  # this only imports the passes ahead of time; `rewrite` reports a failure
        for spec in plan.passes:
            plan.resolve(spec)
    while True:
        result = rewrite(plan, connection.recv())
        sys.stdout.flush()
        connection.send(result)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=(int(sys.argv[2]),), daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        _serve(Connection(int(sys.argv[1])))
