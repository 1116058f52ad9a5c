"""Lines for the terminal, in which nothing from a module or a file name can take effect."""

import sys
from contextlib import suppress

from spvmod.text import plain


def say(text: str) -> None:
    print(plain(text, keep="\n\t"))


def complain(text: str) -> None:
    with suppress(OSError):  # there is nowhere left to report that
        print(plain(text, keep="\n\t"), file=sys.stderr)
