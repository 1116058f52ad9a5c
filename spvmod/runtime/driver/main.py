"""The main program of the device's process. Requests are pickles on standard input, and so are replies on its output.

A shader that overruns a buffer on a CPU device can damage the process without ending it, so no process serves two
sessions. On Linux each session is forked from this process, which has loaded the libraries and done nothing more.
macOS cannot do that: Metal's compiler does not work after a fork.
"""

import ctypes
import os
import pickle
import queue
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO, NoReturn

from spvmod.errors import DeviceError
from spvmod.runtime.process.protocol import CLOSE, RECORDS_SAVED, START, Failure, Request
from spvmod.runtime.process.shared_memory import SharedMemory

_HOST = "spvmod.runtime.driver.host"
_ABANDONED = 3


class _Server:
    """Serves one session, and then ends the process."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO, shared: SharedMemory) -> None:
        self._requests, self._replies, self._shared = requests, replies, shared
        self._waiting: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._host: Any = None

    def _listen(self) -> None:
        """Runs in a thread of its own, so that the process notices its caller's end even while a shader hangs."""
        status = _ABANDONED
        try:
            while True:
                self._waiting.put(request := pickle.load(self._requests))
                if request.calls[-1].method == CLOSE:
                    return
        except BaseException:
            with suppress(BaseException):
                status = RECORDS_SAVED if self._host.save_watched() else status
            os._exit(status)

    def _perform(self, request: Request) -> Any:
        if request.calls[-1].method == START:
            os.environ.clear()
            os.environ.update(*request.calls[-1].arguments)
            self._host = import_module(_HOST).Host(self._shared)
            return self._host.describe()
        return None if self._host is None else self._host.perform(request)

    def serve(self) -> NoReturn:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            request = self._waiting.get()
            try:
                reply = self._perform(request)
            except DeviceError as error:
                is_lost = type(error) is not DeviceError
                is_saved = is_lost and self._host is not None and self._host.save_watched()
                reply = Failure(str(error), is_fatal=is_lost, is_lost=is_lost, are_records_saved=is_saved)
            except MemoryError:
                reply = Failure("the device's process ran out of memory", is_fatal=True)
            except Exception:
                reply = Failure(f"the device's process failed. {traceback.format_exc()}", is_fatal=True)
            pickle.dump(reply, self._replies, pickle.HIGHEST_PROTOCOL)
            self._replies.flush()
            if request.calls[-1].method == CLOSE:
                os._exit(0)


def main() -> NoReturn:
    """The arguments are the key of the shared memory, `fork` or `once`, and libraries to load once for all sessions."""
    key, mode, *libraries = sys.argv[1:]
    # The pipes move to descriptors of their own. Layers and drivers write to standard output; and on Windows, loading
    # a library can hang while another thread is reading standard input.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "win32" or mode != "fork":
        _Server(requests, replies, SharedMemory(key)).serve()
    with suppress(OSError, DeviceError):  # a session meets the same fault, and can report it
        import_module(_HOST)
        for library in libraries:
            ctypes.CDLL(library)
    status = 0
    while not status:
        if not (session := os.fork()):
            _Server(requests, replies, SharedMemory(key)).serve()
        status = os.waitstatus_to_exitcode(os.waitpid(session, 0)[1])
    os._exit(128 - status if status < 0 else status)


if __name__ == "__main__":
    main()
