"""The main program of the device's process. Requests are pickles on standard input, and so are replies on its output.

A shader that overruns a buffer on a CPU device can damage the process without ending it, so no process serves two
sessions. Each is forked from this one, which has loaded the libraries and nothing more.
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
from spvmod.runtime.protocol import CLOSE, Call

_ABANDONED = 3


def _listen(requests: BinaryIO, calls: queue.SimpleQueue[Any]) -> None:
    """A thread of its own, so that the process ends with its caller even while a shader hangs."""
    try:
        call = None
        while call != CLOSE:
            calls.put(call := pickle.load(requests))
    except BaseException:
        os._exit(_ABANDONED)


def _perform(host: Any, call: Call) -> tuple[Any, Any]:
    if host is not None:
        return host, getattr(host, call.target)(*call.arguments)
    environment, sys.path[:] = call.arguments
    os.environ.clear()
    os.environ.update(environment)
    home, _, name = call.target.rpartition(".")
    host = getattr(import_module(home), name)()
    return host, host.describe()


def _serve(requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    host = call = None
    while call != CLOSE:
        call, reply = calls.get(), None
        try:
            if host is not None or call != CLOSE:
                host, reply = _perform(host, call)
        except DeviceError as error:
            reply = error
        except MemoryError:
            reply = DeviceError("the device's process ran out of memory")
        except Exception:
            reply = DeviceError(f"the device's process failed. {traceback.format_exc()}")
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
    os._exit(0)


def main() -> NoReturn:
    """The arguments name libraries to load once for all sessions."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # layers and drivers write to both
    if not hasattr(os, "fork"):
        _serve(sys.stdin.buffer, replies)
    with suppress(OSError, DeviceError):  # a session meets the same fault, and can report it
        import_module("spvmod.runtime.compute")
        for library in sys.argv[1:]:
            ctypes.CDLL(library)
    status = 0
    while not status:
        if not (session := os.fork()):
            _serve(sys.stdin.buffer, replies)
        status = os.waitstatus_to_exitcode(os.waitpid(session, 0)[1])
    os._exit(128 - status if status < 0 else status)


if __name__ == "__main__":
    main()
