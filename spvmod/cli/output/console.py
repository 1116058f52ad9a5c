"""Lines for the terminal, in which nothing from a module or a file name can take effect."""

import sys
from contextlib import suppress

from spvmod.text import plain


def say(text: str) -> None:
    print(plain(text, keep="\n\t"))


def send(data: bytes) -> None:
    """Write bytes to standard output, all of them or with an error."""
    left = memoryview(data)
    while left:  # under PYTHONUNBUFFERED, a write that fills the disk only returns a smaller count
        left = left[sys.stdout.buffer.write(left) :]
    sys.stdout.buffer.flush()


def complain(text: str) -> None:
    with suppress(OSError):  # there is nowhere left to report that
        print(plain(text, keep="\n\t"), file=sys.stderr)
