"""The checks that CheckBounds leaves out, those that it must not, and random kernels against a model."""

import random

import numpy
import pytest
import support
from instrument.kit import after, assembly, checked_lines, faults, kernel, manifest, optimized, run, storage, u32

from spvmod import Op, Target, passes

BOUNDS = passes.CheckBounds()
AB = storage(a="uint", b="uint")


VARIABLE_POINTERS = "OpCapability VariablePointers"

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


def test_an_index_that_the_shader_has_compared_with_the_length_needs_no_check():
    body = """
        if (i < a.length()) a[i] = 1;
        for (int k = 0; k < b.length(); k++) b[k] = 1;
        if (i < a.length()) b[i] = 1;  // another buffer
        if (int(i) < a.length()) a[int(i)] = 1;  // negative
    """
    assert checked_lines(kernel(body, AB), BOUNDS) == ["another buffer", "negative"]


def test_the_specialization_of_a_pipeline_proves_indexes_and_dead_code():
    declarations = "layout(constant_id = 0) const uint N = 1; shared uint t[N];\n" + AB
    body = """
        t[gl_LocalInvocationID.x] = 1;  // local id
        if (N > 8) a[i] = 1;  // large
    """
    for size, wanted in ((None, ["large", "local id"]), (4, ["local id"]), (8, []), (9, ["large"])):
        module = kernel(body, declarations, size=8)
        module.target = Target(specialization=size and {0: bytes([size, 0, 0, 0])})
        assert checked_lines(module, BOUNDS) == wanted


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


def test_the_same_access_again_on_one_line_is_guarded_but_reported_once():
    module = optimized(
        kernel("b[0] = a[i + 5] + a[i + 5];  // twice\nb[1] = a[i + 5];  // again", AB, size=1),
        "--ssa-rewrite",
        "--redundancy-elimination",
    )
    result = run(module, BOUNDS, a=u32([9]), b=u32([7, 7]))
    assert (sorted(faults(result)), after(result, "b")) == (
        [("again", "buffer-bounds", 1), ("twice", "buffer-bounds", 1)],
        [0, 0],
    )


def test_a_shader_with_nothing_to_check_is_left_as_it_is():
    module = kernel("x[i & 3] = 1;", "shared uint x[4];")
    before = module.to_bytes()
    assert (module.apply(BOUNDS), module.to_bytes()) == ([], before)


def test_cooperative_matrices_in_padded_arrays_are_listed_with_the_reason():
    head = "".join(
        f"#extension {name} : require\n" for name in ("GL_KHR_cooperative_matrix", "GL_KHR_memory_scope_semantics")
    )
    body = """
        coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
        coopMatLoad(m, a, i, 8, gl_CooperativeMatrixLayoutRowMajor);
        coopMatStore(m * 2.0, a, i, 8, gl_CooperativeMatrixLayoutRowMajor);
    """
    module = kernel(body, head + "layout(binding = 0, std140) buffer A { float a[]; };", size=32, version=(1, 6))
    notes = module.apply(BOUNDS, validate=True)
    assert [note.instruction.opcode for note in notes] == [Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixStoreKHR]
    assert all("shader.comp:" in str(note) and "has padding" in str(note) for note in notes)
    assert manifest(module).notes == tuple(map(str, notes))


def test_what_cannot_be_checked_gets_a_note():
    declarations = "%Table = OpTypeArray %uint %c4\n%pTable = OpTypePointer Workgroup %Table\n"
    declarations += "%pShared = OpTypePointer Workgroup %uint\n%table = OpVariable %pTable Workgroup"
    body = "%p = OpAccessChain %pShared %table %c0\n%q = OpPtrAccessChain %pShared %p %i\nOpStore %q %c1"
    module = assembly(body, declarations, head=VARIABLE_POINTERS)
    assert ["OpPtrAccessChain" in str(note) for note in module.apply(BOUNDS, validate=True)] == [True]
    assert any("heap" in str(note) for note in support.sample("cases/descriptor-heap").apply(BOUNDS))
    declarations = "#extension GL_NV_cooperative_vector : require\n" + AB
    module = kernel("coopvecNV<float, 4> v; coopVecLoadNV(v, a, 0);", declarations, version=(1, 6))
    assert ["OpCooperativeVectorLoadNV" in str(note) for note in module.apply(BOUNDS, validate=True)] == [True]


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
