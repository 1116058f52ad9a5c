"""The memory through which the contents of buffers and images cross between the two processes.

It has no name in the file system, so nothing is left behind however either process ends.
"""

import ctypes
import mmap
import os
import sys
import tempfile

_MFD_CLOEXEC = 1


class SharedMemory:
    """The caller makes one without `key`. The device's process inherits `descriptors`, and opens it by its `key`."""

    def __init__(self, key: str | None = None) -> None:
        self.view = memoryview(b"")
        self.descriptors: tuple[int, ...] = ()
        if sys.platform == "win32":
            self.key = key or f"spvmod-{os.urandom(16).hex()}"
        else:
            self.descriptors = (_unnamed_file() if key is None else int(key),)
            self.key = str(self.descriptors[0])

    def resize(self, size: int) -> None:
        """Both processes call this with the same size. What it held is lost."""
        self.view = memoryview(b"")
        if sys.platform == "win32":
            self.view = memoryview(mmap.mmap(-1, size, tagname=f"{self.key}-{size}") if size else b"")
        else:
            os.ftruncate(self.descriptors[0], size)
            self.view = memoryview(mmap.mmap(self.descriptors[0], size) if size else b"")

    def close(self) -> None:
        """`view` stays valid for as long as anything refers to it."""
        descriptors, self.descriptors = self.descriptors, ()
        for descriptor in descriptors:
            os.close(descriptor)


def _unnamed_file() -> int:
    if sys.platform == "linux":  # not in /dev/shm, which containers limit to 64 MiB
        # A Python that was built against an old libc, as conda-forge's are, has no os.memfd_create.
        descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"spvmod", _MFD_CLOEXEC)
        if descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return descriptor
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())
