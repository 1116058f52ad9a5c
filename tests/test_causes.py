"""A limit of the shell's `ulimit`, a signal or an exception of Windows is named when it is the cause of a failure."""

import sys

import pytest
from support import DATA, command

from spvmod.causes import crash_of

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither ulimit nor signals")


@posix_only
@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("RLIMIT_FSIZE", 0, "`ulimit -f` allows 0 bytes in a file"),  # not even a scratch folder can be found
        ("RLIMIT_FSIZE", 512, "glslang was ended by the signal SIGXFSZ; `ulimit -f` allows 512 bytes in a file"),
        ("RLIMIT_NOFILE", 6, "Too many open files; `ulimit -n` allows 6 open files"),
    ],
)
def test_a_limit_that_stops_the_compiler_is_named(limit, value, cause):
    import resource

    def set_limit():
        resource.setrlimit(getattr(resource, limit), (value, value))

    result = command("validate", DATA / "kernels/saxpy.comp", preexec_fn=set_limit)
    assert (result.returncode, cause in result.stderr, "Traceback" in result.stderr) == (1, True, False), result.stderr


def test_a_crash_is_told_from_an_exit():
    assert [crash_of(status) for status in (0, 1, 251, 0xFFFFFFFB)] == [None] * 4
    assert crash_of(3221225477) == "an access violation (0xC0000005)"
    assert crash_of(-11) == "the signal SIGSEGV"
