"""CheckBounds on buffers and arrays, by what the shader then does on a device."""

import numpy
import pytest
from instrument.kit import after, assembly, f32, faults, kernel, manifest, optimized, run, storage, u32

from spvmod import Capability, passes

BOUNDS = passes.CheckBounds()
AB = storage(a="uint", b="uint")


def test_reads_give_zero_and_writes_and_atomics_are_dropped():
    body = """
        b[i] = a[i + 2] + 100;  // read
        b[8 + i] = atomicAdd(a[i + 1], 0) + 100;  // atomic
        barrier();
        a[i] = 50 + i;  // write
    """
    result = run(kernel(body, AB, size=8), BOUNDS, a=u32([1, 2, 3, 4]), b=u32(16))
    assert faults(result) == [
        ("atomic", "buffer-bounds", 5),
        ("read", "buffer-bounds", 6),
        ("write", "buffer-bounds", 4),
    ]
    assert after(result, "a") == [50, 51, 52, 53]
    assert after(result, "b") == [103, 104, *[100] * 6, 102, 103, 104, *[100] * 5]


def test_a_finding_has_the_line_name_index_length_invocation_and_count():
    declarations = "struct Light { vec4 color; }; layout(binding = 0) buffer Scene { uint n; Light lights[]; } scene;"
    module = kernel("if (i == 5) scene.lights[i + 2].color.y = 1.0;  // here", declarations, size=4)
    (finding,) = run(module, BOUNDS, groups=2, scene=f32(16)).findings
    assert (finding.count, finding.values, finding.function) == (1, {"index": 7, "length": 3}, "main")
    assert "scene.lights" in finding.label
    assert (finding.file[-11:], finding.line) == ("shader.comp", 6)
    assert finding.source_text.endswith("// here")
    assert list(finding.invocation.coordinates.values()) == [5, 0, 0]


def test_a_flood_at_one_line_hides_no_other_and_its_details_are_of_one_invocation():
    body = "for (uint k = 0; k < 50; k++) a[i + 4] = 1;  // flood\nif (i == 9999) b[4] = 1;  // rare"
    result = run(kernel(body, AB, size=64), BOUNDS, groups=256, a=u32(4), b=u32(4))
    assert faults(result) == [("flood", "buffer-bounds", 50 * 64 * 256), ("rare", "buffer-bounds", 1)]
    first = result.findings[0]
    assert first.values["index"] == first.invocation.coordinates["GlobalInvocationId.x"] + 4


def test_negative_indexes_and_byte_offsets_that_wrap():
    body = """
        int local[4] = int[](1, 2, 3, 4);
        a[int(b[0])] = 9;  // negative
        a[b[1]] = 9;  // wraps
        b[2] = local[int(b[0])];  // local
    """
    result = run(kernel(body, AB), BOUNDS, a=u32(4), b=u32([0xFFFFFFFF, 0x40000001, 7]))
    assert faults(result) == [
        ("local", "array-bounds", 1),
        ("negative", "buffer-bounds", 1),
        ("wraps", "buffer-bounds", 1),
    ]
    assert result.findings[0].values["index"] == -1
    assert (after(result, "a"), after(result, "b")[2]) == ([0] * 4, 0)


def test_a_64_bit_index_is_not_cut_to_32():
    body = """
        %wide = OpUConvert %ulong %i
        %index = OpIMul %ulong %wide %big
        %p = OpAccessChain %pWord %a %c0 %index
        OpStore %p %c7
    """
    declarations = "%ulong = OpTypeInt 64 0\n%big = OpConstant %ulong 4294967297"
    result = run(assembly(body, declarations, head="OpCapability Int64", size=2), BOUNDS, a=u32(4))
    assert [(item.count, item.values["index"]) for item in result.findings] == [(1, 2**32 + 1)]
    assert after(result, "a") == [7, 0, 0, 0]


def test_a_negative_8_bit_index_is_outside_an_array_of_256():
    body = """
        %index = OpSConvert %char %i
        %negated = OpSNegate %char %index
        %p = OpAccessChain %pShared %table %negated
        %value = OpLoad %uint %p
        %q = OpAccessChain %pWord %a %c0 %i
        OpStore %q %value
    """
    declarations = """
        %char = OpTypeInt 8 1
        %c256 = OpConstant %uint 256
        %Table = OpTypeArray %uint %c256
        %pTable = OpTypePointer Private %Table
        %pShared = OpTypePointer Private %uint
        %table = OpVariable %pTable Private
    """
    result = run(assembly(body, declarations, head="OpCapability Int8", size=3), BOUNDS, a=u32(3))
    assert faults(result) == [("", "array-bounds", 2)]


def test_fixed_arrays_in_every_storage_class():
    declarations = """
        layout(binding = 0) buffer A { uint inner[2]; uint next; uint seen[]; } a;
        layout(binding = 1) uniform U { uvec4 rows[2]; uvec4 next; } u;
        layout(push_constant) uniform P { uint pushed[2]; uint past; };
        shared uint common_[2];
        uint own[2];
        const uint table[2] = uint[](5, 6);
    """
    body = """
        uint local[2] = uint[](1, 1);
        a.inner[i] = 9;  // member
        common_[i] = 1;  // shared
        own[i] = 1;  // private
        uint sum = local[i];  // local
        sum += table[i];  // constant
        sum += u.rows[i].x;  // uniform
        sum += pushed[i];  // push
        a.seen[i] = sum;
    """
    module = kernel(body, declarations, size=3)
    result = run(module, BOUNDS, a=u32(6), u=u32([10] * 12), push={"pushed": [100, 200], "past": 300})
    tags = ["constant", "local", "member", "private", "push", "shared", "uniform"]
    assert faults(result) == [(tag, "array-bounds", 1) for tag in tags]
    assert after(result, "a") == [9, 9, 0, 116, 217, 0]


def test_each_level_of_a_nested_array_is_checked_and_an_access_counts_once():
    declarations = "layout(binding = 0) buffer A { uint grid[2][3]; } a;"
    result = run(kernel("a.grid[i / 4][i % 4] = i + 1;  // cell", declarations, size=12), BOUNDS, a=u32(6))
    assert faults(result) == [("cell", "array-bounds", 6)]
    assert after(result, "a") == [1, 2, 3, 5, 6, 7]


def test_an_array_inside_a_runtime_array_gives_either_kind():
    declarations = "struct S { uint v[2]; }; layout(binding = 0) buffer A { S items[]; } a;"
    result = run(kernel("a.items[i == 3 ? 9 : 0].v[i % 3] = i + 1;  // x", declarations, size=4), BOUNDS, a=u32(4))
    assert faults(result) == [("x", "array-bounds", 1), ("x", "buffer-bounds", 1)]
    assert after(result, "a") == [1, 2, 0, 0]


@pytest.mark.parametrize("form", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_vectors_and_matrices(form):
    body = """
        vec3 v = vec3(1, 2, 3);
        mat2 m = mat2(1, 2, 3, 4);
        a[i] = (v + a[15])[i];  // extract
        v[i] = 9;  // insert
        a[4 + i] = v.x + v.y + v.z;
        a[8 + i] = m[i][1];  // column
        a[12 + i] = m[0][i + 2 * (i / 3)];  // row
    """
    result = run(form(kernel(body, storage(a="float"), size=4)), BOUNDS, a=f32(16))
    wanted = {"column": 2, "extract": 1, "insert": 1, "row": 2}
    assert faults(result) == [(tag, "array-bounds", count) for tag, count in wanted.items()]
    assert after(result, "a") == [1, 2, 3, 0, 14, 13, 12, 6, 2, 4, 0, 0, 1, 2, 0, 0]


def test_a_struct_that_is_read_out_of_bounds_is_all_zero():
    declarations = "struct S { float x; float y[3]; mat2 m; };\n" + storage(a="S")
    result = run(kernel("a[0] = a[i + 1];  // copy", declarations), BOUNDS, a=f32([1] * 8))
    assert (faults(result), after(result, "a")) == ([("copy", "buffer-bounds", 1)], [0] * 8)


@pytest.mark.parametrize(("length", "count"), [(2, 6), (8, 0)])
def test_a_length_from_a_specialization_constant_is_the_one_that_runs(length, count):
    declarations = "layout(constant_id = 0) const uint N = 4; shared uint table[N + 0];\n" + AB
    body = "table[i] = 1;  // any\nif (i == 0) a[0] = table[i & 3] + table[3];  // within the default"
    result = run(kernel(body, declarations, size=8), BOUNDS, spec={0: length}, a=u32(1))
    assert faults(result) == (
        [("any", "array-bounds", count), ("within the default", "array-bounds", 1)] if count else []
    )


@pytest.mark.parametrize(
    ("type", "wide", "dtype"),
    [("uint8_t", "uint", "uint8"), ("int16_t", "int", "int16"), ("float16_t", "float", "float16")],
)
def test_types_that_may_only_be_stored(type, wide, dtype):
    head = "#extension GL_EXT_shader_8bit_storage : require\n#extension GL_EXT_shader_16bit_storage : require\n"
    body = f"b[i] = {type}({wide}(a[i]) + 1);  // x"
    module = kernel(body, head + storage(a=type, b=type), size=8)
    module.apply(BOUNDS)
    assert not {Capability.Int8, Capability.Int16, Capability.Float16} & set(module.capabilities)
    assert manifest(module).features == ()
    result = run(module, a=numpy.array([5, 6, 7, 8], dtype), b=numpy.zeros(8, dtype))
    assert (faults(result), after(result, "b")) == ([("x", "buffer-bounds", 4)], [6, 7, 8, 9, 1, 1, 1, 1])


def test_an_index_that_is_itself_read_out_of_bounds():
    result = run(kernel("a[b[i]] += 1;  // x", AB), BOUNDS, groups=1, a=u32(2), b=u32([5]))
    assert faults(result) == [("x", "buffer-bounds", 1)] * 2  # the load and the store
    result = run(kernel("a[b[i + 1] + 1] = 4;  // x", AB), BOUNDS, a=u32(2), b=u32([5]))
    assert (faults(result), after(result, "a")) == ([("x", "buffer-bounds", 1)], [0, 4])


@pytest.mark.parametrize("form", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_loop_conditions_and_continue_blocks(form):
    body = """
        uint k = 0, sum = 0;
        while (a[k] != 0) k++;  // header
        for (uint n = 0; n < 5; sum += a[n++]) {}  // continue
        do { k++; } while (a[k] != 0);  // back edge
        b[0] = k; b[1] = sum;
    """
    result = run(form(kernel(body, AB)), BOUNDS, a=u32([1, 2, 3]), b=u32(2))
    assert sorted(item.count for item in result.findings) == [1, 1, 2]
    assert after(result, "b") == [4, 6]
