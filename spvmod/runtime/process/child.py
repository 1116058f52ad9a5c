"""Starting, calling and stopping the device's process, from the caller's side."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal, cast

import attrs

from spvmod.causes import cause_of, crash_of
from spvmod.errors import DeviceError
from spvmod.runtime.process.protocol import CLOSE, RECORDS_SAVED, Call, Failure, Request
from spvmod.runtime.process.shared_memory import SharedMemory
from spvmod.text import plain

_GRACE_SECONDS = 5
_WATCH_SECONDS = 0.05
_SHOWN_CHARACTERS = 2000


@attrs.frozen
class Launch:
    """What is settled when a process starts. The rest of the environment is handed to each session."""

    variable: str
    """The environment variable that lists the folders of shared libraries on this system."""
    library_path: str
    preloads: tuple[str, ...] = ()


class StoppedError(DeviceError):
    """The device's process has ended in the middle of a call. `activity` says what the call was for."""

    cause: Literal["crash", "time limit", "lost device"]
    activity: str
    are_records_saved: bool


def _stopped(message: str, cause: Any, activity: str, *, are_records_saved: bool = False) -> StoppedError:
    error = StoppedError(message)
    error.cause, error.activity, error.are_records_saved = cause, activity, are_records_saved
    return error


class Child:
    """One process, which serves sessions one after another until something goes wrong."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self.shared = launch, SharedMemory()
        self._is_reusable = sys.platform == "linux"
        self._log = tempfile.TemporaryFile("w+b", buffering=0)  # noqa: SIM115 - it lives as long as the process
        paths = [os.path.abspath(path) for path in (*sys.path, str(Path(__file__).parents[3]))]
        arguments = [self.shared.key, "fork" if self._is_reusable else "once", *launch.preloads]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "spvmod.runtime.driver.main", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=self.shared.descriptors,
                env={**os.environ, launch.variable: launch.library_path, "PYTHONPATH": os.pathsep.join(paths)},
                start_new_session=True,  # an interrupt is for the caller to handle
            )
        except OSError as error:
            self.shared.close()
            raise DeviceError(f"cannot start the device's process: {cause_of(error)}") from None
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._deadline: float | None = None
        self._has_expired = False
        self._session_ended = threading.Event()
        self._session_ended.set()
        _started.add(self)

    @property
    def is_alive(self) -> bool:
        return not self._requests.closed and self._process.poll() is None

    def _watch(self, session_ended: threading.Event) -> None:
        """One thread polls for a whole session, because starting a timer takes as long as a small dispatch."""
        while not session_ended.wait(_WATCH_SECONDS):
            if (deadline := self._deadline) is not None and time.monotonic() > deadline:
                self._has_expired = True
                self._end()
                return

    def call(self, request: Request, activity: str, timeout: float | None) -> Any:
        """The reply. `activity` completes "the driver crashed while"."""
        if self._session_ended.is_set():
            self._session_ended = threading.Event()
            threading.Thread(target=self._watch, args=(self._session_ended,), daemon=True).start()
        self._deadline = None if timeout is None else time.monotonic() + timeout
        try:
            pickle.dump(request, self._requests, pickle.HIGHEST_PROTOCOL)
            self._requests.flush()
            reply = pickle.load(self._replies)
            self._deadline = None
            if self._has_expired:
                raise EOFError
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise self._explain_end(activity, timeout) from None
        except BaseException:
            self.stop()
            raise
        if isinstance(reply, Failure):
            said = self._last_words()
            if reply.is_fatal:
                self.stop()
            message = f"{reply.message}\nThe driver or a layer said:\n{said}" if said else reply.message
            if reply.is_lost:
                raise _stopped(message, "lost device", activity, are_records_saved=reply.are_records_saved)
            raise DeviceError(message)
        return reply

    def _explain_end(self, activity: str, timeout: float | None) -> DeviceError:
        self._deadline = None
        self._end()
        said, status = self._last_words(), self._process.returncode
        self.stop()
        if self._has_expired:
            message = f"the time limit of {timeout:g} s ran out while {activity}"
            return _stopped(message, "time limit", activity, are_records_saved=status == RECORDS_SAVED)
        message = f"the Vulkan driver crashed while {activity}, with {_cause(status)}"
        return _stopped(f"{message}. It said:\n{said}" if said else message, "crash", activity)

    def _last_words(self) -> str:
        return plain(self.take_messages().strip()[-_SHOWN_CHARACTERS:], keep="\n\t")

    def take_messages(self) -> str:
        """What the loader, layers and driver have written since last asked."""
        if self._log.closed or not self._log.tell():  # the two processes share this position
            return ""
        self._log.seek(0)
        text = self._log.read().decode(errors="replace")
        self._log.seek(0)
        self._log.truncate()
        return text

    def finish(self, timeout: float | None) -> str:
        """End the session, and keep the process for the next. Returns the session's last messages."""
        self.call(Request([Call(CLOSE)], []), "releasing the device", timeout)
        messages = self.take_messages()
        self._session_ended.set()
        if self._is_reusable:
            self.shared.resize(0)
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
        self._session_ended.set()
        self._end()
        self._replies.close()
        self._log.close()
        self.shared.close()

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
    is_passed_on = sys.platform == "linux" and status > 128  # from the session that the process had forked
    return crash_of(128 - status if is_passed_on else status) or f"status {status}"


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
