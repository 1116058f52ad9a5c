"""Processes that rewrite modules, so that a program's threads do not queue, and a crash costs only one module."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from spvmod.layer.cache import Stamps, stamp_of
from spvmod.layer.rewriting import Driver, Plan, Rewritten, rewrite


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # Standard input and output are the program's, so what a pass prints goes to standard error.
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=2, pass_fds=[theirs.fileno()])
        self.connection = Connection(ours.detach())


class Workers:
    """Up to one for each core, started as they are needed. The first starts at once, while the program does."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._turns = threading.Semaphore(len(os.sched_getaffinity(0)))
        self._all: list[_Worker] = []
        self._idle = [self._started()]

    def _started(self) -> _Worker:
        worker = _Worker()
        self._all.append(worker)
        worker.connection.send(self._plan)
        return worker

    def rewrite(self, code: bytes, driver: Driver) -> tuple[Rewritten, Stamps]:
        """The result, and the files that it may depend on."""
        with self._turns:
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = self._started()
            try:
                worker.connection.send((code, driver))
                answer: tuple[Rewritten, Stamps] = worker.connection.recv()
            except (EOFError, OSError):
                worker.connection.close()
                reason = f"the process that ran the passes ended with status {worker.process.wait()}"
                return Rewritten(reason=reason, is_repeatable=False), {}
            self._idle.append(worker)
            return answer

    def stop(self) -> None:
        for worker in self._all:
            worker.process.kill()
            worker.process.wait()


def _serve(connection: Connection) -> None:
    """A worker notes every file that it reads, as a compiler notes its headers. Those are spvmod's own source, the
    user's passes with all that they import, and any data that a pass loads."""
    opened: set[str] = set()
    stamps: Stamps = {}

    def note_file(event: str, arguments: tuple[Any, ...]) -> None:
        is_read = event == "open" and arguments[2] & os.O_ACCMODE == os.O_RDONLY
        if is_read and not isinstance(arguments[0], int):
            opened.add(os.fsdecode(arguments[0]))

    def stamp_new_files() -> None:
        imported = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
        for path in filter(None, opened | imported):
            is_standard = path.startswith(library) and "-packages" not in path
            if path not in stamps and not is_standard and not path.endswith(".pyc"):
                stamps[path] = stamp_of(path)

    library = os.path.join(os.path.dirname(os.__file__), "")
    sys.addaudithook(note_file)
    plan: Plan = connection.recv()
    with suppress(Exception):  # this only imports the passes ahead of time; `rewrite` reports a failure
        for spec in plan.passes:
            plan.resolve(spec)
    stamp_new_files()
    while True:
        result = rewrite(plan, *connection.recv())
        sys.stdout.flush()
        stamp_new_files()
        connection.send((result, stamps))


if __name__ == "__main__":
    with suppress(EOFError, OSError):  # the parent has gone
        _serve(Connection(int(sys.argv[1])))
