"""Starting, calling and stopping the device's process, from the caller's side."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from spvmod.errors import DeviceError
from spvmod.runtime.protocol import CLOSE, Call
from spvmod.text import plain

_GRACE_SECONDS = 5
_SHOWN_CHARACTERS = 2000


class Launch(NamedTuple):
    """What is settled when a process starts. The rest of the environment is handed to each session."""

    library_path: str
    preloads: tuple[str, ...] = ()


class CrashError(DeviceError):
    """The device's process ended without a reply."""


class Child:
    """One process, which serves sessions one after another until something goes wrong."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._log = tempfile.TemporaryFile("w+b", buffering=0)  # noqa: SIM115 - it lives as long as the process
        paths = [os.path.abspath(path) for path in (*sys.path, str(Path(__file__).parents[2]))]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "spvmod.runtime.child", *launch.preloads],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, "LD_LIBRARY_PATH": launch.library_path, "PYTHONPATH": os.pathsep.join(paths)},
                start_new_session=True,  # an interrupt is for the caller to handle
            )
        except OSError as error:
            raise DeviceError(f"cannot start the device's process: {error.strerror}") from None
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        _started.add(self)

    @property
    def is_alive(self) -> bool:
        return not self._requests.closed and self._process.poll() is None

    def call(self, call: Call, activity: str, timeout: float | None) -> Any:
        """The reply. `activity` completes "the driver crashed while"."""
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self._end()

        timer = threading.Timer(min(timeout or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire)
        try:
            pickle.dump(call, self._requests, pickle.HIGHEST_PROTOCOL)
            self._requests.flush()
            timer.start()
            reply = pickle.load(self._replies)
            timer.cancel()
            timer.join()
            if expired.is_set():
                raise EOFError
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            timer.cancel()
            self._end()
            said = plain(self.take_messages().strip()[-_SHOWN_CHARACTERS:], keep="\n\t")
            self.stop()
            if expired.is_set():
                raise DeviceError(f"the time limit of {timeout:g} s ran out while {activity}") from None
            message = f"the Vulkan driver crashed ({_cause(self._process.returncode)}) while {activity}"
            raise CrashError(f"{message}. It said:\n{said}" if said else message) from None
        except BaseException:
            timer.cancel()
            self.stop()
            raise
        if isinstance(reply, DeviceError):
            raise reply
        return reply

    def take_messages(self) -> str:
        """What the loader, layers and driver have written since last asked."""
        self._log.seek(0)
        text = self._log.read().decode(errors="replace")
        self._log.seek(0)  # the other process writes at the same position
        self._log.truncate()
        return text

    def finish(self, timeout: float | None) -> str:
        """End the session, and keep the process for the next. Returns the session's messages."""
        self.call(CLOSE, "releasing the device", timeout)
        messages = self.take_messages()
        if hasattr(os, "fork"):
            _idle.append(self)
        else:
            self.stop()
        return messages

    def _end(self) -> None:
        # It leaves by itself once its input closes, and so collects the session that it forked.
        with suppress(OSError):
            self._requests.close()
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()

    def stop(self) -> None:
        _started.discard(self)
        self._end()
        self._replies.close()
        self._log.close()

    def disown(self) -> None:
        """In a fork of the caller, whose copy of the pipe would otherwise keep the process alive."""
        if not self._requests.closed:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._requests.fileno(), inheritable=False)
        self._process.returncode = 0


_started: set[Child] = set()
_idle: list[Child] = []


def acquire(launch: Launch) -> Child:
    """A process that no other thread has."""
    while True:
        try:
            child = _idle.pop()
        except IndexError:
            return Child(launch)
        if child.launch == launch and child.is_alive:
            return child
        child.stop()


def _cause(status: int) -> str:
    with suppress(ValueError):
        if status < 0 or status > 128:
            return signal.Signals(-status if status < 0 else status - 128).name
    return f"status {status}"


@atexit.register
def _stop_all() -> None:
    for child in list(_started):
        child.stop()


def _disown_all() -> None:
    for child in _started:
        child.disown()
    _started.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
