import attrs
import pytest

import spvmod
from spvmod.layer.rewrite.shaders import Shader
from spvmod.layer.suppressions import read_suppressions, updated_suppressions

SHADER = Shader(b"code", 1)
SHADER.names["shadow pass"] = None
FINDING = spvmod.Finding(
    kind="nan", count=1, label="a product", values={}, invocation=None, function="main", word_offset=191,
    file="src/light [1].glsl", line=12, column=None, source_text=None,
)  # fmt: skip


@pytest.mark.slow
def test_repeats_are_grouped_and_suppressions_let_only_new_findings_fail(sanitized, host):
    variants = [sanitized.shader(f"words[0] = words[index] + {number};", flags=()) for number in (1, 2, 3)]
    new = sanitized.shader("words[index] = 1;")
    program = [host, "device", "index=16", *(step for item in variants for step in (f"module={item}", "run"))]
    run = sanitized(["--write-suppressions", "known"], [*program, "name=\x1b[2Jwiped"])
    assert (run.status, len(run.report["findings"]), run.text.count("    > | ")) == (1, 3, 1)
    assert f'and 2 times at 2 like places in {variants[1].hash}, "\\x1b[2Jwiped" {variants[2].hash}' in run.text
    assert run.text.endswith("spvmod: 1 error\n")

    run = sanitized(["--suppressions", "known"], program)
    assert (run.status, run.report["findings"], len(run.report["suppressed"])) == (0, [], 3)
    assert "error" not in run.text and run.text.endswith("spvmod: 3 suppressed findings\nspvmod: no findings\n")

    run = sanitized(["--suppressions", "known"], [*program[:-2], f"module={new}", "run"])
    assert (run.status, run.counts) == (1, {(new.hash, "buffer-bounds"): 1})
    assert "known:3: this suppression matched nothing" in run.text and "words[index] = 1;" in run.text


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "known").write_bytes(text.encode(encoding))
    return read_suppressions(str(tmp_path / "known"))


@pytest.mark.parametrize(
    ("line", "matches"),
    [
        ("nan", True),
        ("infinity", False),
        ("* name='shadow *' function=main word=191", True),
        (f"nan module={SHADER.hash[:5]}", True),
        (f"nan module={SHADER.hash[1:6]}", False),
        ("nan file=light*.glsl line=12", True),
        ("nan file=ight*.glsl", False),
        ("nan file=*.glsl line=1", False),
        (r"nan name=shadow\ pass", True),
        (r"nan file=src\light*", True),
    ],
)
def test_what_a_suppression_matches(tmp_path, line, matches):
    assert read(tmp_path, line)[0].matches(SHADER, FINDING) == matches


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("file", [FINDING.file, None, "C:\\it's\n#é.hlsl"])
def test_a_written_suppression_matches_its_finding_however_the_file_is_saved(tmp_path, encoding, file):
    finding = attrs.evolve(FINDING, file=file, label="two\nlines, it's said")
    line = updated_suppressions(str(tmp_path / "new"), [(SHADER, finding)]).decode().rstrip()
    (suppression,) = read(tmp_path, f"# known\r\n\r\n{line}\r\n", encoding)
    assert suppression.matches(SHADER, finding)
    assert not suppression.matches(SHADER, attrs.evolve(finding, line=13, word_offset=192))


@pytest.mark.parametrize(
    ("line", "message"),
    [("nan colour=red", "the fields are"), ("line=3", "begins with a kind"), ("nan file='x", "no closing quotation")],
)
def test_a_wrong_suppression_is_named_with_its_line(tmp_path, line, message):
    with pytest.raises(spvmod.UsageError, match=f"known:2: .*{message}"):
        read(tmp_path, f"nan\n{line}\n")


@pytest.mark.slow
def test_writing_suppressions_keeps_what_was_reviewed(plain, host):
    reviewed = b"# Why this is fine.\r\nnan file=old.comp"
    (plain.folder / "known").write_bytes(reviewed)
    assert plain(["--write-suppressions", "known"], ["sh", "-c", "exit 3"]).status == 3
    assert (plain.folder / "known").read_bytes() == reviewed
    program = [host, "device", "index=16", f"module={plain.shader('words[index] = 1;')}", "run"]
    for _ in range(2):
        plain(["--write-suppressions", "known"], program)
        kept, _, added = (plain.folder / "known").read_bytes().partition(b"old.comp\n")
        assert (kept + b"old.comp", added.count(b"\n"), added.split()[0]) == (reviewed, 1, b"buffer-bounds")


def test_a_result_that_cannot_be_written_costs_no_other(plain, host):
    program = f"{host} device index=16 module={plain.shader('words[index] = 1;')} run; rmdir gone"
    (plain.folder / "gone").mkdir()
    plain.variables = plain.variables | {"TMPDIR": str(plain.folder)}
    run = plain(["--json", "gone/report.json", "--write-suppressions", "known"], ["sh", "-c", program])
    assert run.status == 1 and "[buffer-bounds]" in run.text and "cannot write gone/report.json" in run.text
    assert (plain.folder / "known").read_text().startswith("buffer-bounds")
