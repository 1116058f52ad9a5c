"""However a run ends, the report is there and says how much it covers."""

import os
import pty
import signal
import sys
import time

import pytest
from support import command

from spvmod.cli.main import main

pytestmark = pytest.mark.slow

READ = "words[0] = words[index];"


def test_the_report_survives_a_kill(sanitized, host):
    shader = sanitized.shader(READ)
    run = sanitized([], [host, "device", f"module={shader}", "index=16", "run", "signal=9"])
    assert (run.status, run.report["status"], run.counts) == (137, -9, {(shader.hash, "buffer-bounds"): 1})
    assert "the program was ended by signal 9" in run.text


@pytest.mark.parametrize("way", ["terminal", signal.SIGTERM])
def test_news_comes_while_the_program_runs_and_the_report_after_an_interrupt(sanitized, host, way):
    shader = sanitized.shader('debugPrintfEXT("index %u", index);' + READ)
    ours, theirs = pty.openpty()

    def take_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell ignores it in a job in the background
        os.setsid()
        os.close(os.open(os.ttyname(theirs), os.O_RDWR))

    program = [host, "device", f"module={shader}", "index=16", "run", "pause"]
    process = sanitized.start(["-p", "lower-printf", "-p", "check-bounds"], program, preexec_fn=take_terminal)
    news = sorted(process.stderr.readline() for _ in range(2))
    assert news[0] == "index 16\n" and ":5: error: " in news[1] and news[1].endswith(" [buffer-bounds]\n")
    os.write(ours, b"\x03") if way == "terminal" else process.send_signal(way)
    process.wait(60)
    run = sanitized.finish(process)
    os.close(ours), os.close(theirs)
    assert run.status == 128 + (signal.SIGINT if way == "terminal" else way)
    assert (run.counts, run.report["prints"]) == ({(shader.hash, "buffer-bounds"): 1}, ["index 16"])
    assert "index 16\n" not in run.text


def test_a_run_goes_on_after_it_was_suspended(sanitized, host):
    shader = sanitized.shader(READ)
    process = sanitized.start([], [host, "device", f"module={shader}", "pause", "index=16", "run"])
    assert process.stdout.readline() == "paused\n"
    for sent in signal.SIGSTOP, signal.SIGCONT:
        time.sleep(0.3)
        process.send_signal(sent)
        time.sleep(1)  # longer than any wait of spvmod's
    run = sanitized.finish(process)
    assert (run.status, run.report["status"], run.counts) == (1, 0, {(shader.hash, "buffer-bounds"): 1})


def test_the_program_carries_on_when_the_parent_dies(sanitized, host):
    source = """#version 460
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
        layout(binding = 0) buffer Data { uint words[]; };
        layout(push_constant) uniform Push { uint index; Words pointer; };
        void main() { words[0] = pointer.at[index]; }"""
    later = ["pointer", "index=2", "run", f"module={sanitized.shader(READ)}", "index=3", "run"]
    sanitized.variables["TMPDIR"] = str(sanitized.folder)  # a parent that is killed leaves its folder
    process = sanitized.start([], [host, "device", f"module={sanitized.shader(source)}", "pause", *later])
    assert process.stdout.readline() == "paused\n"
    process.kill()
    process.wait()
    run = sanitized.finish(process, "\n")
    assert run.results == [102, 103]
    assert run.text == "spvmod: warning: `spvmod exec` does not answer, so further shaders run unchecked\n"


def test_a_run_without_a_device_fails_and_the_program_keeps_its_streams_and_arguments(plain):
    plain.variables = plain.variables | {"TMPDIR": str(plain.folder / ("long" * 30)), "VK_ICD_FILENAMES": "x"}
    os.mkdir(plain.variables["TMPDIR"])
    script = 'cat; echo "$@"; grep SigBlk /proc/self/status'
    run = plain.finish(plain.start(["--lcov=lines"], ["sh", "-c", script, "sh", "--json", "--", "-p"]), "in\n")
    assert (run.status, run.output) == (1, "in\n--json -- -p\nSigBlk:\t0000000000000000\n")
    assert "incomplete: nothing was checked" in run.text and "use your system's driver" in run.text
    assert "the LCOV file is empty" in run.text
    without_lavapipe = command("exec", "--", "true", env=plain.variables)
    assert without_lavapipe.returncode == 1 and "set VK_ADD_DRIVER_FILES instead" in without_lavapipe.stderr
    assert (run.report["modules"], run.report["findings"]) == ([], [])
    assert plain([], ["sh", "-c", "exit 7"]).status == 7


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-p", "nonsense"], 2, "there is no pass 'nonsense'"),
        (["--json", "no/folder/report.json"], 1, "cannot write no/folder/report.json: its folder does not exist"),
        (["--lcov", "."], 1, "cannot write .: it is a folder"),
        (["--suppressions", "missing"], 1, "cannot read missing"),
    ],
)
def test_a_wrong_call_fails_before_the_program_starts(tmp_path, monkeypatch, capsys, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    assert main(["exec", *arguments, "--", "touch", "started"]) == status
    assert message in capsys.readouterr().err and not (tmp_path / "started").exists()


def test_a_missing_program_or_a_failing_compiler_is_named(variables):
    result = command("exec", "--", "./nowhere", env=variables)
    assert (result.returncode, result.stderr) == (1, "spvmod: error: cannot run ./nowhere: No such file or directory\n")
    result = command("exec", "--", "true", env=variables | {"SPVMOD_CC": "false"})
    assert (result.returncode, "false cannot compile the Vulkan layer" in result.stderr) == (1, True)


def test_other_systems_are_refused(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert main(["exec", "--", "true"]) == 1
    assert "works only on 64-bit Linux" in capsys.readouterr().err


def test_a_process_that_cannot_reach_spvmod_makes_the_run_incomplete(plain, host):
    work = f"{host} device module={plain.shader(READ)} run"
    run = plain([], ["sh", "-c", f"{work}; env -u SPVMOD_LAYER_SOCKET {work}"])
    assert (run.status, run.results) == (1, [100, 100])
    assert run.report["warnings"] == ["a process of the program could not reach spvmod, and ran unchecked"]


def test_a_limit_on_the_size_of_files_does_not_keep_a_program_from_being_checked(plain, host):
    shader = plain.shader(READ)
    run = plain([], ["sh", "-c", f"ulimit -f 20000; {host} device module={shader} index=16 run"])
    assert (run.report["status"], run.counts) == (0, {(shader.hash, "buffer-bounds"): 1})
