"""Each recipe of examples/cookbook, by the picture that it gives and by validity wherever it applies."""

import runpy

import numpy
import pytest
import support
from edit.reshape.kit import BY_VALUE, SLANG, built, check_valid, device, each_build, real_binaries, results

import spvmod
from spvmod import Decoration, Op, passes, runtime

PATHS = sorted((support.ROOT / "examples/cookbook").glob("*.py"))
RECIPES = {path.stem: runpy.run_path(str(path))[path.stem] for path in PATHS}
OUTPUT = "layout(location = 0) out vec4 color;\n"
RED = OUTPUT + "void main() { color = vec4(1, 0, 0, 1); }"
CORNER = "vec4(gl_VertexIndex == 1 ? 1.1 : -1, gl_VertexIndex == 2 ? 0 : -1, -0.5, 1)"
COVER = "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);"
TEXTURED = f"""
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D one;
layout(binding = 1) uniform sampler2D many[2];
{OUTPUT}
float inner(sampler2D s) {{ return textureLod(s, vec2(0.5), 0).r + textureSize(s, 0).x; }}
float outer(sampler2D s, sampler2D t) {{ return inner(s) + 2 * inner(t); }}
float pick(sampler2D all[2], int at) {{ return inner(all[at]); }}
void main() {{
    color = vec4(outer(one, many[1]), outer(many[0], one), pick(many, 1), inner(many[0]));
}}"""
# Apart from the other, since lavapipe mixes up the descriptors of a uniform access that is next to a non-uniform one.
DIVERGENT = (
    TEXTURED.partition("float inner")[0]
    + """
float fetch(sampler2D s) { return texelFetch(s, ivec2(0), 0).r; }
void main() { color = vec4(fetch(many[nonuniformEXT(int(gl_FragCoord.x) % 2)])); }"""
)
TEXTURES = [numpy.full((1, 1, 4), value, "float32") for value in (1, 10, 100)]
each_textured = pytest.mark.parametrize(
    ("source", "picture"),
    [(TEXTURED, [[[204, 15, 101, 11]] * 2]), (DIVERGENT, [[[10] * 4, [100] * 4]])],
    ids=["calls", "non-uniform"],
)


def applied(name, module, **options):
    module.apply(lambda module: RECIPES[name](module, **options))
    return module


def test_the_recipes_are_short_and_the_manual_shows_them():
    page = (support.ROOT / "docs/cookbook.md").read_text()
    assert len(PATHS) == 12
    for path in PATHS:
        assert len(path.read_text().splitlines()) <= 25
        assert path.read_text() in page


@each_build
@pytest.mark.parametrize("stage", ["vertex", "geometry"])
def test_flip_y(build, stage):
    """In OpenGL's clip space the triangle is in the lower half, and nearer than Vulkan's near plane."""
    vertex = f"void main() {{ gl_Position = {CORNER}; if (gl_VertexIndex == 0) return; gl_Position.x *= 1.0; }}"
    geometry = """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    void emit(int at) { gl_Position = gl_in[at].gl_Position; EmitVertex(); }
    void main() { emit(0); emit(1); emit(2); }"""
    stages = {"vertex": built(vertex, build, "vert")}
    stages |= {"geometry": built(geometry, build, "geom")} if stage == "geometry" else {}
    applied("flip_y", stages[stage])
    result = device().draw(built(RED, build, "frag"), size=(2, 2), depth=True, **stages)
    assert result.color[..., 0].tolist() == [[0, 0], [1, 0]]
    assert result.depth[1, 0] == 0.25


@each_build
def test_push_to_uniform(build):
    source = """struct S { float k[2]; mat2 m; };
    layout(push_constant) uniform P { layout(offset = 8) float a; S s; } p;
    float sum(S s) { return s.k[1] + s.m[1][0]; }
    void main() { color = vec4(p.a, sum(p.s), p.s.k[int(gl_FragCoord.x)], 1); }"""
    module = applied("push_to_uniform", built(OUTPUT + source, build, "frag"))
    reflection = spvmod.reflect(module)
    assert not reflection.push_constants and reflection.binding((3, 0)).type == "uniform_buffer"
    data = numpy.zeros(20, "float32")
    data[[0, 4, 8, 16]] = 1, 2, 3, 40
    assert device().draw(module, size=(2, 1), buffers={"p": data}).color.tolist() == [[[1, 43, 2, 1], [1, 43, 3, 1]]]


def test_push_constants_keep_offsets_that_a_uniform_buffer_allows():
    module = applied("push_to_uniform", support.sample("cases/push-constant-offset"))
    (original,) = spvmod.reflect(support.sample("cases/push-constant-offset")).push_constants
    members = spvmod.reflect(module).binding((3, 0)).layout.members
    assert [item.offset for item in members] == [item.offset for item in original.layout.members]


@each_build
@each_textured
def test_split_samplers(build, source, picture):
    module = applied("split_samplers", built(source, build, "frag"))
    kinds = [(item.binding, item.type, item.count) for item in spvmod.reflect(module).bindings]
    assert kinds == [(0, "sampled_image", 1), (1, "sampled_image", 2), (100, "sampler", 1), (101, "sampler", 2)]
    images = {"one": TEXTURES[0], "many": TEXTURES[1:]}
    assert device().draw(module, size=(2, 1), images=images).color.tolist() == picture
    marked = [
        item for item in module.instructions(Op.SampledImage, Op.Image) if item.has_decoration(Decoration.NonUniform)
    ]
    assert len(marked) == 2 * (source is DIVERGENT)


@each_build
@each_textured
def test_bindless(build, source, picture):
    module = applied("bindless", built(source, build, "frag"))
    assert {(item.set, item.binding) for item in spvmod.reflect(module).bindings} == {(3, 0), (3, 1)}
    heap, indexes = [*TEXTURES[1:], TEXTURES[0]], numpy.array([2, 0], "uint32")
    result = device().draw(module, size=(2, 1), images={(3, 1): heap}, buffers={(3, 0): indexes})
    assert result.color.tolist() == picture


def test_split_samplers_that_are_passed_by_value():
    module = applied("split_samplers", spvmod.load(BY_VALUE))
    module.validate()
    module.apply(passes.Strip(keep_names=True))  # lavapipe does not read OpenCL.DebugInfo
    assert device().draw(module, size=(1, 1), images={"many": TEXTURES[1:]}).color.tolist() == [[[110] * 4]]


@each_build
def test_alpha_test(build):
    source = "void main() { color = vec4(1, 1, 1, gl_FragCoord.x / 4); if (gl_FragCoord.x < 1) return; color.r = 2; }"
    module = applied("alpha_test", built(OUTPUT + source, build, "frag"))
    assert device().draw(module, size=(4, 1)).color[0, :, 0].tolist() == [0, 0, 2, 2]


@each_build
def test_drop_outputs(build, tmp_path):
    source = """layout(location = 0) out vec2 ignored; layout(location = 1) flat out float kept;
    layout(location = 2) out Block { layout(location = 2) flat int n; } block;
    void main() { ignored = vec2(2, 3); block.n = 4; kept = ignored.y * block.n;"""
    fragment = built(
        OUTPUT + "layout(location = 1) flat in float kept; void main() { color = vec4(kept); }", build, "frag"
    )
    fragment.save(tmp_path / "next.spv")
    vertex = applied("drop_outputs", built(source + COVER + "}", build, "vert"), next_stage=tmp_path / "next.spv")
    assert [item.name for item in spvmod.reflect(vertex).entry_point().outputs if item.locations] == ["kept"]
    assert device().draw(fragment, vertex=vertex, size=(1, 1)).color.tolist() == [[[12] * 4]]


@each_build
def test_add_tint(build):
    source = "layout(binding = 0) uniform Frame { float gray; }; void main() { color = vec4(gray); }"
    module = applied("add_tint", built(OUTPUT + source, build, "frag"), block="Frame")
    data = numpy.array([2, 0, 0, 0, 1, 2, 3, 4], "float32")
    assert device().draw(module, size=(1, 1), buffers={"Frame": data}).color.tolist() == [[[2, 4, 6, 8]]]


@each_build
def test_lod_bias(build):
    """Each level of the texture holds its own number, and each way of sampling would choose level 1."""
    source = """layout(binding = 0) uniform sampler2D levels;
    void main() {
        vec2 uv = gl_FragCoord.xy / 4;
        color.r = texture(levels, uv).r;
        color.g = textureOffset(levels, uv / 2, ivec2(1), 1.0).r;
        color.b = textureLod(levels, uv, 1).r;
        color.a = textureGrad(levels, uv, vec2(0.25, 0), vec2(0, 0.25)).r;
    }"""
    images = {"levels": runtime.Image(*[numpy.full((8 >> at, 8 >> at), at, "float32") for at in range(4)])}
    for bias in 0, 1, -1:
        module = applied("lod_bias", built(OUTPUT + source, build, "frag"), bias=bias)
        assert device().draw(module, size=(2, 2), images=images).color[0, 0].tolist() == [1 + bias] * 4


@each_build
def test_buffer_to_address(build):
    source = """layout(binding = 0) buffer B { float v[]; };
    layout(binding = 1) buffer Data { uint count; vec2 pairs[]; } data;
    float last() { return data.pairs[data.pairs.length() - 1].y; }
    void main() { data.pairs[1].y += 10; v[0] = last(); v[1] = atomicAdd(data.count, 1); v[2] = data.count; }"""
    module = applied("buffer_to_address", built(source, build), buffer="data")
    assert spvmod.reflect(module).binding("data").type == "uniform_buffer"
    given = {"address": numpy.array([0, 0, 1, 2, 3, 4], "float32"), "length": 2}
    assert results(module, 3, buffers={"data": given}) == [14, 0, 1]


@each_build
def test_uniform_to_constant(build):
    source = """struct Light { float power; int count; }; layout(binding = 1) uniform Frame { Light light; } frame;
    layout(binding = 0) buffer B { float v[]; };
    float total(Light light) { return light.power * light.count; }
    void main() { v[0] = frame.light.count; v[1] = total(frame.light); }"""
    module = applied("uniform_to_constant", built(source, build), block="frame", member="light.count")
    frame = {"light": {"power": 1.5, "count": 100}}
    assert results(module, 2, buffers={"frame": frame}, spec={"light_count": 4}) == [4, 6]


@each_build
def test_multiview_to_instancing(build):
    extension = "#extension GL_EXT_multiview : require\n"
    vertex = (
        f"layout(location = 0) flat out ivec2 v; void main() {{ {COVER} v = ivec2(gl_InstanceIndex, gl_ViewIndex); }}"
    )
    fragment = OUTPUT + "layout(location = 0) flat in ivec2 v; void main() { color = vec4(v, gl_ViewIndex, 1); }"
    stages = [built(extension + fragment, build, "frag"), built(extension + vertex, build, "vert")]
    wanted = device().draw(stages[0], vertex=stages[1], size=(1, 1), views=3, instances=4, blend="add").color
    assert wanted[:, 0, 0].tolist() == [[6, 4 * view, 4 * view, 4] for view in range(3)]
    for module in stages:
        assert spvmod.Capability.MultiView not in applied("multiview_to_instancing", module, views=3).capabilities
    drawn = device().draw(stages[0], vertex=stages[1], size=(1, 1), layers=3, instances=12, blend="add").color
    assert drawn.tolist() == wanted.tolist()


def test_heat_map():
    source = "void main() { color = vec4(0); for (int i = 0; i < int(gl_FragCoord.x) * 20; i++) color += 0.1; }"
    pictures = [
        device().draw(applied("heat_map", built(OUTPUT + source, build, "frag"), hottest=400), size=(4, 1)).color[0]
        for build in ("plain", "-gVS")
    ]
    assert [pixel[:3].argmax() for pixel in pictures[0]] == [2, 1, 0, 0]
    assert pictures[0].tolist() == pictures[1].tolist()


def wherever_it_applies(name, options=lambda reflection: [{}]):
    def edit(module):
        before = module.to_bytes()
        for each in options(spvmod.reflect(module))[:1]:
            applied(name, module, **each)
        return [name] * (module.to_bytes() != before)

    edit.__name__ = name
    return edit


def free_set(reflection):
    return [{"set": 1 + max((item.set for item in reflection.bindings), default=0)}]


def textured(reflection):
    return free_set(reflection) * any(
        item.type in ("sampled_image", "combined_image_sampler") for item in reflection.bindings
    )


def lone_buffers(reflection):
    slots = [(item.set, item.binding) for item in reflection.bindings]
    buffers = [item for item in reflection.bindings if item.type == "storage_buffer" and not item.dims]
    typed = [item for item in buffers if item.variable.opcode == Op.Variable]
    return [{"buffer": slot} for item in typed if slots.count(slot := (item.set, item.binding)) == 1]


def scalar_uniforms(reflection):
    blocks = [item.variable for item in reflection.bindings if item.type == "uniform_buffer"]
    blocks += [item.variable for item in reflection.push_constants]
    return [
        {"block": variable.display_name, "member": name, "spec_id": 1 << 20}
        for variable in blocks
        for name in scalars_in(variable.resource_type)
        if variable.display_name and variable.opcode == Op.Variable
    ]


def scalars_in(struct):
    for at, part in enumerate(struct.parts):
        if name := struct.member_name(at):
            yield from [f"{name}.{inner}" for inner in scalars_in(part)] if part.is_struct else [name] * part.is_scalar


def only_vertex_and_fragment(reflection):
    return [{}] * all(entry.stage in ("vertex", "fragment") for entry in reflection.entry_points)


EVERYWHERE = [
    wherever_it_applies("lod_bias"),
    wherever_it_applies("buffer_to_address", lone_buffers),
    wherever_it_applies("uniform_to_constant", scalar_uniforms),
    wherever_it_applies("multiview_to_instancing", only_vertex_and_fragment),
    wherever_it_applies("heat_map"),
    wherever_it_applies("flip_y"),
    wherever_it_applies("push_to_uniform", free_set),
    wherever_it_applies("split_samplers", lambda reflection: [{"shift": 1 << 20}]),
    wherever_it_applies("bindless", textured),
    wherever_it_applies("alpha_test"),
    wherever_it_applies("drop_outputs", lambda _: [{"next_stage": support.DATA / "kernels/saxpy.spv"}]),
    wherever_it_applies(
        "add_tint",
        lambda found: [{"block": (item.set, item.binding)} for item in found.bindings if item.type == "uniform_buffer"],
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("edit", EVERYWHERE, ids=lambda edit: edit.__name__)
def test_a_recipe_keeps_every_module_that_it_applies_to_valid(edit):
    applied_to = set()
    for path, binary in real_binaries().items():
        if edit(module := spvmod.load(binary)):
            applied_to.add(path)
            check_valid(module, path)
    assert applied_to >= set(SLANG) or (edit.__name__ == "buffer_to_address" and len(applied_to) > 20)
