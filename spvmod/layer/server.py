"""Accepting the layer's connections: one for each device, and one for each call that makes pipelines."""

import os
import socket
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.report import Report
from spvmod.layer.channel import events
from spvmod.layer.channel.connection import Connection
from spvmod.layer.channel.messages import decode
from spvmod.layer.device import Device
from spvmod.layer.followers import Wants
from spvmod.layer.session import Session


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


class Server:
    """Each connection gets a thread."""

    def __init__(self, path: Path, session: Session, wants: Wants) -> None:
        self._session, self._wants = session, wants
        self._devices: dict[int, tuple[Device, Connection, threading.Thread]] = {}
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen(socket.SOMAXCONN)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        # When this ends, the listener closes, so that the layer is refused and does not wait for ever.
        with self._listener, suppress(OSError):
            while True:
                accepted, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(Connection(accepted),), daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        blocks, device = connection.blocks(), None
        try:
            match list(decode(next(blocks, b""))):
                case [events.Compiling() as call, *described]:
                    connection.reply(self._devices[call.token][0].compiler.codes(described))
                case [events.DeviceMade() as made, _]:
                    device = self._open(made, connection)
                    for block in blocks:
                        with self._session.lock:
                            given = device.take(decode(block))
                        if given is not None:
                            with suppress(ConnectionError):  # what it sent before it ended is still to be read
                                connection.reply(given)
        except ConnectionError:  # the program has ended
            pass
        except Exception as error:  # the program carries on unchecked, and the report must not look clean
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(frame.filename).name}:{frame.lineno}"
            self._gap(f"spvmod failed, and the program ran on unchecked: {error!r} at {where}")
        finally:
            blocks.close()
            if device:
                with self._session.lock:
                    device.close("the program ended")
                    del self._devices[device.token]

    def _open(self, made: events.DeviceMade, connection: Connection) -> Device:
        with self._session.lock:
            device = Device(self._session, self._wants, made, connection.process)
            self._devices[device.token] = device, connection, threading.current_thread()
            self._session.outcome.devices.append(device.name)
        connection.reply(device.setup())
        return device

    def _gap(self, text: str) -> None:
        with self._session.lock:
            self._session.add(Report(gaps=[Gap(text)]))

    def poll(self) -> None:
        if self._session.lock.acquire(blocking=False):  # signals must not wait for a long log
            for device, _, _ in self._devices.values():
                device.compiler.poll()
            self._session.lock.release()

    def finish(self) -> None:
        """Read what the devices have sent, to the end."""
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        with self._session.lock:
            remaining = list(self._devices.values())
        for device, connection, thread in remaining:
            if _is_running(device.process) and not self._session.is_stopping:
                self._gap(f"process {device.process} outlived the program; what it does from now on is not reported")
            with suppress(OSError):
                connection.stop_reading()
            thread.join()
