"""The default options accept what any device could, and a layout that needs a feature says so."""

import warnings

import pytest
from support import glsl, is_valid, tool

import spvmod
from spvmod import ValidationOptions

WIDE_BIT_COUNT = """#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B { uint64_t v[]; };
void main() { v[0] = uint64_t(bitCount(v[1])); }"""
COMPUTED_OFFSET = """#extension GL_EXT_texture_offset_non_const : require
layout(binding = 0) uniform sampler2D t; layout(location = 0) flat in ivec2 o; layout(location = 0) out vec4 c;
void main() { c = textureOffset(t, vec2(0.5), o); }"""


@pytest.mark.parametrize(("source", "stage"), [(WIDE_BIT_COUNT, "comp"), (COMPUTED_OFFSET, "frag")])
def test_what_a_device_feature_allows_is_valid_unless_a_target_is_named(source, stage):
    module = glsl(source, stage)
    module.validate()
    with pytest.raises(spvmod.ValidationError):
        module.validate(ValidationOptions(target_env="vulkan1.2"))


@pytest.mark.parametrize(
    ("stage", "source"),
    [
        ("comp", "layout(location = 0) uniform float k; shared float s; void main() { s = k; }"),
        ("vert", "void main() { gl_Position = vec4(gl_InstanceID); }"),
        ("vert", "void main() { gl_Position = vec4(gl_VertexID); }"),
        ("frag", "layout(location = 0) out vec4 c; void main() { c = gl_FragCoord; }"),
    ],
)
def test_opengl_shaders_are_valid(tmp_path, stage, source):
    (path := tmp_path / f"shader.{stage}").write_text(f"#version 460\n{source}")
    assert tool("glslang", "-G", path, "-o", tmp_path / "out.spv").returncode == 0
    spvmod.load(tmp_path / "out.spv").validate()


def test_a_vulkan_shader_is_still_held_to_vulkan_s_rules():
    module = glsl("layout(binding = 0) buffer B { float v; }; void main() { v = 1.0; }")
    module.types.variables[0].undecorate(spvmod.Decoration.Binding)
    assert not is_valid(module)


@pytest.mark.parametrize("rule", ["std140", "std430", "scalar"])
@pytest.mark.parametrize("members", ["s s", "s a", "s v3", "v3 v3", "s m2", "s inner s", "v4 m4"])
def test_a_uniform_buffer_names_the_layout_feature_that_the_validator_asks_for(rule, members):
    module = glsl("void main() {}")
    types = module.types
    kinds = {"s": (scalar := types.get_float(32)), "a": types.get_array(scalar, 2)}
    kinds |= {f"v{count}": types.get_vector(scalar, count) for count in (2, 3, 4)}
    kinds |= {"m2": types.get_matrix(kinds["v2"], 2), "m4": types.get_matrix(kinds["v4"], 4)}
    kinds["inner"] = types.create_struct([scalar])
    block = types.create_struct([kinds[name] for name in members.split()], layout=rule)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        types.create_uniform_buffer(block, set=0, binding=0)
    said = " ".join(str(item.message) for item in caught)
    ladder = {"relaxed": None, "std430": "uniformBufferStandardLayout", "scalar": "scalarBlockLayout"}
    for layout, feature in ladder.items():
        try:
            module.validate(ValidationOptions(block_layout=layout))
        except spvmod.ValidationError:
            continue
        assert (feature in said and caught[0].filename == __file__) if feature else not said
        return
    pytest.fail("no layout rule accepts it")
