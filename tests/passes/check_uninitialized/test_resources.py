"""CheckUninitialized on buffers and images whose first contents are undefined."""

import numpy
from instrument.kit import faults, kernel, storage, u32

from spvmod import Target
from spvmod.passes import CheckUninitialized

READ = "uninitialized-read"


def run(device, module, undefined, **inputs):
    return device.dispatch(module, passes=[CheckUninitialized()], undefined=undefined, **inputs)


def test_a_float_needs_all_its_bytes_and_an_integer_one(spvmod_device):
    declarations = """layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
        layout(binding = 0) buffer Words { uint words[]; };
        layout(binding = 0) buffer Floats { float floats[]; };
        layout(binding = 1) buffer Out { uint results[]; };"""
    body = """bytes[1] = bytes[4] = bytes[5] = bytes[6] = bytes[7] = uint8_t(0);
        results[0] = words[0] + uint(floats[1]) + bytes[1];
        results[1] = uint(floats[0]); // float
        results[2] = bytes[2]; // byte
        results[3] = words[2]; // word"""
    result = run(spvmod_device, kernel(body, declarations), [(0, 0)], buffers={(0, 0): bytes(12), (0, 1): u32(4)})
    assert faults(result) == [("byte", READ, 1), ("float", READ, 1), ("word", READ, 1)]


def test_a_finding_names_the_buffer_that_the_value_was_read_from(spvmod_device):
    declarations = storage(a="uint") + "layout(binding = 1) buffer Part { uint word; } parts[3];"
    body = "parts[0].word = parts[1].word = 1;\nfor (uint k = 0; k < 3; k++) a[k] = parts[k].word;"
    buffers = {"a": u32(3), "parts": [u32(1), u32(1), u32(1)]}
    (finding,) = run(spvmod_device, kernel(body, declarations), ["parts"], buffers=buffers).findings
    assert (finding.resource.binding, finding.resource.index) == (1, 2)


def test_an_image_is_followed_by_texel(spvmod_device):
    body = """if (i < 5) imageStore(picture, ivec2(i % 4, i / 4), vec4(1));
        a[i] = imageLoad(picture, ivec2(i % 4, i / 4)).x; // read"""
    module = kernel(body, storage(a="float") + "layout(binding = 1, r32f) uniform image2D picture;", 8)
    inputs = {"buffers": {"a": u32(8)}, "images": {"picture": numpy.zeros((2, 4), "float32")}}
    result = run(spvmod_device, module, ["picture"], **inputs)
    assert faults(result) == [("read", READ, 3)] and result.findings[0].resource.binding == 1


def test_any_read_of_an_image_that_nothing_has_written_is_a_fault(spvmod_device):
    declarations = """layout(binding = 1) uniform sampler2D map;
        float get(sampler2D given, float x) { return textureLod(given, vec2(x, 0.75), 0).x; }"""
    body = """a[1] = get(map, -3.3); // sample
        a[2] = texelFetch(map, ivec2(0), 0).x; // fetch"""
    inputs = {"buffers": {"a": u32(3)}, "images": {"map": numpy.zeros((2, 2), "float32")}}
    result = run(spvmod_device, kernel(body, storage(a="float") + declarations), ["map"], **inputs)
    assert faults(result) == [("fetch", READ, 1), ("sample", READ, 1)]


def test_what_a_host_that_follows_memory_cannot_mirror_gets_a_note():
    module = kernel(
        "a[0] = texelFetch(row, 0).x;", storage(a="float") + "layout(binding = 1) uniform samplerBuffer row;"
    )
    module.target = Target(gives_shadows=True, follows_memory=True)
    (note,) = module.apply(CheckUninitialized(), validate=True)
    assert "what OpImageFetch reads here counts as written" in str(note)


def test_a_matrix_writes_its_rows_and_not_what_lies_between(spvmod_device):
    head = """#pragma use_vulkan_memory_model
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require\n"""
    body = "coopMatStore(coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1), a, 0, 12, 0);"
    result = run(
        spvmod_device, kernel(body, head + storage(a="uint"), 8, version=(1, 6)), ["a"], buffers={"a": u32(96)}
    )
    assert result.unwritten["a"].tolist() == ([False] * 8 + [True] * 4) * 8
