"""spirv-opt among the passes, before and after those that add probes."""

import numpy
import pytest
from support import glsl

import spvmod
from spvmod import Op, passes, runtime
from spvmod.cli.main import main
from spvmod.cli.options.pass_specs import cache_key, resolve

SOURCE = """layout(local_size_x = 8) in; layout(binding = 0) buffer B { float v[]; };
float twice(float x) { return 2 * x; }
void main() {
    v[gl_LocalInvocationIndex] = twice(3);
}"""


def outcome(shader, *steps):
    result = runtime.dispatch(shader, passes=steps, buffers={(0, 0): numpy.zeros(6, "float32")})
    return list(result.buffers[0, 0]), [(item.kind, item.line, item.count) for item in result.findings]


def test_later_passes_work_on_the_optimized_module():
    module = glsl(SOURCE)
    module.apply(passes.SpirvOpt(), validate=True)
    assert not module.instructions(Op.FunctionCall, Op.FMul)
    assert outcome(glsl(SOURCE), passes.SpirvOpt(), passes.CheckBounds()) == ([6] * 6, [("buffer-bounds", 5, 2)])


@pytest.mark.parametrize("text", ["-Os,--strip-debug", "Os strip-debug", "flags=[-Os, --strip-debug]"])
def test_flags_are_those_of_the_tool(text):
    assert resolve(f"spirv-opt:{text}").step == passes.SpirvOpt(["-Os", "--strip-debug"])


def test_a_wrong_flag_is_a_wrong_call_and_results_are_not_cached():
    with pytest.raises(spvmod.UsageError, match="--bogus"):
        resolve("spirv-opt:--bogus")
    assert cache_key("spirv-opt") is None


def test_probes_are_not_handed_to_the_optimizer():
    with pytest.raises(spvmod.EditError, match="put it before"):
        glsl(SOURCE).apply(passes.CheckBounds(), passes.SpirvOpt())


@pytest.mark.parametrize("sharing", [[], ["--share-records"]])
def test_rewrite_optimizes_probes_once_they_are_placed(tmp_path, sharing):
    glsl(SOURCE).save(tmp_path / "in.spv")
    output = tmp_path / "out.spv"
    assert (
        main(["rewrite", str(tmp_path / "in.spv"), "-o", str(output), "-pcheck-bounds", "-pspirv-opt", *sharing]) == 0
    )
    assert not spvmod.load(output).instructions(Op.FMul)
    assert outcome(output) == ([6] * 6, [("buffer-bounds", 5, 2)])
