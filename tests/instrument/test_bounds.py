"""CheckBounds on buffers, arrays and descriptors, by what the shader then does on a device."""

import random

import numpy
import pytest
import support
from instrument.kit import after, assembly, checked_lines, f32, faults, kernel, manifest, optimized, run, storage, u32

from spvmod import Capability, ControlFlow, Decoration, Op, passes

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


# Descriptor arrays


@pytest.mark.parametrize("length", ["2", ""], ids=["bounded", "unbounded"])
def test_descriptor_arrays_of_buffers(length):
    declarations = f"layout(binding = 0) buffer Bank {{ uint v[]; }} banks[{length}];\nlayout(binding = 1) buffer B {{ uint b[]; }};"
    body = """
        uint which = i + b[8];
        for (uint k = 0; k < 4; k++) {
            which = k + b[8];
            b[k] = banks[nonuniformEXT(which)].v[2] + 10;  // read
            banks[nonuniformEXT(which)].v[0] = 7 + k;  // write
            b[4 + k] = banks[nonuniformEXT(which)].v.length();  // length
        }
    """
    result = run(kernel(body, declarations), BOUNDS, banks=[u32([1, 2]), u32([3, 4, 5])], b=u32(9))
    assert faults(result) == [
        ("length", "descriptor-index", 2),
        ("read", "buffer-bounds", 1),
        ("read", "descriptor-index", 2),
        ("write", "descriptor-index", 2),
    ]
    assert after(result, "banks") == [[7, 2], [8, 4, 5]]
    assert after(result, "b") == [10, 15, 10, 10, 2, 3, 0, 0, 0]


IMAGES = """
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D sheets[4];
layout(binding = 1, r32ui) uniform uimage2D marks[];
layout(binding = 2) uniform texture2D plain[3];
layout(binding = 3) uniform sampler filters[2];
layout(location = 0) flat in int n;
layout(location = 0) out vec4 color;
vec4 through(sampler2D sheet) { return textureLod(sheet, vec2(0), 0); }  // parameter
void main() {
    color = texture(sheets[nonuniformEXT(n)], vec2(0));  // implicit
    color += texelFetch(sheets[nonuniformEXT(n)], ivec2(0), 0);  // fetch
    color.xy += textureSize(sheets[n], 0);  // query
    imageStore(marks[nonuniformEXT(n)], ivec2(0), uvec4(1));  // store
    imageAtomicAdd(marks[nonuniformEXT(n)], ivec2(0), 1);  // atomic
    color += textureLod(sampler2D(plain[n], filters[n]), vec2(0), 0);  // pair
    color += through(sheets[n]);
}
"""


def test_every_use_of_an_image_from_an_array_is_checked():
    module = support.glsl(IMAGES, "frag")
    wanted = ["atomic", "fetch", "implicit", "pair", "pair", "parameter", "query", "store"]
    assert checked_lines(module, BOUNDS) == wanted
    assert {site.kind for site in manifest(module).sites} == {"descriptor-index"}
    assert [(item.set, item.binding) for item in manifest(module).descriptor_counts] == [(0, 1)]


def test_implicit_lod_sampling_is_clamped_and_not_made_conditional():
    module = support.glsl(IMAGES, "frag")
    (sample,), (fetch,) = module.instructions(Op.ImageSampleImplicitLod), module.instructions(Op.ImageFetch)
    chain = sample.sampled_image.pointer
    module.apply(BOUNDS)
    flow, (end,) = ControlFlow(sample.function), sample.function.instructions(Op.Return)
    assert flow.dominates(sample, end)
    assert not flow.dominates(fetch, end)
    assert chain.indexes[0].opcode == Op.Select
    assert chain.indexes[0].has_decoration(Decoration.NonUniform)
    assert fetch.image.has_decoration(Decoration.NonUniform)


# Pointers that travel

VARIABLE_POINTERS = "OpCapability VariablePointers"


def test_a_pointer_passed_through_two_calls():
    functions = """
        %outer = OpFunction %void None %takes
        %p1 = OpFunctionParameter %pWord
        %l1 = OpLabel
        %r1 = OpFunctionCall %void %inner %p1
        OpReturn
        OpFunctionEnd
        %inner = OpFunction %void None %takes
        %p2 = OpFunctionParameter %pWord
        %l2 = OpLabel
        %old = OpLoad %uint %p2
        %new = OpIAdd %uint %old %c1
        OpStore %p2 %new
        OpReturn
        OpFunctionEnd
    """
    body = """
        %p = OpAccessChain %pWord %a %c0 %i
        %x = OpFunctionCall %void %outer %p
        %q = OpAccessChain %pWord %b %c0 %i
        %y = OpFunctionCall %void %inner %q
    """
    module = assembly(body, "%takes = OpTypeFunction %void %pWord", functions, VARIABLE_POINTERS, size=3)
    result = run(module, BOUNDS, a=u32([5, 6]), b=u32([1, 2, 3]))
    assert [(item.count, item.values) for item in result.findings] == [(1, {"index": 2, "length": 2})] * 2
    assert (after(result, "a"), after(result, "b")) == ([6, 7], [2, 3, 4])


def test_an_array_parameter_that_the_callee_indexes():
    declarations = AB + "void put(inout uint v[2], uint k) {\nv[k] = 9;  // callee\n}"
    result = run(
        kernel("uint v[2] = uint[](1, 2); put(v, i); a[i] = v[0] + v[1];", declarations, size=3), BOUNDS, a=u32(3)
    )
    assert (faults(result), after(result, "a")) == ([("callee", "array-bounds", 1)], [11, 10, 3])


def test_a_whole_buffer_as_a_parameter():
    functions = """
        %put = OpFunction %void None %takes
        %block = OpFunctionParameter %pBlock
        %k = OpFunctionParameter %uint
        %l1 = OpLabel
        %p = OpAccessChain %pWord %block %c0 %k
        OpStore %p %c7
        OpReturn
        OpFunctionEnd
    """
    body = "%x = OpFunctionCall %void %put %a %i\n%y = OpFunctionCall %void %put %b %i"
    module = assembly(body, "%takes = OpTypeFunction %void %pBlock %uint", functions, VARIABLE_POINTERS, size=4)
    result = run(module, BOUNDS, a=u32(1), b=u32(3))
    assert (faults(result), after(result, "a"), after(result, "b")) == ([("", "buffer-bounds", 4)], [7], [7, 7, 7])


CHOICES = {
    "select": "%chosen = OpSelect %pWord %low %p %q",
    "phi": """
        OpSelectionMerge %done None
        OpBranchConditional %low %then %done
        %then = OpLabel
        OpBranch %done
        %done = OpLabel
        %chosen = OpPhi %pWord %p %then %q %entry
    """,
}


@pytest.mark.parametrize("choice", CHOICES)
def test_of_two_variable_pointers_only_the_chosen_one_counts_and_its_write_is_dropped(choice):
    body = f"""
        %p = OpAccessChain %pWord %a %c0 %i
        %q = OpAccessChain %pWord %b %c0 %i
        %low = OpULessThan %bool %i %c2
        {CHOICES[choice]}
        OpStore %chosen %c7
    """
    result = run(assembly(body, head=VARIABLE_POINTERS, size=4), BOUNDS, a=u32(2), b=u32(3))
    assert (after(result, "a"), after(result, "b")) == ([7, 7], [0, 0, 7])
    assert faults(result) == [("", "buffer-bounds", 1)]


# What is left out


def test_checks_that_are_provably_true_are_dropped():
    body = """
        uint t[8];
        t[7] = 1;
        t[i & 7] = 1;
        t[i % 8] = 1;
        t[i >> 29] = 1;
        t[(i & 3) + 4] = 1;
        t[(i & 3) * 2 + 1] = 1;
        t[(i & 63) / 8] = 1;
        for (uint k = 0; k < 8; k++) t[k] += k;
        if (i < 8) t[i] = 2;
        a[0] = t[i & 7];  // the buffer may be empty
    """
    assert checked_lines(optimized(kernel(body, AB), "--ssa-rewrite"), BOUNDS) == ["the buffer may be empty"]


NEARLY = {
    "t[i & 8] = 1;": 8,
    "t[i % 9] = 1;": 1,
    "t[(i << 28) >> 28] = 1;": 8,
    "t[(i & 3) + 5] = 1;": 4,
    "t[(i & 7) - 1] = 1;": 2,
    "t[(i & 7) | 8] = 1;": 16,
    "t[(i & 4) << 1] = 1;": 8,
    "t[int(i << 28) >> 29] = 1;": 8,
    "t[((i & 1) + 0xFFFFFFFFu) / 2] = 1;": 8,
    "t[(i & 1) * 0x80000000u * 3] = 1;": 8,
    "t[i % (b[0] + 9)] = 1;": 1,
    "if (i <= 8) t[i] = 1;": 1,
    "if (i < 9) t[i] = 1;": 1,
    "if (i < 8) t[i + 1] = 1;": 1,
    "if (i < 8) t[0] = 2; else t[i] = 1;": 8,
    "if (i < 8) t[0] = 2; t[i] = 1;": 8,
    "if (i < 8 || b[0] == 0) t[i] = 1;": 8,
    "if (8 < i) t[i] = 1;": 7,
    "{ int s = int(i) - 2; if (s < 8) t[s] = 1; }": 2,
    "for (uint k = 0; k <= 8; k++) t[k] = 1;": 16,
    "for (int k = -1; k < 8; k++) t[k] = 1;": 16,
    "for (int k = 7; k < 8 && k > -2; k--) t[k] = 1;": 16,
    "{ uint k = 0; while (k < 8) k++; t[k] = 1; }": 16,
    "{ uint k = 0; while (k < 8) { k++; t[k] = 1; } }": 16,
    "{ uint k = i; do { t[k] = 1; k += 8; } while (k < 8); }": 8,
    "t[gl_LocalInvocationID.x] = 1;": 8,
    "t[min(i, 8)] = 1;": 8,
    "t[min(int(i) - 1, 7)] = 1;": 1,
    "t[i > 3 ? 8 : 0] = 1;": 12,
}


@pytest.mark.parametrize("flags", [(), ("--ssa-rewrite",)], ids=["plain", "ssa"])
def test_checks_that_are_nearly_provable_stay(flags):
    body = "uint t[8];\n" + "".join(f"{line}  // {line}\n" for line in NEARLY) + "a[0] = t[0];"
    module = kernel(body, AB, size=16)
    result = run(optimized(module, *flags) if flags else module, BOUNDS, a=u32(1), b=u32(1))
    assert {tag: count for tag, _, count in faults(result)} == NEARLY


def test_a_comparison_is_not_repeated():
    module = optimized(kernel("a[i] += 1; a[i] *= 3; if (i > 2) a[i] -= 1;", AB), "--ssa-rewrite")
    module.apply(BOUNDS)
    main = module.function("main")
    assert (len(main.instructions(Op.ArrayLength)), len(main.instructions(Op.ULessThan))) == (1, 1)


def test_a_shader_with_nothing_to_check_is_left_as_it_is():
    module = kernel("x = 1;", "layout(binding = 0) buffer A { uint x; };")
    before = module.to_bytes()
    assert (module.apply(BOUNDS), module.to_bytes()) == ([], before)


def test_cooperative_matrix_loads_are_listed_with_the_reason():
    head = "".join(
        f"#extension {name} : require\n" for name in ("GL_KHR_cooperative_matrix", "GL_KHR_memory_scope_semantics")
    )
    body = """
        coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
        coopMatLoad(m, a, i, 8, gl_CooperativeMatrixLayoutRowMajor);
        coopMatStore(m * 2.0, a, i, 8, gl_CooperativeMatrixLayoutRowMajor);
    """
    module = kernel(body, head + storage(a="float"), size=32, version=(1, 6))
    notes = module.apply(BOUNDS, validate=True)
    assert [note.instruction.opcode for note in notes] == [Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixStoreKHR]
    assert all("shader.comp:" in str(note) and "only the start" in str(note) for note in notes)
    assert manifest(module).notes == tuple(map(str, notes))


def test_pointer_arithmetic_and_heaps_are_listed_as_unchecked():
    body = "%p = OpAccessChain %pWord %a %c0 %c0\n%q = OpPtrAccessChain %pWord %p %i\nOpStore %q %c1"
    module = assembly(body, head=VARIABLE_POINTERS, decorations="OpDecorate %pWord ArrayStride 4")
    assert ["OpPtrAccessChain" in str(note) for note in module.apply(BOUNDS, validate=True)] == [True]
    assert any("heap" in str(note) for note in support.sample("cases/descriptor-heap").apply(BOUNDS))


# Against a model


def random_index(rng, depth=3):
    """A uint expression of `i` and `k` that means the same in GLSL and, with NumPy's uint32, in Python."""
    if not depth or rng.random() < 0.2:
        return rng.choice(["i", "k", "i"])
    operator = rng.choice(["+", "-", "*", "&", "|", "^", "%", "/", ">>", "<<", "+", "&", "%"])
    right = rng.choice([1, 2, 3] if operator in ("<<", ">>") else [1, 2, 3, 5, 7, 8, 15])
    if operator in "+^&" and rng.random() < 0.3:
        right = random_index(rng, depth - 1)
    return f"({random_index(rng, depth - 1)} {operator} {right})"


@pytest.mark.parametrize("seed", range(8))
def test_random_kernels_do_what_a_model_does(seed):
    rng = random.Random(seed)
    size, rounds = 16, 3
    lengths = {"a": rng.randint(1, 20), "t": rng.choice([4, 7, 8, 9, 16]), "b": rng.randint(1, 20)}
    i, k = (grid.astype("uint32") for grid in numpy.meshgrid(range(size), range(rounds)))
    source = {name: numpy.arange(1, lengths[name] + 1, dtype="uint32") * 3 for name in "at"}
    lines, wanted, sums, hits = [], [], numpy.zeros(size, "uint32"), numpy.zeros(lengths["b"], "uint32")
    for number in range(14):
        name, text, limit = rng.choice("attb"), random_index(rng), rng.choice([None, None, 4, 8, 9])
        index = eval(text.replace("/", "//"), {"i": i, "k": k})
        runs = index < (limit or 2**32)
        inside = runs & (index < lengths[name])
        action = "atomicAdd(b[x], 1);" if name == "b" else f"sum += {name}[x];"
        lines.append(f"{{ uint x = {text}; {f'if (x < {limit})' if limit else ''} {action} }}  // {number:02}")
        if name == "b":
            numpy.add.at(hits, index[inside], 1)
        else:
            sums += numpy.where(inside, source[name][numpy.where(inside, index, 0)], 0).sum(axis=0, dtype="uint32")
        if outside := int((runs & ~inside).sum()):
            wanted.append((f"{number:02}", "array-bounds" if name == "t" else "buffer-bounds", outside))
    table = f"uint t[] = uint[]({', '.join(map(str, source['t']))}), sum = 0;"
    body = "\n".join([table, f"for (uint k = 0; k < {rounds}; k++) {{", *lines, "}", "sums[i] = sum;"])
    module = kernel(body, storage(a="uint", b="uint", sums="uint"), size=size, version=(1, seed % 7))
    module = optimized(module, "--ssa-rewrite") if seed % 4 else module
    result = run(module, BOUNDS, a=source["a"], b=u32(lengths["b"]), sums=u32(size))
    assert faults(result) == wanted
    assert (after(result, "sums"), after(result, "b")) == (sums.tolist(), hits.tolist())
