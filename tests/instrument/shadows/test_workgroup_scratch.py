"""Each running workgroup's own slice of scratch memory."""

import numpy
import pytest
from support import glsl

import spvmod
from spvmod import Builder, Op

SOURCE = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_null_initializer : require
#extension GL_KHR_memory_scope_semantics : require
{pragma}
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) buffer Result {{ uint v[]; }} result;
shared {declaration};
void main() {{
    {use};
    barrier();
    if (gl_LocalInvocationIndex % 2 == 1) return;
    result.v[gl_WorkGroupID.x * 16 + gl_LocalInvocationIndex / 2] = {value};
}}
"""


def count_invocations(words, pool_words):
    """Each invocation counts itself in the slice's last word before the barrier.

    It adds the total, and the workgroup's size, to its result.
    """

    def add_probes(module):
        probes = spvmod.Instrumenter(module)

        def counter(builder):
            first, length = probes.workgroup_scratch(builder, "test", words, warning="no room", pool_words=pool_words)
            spare = probes.scratch(builder, "spare", 1)
            last = builder.i_sub(builder.i_add(first, length), 1)
            return probes.word(builder, builder.select(builder.i_equal(length, 0), spare, last))

        (barrier,), store = probes.instructions(Op.ControlBarrier), probes.instructions(Op.Store)[-1]
        builder = Builder.before(barrier)
        builder.atomic_i_add(counter(builder), value=1)
        builder = Builder.before(store)
        total = builder.i_add(builder.atomic_load(counter(builder)), probes.workgroup_size(builder))
        store.object = builder.i_add(store.object, total)

    return add_probes


def run(device, declaration, use, value="0", *, words=100, pool_words=1 << 14, groups=3000, pragma="", version=(1, 5)):
    module = glsl(SOURCE.format(declaration=declaration, use=use, value=value, pragma=pragma), version=version)
    shared = [item for item in module.types.variables if item.storage_class.name == "Workgroup"]
    module.apply(count_invocations(words, pool_words), validate=True)
    assert [item for item in module.types.variables if item.storage_class.name == "Workgroup"] == shared
    return device.dispatch(module, buffers={"result": numpy.zeros(16 * groups, "uint32")}, groups=(groups, 1, 1))


@pytest.mark.parametrize(
    ("declaration", "use", "options"),
    [
        ("int tile[8192]", "tile[1] = 1", {"version": (1, 0)}),
        ("f16vec2 tile[4]", "tile[1] = f16vec2(1)", {"pragma": "#pragma use_vulkan_memory_model"}),
        ("int8_t tile[4]", "tile[1] = int8_t(1)", {}),
        ("bool flag", "flag = true", {}),
        ("uint tile[4] = {}", "tile[1] = 1", {"value": "tile[0]"}),
    ],
)
def test_many_workgroups_reuse_a_few_slices_with_no_more_shared_memory(spvmod_device, declaration, use, options):
    result = run(spvmod_device, declaration, use, **options)
    assert not result.findings
    assert set(result.buffers["result"].tolist()) == {32 + 32}


def test_a_workgroup_that_gets_no_slice_says_so(spvmod_device):
    (finding,) = run(spvmod_device, "uint tile[4]", "tile[1] = 1", words=257, groups=5).findings
    assert (finding.kind, finding.severity, finding.label, finding.count) == ("unchecked", "warning", "no room", 5)
