"""Users' passes, failures, the cache, and choosing and dumping modules."""

import os
from contextlib import closing

import pytest
from support import compiled

import spvmod
from spvmod.cli.options.pass_specs import resolve
from spvmod.layer import cache
from spvmod.layer.devices import Device
from spvmod.layer.protocol import Kind, Request
from spvmod.layer.rewriting import Driver, Plan, Rewritten, rewrite
from spvmod.layer.shaders import HashChoice, Shaders

pytestmark = pytest.mark.slow

PASSES = """
import os
from pathlib import Path

import spvmod
from spvmod import Op


def subtract(module):
    print("running the pass")
    for add in module.instructions(Op.IAdd):
        builder = spvmod.Builder.before(add)
        add.replace_uses_with(builder.i_sub(add.operand_1, int(Path("amount").read_text())))


def count_loads(module):
    probes = spvmod.Instrumenter(module)
    for load in probes.instructions(Op.Load):
        probes.count(load, "loads")


def unreliable(module):
    for instruction in module.instructions(Op.IMul):
        raise ValueError("no products")
    for instruction in module.instructions(Op.UDiv):
        os._exit(5)
    for instruction in module.instructions(Op.ISub):
        instruction.decorate(spvmod.Decoration.Block)
    for instruction in module.instructions(Op.BitwiseOr):
        spvmod.Instrumenter(module, log_size=64 << 20).log(instruction, label="too large")
"""


@pytest.fixture
def passes(tmp_path):
    (tmp_path / "mine.py").write_text(PASSES)
    return tmp_path / "mine.py"


def test_a_rewriting_pass_is_cached_until_its_file_or_its_data_changes(sanitized, host, passes):
    shader = sanitized.shader("words[0] = words[1] + 1;")

    def outcome():
        run = sanitized(["-p", "mine.py:subtract"], [host, "device", f"module={shader}", "run"])
        assert run.status == 0 and "running" not in run.output
        return run.results, "running the pass" in run.text

    (sanitized.folder / "amount").write_text("1")
    assert [outcome(), outcome()] == [([100], True), ([100], False)]
    (sanitized.folder / "amount").write_text("2")
    assert outcome() == ([99], True)
    passes.write_text(PASSES.replace("i_sub", "u_div") + "\n")
    assert outcome() == ([50], True)


def test_a_module_that_a_pass_fails_on_runs_unchanged_and_is_listed(sanitized, host, passes):
    shaders = [sanitized.shader(f"words[0] = words[2] {operator} 2;") for operator in "*/-|+"]
    steps = [step for shader in shaders for step in (f"module={shader}", "run")]
    options = ["-p", "mine.py:unreliable", "-p", "mine.py:count_loads", "--records-size=8", "--strict"]
    run = sanitized(options, [host, "device", *steps, "run"])
    assert (run.status, run.results) == (1, [204, 51, 100, 102, 104, 104])
    assert [item["instrumented"] for item in run.report["modules"]] == [False] * 4 + [True]
    causes = "ValueError: no products", "ended with status 5", "made it invalid", "make room with --records-size"
    for module, cause in zip(run.report["modules"], causes, strict=False):
        assert cause in module["reason"] and f"{module['hash']} ran unchanged: " in run.text
    assert run.report["counters"] == {"loads": 2} and "loads: 2\n" in run.text
    assert "to 1 of 5 modules" in run.text and run.text.endswith("no findings in what was checked\n")


def test_modules_are_chosen_by_hash_and_dumped(sanitized, host):
    shaders = chosen, skipped, other = [sanitized.shader(f"words[0] = words[index] + {n};") for n in (1, 2, 3)]
    steps = [step for shader in shaders for step in (f"module={shader}", "run")]
    options = ["--module", chosen.hash[:6], "--module", skipped.hash, "--skip", skipped.hash[:8], "--dump", "dumped"]
    run = sanitized([*options, "--strict", "-p", "coverage", "--lcov", "lines.info"], [host, "device", *steps, *steps])
    assert (run.status, [item["selected"] for item in run.report["modules"]]) == (0, [True, False, False])
    assert "DA:5,2\n" in (sanitized.folder / "lines.info").read_text() and "2 not chosen" in run.text
    dumped = {path.name: path.read_bytes() for path in (sanitized.folder / "dumped").iterdir()}
    assert len(dumped) == 6
    assert dumped[f"{other.hash}.before.spv"] == dumped[f"{other.hash}.after.spv"] == other.path.read_bytes()
    assert dumped[f"{chosen.hash}.before.spv"] == chosen.path.read_bytes() != dumped[f"{chosen.hash}.after.spv"]

    # The same code in every run lets the driver's own cache work.
    sanitized(["--dump", "again", "--no-cache", "-p", "coverage"], [host, "device", f"module={chosen}"])
    assert (sanitized.folder / f"again/{chosen.hash}.after.spv").read_bytes() == dumped[f"{chosen.hash}.after.spv"]


@pytest.mark.parametrize(
    ("stages", "names", "is_chosen"),
    [((), (), True), (("vertex", "compute"), (), True), (("vertex",), ("main",), False), ((), ("other",), False)],
)
def test_modules_are_chosen_by_stage_and_entry_point(stages, names, is_chosen):
    result = rewrite(Plan(resolve, ("strip",), stages, names), compiled("void main() {}"), Driver())
    assert (result.is_selected, bool(result.part), result.entry_points) == (
        is_chosen,
        is_chosen,
        (("main", "compute"),),
    )


def test_a_pass_is_not_blamed_for_a_module_that_was_invalid():
    source = "layout(binding = 0) buffer B { uint x[]; }; shared uint s[4]; void main() { x[x[0]] = s[x[1]]; }"
    module = spvmod.load(compiled(source))
    next(iter(module.instructions(spvmod.Op.TypeArray))).decorate(spvmod.Decoration.ArrayStride, 4)  # as naga does
    with pytest.raises(spvmod.ValidationError, match="10684"):
        module.validate()
    assert rewrite(Plan(resolve, ("check-bounds",)), module.to_bytes(), Driver()).reason is None
    assert rewrite(Plan(resolve, ("check-bounds",)), b"\0\1\2\3" * 8, Driver()).reason


def test_the_cache_ignores_damage_and_drops_its_oldest_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    entries, result = cache.Cache(Plan(resolve, ("strip",))), Rewritten((("main", "compute"),), b"part\n", notes=("a",))
    entries.add(b"first", Driver(), result, {})
    assert entries.find(b"first", Driver()) == result
    assert cache.Cache(Plan(resolve, ("coverage",))).find(b"first", Driver()) is None
    (path,) = tmp_path.glob("spvmod/modules/*")
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[:-5])
    assert entries.find(b"first", Driver()) is None
    os.utime(path, (0, 0))
    entries.add(b"second", Driver(), result, {})
    monkeypatch.setattr(cache, "MAX_BYTES", size)
    entries.trim()
    assert not path.exists() and entries.find(b"second", Driver()) == result


def test_watched_values_are_shown_beside_the_source_and_nans_are_preserved_where_the_device_can(sanitized, host):
    shader = sanitized.shader("float half_way = words[index] / 2.0; words[0] = uint(half_way);")
    options = ["-p", "watch:variables=[half_way]", "-p", "check-arithmetic", "--dump", "."]
    run = sanitized(options, [host, "device", f"module={shader}", "run", "index=1", "run"])
    assert run.results == [50, 50] and "uint(half_way); }\n      = half_way: 50, 50.5  [" in run.text
    assert "SignedZeroInfNanPreserve 32" in spvmod.load(sanitized.folder / f"{shader.hash}.after.spv").disassemble()


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        (None, "old GPU has no memory for records"),
        ("bufferDeviceAddress", "its checks need vertexPipelineStoresAndAtomics"),
        ("bufferDeviceAddress vertexPipelineStoresAndAtomics", None),
    ],
)
def test_a_device_that_lacks_what_the_checks_need_gets_the_original(features, reason, tmp_path):
    """lavapipe lacks nothing, so this stands in for the layer."""
    file = None if features is None else os.open(tmp_path / "records", os.O_RDWR | os.O_CREAT)
    if file is not None:
        os.ftruncate(file, 8 << 20)
    device = Device(Request(Kind.DEVICE, 0, 1 << 32, 0, f"old GPU\n{features or ''}".encode(), file, 0))
    code = compiled("layout(binding = 0) buffer B { vec4 x[]; }; void main() { gl_Position = x[7]; }", "vert")
    with closing(Shaders(Plan(resolve, ("check-bounds",)), HashChoice(), uses_cache=False)) as shaders:
        shader = shaders.rewritten(code, device.driver)
    assert (device.code_for(shader) == code) == bool(reason)
    assert shader.reason.startswith(reason) if reason else shader.reason is None
