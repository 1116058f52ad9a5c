"""Input past a limit is refused under a cap on memory."""

import pytest
from support import command

import spvmod
from spvmod.files import MAX_FILE_BYTES

resource = pytest.importorskip("resource", reason="only POSIX can cap a child's memory")
EMPTY = spvmod.Module().to_bytes(byte_order="little")
NOP = (1 << 16).to_bytes(4, "little")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("name", ["reflect", "validate", "clspv-reflection"])
def test_endless_input(name):
    result = command(name, "/dev/zero", preexec_fn=capped)
    assert result.returncode in (1, 255)
    assert f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB" in result.stderr


def test_one_word_instructions_that_would_take_gigabytes():
    result = command("reflect", "-", input=EMPTY + NOP * (16 << 20), text=False, preexec_fn=capped)
    assert result.returncode == 1
    assert b"more than the limit of 4,194,304 instructions" in result.stderr
