"""Preparing a module for a target, and what happens where a pass fails."""

import pickle

import attrs
import pytest
from support import glsl

import spvmod
from spvmod import DriverFault, Op, Target, passes
from spvmod.cli.options.pass_specs import cache_key
from spvmod.gpu.prepare import prepare
from spvmod.gpu.quirks import device_target
from spvmod.instrument.probes.instrumenter import manifest_of

SOURCE = """#version 450
layout(binding = 0) buffer Data { float data[]; };
void main() { data[gl_GlobalInvocationID.x] /= data[0]; }
"""
OPTIONS = spvmod.ValidationOptions()


@pytest.fixture(scope="module")
def original():
    return spvmod.load(SOURCE, stage="compute")


def raises(module):
    module.types.get_int(64, signed=False)
    raise KeyError("oops")


def breaks(module):
    module.instructions(Op.Return)[0].erase()


@pytest.mark.parametrize(("faulty", "reason"), [(raises, "KeyError: 'oops'"), (breaks, "it made the module invalid")])
def test_a_pass_that_fails_is_undone_and_the_others_apply(original, faulty, reason):
    module, expected = original.copy(), original.copy()
    checks = passes.CheckBounds(), passes.CheckArithmetic()
    (note,) = prepare(module, [checks[0], faulty, checks[1]], Target(), validation=OPTIONS, carry_on=True)
    expected.apply(*checks)
    assert module.to_bytes() == expected.to_bytes()
    assert note.is_incomplete and f"the pass {faulty.__name__} was not applied: {reason}" in note.message
    assert "was not applied" in manifest_of(module).to_json()


def test_a_group_of_passes_validates_as_the_outer_apply_does(original):
    module = original.copy()
    (note,) = module.apply(lambda module: module.apply(breaks, passes.CheckBounds(), carry_on=True), validate=True)
    assert "breaks was not applied" in note.message and manifest_of(module).sites


def test_a_wrong_option_is_an_error_even_where_passes_carry_on(original):
    with pytest.raises(spvmod.UsageError, match="no code is on the lines"):
        original.copy().apply(passes.Coverage(), passes.CheckBounds(lines=[999]), carry_on=True)


def test_a_pass_that_returns_another_module_is_an_error(original):
    with pytest.raises(spvmod.EditError, match="in place"):
        original.copy().apply(spvmod.Module.copy)
    assert original.copy().apply(lambda module: module) == []


def test_the_last_step_sees_the_target_and_is_validated(original):
    seen, target = [], Target(device="x")
    prepare(original.copy(), [], target, validation=OPTIONS, finish=lambda module: seen.append(module.copy().target))
    assert seen == [target]
    with pytest.raises(spvmod.ValidationError, match="preparing the module"):
        prepare(original.copy(), [], target, validation=OPTIONS, carry_on=True, finish=breaks)


def test_a_target_knows_the_faults_of_its_driver():
    old = device_target("llvmpipe (LLVM 15.0.6, 256 bits)", "Mesa 22.3.6 (LLVM 15.0.6)", [], {})
    new = device_target(
        "llvmpipe (LLVM 21.1.0, 256 bits)", "Mesa 26.1.2", ["shaderSignedZeroInfNanPreserveFloat32"], {}
    )
    other = device_target("AMD Radeon", "Mesa 22.3.6", [], {})
    assert (old.loop_cap, new.loop_cap, other.loop_cap) == (65535, None, None)
    assert (new.preserved_widths, Target().preserved_widths) == ((32,), ())
    answers = [item.may_have_fault(DriverFault.UNIFORM_ARRAY_LENGTH) for item in (new, other, Target())]
    assert answers == [True, False, True]
    specialized = attrs.evolve(new, specialization={1: b"\1\0\0\0"})
    assert pickle.loads(pickle.dumps(specialized)).cache_key() == specialized.cache_key() != new.cache_key()


def test_added_memory_barriers_are_dropped_for_a_driver_that_waits_at_them():
    """On Mesa 22.3 one in the loop that claims a workgroup's shadow put the subgroups out of step."""
    module = glsl("shared uint t[64]; void main() { t[gl_LocalInvocationIndex] = t[0]; memoryBarrierShared(); }")
    (own,) = module.instructions(Op.MemoryBarrier)
    old = device_target("llvmpipe", "Mesa 22.3.6", [], {})
    prepare(module, [lambda _: spvmod.Builder.after(own).memory_barrier(2, 0x48)], old, validation=OPTIONS)
    assert module.instructions(Op.MemoryBarrier) == [own]


def test_only_passes_that_are_known_to_be_pure_have_a_cache_key(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        "import spvmod\ndef plain(module): pass\ndef pure(module): pass\npure.is_pure = True\n"
        "class Derived(spvmod.passes.Strip): pass\n"
    )
    assert cache_key("check-bounds") != cache_key("check-bounds:lines=[3]") is not None
    assert cache_key(f"{script}:plain") is None and cache_key(f"{script}:Derived") is None
    before = cache_key(f"{script}:pure")
    script.write_text(script.read_text() + "# edited\n")
    assert before is not None and cache_key(f"{script}:pure") != before
