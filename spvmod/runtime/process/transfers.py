"""The transfers and short-lived resources of one dispatch, draw, read or write."""

from typing import Any, Self

from spvmod.runtime.process.protocol import Handle, Transfer, Work
from spvmod.runtime.process.session import Session

# An image's data has to start at a multiple of its texel's size, which is 32 bytes at most.
_ALIGNMENT = 96


class Job:
    """Each transfer gets a place in shared memory. Leaving the `with` block releases what `create` made."""

    def __init__(self, session: Session, timeout: float | None) -> None:
        self.session, self.timeout = session, timeout
        self.cleared: list[Handle] = []
        self.uploads: list[Transfer] = []
        self.downloads: list[Transfer] = []
        self._temporary: list[Handle] = []
        self._contents: list[tuple[Transfer, Any]] = []
        self._size = 0
        self._shared: memoryview | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def create(self, kind: str, info: Any) -> Handle:
        self._temporary.append(handle := self.session.create(kind, info))
        return handle

    def release(self) -> None:
        self.session.release(*self._temporary)
        self._temporary.clear()

    def reserve(self, resource: Handle, size: int, level: int = 0, *, buffer_offset: int = 0) -> Transfer:
        """Room for part of a buffer, or for one level of an image."""
        transfer = Transfer(resource, self._size, size, buffer_offset, level)
        self._size += -(-size // _ALIGNMENT) * _ALIGNMENT
        return transfer

    def upload(self, resource: Handle, data: Any, level: int = 0, *, buffer_offset: int = 0) -> Transfer:
        """`data` is a bytearray or a contiguous array. It is read when the first work runs, so it may still change."""
        transfer = self.reserve(resource, memoryview(data).nbytes, level, buffer_offset=buffer_offset)
        if transfer.size:  # Vulkan has no empty copies
            self._contents.append((transfer, data))
            self.uploads.append(transfer)
        return transfer

    def download(self, transfer: Transfer) -> Transfer:
        if transfer.size:
            self.downloads.append(transfer)
        return transfer

    def run(self, activity: str, work: Work) -> float:
        """All room has to be reserved before the first call. Returns the seconds that the pipeline took."""
        if self._shared is None:
            self._shared = self.session.shared_memory(self._size)
            for transfer, data in self._contents:
                self._shared[transfer.shared] = memoryview(data).cast("B")
        seconds: float = self.session.call(activity, self.timeout, "run", work)
        return seconds

    def transfer(self, activity: str) -> None:
        """Do the transfers alone."""
        self.run(activity, Work(tuple(self.cleared), tuple(self.uploads), tuple(self.downloads)))

    def received(self, transfer: Transfer) -> memoryview:
        """What a download brought. The next job overwrites it."""
        assert self._shared is not None
        return self._shared[transfer.shared]
