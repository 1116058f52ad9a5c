import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Literal

import pytest
from support import DATA, command

import spvmod
from spvmod import Decoration, Op
from spvmod.cli.batch import find_sources
from spvmod.cli.main import main
from spvmod.cli.options.pass_options import options_of, parse_options

SPLIT, PLAIN = DATA / "slang/typed_loads.spv", DATA / "slang/twin_raw.spv"
PIPES = {"capture_output": False, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs a device or a signal of POSIX")
PASSES = """
import os, pathlib, time
import spvmod

def rename(module, to: str = "renamed"):
    module.entry_point().function.name = to

def spoil(module):
    module.instructions(spvmod.Op.Return)[0].erase()

def crash(module):
    return {}["missing"]

def twofold(module):
    return module.apply(rename, crash, carry_on=True)

def chatty(module):
    print("hello")

def wait(module):
    pathlib.Path(__file__).with_name(f"{os.getpid()}.started").touch()
    time.sleep(0.5)
"""


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """The command in this process, in an empty folder: its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def call(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def script(tmp_path):
    (tmp_path / "own.py").write_text(PASSES)
    return tmp_path / "own.py"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in "a.spv", "deep/z.SPV":
        shutil.copy(SPLIT, tmp_path / "in" / name)
    (tmp_path / "in/bad.spv").write_text("#version 450\n")
    (tmp_path / "in/notes.txt").touch()
    return tmp_path / "in"


def user_types(path):
    return {item.get_decoration(Decoration.UserTypeGOOGLE) for item in spvmod.load(path).types.variables if item.slot}


def test_the_main_job(run):
    status, output, messages = run("rewrite", SPLIT, "-o", "typed.spv", "-p", "user-type")
    assert (status, output) == (0, "")
    assert "byteaddressbuffer" in user_types("typed.spv")
    assert all(": note: undecided" in line for line in messages.splitlines())


def test_the_option_in_a_note_settles_its_buffer(run):
    notes = run("rewrite", PLAIN, "-o", "out.spv", "-p", "user-type")[2].splitlines()
    options = ",".join(note.split("use -p user-type:")[1].partition(";")[0] for note in notes)
    assert run("rewrite", PLAIN, "-o", "out.spv", "-p", f"user-type:{options}") == (0, "", "")
    assert None not in user_types("out.spv")


def test_standard_input_and_output():
    result = command("rewrite", "-", "-o", "-", input=SPLIT.read_bytes(), text=False)
    assert (result.returncode, result.stdout) == (0, SPLIT.read_bytes())


def test_assembly_becomes_a_binary(run, tmp_path):
    (tmp_path / "in.spvasm").write_text("; Version: 1.3\n" + (DATA / "cases/switch-64-bit.spvasm").read_text())
    assert run("rewrite", "in.spvasm", "-o", "out.spv")[0] == 0
    assert spvmod.load("out.spv").instructions(Op.Switch)


def test_over_a_folder_one_bad_file_does_not_stop_the_others(folder, tmp_path):
    result = command("rewrite", folder, "-o", tmp_path / "out", "-p", "user-type")
    assert (result.returncode, result.stdout) == (1, "2 written, 1 failed\n")
    assert f"{folder / 'bad.spv'}: error: not a SPIR-V binary: it looks like GLSL" in result.stderr
    assert user_types(tmp_path / "out/deep/z.SPV") == user_types(tmp_path / "out/a.spv") != {None}
    result = command("validate", folder)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "2 valid, 1 invalid\n", 1)


@posix_only
def test_linked_folders_are_searched_once(folder, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/b.spv").touch()
    for name, target in ("in/again", "in/deep"), ("in/linked", "outside"), ("in/up", "."), ("outside/back", "in"):
        (tmp_path / name).symlink_to(tmp_path / target)
    assert [item.relative for item in find_sources([str(folder)])] == ["a.spv", "bad.spv", "deep/z.SPV", "linked/b.spv"]


def test_in_place_a_failure_leaves_the_input_as_it_was(run, script, tmp_path):
    path = shutil.copy(SPLIT, tmp_path / "shader.spv")
    status, _, messages = run("rewrite", path, "-o", path, "-p", "user-type", "-p", f"{script}:spoil")
    assert (status, path.read_bytes()) == (1, SPLIT.read_bytes())
    assert "own.py:spoil made the module invalid" in messages
    assert run("rewrite", path, "-o", path, "-p", f"{script}:spoil", "--no-validate")[0] == 0
    status, _, messages = run("rewrite", path, "-o", path, "-p", "user-type")
    assert (status, "already invalid" in messages, "--no-validate" in messages) == (1, True, True)
    assert run("validate", path)[0] == 1


def test_a_pass_in_a_file_takes_options_and_fails_at_its_own_line(run, script):
    assert run("rewrite", SPLIT, "-o", "out.spv", "-p", f"{script}:rename:to=other")[0] == 0
    assert spvmod.load("out.spv").entry_point().function.name == "other"
    status, _, messages = run("rewrite", SPLIT, "-o", "out.spv", "-p", f"{script}:crash")
    assert (status, messages.count("\n")) == (1, 1)
    assert "own.py:12: KeyError" in messages


def test_a_module_that_lacks_part_of_a_pass_is_written_only_on_request(run, script, tmp_path):
    status, _, messages = run("rewrite", SPLIT, "-o", "out.spv", "-p", f"{script}:twofold")
    assert (status, "crash was not applied" in messages, (tmp_path / "out.spv").exists()) == (1, True, False)
    assert run("rewrite", SPLIT, "-o", "out.spv", "-p", f"{script}:twofold", "--allow-incomplete")[0] == 0
    assert spvmod.load("out.spv").entry_point().function.name == "renamed"


def test_what_a_pass_prints_stays_out_of_the_binary(script):
    result = command("rewrite", SPLIT, "-o", "-", "-p", f"{script}:chatty", text=False)
    assert (result.stdout, result.stderr) == (SPLIT.read_bytes(), b"hello\n")


@pytest.mark.slow
def test_an_installed_plug_in_is_listed_and_run(script, tmp_path):
    metadata = tmp_path / "own-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: own\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[spvmod.passes]\nrename = own:rename\nbroken = absent:f\nuser-type = own:crash\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    listed = command("passes", env=environment).stdout
    assert all(text in listed for text in ("\nrename\n", "to=TEXT", "(default: renamed)", "infer=true|false"))
    assert "broken\n    cannot be loaded" in listed
    result = command(
        "rewrite", SPLIT, "-o", tmp_path / "out.spv", "-p", "rename:to=x", "-p", "user-type", env=environment
    )
    assert (result.returncode, spvmod.load(tmp_path / "out.spv").entry_point().function.name) == (0, "x")


def example(
    module,
    table: dict[str | tuple[int, int], str] | None = None,
    keep_all: bool = False,
    lines: list[range] = (),
    mode: Literal["a", "b"] = "a",
    scale: float = 1.0,
    stage: spvmod.ExecutionModel | None = None,
): ...


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("keep-all, scale=2.5", {"keep_all": True, "scale": 2.5}),
        (
            "keep_all=no,mode=b,stage=Fragment",
            {"keep_all": False, "mode": "b", "stage": spvmod.ExecutionModel.Fragment},
        ),
        ("stage=fragment", {"stage": spvmod.ExecutionModel.Fragment}),
        ("lines=[1-3,7],lines=9", {"lines": [range(1, 4), range(7, 8), range(9, 10)]}),
        ("0.1=T<a,4>,name=U,table.mode=V", {"table": {(0, 1): "T<a,4>", "name": "U", "mode": "V"}}),
    ],
)
def test_options_follow_their_annotations(text, values):
    assert parse_options("example", text, options_of(example)) == values


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([], 2, "COMMAND"),
        (["rewrite", SPLIT], 2, "-o"),
        (["rewrite", SPLIT, "-o", "x", "-p", "nothing"], 2, "user-type"),
        (["rewrite", SPLIT, "-o", "x", "-p", "user-type:wrong"], 2, "it has: types, infer"),
        (["rewrite", SPLIT, "-o", "x", "-p", "user-type:infer=maybe"], 2, "infer=true|false"),
        (["rewrite", SPLIT, "-o", "x", "-p", "user-type:0.0=Raw"], 2, "no HLSL resource type"),
        (["rewrite", SPLIT, PLAIN, "-o", "x", "-p", "user-type:0.0=Raw"], 2, "no HLSL resource type"),
        (["rewrite", SPLIT, "-o", "x", "-p", "user-type:7.7=ByteAddressBuffer"], 1, "the module has"),
        (["rewrite", SPLIT, "-o", "x", "-p", "absent.py:f"], 2, "no file absent.py"),
        (["rewrite", SPLIT, PLAIN, "-o", "x.spv"], 2, "need a folder"),
        (["rewrite", SPLIT, "-o", "absent/x.spv"], 1, "cannot write absent/x.spv"),
        pytest.param(["rewrite", SPLIT, "-o", "/dev/full"], 1, "No space left", marks=posix_only),
        (["validate", "absent.spv"], 1, "No such file"),
        (["validate", DATA / "cases/switch-64-bit.spvasm"], 1, "; Version: 1.3"),
        (["validate", "."], 1, "no .spv file"),
        (["validate", SPLIT, "--target-env", "vulkan1.0"], 1, "version"),
        (["validate", SPLIT, PLAIN, "--target-env", "vulkan9"], 2, "vulkan9"),
    ],
)
def test_statuses_tell_bad_input_from_a_wrong_call(run, tmp_path, arguments, status, cause):
    result = run(*arguments)
    assert (result[0], cause in result[2]) == (status, True), result
    assert list(tmp_path.iterdir()) == []


def test_a_missing_validator_is_reported_once(folder, tmp_path):
    (folder / "bad.spv").unlink()
    result = command("validate", folder, env={"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
    assert (result.returncode, result.stderr.count("`spvmod setup`")) == (1, 1)


def test_setup_names_its_extra(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "rattler", None)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    status, _, messages = run("setup")
    assert (status, "`setup` extra" in messages, list(tmp_path.iterdir())) == (1, True, [])


@posix_only
def test_a_terminal_gets_a_progress_bar_and_plain_names(folder):
    (folder / "bad.spv").rename(folder / "[red]\x1b[2J.spv")
    ours, theirs = os.openpty()
    options = {"stdout": theirs, "stderr": theirs, "env": {**os.environ, "TERM": "xterm"}}
    with subprocess.Popen([sys.executable, "-m", "spvmod", "validate", folder], **options):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how a terminal's other end reports that it is closed
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert all(text in shown for text in (b"3/3", b"2 valid, 1 invalid", b"[red]\\x1b[2J.spv"))


@posix_only
def test_a_full_disk_prints_no_traceback():
    with open("/dev/full", "w") as full:
        result = command("validate", SPLIT, stdout=full, **PIPES)
    assert (result.returncode, result.stderr) == (
        1,
        "spvmod: error: cannot write the output: No space left on device\n",
    )


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupt_loses_no_file_and_leaves_no_worker(folder, script, tmp_path, name):
    number = signal.Signals[name]
    (folder / "bad.spv").unlink()
    arguments = [sys.executable, "-m", "spvmod", "rewrite", folder, "-o", folder, "-p", f"{script}:wait"]
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a shell's & has it ignored
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, **default) as process:
        while not list(tmp_path.glob("*.started")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        messages = process.communicate(timeout=60)[1]  # which waits for every worker to close the pipe
    if number == signal.SIGKILL and "resource_tracker" in messages:  # from 3.14 on, Python says that it tidied up
        messages = messages.partition("warnings.warn(\n")[2]
    assert (process.returncode, messages) == ((130, "spvmod: interrupted\n") if number == signal.SIGINT else (-9, ""))
    assert [path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".txt"] == [SPLIT.read_bytes()] * 2
