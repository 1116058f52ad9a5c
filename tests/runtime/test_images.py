"""Images, samplers and texel buffers of every kind, and acceleration structures."""

import numpy
import pytest
from support import glsl

import spvmod
from spvmod import passes, runtime
from spvmod.runtime import Image, Sampler

OUT = "layout(binding = 9) buffer Out { vec4 v[]; } seen;"


def counted(*shape, dtype="float32"):
    return numpy.arange(numpy.prod(shape)).reshape(shape).astype(dtype)


def seen(device, declarations, expressions, **images):
    body = "".join(f"seen.v[{at}] = vec4({text});" for at, text in enumerate(expressions))
    module = glsl(f"#extension GL_EXT_nonuniform_qualifier : require\n{declarations} {OUT} void main() {{ {body} }}")
    buffers = {"seen": numpy.zeros((len(expressions), 4), "float32")}
    return device.dispatch(module, buffers=buffers, images=images).buffers["seen"].tolist()


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
def test_a_storage_image_that_each_workgroup_chooses_can_be_asked_for_its_size(device, version):
    source = """layout(local_size_x = 16) in;
        layout(binding = 0, r32f) uniform image1D rows[2];
        void main() { imageStore(rows[gl_GlobalInvocationID.x / 16], int(gl_LocalInvocationIndex), vec4(1)); }"""
    images = {"rows": [counted(16), counted(13)]}
    result = device.dispatch(glsl(source, version=version), passes=[passes.CheckBounds()], images=images, groups=2)
    assert [(item.kind, item.count) for item in result.findings] == [("texel-bounds", 3)]
    assert [row.tolist() for row in result.images["rows"]] == [[1] * 16, [1] * 13]


def test_storage_images_of_every_shape(device):
    kinds = {
        "1D": ((5,), "3", (3,)),
        "1DArray": ((2, 5), "ivec2(3, 1)", (1, 3)),
        "2D": ((4, 5), "ivec2(3, 1)", (1, 3)),
        "2DArray": ((3, 4, 5), "ivec3(3, 1, 2)", (2, 1, 3)),
        "3D": ((3, 4, 5), "ivec3(3, 1, 2)", (2, 1, 3)),
        "Cube": ((6, 4, 4), "ivec3(3, 1, 5)", (5, 1, 3)),
        "CubeArray": ((12, 4, 4), "ivec3(3, 1, 11)", (11, 1, 3)),
        "Buffer": ((5,), "3", (3,)),
    }
    source = "".join(f"layout(binding = {at}, rg32f) uniform image{kind} i{kind};" for at, kind in enumerate(kinds))
    body = "".join(f"imageStore(i{kind}, {at}, -imageLoad(i{kind}, {at}));" for kind, (_, at, _) in kinds.items())
    images = {f"i{kind}": counted(*shape, 2) for kind, (shape, _, _) in kinds.items()}
    after = device.dispatch(glsl(f"{source} void main() {{ {body} }}"), images=images, repeat=2).images
    for kind, (shape, _, index) in kinds.items():
        expected = counted(*shape, 2)
        assert numpy.array_equal(images[f"i{kind}"], expected)
        expected[index] *= -1
        assert numpy.array_equal(after[f"i{kind}"], expected), kind


@pytest.mark.parametrize(
    ("format", "given", "expected"),
    [
        ("rgba8", numpy.array([10, 20, 30, 200], "uint8"), [20, 40, 60, 255]),
        ("rgba8", numpy.array([10, 20, 30], "uint8"), [20, 40, 60]),
        ("rgba8", numpy.array([0.2, 0, -1, 1], "float64"), [pytest.approx(0.4), 0, 0, 1]),
        ("rg16_snorm", numpy.array([-100, 7], "int16"), [-200, 14]),
        ("rgba16f", numpy.array([0.5, 2049, 3, 4], ">f4"), [1, 4096, 6, 8]),
        ("r32f", numpy.array([51], "uint8"), [102]),
        ("r8ui", numpy.array([100], "int64"), [200]),
        ("r32i", numpy.array([-4], "int32"), [-8]),
        ("rgb10_a2ui", numpy.array([1 | 2 << 10], "uint32"), [2 | 4 << 10]),
    ],
)
def test_arrays_are_converted_to_the_declared_format_and_back(device, format, given, expected):
    prefix = "u" if format.endswith("ui") else "i" if format.endswith("i") else ""
    module = glsl(f"""layout(binding = 0, {format}) uniform {prefix}image1D a;
        void main() {{ imageStore(a, 0, 2 * imageLoad(a, 0)); }}""")
    after = device.dispatch(module, images={"a": given[None]}).images["a"]
    assert after.dtype == given.dtype and after[0].tolist() == expected


def test_without_a_declared_format_the_array_decides(device):
    declarations = "layout(binding = 0) uniform sampler2D f[5]; layout(binding = 1) uniform isampler2D i;"
    floats = [
        numpy.array([[[255, 0, 51]]], "uint8"),
        numpy.array([[[0.5, 2]]], "float16"),
        numpy.array([[1e10]], "float64"),
        numpy.array([[65535]], "uint16"),
        Image(numpy.array([[[0, 0, 255, 0]]], "uint8"), format="B8G8R8A8_SRGB"),
    ]
    fetches = [f"texelFetch({name}, ivec2(0), 0)" for name in [*(f"f[{at}]" for at in range(5)), "i"]]
    assert seen(device, declarations, fetches, f=floats, i=numpy.array([[200]], "uint8")) == [
        [1, 0, pytest.approx(0.2), 1],
        [0.5, 2, 0, 1],
        [1e10, 0, 0, 1],
        [1, 0, 0, 1],
        [1, 0, 0, 0],
        [200, 0, 0, 1],
    ]


def test_samplers_and_mip_levels(device):
    row = numpy.array([[0, 8]], "float32")
    found = seen(
        device,
        """layout(binding = 0) uniform sampler2D s[]; layout(binding = 1) uniform texture2D t;
        layout(binding = 2) uniform sampler own; layout(binding = 3) uniform sampler usual;""",
        [
            "textureLod(s[0], vec2(0.6, 0), 0).r, textureLod(s[0], vec2(1.25, 0), 0).r, 0, 0",
            "textureLod(s[1], vec2(0.5, 0), 0).r, textureLod(s[1], vec2(1.25, 0), 0).r, 0, 0",
            "textureLod(s[2], vec2(-1), 0)",
            "textureLod(s[3], vec2(0), 1).r, textureLod(s[3], vec2(0), 0.5).r, textureQueryLevels(s[3]), 0",
            "textureLod(sampler2D(t, own), vec2(0.5), 0).r, textureLod(sampler2D(t, usual), vec2(0.6), 0).r, 0, 0",
        ],
        s=[
            row,
            Image(row, sampler=Sampler("linear", "repeat")),
            Image(counted(1, 1, 4), sampler=Sampler(address="clamp_to_border", border="opaque_white")),
            Image(row, numpy.array([[6]], "float32"), sampler=Sampler("linear")),
        ],
        t=row,
        own=Sampler("linear"),
    )
    assert found == [[8, 8, 0, 0], [4, 0, 0, 0], [1, 1, 1, 1], [6, 3, 2, 0], [4, 8, 0, 0]]


def test_cubes_volumes_shadows_and_texel_buffers_are_sampled(device):
    depths = numpy.array([[0.5]], "float32")
    found = seen(
        device,
        """layout(binding = 0) uniform samplerCube sky; layout(binding = 1) uniform sampler3D fog;
        layout(binding = 2) uniform sampler2DShadow shadow[2]; layout(binding = 3) uniform usamplerBuffer table[2];""",
        [
            "textureLod(sky, vec3(0, -1, 0), 0).r, texelFetch(fog, ivec3(1, 0, 1), 1).r, textureSize(table[0]), 0",
            "textureLod(shadow[0], vec3(0, 0, 0.4), 0), textureLod(shadow[1], vec3(0, 0, 0.4), 0), 0, 0",
            "texelFetch(table[1], 1)",
        ],
        sky=counted(6, 1, 1),
        fog=Image(counted(4, 2, 5), counted(2, 1, 2) + 100),
        shadow=[depths, Image(depths, sampler=Sampler(compare="greater"))],
        table=[counted(7, dtype="uint16"), device.buffer(counted(2, 4, dtype="uint32"))],
    )
    assert found == [[3, 103, 7, 0], [1, 0, 0, 0], [4, 5, 6, 7]]


def test_images_come_back_in_the_form_that_they_were_given_in(device):
    module = glsl("""layout(binding = 0, r32ui) uniform uimage2D a[2]; layout(binding = 1) uniform sampler2D unused;
        void main() { imageAtomicAdd(a[0], ivec2(1), 5); imageAtomicAdd(a[1], ivec2(0), 5); }""")
    pyramid = Image(counted(2, 2, dtype="uint32"), numpy.array([[9]], "uint32"))
    after = device.dispatch(module, images={(0, 0): [pyramid, counted(1, 1, dtype="uint32")], "unused": counted(1, 2)})
    first, second = after.images[0, 0]
    assert [level.tolist() for level in first.levels] == [[[0, 1], [2, 8]], [[9]]]
    assert second.tolist() == [[5]] and after.images["unused"].tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("declaration", "value", "message"),
    [
        (
            "rgba32f) uniform image2D",
            counted(2, 2),
            r"R32G32B32A32_SFLOAT, with 4 channel\(s\), and was given \(2, 2\)",
        ),
        ("r32f) uniform image2D", counted(2, 2, 5), r"takes the shape \(height, width\) or"),
        ("r32f) uniform image2D", counted(0, 2), r"not \(0, 2\)"),
        ("r32f) uniform image2D", counted(2, 2, dtype="int32"), "takes floats, .* not int32"),
        ("r32f) uniform image2D", [[1.0]], "takes a NumPy array of numbers or a runtime.Image, not list"),
        ("r32f) uniform image2D", Image(counted(2, 2), format="R16_SFLOAT"), "declared with the format R32_SFLOAT"),
        ("r32f) uniform image2D", Image(counted(2, 2), format="BC1"), "not an uncompressed Vulkan format"),
        ("r32f) uniform image2D", Image(counted(4, 6), counted(2, 2)), r"level 1 of a takes the shape \(2, 3\)"),
        ("r32f) uniform image2D", Image(counted(1, 1), counted(1, 1)), "cannot have 2 mip levels"),
        ("r8ui) uniform uimage2D", numpy.array([[256]]), "256 does not fit in uint8"),
        ("r8ui) uniform uimage2D", counted(1, 1), "takes integers, not float32"),
        ("r32f) uniform imageCube", counted(6, 2, 3), "six square faces"),
        ("r32f) uniform image2DMS", counted(2, 2), "multisampled"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_wrong_images(device, declaration, value, message):
    module = glsl(f"layout(binding = 0, {declaration} a; {OUT} void main() {{ seen.v[0].x = imageSize(a).x; }}")
    with pytest.raises(spvmod.UsageError, match=message):
        device.dispatch(module, buffers={"seen": bytes(16)}, images={"a": value})


def test_what_is_missing_misplaced_or_beyond_the_device(device):
    module = glsl(f"layout(binding = 0) uniform sampler1D a; {OUT} void main() {{ seen.v[0] = texelFetch(a, 0, 0); }}")
    buffers = {"seen": bytes(16)}
    with pytest.raises(spvmod.UsageError, match=r"no value was given for the image a \(0, 0\)"):
        device.dispatch(module, buffers=buffers)
    with pytest.raises(spvmod.UsageError, match="a is of type combined_image_sampler, so give it in `images`"):
        device.dispatch(module, buffers=buffers | {"a": counted(2)})
    with pytest.raises(spvmod.UsageError, match="filter is one of nearest, linear, not 'cubic'"):
        Sampler("cubic")
    with pytest.raises(spvmod.DeviceError, match=r"the width of a is 100,000, and llvmpipe.* allows"):
        device.dispatch(module, buffers=buffers, images={"a": counted(100_000)})
    assert device.dispatch(module, buffers=buffers, images={"a": counted(2) + 3}).buffers["seen"].view("f4")[0] == 3


def test_a_ray_query_meets_the_triangles(device, validated):
    module = glsl("""
        #extension GL_EXT_ray_query : require
        layout(local_size_x = 3) in;
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(binding = 1) buffer Hits { vec2 v[]; } hits;
        void main() {
            rayQueryEXT query;
            vec3 origin = vec3(gl_LocalInvocationIndex * 2 + 0.25, 0.25, 0);
            rayQueryInitializeEXT(query, scene, 0, 0xFF, origin, 0, vec3(0, 0, 1), 100);
            while (rayQueryProceedEXT(query)) {}
            if (rayQueryGetIntersectionTypeEXT(query, true) != 0)
                hits.v[gl_LocalInvocationIndex] = vec2(
                    rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
        }""")
    scene = [[[x, 0, z], [x + 1, 0, z], [x, 1, z]] for x, z in ((0, 5), (2, 7), (0, 3))]
    for start in (device, runtime):
        result = start.dispatch(module, buffers={"scene": scene, "hits": numpy.zeros((3, 2), "float32")})
        assert result.buffers["hits"].tolist() == [[3, 2], [7, 1], [0, 0]] and result.messages == ""
    with pytest.raises(spvmod.UsageError, match=r"takes triangles: floats of the shape \(n, 3, 3\)"):
        device.dispatch(module, buffers={"scene": counted(4, 3), "hits": bytes(8)})
