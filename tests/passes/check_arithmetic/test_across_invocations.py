"""Subgroup sums, float atomics, cooperative matrices, rays and stored NaNs."""

from math import inf, isnan, nan

import numpy
import pytest
import support
from instrument.kit import after, checked_lines, f32, faults, kernel, run, storage, u32

from spvmod import Op, passes, runtime

ARITHMETIC = passes.CheckArithmetic()
STORED = passes.CheckArithmetic(kinds=["nan-stored"])
FLOATS = storage(x="float", y="float")


def requiring(*extensions):
    return "".join(f"#extension GL_{name} : require\n" for name in extensions)


def test_subgroup_sums_blame_no_invocation_for_what_another_was_given():
    body = """
        y[i] = subgroupAdd(x[i]);  // overflow
        y[4 + i] = subgroupAdd(x[4 + i]);  // given
        y[8 + i] = subgroupInclusiveAdd(x[8 + i]);  // scan
        y[12 + i] = subgroupClusteredMul(vec2(1, x[12 + i]), 2).y;  // cluster
    """
    declarations = requiring("KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_clustered") + FLOATS
    x = f32([3e38, 3e38, 1, 1, 1, nan, 1, inf, inf, -inf, 1, nan, 1e30, 1e30, inf, 2])
    result = run(kernel(body, declarations, size=4), ARITHMETIC, x=x, y=f32(16))
    assert faults(result) == [("cluster", "infinity", 2), ("overflow", "infinity", 4), ("scan", "nan", 2)]


def test_a_float_atomic_overflows_once():
    module = kernel("atomicAdd(y[0], x[0]);  // sum", requiring("EXT_shader_atomic_float") + FLOATS, size=8)
    result = run(module, passes.CheckBounds(), ARITHMETIC, x=f32([1e38]), y=f32(1))
    assert (faults(result), after(result, "y")) == ([("sum", "infinity", 1)], [inf])


MATRICES = """
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
    coopmat<float16_t, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    coopMatLoad(a, x, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, x, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(c, x, 128, 8, gl_CooperativeMatrixLayoutRowMajor);
    c = coopMatMulAdd(a, b, c);  // product
    c = c + c;  // sum
    coopMatStore(c, y, 0, 8, gl_CooperativeMatrixLayoutRowMajor);  // store
"""


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({}, []),
        ({10: 300, 64 + 21: 300}, [("product", "infinity")]),
        ({128 + 63: 40000}, [("sum", "infinity")]),
        ({10: inf, 64 + 21: 0}, [("product", "nan"), ("store", "nan-stored")]),
        ({10: inf}, []),
        ({10: nan}, [("store", "nan-stored")]),
    ],
)
def test_cooperative_matrices(changes, wanted):
    extensions = ["KHR_cooperative_matrix", "KHR_memory_scope_semantics", "EXT_shader_explicit_arithmetic_types"]
    module = kernel(MATRICES, requiring(*extensions) + storage(x="float16_t", y="float16_t"), size=8, version=(1, 6))
    x = numpy.ones(192, "float16")
    x[list(changes)] = list(changes.values())
    result = run(module, passes.CheckArithmetic(kinds=["all"]), x=x, y=numpy.zeros(64, "float16"))
    assert ([item[:2] for item in faults(result)], result.notes) == (wanted, [])


def test_only_the_elements_of_a_matrix_that_are_divided_by_zero_become_zero():
    body = """
        coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> a, b;
        coopMatLoad(a, x, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, x, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
        coopMatStore(a / b, x, 0, 8, gl_CooperativeMatrixLayoutRowMajor);  // division
    """
    declarations = requiring("KHR_cooperative_matrix", "KHR_memory_scope_semantics") + storage(x="uint")
    x = u32([12] * 64 + [3] * 63 + [0])
    result = run(kernel(body, declarations, size=8, version=(1, 6)), ARITHMETIC, x=x)
    assert (faults(result), after(result, "x")[:64]) == ([("division", "divide-by-zero", 1)], [4] * 63 + [0])


RAYS = {
    "fine": ([0, 0, 0, 0, 0, 0, 1, inf], 0),
    "empty interval": ([0, 0, 0, 2, 0, 0, 1, 2], 1 | 4 | 16),
    "origin": ([0, inf, 0, 0, 0, 0, 1, 9], 0),
    "direction": ([0, 0, 0, 0, nan, 0, 1, 9], 0),
    "negative tmin": ([0, 0, 0, -1, 0, 0, 1, 9], 0),
    "reversed": ([0, 0, 0, 9, 0, 0, 1, 1], 0),
    "tmax": ([0, 0, 0, 0, 0, 0, 1, nan], 0),
    "opaque and not": ([0, 0, 0, 0, 0, 0, 1, 9], 1 | 2),
    "both faces": ([0, 0, 0, 0, 0, 0, 1, 9], 16 | 32),
    "both skips": ([0, 0, 0, 0, 0, 0, 1, 9], 256 | 512),
}


def test_an_invalid_ray_is_reported_and_replaced():
    body = """
        rayQueryEXT query;
        vec4 from = x[2 * i], to = x[2 * i + 1];
        rayQueryInitializeEXT(query, NOTHING, flags[i], 255, from.xyz, from.w, to.xyz, to.w);  // ray
        while (rayQueryProceedEXT(query)) {}
        y[i] = rayQueryGetWorldRayDirectionEXT(query).y;
    """
    declarations = requiring("EXT_ray_query") + storage(x="vec4", flags="uint", scene="uvec2", y="float")
    declarations += "#define NOTHING accelerationStructureEXT(scene[0])"
    x, flags = f32([ray for ray, _ in RAYS.values()]), u32([flags for _, flags in RAYS.values()])
    result = run(
        kernel(body, declarations, size=len(RAYS)), ARITHMETIC, x=x, flags=flags, scene=u32(2), y=f32(len(RAYS))
    )
    assert faults(result) == [("ray", "undefined-argument", 8)]
    assert after(result, "y") == [0, 0, *[1] * 8]
    assert result.findings[0].values.keys() == {"flags", "origin", "tmin", "direction", "tmax"}


def test_rays_of_a_pipeline_and_hit_kinds():
    head = "#version 460\n" + requiring("EXT_ray_tracing") + "layout(push_constant) uniform P { vec3 p; uint kind; };\n"
    generation = """
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadEXT vec4 payload;
        void main() {
            traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 255, 0, 0, 0, p, 0.0, p, 9.0, 0);  // trace
        }"""
    intersection = "void main() {\nreportIntersectionEXT(1.0, kind);  // kind\nreportIntersectionEXT(1.0, 3);\n}"
    assert checked_lines(support.glsl(head + generation, "rgen"), ARITHMETIC) == ["trace"]
    assert checked_lines(support.glsl(head + intersection, "rint"), ARITHMETIC) == ["kind"]


def test_a_stored_nan_is_a_warning_on_request():
    body = """
        local[i] = x[i];
        y[i] = local[i] * 2.0;  // float
        pairs[i] = Pair(1u, float[2](0.0, x[i]), mat2(1));  // struct
        words[i] = floatBitsToUint(x[i]);  // bits
        halves[i] = f16vec2(0, x[i]);  // half
        words[i] = i;
        y[4] = 1.0;
    """
    declarations = "struct Pair { uint n; float v[2]; mat2 m; };\nshared float local[4];\n"
    declarations += storage(x="float", y="float", pairs="Pair", words="uint", halves="f16vec2")
    module = kernel(body, declarations, size=4)
    buffers = {"x": f32([1, nan, inf, nan]), "y": f32(5), "pairs": bytes(128), "words": u32(4), "halves": bytes(16)}
    assert faults(run(module, ARITHMETIC, **buffers)) == []
    result = run(module, STORED, **buffers)
    assert faults(result) == [(tag, "nan-stored", 2) for tag in ("bits", "float", "half", "struct")]
    assert not result.report.errors
    assert isnan(after(result, "y")[1])
    assert len(checked_lines(module, STORED)) == 4


def test_outputs_images_and_halves_that_can_only_be_stored():
    source = """#version 460
        #extension GL_EXT_shader_16bit_storage : require
        layout(location = 0) in vec4 given;
        layout(location = 0) out vec4 color;
        layout(binding = 0, rgba32f) uniform image2D picture;
        layout(binding = 1) buffer B { float16_t h[]; };
        void main() {
            color = given;  // output
            imageStore(picture, ivec2(0), given);  // image
            h[0] = h[1];  // half
        }"""
    module = support.glsl(source, "frag")
    before = module.capabilities
    assert checked_lines(module, STORED) == ["half", "image", "output"]
    assert "Float16" not in {item.name for item in set(module.capabilities) - set(before)}


def test_a_nan_in_a_picture_names_its_pixel():
    source = """
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(normalize(floor(gl_FragCoord.xy) - vec2(2, 1)), 0, 1);  // pixel
        }"""
    result = runtime.draw(support.glsl(source, "frag"), size=(4, 4), passes=[passes.CheckArithmetic(kinds=["all"])])
    assert faults(result) == [("pixel", "nan", 1), ("pixel", "nan-stored", 1)]
    assert {tuple(item.invocation.coordinates.values())[:2] for item in result.findings} == {(2, 1)}


def test_what_is_not_checked_gets_a_note():
    source = "layout(location = 0) in float v; layout(location = 0) out float o;\n"
    module = support.glsl(source + "void main() { o = dFdx(v) + interpolateAtSample(v, 9); }", "frag")
    assert not module.copy().apply(passes.CheckArithmetic(kinds=["divide-by-zero"]))
    assert [note.instruction.opcode for note in module.apply(ARITHMETIC, validate=True)] == [Op.DPdx, Op.ExtInst]
