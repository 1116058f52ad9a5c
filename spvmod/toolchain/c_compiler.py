"""Finding a C compiler."""

import os
import shlex

from spvmod.toolchain.programs import find_program

NAMES = ("cc", "gcc", "clang")


def find_c_compiler() -> list[str]:
    """The command, with any flags: that of SPVMOD_CC, or else the first of NAMES that is installed."""
    setting = os.environ.get("SPVMOD_CC", "").replace(os.sep, "/")  # to shlex, Windows' separator is an escape
    return shlex.split(setting) or [find_program(*NAMES)]
