"""CheckBounds on texels, and on the counts of a mesh shader's outputs."""

import numpy
import pytest
import support
from instrument.kit import after, checked_lines, faults, kernel, optimized, storage, u32

from spvmod import Capability, passes, runtime

BOUNDS = passes.CheckBounds()


def counting(*shape):
    return numpy.arange(1, 1 + numpy.prod(shape), dtype="uint32").reshape(shape)


@pytest.fixture
def run(spvmod_device):
    def checked(module, length=8, **images):
        return spvmod_device.dispatch(module, passes=[BOUNDS], buffers={"a": u32(length)}, images=images)

    return checked


@pytest.mark.parametrize(
    ("type", "shape", "coordinate", "wanted"),
    [
        ("Buffer", (3,), "n", [0, 1, 2, 3, 0, 0, 0, 0]),
        ("1D", (3,), "n", [0, 1, 2, 3, 0, 0, 0, 0]),
        ("2D", (2, 3), "ivec2(2, n)", [0, 3, 6, 0, 0, 0, 0, 0]),
        ("2DArray", (4, 1, 1), "ivec3(0, 0, n)", [0, 1, 2, 3, 4, 0, 0, 0]),
        ("3D", (2, 1, 5), "ivec3(n, 0, 1)", [0, 6, 7, 8, 9, 10, 0, 0]),
        ("Cube", (6, 1, 1), "ivec3(0, 0, n)", [0, 1, 2, 3, 4, 5, 6, 0]),
        ("CubeArray", (12, 1, 1), "ivec3(0, 0, 2 * n + 1)", [0, 2, 4, 6, 8, 10, 12, 0]),
    ],
)
def test_each_shape_of_storage_image_ends_where_it_ends(type, shape, coordinate, wanted, run):
    body = f"""
        int n = int(i) - 1;
        a[i] = imageLoad(image, {coordinate}).r;  // read
        imageStore(image, {coordinate}, uvec4(100));  // write
        imageAtomicAdd(image, {coordinate}, 1);  // atomic
    """
    declarations = storage(a="uint") + f"layout(binding = 1, r32ui) uniform coherent uimage{type} image;"
    before = counting(*shape)
    result = run(kernel(body, declarations, size=8), image=before)
    assert faults(result) == [(tag, "texel-bounds", wanted.count(0)) for tag in ("atomic", "read", "write")]
    assert after(result, "a") == wanted
    assert numpy.array_equal(result.images["image"], numpy.where(numpy.isin(before, wanted), 101, before))


@pytest.mark.parametrize("form", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_levels_offsets_and_images_as_parameters(form, run):
    declarations = storage(a="uint") + "layout(binding = 1) uniform usampler2D pyramid;\n"
    declarations += (
        "uint corner(usampler2D from, int level) {\nreturn texelFetch(from, ivec2(1), level).r;  // level\n}"
    )
    body = """
        int n = int(i);
        a[i] = corner(pyramid, n - 1);
        a[5 + i] = texelFetchOffset(pyramid, ivec2(n + 2, 0), 0, ivec2(-2, 1)).r;  // offset
    """
    levels = runtime.Image(counting(4, 4), 100 + counting(2, 2), 200 + counting(1, 1))
    result = run(form(kernel(body, declarations, size=5, version=(1, 0))), 10, pyramid=levels)
    assert faults(result) == [("level", "texel-bounds", 3), ("offset", "texel-bounds", 1)]
    assert after(result, "a") == [0, 6, 104, 0, 0, 5, 6, 7, 8, 0]
    (offset,) = [item for item in result.findings if item.count == 1]
    assert "pyramid" in offset.label
    assert {name: list(value) for name, value in offset.values.items()} == {"coordinate": [4, 1], "size": [4, 4]}


def test_invocations_that_choose_images_of_different_sizes(run):
    declarations = """
        layout(binding = 1) uniform usampler2D sheets[2];
        layout(binding = 2, r32ui) uniform uimage2D marks[2];
    """
    body = """
        a[i] = texelFetch(sheets[nonuniformEXT(i)], ivec2(1), 0).r;  // fetch
        imageAtomicAdd(marks[nonuniformEXT(i)], ivec2(1), 10);  // atomic
    """
    pair = [counting(1, 1), counting(2, 2)]
    result = run(kernel(body, storage(a="uint") + declarations, size=3), 3, sheets=pair, marks=[*map(numpy.copy, pair)])
    assert faults(result) == [
        (tag, kind, 1) for tag in ("atomic", "fetch") for kind in ("descriptor-index", "texel-bounds")
    ]
    assert after(result, "a") == [0, 4, 0]
    assert [image.tolist() for image in result.images["marks"]] == [[[1]], [[1, 2], [3, 14]]]


def test_samples_and_sparse_reads_are_checked_and_attachments_are_noted():
    source = """#extension GL_ARB_sparse_texture2 : require
        layout(binding = 0) uniform sampler2DMSArray several;
        layout(binding = 1, r32ui) uniform uimage2DMS marks;
        layout(binding = 2) uniform sampler2D sparse;
        layout(binding = 3, input_attachment_index = 0) uniform subpassInputMS earlier;
        layout(binding = 4, input_attachment_index = 1) uniform subpassInput plain;
        layout(location = 0) flat in int n;
        layout(location = 0) out vec4 color;
        void main() {
            if (!sparseTexelsResidentARB(sparseTexelFetchARB(sparse, ivec2(n), 0, color))) discard;  // sparse
            color += texelFetch(several, ivec3(n), n);  // fetch
            imageAtomicAdd(marks, ivec2(n), n, 1);  // atomic
            color += subpassLoad(earlier, n) + subpassLoad(plain) + texture(sparse, vec2(n));
        }
    """
    module = support.glsl(source, "frag")
    assert checked_lines(module, BOUNDS) == ["atomic", "atomic", "fetch", "fetch", "sparse"]
    assert Capability.Kernel not in module.capabilities
    (note,) = BOUNDS(support.glsl(source, "frag"))
    assert "attachment's samples" in str(note)


def test_a_limit_by_binding_applies_to_images():
    declarations = (
        "layout(binding = 0) uniform usamplerBuffer first; layout(binding = 1) uniform usamplerBuffer second;"
    )
    body = "uint x = texelFetch(first, 1).r;  // first\nx += texelFetch(second, 1).r;  // second"
    assert checked_lines(kernel(body, declarations), passes.CheckBounds(bindings=["second"])) == ["second"]


MESH = """#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 2) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;
    layout(push_constant) uniform P { uint vertices; uint primitives; };
    void main() {
        SetMeshOutputsEXT(vertices, primitives);  // counts
        for (uint k = gl_LocalInvocationIndex; k < vertices; k += 2)
            gl_MeshVerticesEXT[k].gl_Position = vec4(k == 1 ? 3.0 : -1.0, k == 2 ? 3.0 : -1.0, 0, 1);  // vertex
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    }
"""


@pytest.mark.parametrize(
    ("vertices", "primitives", "tags"), [(3, 1, []), (4, 1, ["counts", "vertex"]), (3, 100_000, ["counts"])]
)
def test_a_mesh_shader_puts_out_no_more_than_it_declares(vertices, primitives, tags, spvmod_device):
    result = spvmod_device.draw(
        support.glsl("layout(location = 0) out vec4 color; void main() { color = vec4(1); }", "frag"),
        size=(2, 2),
        mesh=support.glsl(MESH, "mesh"),
        push={"vertices": vertices, "primitives": primitives},
        passes=[BOUNDS],
    )
    assert faults(result) == [(tag, "array-bounds", 1) for tag in tags]
    assert result.color.all()
    assert any("primitive indices" in str(note) for note in result.notes)
