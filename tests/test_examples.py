"""Every script in examples/ runs from any folder, and each custom pass works on the command line."""

import subprocess
import sys

import pytest
import support

import spvmod
from spvmod import Decoration

EXAMPLES = support.ROOT / "examples"
OUTPUTS = {
    "count_writes.py": "writes to smoothed: 32\n",
    "exact_math.py": "OpFMul",
    "from_nothing.py": "steps: [0, 8, 16, 111]\n",
    "link_helper.py": "OpFunctionCall",
}


@pytest.mark.parametrize("script", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_a_script_runs_and_leaves_nothing_behind(script, tmp_path):
    done = subprocess.run([sys.executable, EXAMPLES / script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout
    assert OUTPUTS.get(script, "") in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("options", "marked"), [("", 2), (":width=64", 1)])
def test_a_custom_pass_with_an_option_and_a_note(tmp_path, options, marked):
    source = "layout(binding = 0) buffer B { double d; float f; };\nvoid main() { d *= d; f = fma(f, f, f) + f; }"
    support.glsl(source).save(tmp_path / "in.spv")
    spec = f"{EXAMPLES / 'exact_math.py'}:forbid_contraction{options}"
    done = support.command("rewrite", tmp_path / "in.spv", "-o", tmp_path / "out.spv", "-p", spec)
    assert done.returncode == 0, done.stderr
    assert "shader.comp:3: an explicit fma" in done.stderr
    instructions = spvmod.load(tmp_path / "out.spv").instructions()
    assert sum(item.has_decoration(Decoration.NoContraction) for item in instructions) == marked


def test_a_custom_probe_after_a_stock_pass():
    passes = "-p", "check-bounds", "-p", f"{EXAMPLES / 'count_writes.py'}:count_writes"
    buffers = "-b", "signal=iota:16", "-b", "smoothed=zeros:12"
    done = support.command("run", EXAMPLES / "overrun.comp", *passes, *buffers)
    assert [line for line in done.stdout.splitlines() if line.startswith("writes to")] == ["writes to smoothed: 12"]


def test_the_page_of_findings_runs_every_faulty_shader():
    page = (support.ROOT / "docs/findings.md").read_text()
    shaders = sorted((EXAMPLES / "findings").iterdir())
    assert len(shaders) > 15
    assert [path.name for path in shaders if f"$ spvmod run examples/findings/{path.name} " not in page] == []
