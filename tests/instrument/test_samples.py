"""The kernels and cases of tests/data, against what is known of each."""

import pytest
import support
from instrument.kit import FOUR, KERNELS, after, assert_as_known, inputs_of, manifest, run, u32

import spvmod
from spvmod import Op, passes, runtime


@pytest.mark.parametrize("name", KERNELS)
def test_kernel(name):
    steps = [getattr(passes, title)() for title in support.known(f"kernels/{name}")["run"]["passes"]]
    assert_as_known(name, runtime.dispatch(support.sample(f"kernels/{name}"), passes=steps, **inputs_of(name)))


@pytest.mark.slow
def test_every_sample_stays_valid_under_all_passes_and_gives_the_same_bytes_twice():
    for at, path in enumerate(support.SAMPLES):
        outputs = []
        for _ in range(2):
            module = spvmod.load(path)
            module.apply(*(step() for step in FOUR[at % 4 :] + FOUR[: at % 4]))
            outputs.append((module.to_bytes(), manifest(module).to_json()))
        assert outputs[0] == outputs[1], path
        assert support.is_valid(module) or not support.is_valid(spvmod.load(path)), path
        assert module.version == spvmod.load(path).version


def test_an_access_in_a_loop_of_one_block():
    sound, faulty = support.known("cases/loop-header-access")["facts"]["runs"]
    module = support.sample("cases/loop-header-access")
    module.apply(passes.CheckBounds())
    probes = spvmod.Instrumenter(module)
    for load in probes.instructions(Op.Load):
        probes.count(load, "loads")
    result = run(module, data=u32(sound["before"]))
    assert (after(result, "data"), result.findings) == (sound["after"], [])
    assert result.counters == {"loads": sound["loads_executed"]}
    result = run(module, data=u32(faulty["before"]))
    (finding,) = result.findings
    assert finding.values == {key: faulty["first_out_of_bounds"][key] for key in ("index", "length")}
    assert after(result, "data") == [5, 2, 3]
    original = support.sample("cases/loop-header-access").instructions(Op.Load)[0]
    assert (finding.word_offset, finding.line) == (original.word_offset, None)


@pytest.mark.parametrize("known", support.known("cases/switch-64-bit")["facts"]["runs"], ids=str)
def test_a_switch_on_64_bits(known):
    result = run(support.sample("cases/switch-64-bit"), *(step() for step in FOUR), io={0: known["key"]})
    assert list(result.buffers["io"].values())[1] == known["result"]
    assert sorted(block.count for block in result.report.blocks) == [0, 0, 0, 1, 1, 1]


def test_wide_printf_arguments():
    calls = support.known("cases/printf-wide-arguments")["facts"]["calls"]
    result = run(support.sample("cases/printf-wide-arguments"), passes.LowerPrintf())
    assert result.prints == [call["text"] for call in calls]


def test_a_function_that_two_stages_share():
    module = support.sample("cases/mixed-stage-shared-function")
    module.apply(*(step() for step in FOUR), validate=True)
    found = manifest(module)
    records = module.types.find_variable(set=found.set, binding=found.binding)
    assert [entry.name for entry in module.entry_points if records in entry.interface] == ["vs", "fs"]
    assert {entry.name: entry.stage for entry in found.entry_points} == {"vs": "vertex", "fs": "fragment"}
    assert set(found.features) == {"vertexPipelineStoresAndAtomics", "fragmentStoresAndAtomics"}
    assert [site.format for site in found.sites if site.role == "log"] == ["slot %u"]
    assert not any(variable.builtin for variable in module.globals_used_by(module.function("fetch")))
    assert not module.has_capability(spvmod.Capability.VulkanMemoryModelDeviceScope)


def test_a_sampled_image_that_feeds_two_samples():
    module = support.sample("cases/sampled-image-shared")
    module.apply(passes.CheckBounds(), validate=True)
    assert [site.kind for site in manifest(module).sites] == ["descriptor-index"] * 2
    samples = module.instructions(Op.ImageSampleExplicitLod)
    assert len(samples) == 2
    assert all(sample.sampled_image.block is sample.block for sample in samples)
