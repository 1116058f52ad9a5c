"""What CheckBarriers tells its host. tests/layer/sync runs it on a device."""

import pytest
from instrument.kit import assembly, kernel, manifest, storage

from spvmod import Target, passes
from spvmod.instrument.format.touches import room_forms

IMAGES = """layout(binding = 1) uniform sampler2DArray sheet;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3, r32ui) uniform uimage3D volume;
layout(binding = 4) uniform usamplerBuffer table;
"""


def sites(module):
    """The labels of each binding's sites."""
    module.target = Target(follows_commands=True)
    module.apply(passes.CheckBarriers(), validate=True)
    forms = room_forms(manifest(module).members[0])
    return {form.slot and form.slot[1]: [x.label.removeprefix("touched: ") for x in form.touches] for form in forms}


def test_it_does_nothing_unless_the_host_follows_commands():
    module = kernel("a[i] = 1;", storage(a="uint"))
    before = module.to_bytes()
    assert (module.apply(passes.CheckBarriers()), module.to_bytes()) == ([], before)


def test_like_accesses_on_one_line_share_a_site_and_a_length_has_none():
    module = kernel("a[i] = a[1] + a[2];\natomicAdd(a[a[3]], b.length());", storage(a="uint", b="uint"))
    assert sites(module) == {0: ["read by byte", "write by byte", "read by byte", "atomic coherent read write by byte"]}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("texelFetch(sheet, ivec3(i), 1).x", {1: ["read by pixel"]}),
        ("textureLod(sheet, vec3(i), 1).x", {1: ["read by level"]}),
        ("textureGather(sheet, vec3(i)).x", {1: ["read by level"]}),
        ("textureGrad(sheet, vec3(i), vec2(1), vec2(1)).x", {1: ["read by layer"]}),
        ("textureLod(sky, vec3(i), 1).x", {2: ["read by image"]}),
        ("imageAtomicAdd(volume, ivec3(i), 1)", {3: ["atomic coherent read write by pixel"]}),
        ("texelFetch(table, int(i)).x", {4: ["read by texel"]}),
        ("textureSize(sheet, 0).x", {}),
    ],
)
def test_how_closely_an_image_is_followed(value, expected):
    assert sites(kernel(f"a[0] = float({value});", IMAGES + storage(a="float"))) == {0: ["write by byte"], **expected}


def test_a_pointer_that_may_lead_to_either_buffer_has_a_site_in_both():
    body = """
        %p = OpAccessChain %pWord %a %c0 %i
        %q = OpAccessChain %pWord %b %c0 %i
        %low = OpULessThan %bool %i %c2
        %chosen = OpSelect %pWord %low %p %q
        OpStore %chosen %c7
    """
    assert sites(assembly(body, head="OpCapability VariablePointers")) == {0: ["write by byte"], 1: ["write by byte"]}


def test_a_sample_that_names_no_level_counts_as_the_whole_image():
    head = """#extension GL_QCOM_image_processing : require
    layout(binding = 0) buffer B { vec4 a; };
    layout(binding = 1) uniform sampler2D picture;"""
    module = kernel("a = textureBoxFilterQCOM(picture, vec2(0), vec2(2));", head, version=(1, 4))
    assert sites(module)[1] == ["read by image"]
