"""One connection from the layer. c/channel.c is the other end."""

import socket
import struct
from collections.abc import Generator, Iterable
from typing import Any

from spvmod.layer.channel.messages import encode

_LENGTH = struct.Struct("=Q")


class Connection:
    def __init__(self, accepted: socket.socket) -> None:
        self._socket = accepted
        credentials = accepted.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
        self.process: int = struct.unpack("3i", credentials)[0]

    def blocks(self) -> Generator[bytes, None, None]:
        """Until the process ends or closes the connection. A block that it did not finish is dropped."""
        with self._socket, self._socket.makefile("rb") as stream:
            while len(head := stream.read(_LENGTH.size)) == _LENGTH.size:
                (length,) = _LENGTH.unpack(head)
                if len(block := stream.read(length)) < length:
                    return
                yield block

    def reply(self, orders: Iterable[Any]) -> None:
        block = encode(orders)
        self._socket.sendall(_LENGTH.pack(len(block)) + block)

    def stop_reading(self) -> None:
        """`blocks` then ends after what has been sent so far."""
        self._socket.shutdown(socket.SHUT_RD)
