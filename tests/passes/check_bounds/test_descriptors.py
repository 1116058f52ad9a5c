"""CheckBounds on descriptors that the host never wrote, and on arrays of them that are shorter than declared."""

import pytest
import support
from instrument.kit import after, device, f32, faults, kernel, run, storage, u32

from spvmod import ControlFlow, Op, Target, passes

BOUNDS = passes.CheckBounds()


def test_buffers_with_a_hole_at_element_0():
    declarations = "layout(binding = 1) buffer Bank { uint n; uint v[]; } banks[];\n" + storage(b="uint")
    body = """
        b[i] = banks[nonuniformEXT(i)].v[0] + 10;  // read
        banks[nonuniformEXT(i)].n = 7;  // write
        b[3] = banks[0].v.length();  // constant
    """
    result = run(kernel(body, declarations, size=3), BOUNDS, banks=[None, u32([1, 2])], b=u32(4))
    wanted = [(tag, kind, 1) for tag in ("read", "write") for kind in ("descriptor-index", "unwritten-descriptor")]
    assert faults(result) == [("constant", "unwritten-descriptor", 3), *wanted]
    assert after(result, "b") == [10, 12, 10, 0]
    assert {item.descriptor for item in result.findings} == {(0, 1, 0), (0, 1, 2)}


SHEETS = """
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D sheets[];
layout(location = 0) out vec4 color;
vec4 through(sampler2D sheet) { return texture(sheet, vec2(0)); }  // parameter
void main() {
    int n = int(gl_FragCoord.x);
    color = texture(sheets[nonuniformEXT(n)], vec2(0));  // implicit
    color += texelFetch(sheets[nonuniformEXT(n)], ivec2(0), 0);  // fetch
    color += through(sheets[0]);
}
"""


@pytest.mark.parametrize("is_written", [True, False], ids=["one written", "none written"])
def test_images_with_a_hole_at_element_0(is_written):
    sheets = [None, f32([3] * 4).reshape(1, 1, 4) if is_written else None]
    result = device().draw(support.glsl(SHEETS, "frag"), size=(2, 1), passes=[BOUNDS], images={"sheets": sheets})
    counts = {"fetch": 2 - is_written, "implicit": 2 - is_written, "parameter": 2}
    assert faults(result) == [(tag, "unwritten-descriptor", count) for tag, count in counts.items()]
    assert result.color[0, :, 0].tolist() == [0, 6 * is_written]


def test_where_any_descriptor_may_be_unwritten_no_use_of_one_is_unconditional():
    source = """
        layout(binding = 0) uniform sampler2D sheet;
        layout(binding = 1) buffer A { vec4 a[]; };
        layout(binding = 2) uniform U { vec4 tint; };
        layout(location = 0) out vec4 color;
        void main() { color = texture(sheet, vec2(0)) + texelFetch(sheet, ivec2(0), 0) + a[a.length() / 2] + tint; }
    """
    module = support.glsl(source, "frag")
    module.target = Target(gives_sizes=True, follows_commands=True)
    main = module.entry_points[0].function
    loads = [item for item in main.instructions(Op.Load) if item.result_type.is_vector]
    module.apply(BOUNDS, validate=True)
    uses = main.instructions(Op.ImageSampleImplicitLod, Op.ImageFetch, Op.ImageQuerySizeLod, Op.ArrayLength)
    (end,) = main.instructions(Op.Return)
    assert [ControlFlow(main).dominates(item, end) for item in (*uses, *loads)] == [False] * 6


@pytest.mark.parametrize("is_written", [True, False], ids=["written", "unwritten"])
def test_a_ray_query_without_an_acceleration_structure_hits_nothing(is_written):
    declarations = "#extension GL_EXT_ray_query : require\n" + storage(a="uint")
    body = """
        rayQueryEXT query;
        rayQueryInitializeEXT(query, worlds[0], gl_RayFlagsOpaqueEXT, 255, vec3(0), 0, vec3(0, 0, 1), 9);  // query
        while (rayQueryProceedEXT(query)) {}
        a[0] = 10 + rayQueryGetIntersectionTypeEXT(query, true);
    """
    module = kernel(body, declarations + "layout(binding = 1) uniform accelerationStructureEXT worlds[2];")
    wall = f32([[[-1, -1, 1], [3, -1, 1], [-1, 3, 1]]])
    result = run(module, BOUNDS, a=u32(1), worlds=[wall if is_written else None, wall])
    assert faults(result) == [("query", "unwritten-descriptor", 1)] * (not is_written)
    assert after(result, "a") == [10 + is_written]
