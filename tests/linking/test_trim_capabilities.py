import pytest
from support import glsl

import spvmod
from spvmod import Capability, Op

EXTENSIONS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_clustered : require
"""


@pytest.mark.parametrize("version", [(1, 3), (1, 6)])
@pytest.mark.parametrize(
    ("declaration", "statement"),
    [
        ("buffer B { uint64_t n; };", "atomicAdd(n, 1ul)"),
        ("buffer B { float x; };", "atomicAdd(x, 1.0)"),
        ("buffer B { uint8_t a; float16_t h; };", "h = float16_t(a) * h"),
        ("buffer B { uint n; } b[];", "b[nonuniformEXT(int(v.x))].n = clockRealtime2x32EXT().x"),
        ("uniform image1D image;", "imageStore(image, 0, imageLoad(image, 1))"),
        ("uniform image2DMSArray image;", "o = imageLoad(image, ivec3(0), 1)"),
        ("uniform u64image2D image;", "o = vec4(imageLoad(image, ivec2(0)))"),
        ("uniform samplerCubeArray s;", "o = texture(s, v) + textureSize(s, 0).x"),
        ("uniform samplerBuffer s;", "o = texelFetch(s, 0) + interpolateAtCentroid(v) + dFdxFine(v)"),
        ("uniform sampler2D s;", "o = subgroupClusteredAdd(textureGatherOffset(s, v.xy, ivec2(v)), 2); demote"),
    ],
)
def test_what_code_needs_stays_and_goes_with_the_code(declaration, statement, version):
    interface = "layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;"
    source = f"{EXTENSIONS}{interface} layout(binding = 0) {declaration}"
    source += f"void f() {{ {statement}; }} void main() {{ f(); }}"
    module = glsl(source, "frag", version)
    declared = module.capabilities, module.extensions
    spvmod.trim_capabilities(module)
    assert (module.capabilities, module.extensions) == declared
    module.erase(*module.instructions(Op.FunctionCall))
    module.apply(spvmod.passes.RemoveUnused(), validate=True)
    assert (module.capabilities, module.extensions) == ((Capability.Shader,), ())


def test_a_capability_that_was_only_implied_is_declared_and_a_vendors_stays():
    module = spvmod.Module()
    module.require_capability(Capability.Int64Atomics)
    module.require_capability(Capability.ImageFootprintNV)
    module.types.get_int(64)
    spvmod.trim_capabilities(module)
    assert set(module.capabilities) == {Capability.Shader, Capability.Int64, Capability.ImageFootprintNV}
    assert module.extensions == ("SPV_NV_shader_image_footprint",)
