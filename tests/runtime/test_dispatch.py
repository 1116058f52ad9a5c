"""Buffers, push constants, specialization constants and entry points, on a real driver."""

import numpy
import pytest
from support import DATA, compiled, glsl, known, sample

import spvmod
from spvmod import Op, runtime

DOUBLE = """
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float v[]; } data;
void main() { data.v[gl_GlobalInvocationID.x] *= 2.0; }
"""


def floats(*values):
    return numpy.array(values, "float32")


def test_result_keeps_keys_dtypes_and_shapes_and_the_callers_arrays_stay():
    x = numpy.arange(256, dtype="float32").reshape(16, 16)
    y = numpy.ones((16, 16), ">f4")
    result = runtime.dispatch(sample("kernels/saxpy"), buffers={"x": x.T, (0, 1): y}, push={"a": 2})
    assert list(result.buffers) == ["x", (0, 1)]
    assert result.buffers[0, 1].dtype == y.dtype
    assert numpy.array_equal(result.buffers[0, 1], 2 * x.T + 1)
    assert numpy.array_equal(result.buffers["x"], x.T)
    assert (y == 1).all()
    assert (list(result.findings), list(result.prints), result.records, result.notes) == ([], [], b"", [])
    assert result.device and 0 < result.seconds < 60


def test_every_kind_of_source(tmp_path):
    module = glsl(DOUBLE)
    (tmp_path / "a.comp").write_text("#version 460" + DOUBLE)
    (tmp_path / "a.glsl").write_text("#version 460" + DOUBLE)
    (tmp_path / "a.spvasm").write_text(module.disassemble())
    (tmp_path / "a.comp.spv").write_bytes(module.to_bytes(byte_order="big"))
    for source in (module, compiled(DOUBLE, version=(1, 0)), str(tmp_path / "a.comp"), *sorted(tmp_path.iterdir())[1:]):
        assert runtime.dispatch(source, buffers={"data": floats(1, 2, 3, 4)}).buffers["data"].tolist() == [2, 4, 6, 8]


def test_passes_edit_a_copy_and_their_notes_come_back():
    def triple(module):
        module.instructions(Op.FMul)[0].operand_2 = module.types.get_constant(module.types.get_float(32), 3.0)
        yield spvmod.Note("tripled")

    module = glsl(DOUBLE)
    before = module.to_bytes()
    result = runtime.dispatch(module, passes=[triple], buffers={"Data": [1, 2, 3, 4]})
    assert result.buffers["Data"].tolist() == [3, 6, 9, 12]
    assert list(map(str, result.notes)) == ["tripled"]
    assert module.to_bytes() == before


def test_each_repeat_starts_from_the_same_contents():
    result = runtime.dispatch(glsl(DOUBLE), buffers={"data": numpy.ones(8, "float32")}, groups=2, repeat=5)
    assert result.buffers["data"].tolist() == [2] * 8


def test_array_length_is_exact_and_sets_may_have_gaps():
    module = glsl("""
        layout(set = 5, binding = 9) buffer Data { uint count; uint v[]; } data;
        void main() { data.count = data.v.length(); }""")
    assert runtime.dispatch(module, buffers={"data": numpy.zeros(14, "uint32")}).buffers["data"][0] == 13
    assert runtime.dispatch(module, buffers={"data": {"v": range(5)}}).buffers["data"]["count"] == 5


def test_groups_in_three_dimensions():
    module = glsl("layout(binding = 0) buffer Data { uvec3 size; }; void main() { size = gl_NumWorkGroups; }")
    assert runtime.dispatch(module, buffers={"size": [0, 0, 0]}, groups=(2, 3, 4)).buffers["size"].tolist() == [2, 3, 4]


def test_one_array_given_for_two_bindings_makes_two_buffers():
    ones = numpy.ones(256, "float32")
    after = runtime.dispatch(sample("kernels/saxpy"), buffers={"x": ones, "y": ones}, push={"a": 2.0}).buffers
    assert (after["x"][0], after["y"][0]) == (1, 3)


def test_push_constants_nested_with_vectors_matrices_and_arrays():
    module = glsl("""
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        struct Light { vec3 color; int kind; };
        layout(push_constant) uniform Push {
            layout(offset = 16) Light lights[2];
            mat2x3 columns; layout(row_major) mat3x2 rows; float16_t small; int8_t tiny; bool flag; uint spare;
        } p;
        layout(binding = 0) buffer Out { float v[]; };
        void main() {
            v[0] = p.lights[1].color.z; v[1] = p.lights[1].kind; v[2] = p.columns[1][2]; v[3] = p.rows[2][0];
            v[4] = p.small; v[5] = p.tiny; v[6] = p.flag ? 1 : 0; v[7] = p.lights[0].color.y;
        }""")
    push = {
        "lights": [{"color": (1, 2, 3), "kind": 4}, {"color": numpy.array([5.0, 6, 7]), "kind": -8}],
        "columns": [[10, 11, 12], [13, 14, 15]],
        "rows": numpy.arange(20, 26).reshape(3, 2),
        "small": 1.5,
        "tiny": numpy.int64(-3),
        "flag": True,
    }
    result = runtime.dispatch(module, buffers={"v": numpy.zeros(8, "float32")}, push=push)
    assert result.buffers["v"].tolist() == [7, -8, 15, 24, 1.5, -3, 1, 2]
    assert list(result.buffers) == ["v"]


def test_uniform_block_by_member_by_dtype_and_as_bytes():
    module = glsl("""
        layout(binding = 0) uniform Params { float weights[3]; vec3 shift; } params;
        layout(binding = 1) buffer Out { float sum; } dst;
        void main() { dst.sum = params.weights[2] + params.shift.y; }""")
    record = numpy.zeros((), spvmod.reflect(module).binding("params").layout.dtype())
    record["weights"]["value"][2], record["shift"][1] = 3, 20
    for params in ({"weights": [1, 2, 3], "shift": [10, 20, 30]}, record, record.tobytes()):
        assert runtime.dispatch(module, buffers={"params": params, "dst": {}}).buffers["dst"] == {"sum": 23}


def test_padded_elements_are_spread_out_and_gathered_again():
    module = glsl("layout(binding = 0) buffer Points { vec3 v[]; } points; void main() { points.v[3] = points.v[1]; }")
    packed, padded = numpy.arange(12, dtype="float32").reshape(4, 3), numpy.arange(16, dtype="float32").reshape(4, 4)
    assert runtime.dispatch(module, buffers={"points": packed}).buffers["points"][3].tolist() == [3, 4, 5]
    assert runtime.dispatch(module, buffers={"points": padded}).buffers["points"][3].tolist() == [4, 5, 6, 15]


def test_runtime_array_of_structs():
    module = glsl("""
        struct Body { vec3 place; float mass; uint id; };
        layout(binding = 0) buffer World { uint count; Body bodies[]; } world;
        void main() { world.count = world.bodies.length(); world.bodies[1].mass += world.bodies[0].place.z; }""")
    after = runtime.dispatch(module, buffers={"world": {"bodies": [{"place": [1, 2, 3]}, {"mass": 4}]}}).buffers[
        "world"
    ]
    assert (after["count"], after["bodies"][1]["mass"], after["bodies"][0]["place"].tolist()) == (2, 7, [1, 2, 3])
    records = numpy.zeros((), spvmod.reflect(module).binding("world").layout.dtype(3))["bodies"]
    records["place"] = 5
    after = runtime.dispatch(module, buffers={"world": {"bodies": records}}).buffers["world"]
    assert (after["count"], after["bodies"]["mass"].tolist()) == (3, [0, 5, 0])


@pytest.mark.parametrize("length", ["3", ""])
def test_descriptor_arrays_fixed_and_unbounded(length):
    module = glsl(f"""
        #extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 3) in;
        layout(binding = 0) buffer Bank {{ uint v[]; }} banks[{length}];
        layout(binding = 1) uniform Scale {{ uint by; }} scales[2];
        void main() {{
            uint i = gl_LocalInvocationIndex;
            banks[nonuniformEXT(i)].v[0] = (i + 1) * scales[1].by;
        }}""")
    banks = [numpy.zeros(size, "uint32") for size in (1, 2, 3)]
    after = runtime.dispatch(module, buffers={"banks": banks, "scales": [{"by": 1}, {"by": 10}]}).buffers["banks"]
    assert [bank.tolist() for bank in after] == [[10], [20, 0], [30, 0, 0]]


def test_aliases_share_one_buffer():
    module = glsl("""
        layout(binding = 0) buffer Floats { float v[]; } floats;
        layout(binding = 0) buffer Bits { uvec2 v[]; } bits;
        void main() { floats.v[2] = float(bits.v[0].y >> 23); }""")
    assert runtime.dispatch(module, buffers={"bits": floats(0, 1, 0)}).buffers["bits"].tolist() == [0, 1, 127]


def test_unused_bindings_need_no_value_and_come_back_unchanged():
    module = glsl("""
        layout(binding = 0) buffer Data { uint v; } data;
        layout(binding = 1) buffer Spare { uint v; } spare;
        layout(binding = 2) uniform sampler2D picture;
        layout(push_constant) uniform Push { uint n; };
        void main() { data.v = 1; }""")
    assert runtime.dispatch(module, buffers={"data": 0}).buffers == {"data": 1}
    assert runtime.dispatch(module, buffers={"data": 0, "spare": 7}, push={"n": 1}).buffers == {"data": 1, "spare": 7}


def test_specialization_constants_of_every_width_by_id_and_name():
    module = sample("cases/spec-constant-widths")
    spec = {1: -100, "SMALL": -2000, "HALF": 0.25, 4: -(2**40), "WIDE": 1e100, "TOP": numpy.uint32(7)}
    after = runtime.dispatch(module, buffers={"dst": {}}, spec=spec).buffers["dst"]
    assert after == {"d": 1e100, "l": -(2**40), "f": 0.25, "i": -2100, "u": 7}
    assert not any(runtime.dispatch(module, buffers={"dst": {}}, spec={"FLAG": False}).buffers["dst"].values())


def test_specialization_sets_the_local_size():
    result = runtime.dispatch(
        DATA / "cases/local-size-id.spv", buffers={"dst": numpy.zeros(300, "uint32")}, spec={7: 5}
    )
    assert result.buffers["dst"].sum() == 16 * 5 * 3


def test_entry_points_take_only_their_own_inputs():
    module = sample("cases/multi-entry-resources")
    with pytest.raises(spvmod.UsageError, match=r"several compute entry points.*fill.*scale"):
        runtime.dispatch(module)
    with pytest.raises(spvmod.UsageError, match=r"bufB.*which the shader uses") as caught:
        runtime.dispatch(module, entry="scale")
    assert "pcA" not in str(caught.value)


def test_recorded_runs_of_the_samples():
    for run in known("cases/switch-64-bit")["facts"]["runs"]:
        after = runtime.dispatch(sample("cases/switch-64-bit"), buffers={"io": {0: run["key"]}}).buffers["io"]
        assert after["1"] == run["result"]
    run = known("cases/loop-header-access")["facts"]["runs"][0]
    after = runtime.dispatch(sample("cases/loop-header-access"), buffers={"data": run["before"]}).buffers["data"]
    assert after.tolist() == run["after"]


def test_hlsl_reflection_extensions_are_not_asked_of_the_device():
    from spvmod.runtime.execute.shaders import driver_code

    module = glsl(DOUBLE)
    spvmod.passes.InjectUserType(types={"data": "rwstructuredbuffer:<float>"})(module)
    assert "SPV_GOOGLE_user_type" in module.extensions
    assert runtime.dispatch(module, buffers={"data": [1, 2, 3, 4]}).buffers["data"].tolist() == [2, 4, 6, 8]
    assert b"GOOGLE" not in driver_code(module)


def test_structs_nested_as_deep_as_the_rules_allow():
    structs = "struct S0 { uint v; };" + "".join(f"struct S{k} {{ S{k - 1} s; }};" for k in range(1, 254))
    module = glsl(
        f"{structs} layout(binding = 0) buffer Data {{ S253 s; }} data; void main() {{ data{'.s' * 254}.v++; }}"
    )
    value = {"v": 4}
    for _ in range(254):
        value = {"s": value}
    after = runtime.dispatch(module, buffers={"data": value}).buffers["data"]
    for _ in range(254):
        after = after["s"]
    assert after == {"v": 5}
