"""Users' passes, failures, the cache, and choosing and dumping modules."""

import os
import re

import pytest
from support import compiled

import spvmod
from spvmod.cli.options.pass_specs import resolve
from spvmod.layer import building
from spvmod.layer.rewrite import cache
from spvmod.layer.rewrite.rewriting import Job, Plan, Rewritten, rewrite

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
        block = module.types.create_struct({"x": module.types.get_int(32)}, offsets=[0], block=True)
        added = module.types.create_storage_buffer(block, set=3, binding=9)
        builder = spvmod.Builder.before(instruction)
        builder.store(builder.access_chain(added, 0), 1)
"""


@pytest.fixture
def passes(tmp_path):
    (tmp_path / "mine.py").write_text(PASSES)
    return tmp_path / "mine.py"


def test_a_users_pass_runs_each_time_unless_it_says_that_it_is_pure(plain, host, passes):
    shader = plain.shader("words[0] = words[1] + 1;")

    def outcome(amount):
        (plain.folder / "amount").write_text(amount)
        run = plain(["-p", "mine.py:subtract"], [host, "device", f"module={shader}", "run"])
        assert run.status == 0 and "running" not in run.output
        return run.results, "running the pass" in run.text

    assert [outcome("1"), outcome("2")] == [([100], True), ([99], True)]
    passes.write_text(PASSES + "subtract.is_pure = True\n")
    assert [outcome("1"), outcome("1")] == [([100], True), ([100], False)]
    passes.write_text(PASSES.replace("i_sub", "u_div") + "subtract.is_pure = True\n")
    assert outcome("2") == ([50], True)


def test_a_pass_that_fails_makes_the_run_incomplete_and_leaves_the_others_in(plain, host, passes):
    shaders = [plain.shader(f"words[0] = words[2] {operator} 2;") for operator in "*/-|+"]
    program = [host, "device", *(step for shader in shaders for step in (f"module={shader}", "run"))]
    options = ["-p", "mine.py:unreliable", "-p", "mine.py:count_loads"]
    run = plain(options, program)
    assert (run.status, run.results) == (1, [204, 51, 100, 102, 104])
    assert [item["instrumented"] for item in run.report["modules"]] == [False] * 4 + [True]
    causes = "ValueError: no products", "ended with status 5", "made the module invalid", "added the binding 3.9"
    for module, cause in zip(run.report["modules"], causes, strict=False):
        assert cause in module["reason"] and cause in run.text
    assert run.report["counters"] == {f"{shaders[at].hash}: loads": 1 for at in (0, 2, 4)}
    assert "to 3 of 5 modules" in run.text and run.text.endswith("the run is incomplete, with 4 gaps\n")
    assert plain([*options, "--allow-incomplete"], program[:4]).status == 0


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
    result = rewrite(Plan(resolve, ("strip",), stages, names), Job(compiled("void main() {}"), spvmod.Target()))
    assert (result.is_selected, bool(result.code)) == (is_chosen, is_chosen)


def test_a_pass_is_not_blamed_for_a_module_that_was_invalid():
    source = "layout(binding = 0) buffer B { uint x[]; }; shared uint s[4]; void main() { x[x[0]] = s[x[1]]; }"
    module = spvmod.load(compiled(source))
    next(iter(module.instructions(spvmod.Op.TypeArray))).decorate(spvmod.Decoration.ArrayStride, 4)  # as naga does
    with pytest.raises(spvmod.ValidationError, match="10684"):
        module.validate()
    assert rewrite(Plan(resolve, ("check-bounds",)), Job(module.to_bytes(), spvmod.Target())).reason is None
    assert rewrite(Plan(resolve, ("check-bounds",)), Job(b"\0\1\2\3" * 8, spvmod.Target())).reason


def test_the_cache_ignores_damage_and_drops_its_oldest_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    plan, (first, second) = Plan(resolve, ()), (Job(code, spvmod.Target()) for code in (b"first", b"second"))
    entries, result = cache.Cache(plan, ["strip"]), Rewritten(code=b"code\n", added_bindings=((1, 2),))
    entries.add(first, result)
    assert entries.find(first) == result
    assert entries.find(Job(b"first", spvmod.Target(specialization={1: b"a"}))) is None
    assert cache.Cache(plan, ["coverage"]).find(first) is None
    (path,) = tmp_path.glob("spvmod/modules/*")
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[:-5])
    assert entries.find(first) is None
    os.utime(path, (0, 0))
    entries.add(second, result)
    monkeypatch.setattr(cache, "MAX_BYTES", size)
    entries.trim()
    assert not path.exists() and entries.find(second) == result


def test_watched_values_are_shown_beside_the_source_and_nans_are_preserved_where_the_device_can(sanitized, host):
    shader = sanitized.shader("float half_way = words[index] / 2.0; words[0] = uint(half_way);")
    options = ["-p", "watch:variables=[half_way]", "-p", "check-arithmetic", "--dump", "."]
    run = sanitized(options, [host, "device", f"module={shader}", "run", "index=1", "run"])
    assert run.results == [50, 50]
    assert re.search(r"half_way\); }\n += half_way: 50  .*command 1.*\n += half_way: 50.5  .*command 2", run.text)
    assert "SignedZeroInfNanPreserve 32" in spvmod.load(sanitized.folder / f"{shader.hash}.after.spv").disassemble()


def test_a_pass_that_hangs_is_named_and_ends_with_spvmod(plain, host):
    hang = "import os, time\ndef hang(module):\n    print(os.getpid(), flush=True)\n    time.sleep(600)\n"
    (plain.folder / "hang.py").write_text(hang + "import spvmod.layer.rewrite.workers as w\nw.SLOW_SECONDS = 1\n")
    shader = plain.shader("words[0] = 1;")
    plain.variables["TMPDIR"] = str(plain.folder)  # a parent that is killed leaves its folder
    process = plain.start(["-p", "hang.py:hang"], [host, "device", f"module={shader}", "run"])
    lines = sorted(process.stderr.readline() for _ in range(2))
    assert lines[0].strip().isdigit() and f"--skip {shader.hash} leaves it out" in lines[1]
    process.kill()
    assert plain.finish(process).results == [1]  # the worker holds the pipes, so it has ended too


def test_a_compiled_layer_that_is_cut_short_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(building, "SOURCES", [building.PACKAGE / "c/map.c"])
    whole = (library := building.layer_library(tmp_path)).read_bytes()
    library.write_bytes(whole[:1000])
    assert building.layer_library(tmp_path).read_bytes() == whole
