"""Full disks, closed pipes and interrupts lose no file and print no traceback, whatever the command."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import DATA, command

import spvmod
from spvmod import passes

pytestmark = pytest.mark.slow
resource = pytest.importorskip("resource", reason="these mishaps are made with POSIX's limits, signals and named pipes")

CLSPV = DATA / "clspv/arg_info.spv"
RUN = "run", "plain.spv", "-b", "x=iota:256", "-b", "y=ones:256", "--push", "a=2"
PRINTING = {
    "reflect": ("reflect", "plain.spv"),
    "reflect-folder": ("reflect", "--json", "."),
    "rewrite": ("rewrite", "plain.spv", "-o", "-"),
    "run": RUN,
    "report": ("report", "checked.manifest.json", "records.bin"),
    "clspv-reflection": ("clspv-reflection", "-d", CLSPV),
}
WRITING = {
    "rewrite": ("rewrite", "plain.spv", "-o", "checked.spv", "-p", "check-bounds"),
    "rewrite-folder": ("rewrite", ".", "-o", "."),
    "run": (*RUN, "-o", "."),
    "report": ("report", "checked.manifest.json", "records.bin", "--lcov", "x.npy"),
    "clspv-reflection": ("clspv-reflection", "-d", CLSPV, "-o", "x.npy"),
}
MESSAGES = {"capture_output": False, "stderr": subprocess.PIPE}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    module = spvmod.load(shutil.copy(DATA / "kernels/saxpy.spv", "plain.spv"))
    module.apply(passes.Coverage())
    module.save("checked.spv", validate=False)
    (folder / "records.bin").write_bytes(spvmod.Manifest.load("checked.manifest.json").initial_contents())
    (folder / "x.npy").write_text("precious")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fill_the_disk_at(size):
    """A write past this size is cut short and the next one fails, as on a disk that is nearly full."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("name", PRINTING)
def test_a_closed_pipe_is_quiet(name):
    reader, writer = os.pipe()
    os.close(reader)
    result = command(*PRINTING[name], stdout=writer, **MESSAGES)
    os.close(writer)
    expected = (255, "Error: cannot write the output: Broken pipe\n") if name == "clspv-reflection" else (141, "")
    assert (result.returncode, result.stderr) == expected


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("name", ["reflect", "rewrite", "report", "clspv-reflection"])
def test_output_that_is_cut_short_is_an_error(name, unbuffered, tmp_path):
    size = len(command(*PRINTING[name], text=False).stdout)
    options = {"env": {**os.environ, "PYTHONUNBUFFERED": unbuffered}, "preexec_fn": fill_the_disk_at(size - 2)}
    with open(tmp_path / "output", "wb") as output:
        result = command(*PRINTING[name], stdout=output, **options, **MESSAGES)
    assert result.returncode == (255 if name == "clspv-reflection" else 1)
    cause = f"file too large; `ulimit -f` allows {size - 2:,} bytes in a file"
    assert result.stderr.lower().removeprefix("spvmod: ") == f"error: cannot write the output: {cause}\n"


@pytest.mark.parametrize("name", [name for name in WRITING if name != "run"])
def test_a_full_disk_loses_no_file(name, folder):
    before = contents(folder)
    result = command(*WRITING[name], preexec_fn=fill_the_disk_at(16))
    assert result.returncode in (1, 255)
    assert result.stderr and all("cannot write" in line for line in result.stderr.splitlines())
    assert contents(folder) == before


def test_buffers_are_saved_together_or_not_at_all(folder):
    before = contents(folder)
    (folder / "y.npy").symlink_to("/dev/full")
    result = command(*WRITING["run"])
    (folder / "y.npy").unlink()
    assert (result.returncode, result.stderr) == (1, "spvmod: error: cannot write ./y.npy: No space left on device\n")
    assert contents(folder) == before


def test_a_closed_standard_output_is_an_error_and_a_closed_standard_error_is_not():
    result = command(*PRINTING["rewrite"], preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr) == (1, "spvmod: error: cannot write the output: Bad file descriptor\n")
    result = command("validate", ".", preexec_fn=lambda: os.close(2))
    assert (result.returncode, result.stdout) == (0, "2 valid, 0 invalid\n")


def started(*arguments):
    """In a process group of its own, all of which gets the signal, as from a terminal."""
    return subprocess.Popen(
        [sys.executable, "-m", "spvmod", *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & has it ignored
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ("reflect", "pipe"),
        ("rewrite", "pipe", "-o", "plain.spv"),
        ("run", "pipe", "-o", "."),
        ("report", "checked.manifest.json", "pipe", "--lcov", "x.npy"),
        ("clspv-reflection", "pipe", "-o", "x.npy"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_interrupt_is_one_line(arguments, folder):
    before = contents(folder)
    os.mkfifo("pipe")
    with started(*arguments) as process:
        # Opening waits for the command. Closing wakes it, since Python misses a signal just before a read blocks.
        with open("pipe", "wb"):
            os.killpg(process.pid, signal.SIGINT)
        messages = process.communicate(timeout=60)[1]
    os.unlink("pipe")
    assert (process.returncode, messages, contents(folder)) == (130, "spvmod: interrupted\n", before)


def test_a_second_interrupt_stops_a_pass_that_never_ends(folder, tmp_path):
    for number in range(2 * os.cpu_count() + 8):  # so that some are still waiting
        shutil.copy("plain.spv", f"{number}.spv")
    before = contents(folder)
    script, mark = tmp_path / "endless.py", tmp_path / "mark"
    script.write_text(f"import time\ndef spin(module):\n    open({str(mark)!r}, 'w').close()\n    time.sleep(600)\n")
    with started("rewrite", ".", "-o", ".", "-p", f"{script}:spin") as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        notice = process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        messages = process.communicate(timeout=60)[1]
    assert "interrupt now" in notice
    assert (process.returncode, messages, contents(folder)) == (130, "spvmod: interrupted\n", before)


def test_a_manifest_does_not_go_beside_a_pipe():
    os.mkfifo("pipe")
    result = command("rewrite", "plain.spv", "-o", "pipe", "-p", "check-bounds", timeout=60)
    assert (result.returncode, "give -o a file" in result.stderr) == (2, True)
