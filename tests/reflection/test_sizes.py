"""Shared memory in any order, and the sizes of the grammar's newer types."""

import random
from itertools import permutations

from support import glsl

import spvmod
from spvmod.reflection import c_header

# The size and the std430 alignment of each.
TYPES = {"float": (4, 4), "vec2": (8, 8), "vec3": (12, 16), "vec4": (16, 16), "dvec3": (24, 32), "float[5]": (20, 4)}


def with_shared(types):
    declarations = " ".join(f"shared {type} v{at};" for at, type in enumerate(types))
    uses = " ".join(f"v{at} = v{at};" for at in range(len(types)))
    return glsl(f"{declarations} void main() {{ {uses} }}")


def end_of(types):
    end = 0
    for size, alignment in map(TYPES.get, types):
        end += -end % alignment + size
    return end


def test_no_order_of_shared_memory_passes_the_bound():
    for types, expected in (
        (["vec4", "vec4", "float"], (36, 48)),
        (["vec3"], (12, 12)),
        (["float"] * 9 + ["vec4"], (64, 64)),
    ):
        entry = spvmod.reflect(with_shared(types)).entry_point()
        assert (entry.shared_memory_size, entry.shared_memory_bound) == expected
    chooser = random.Random(1)
    for count in (2, 3, 5, 6):
        types = chooser.choices(list(TYPES), k=count)
        bound = spvmod.reflect(with_shared(types)).entry_point().shared_memory_bound
        assert 0 <= bound - max(map(end_of, permutations(types))) < 32 * count, types


def test_long_vectors_have_their_length_and_size():
    module = glsl("""
        #extension GL_EXT_long_vector : require
        layout(constant_id = 0) const uint N = 6;
        layout(binding = 0) buffer B { vector<float, 8> fixed_length; vector<float, N> chosen; } b;
        shared vector<float, N> s;
        void main() { s = b.chosen; b.fixed_length[5] = s[1]; }""")
    reflection = spvmod.reflect(module, spec={0: 7})
    members = [(item.type_name, item.components, item.size) for item in reflection.bindings[0].members]
    assert members == [("float32x8", 8, 32), ("float32x7", 7, 28)]
    assert (reflection.problems, reflection.entry_point().shared_memory_size) == ((), 28)
    layout = reflection.bindings[0].layout
    assert (layout.offset_of("chosen[6]"), layout.dtype()["chosen"].shape) == (56, (7,))
    assert [(span.offset, span.size) for span in reflection.entry_point().byte_ranges] == [(32, 28), (20, 4)]
    assert "float chosen[7];" in c_header(reflection)


def test_small_floats_tensors_and_cooperative_types():
    module = glsl(
        """
        #extension GL_EXT_bfloat16 : require
        #extension GL_EXT_float_e4m3 : require
        #extension GL_ARM_tensors : require
        #extension GL_NV_cooperative_vector : require
        layout(binding = 0) buffer B { bf16vec2 b; floate4m3_t e[4]; float f[]; };
        layout(binding = 1) uniform tensorARM<float, 2> t;
        void main() {
            coopvecNV<float, 8> v; coopVecLoadNV(v, f, 0); f[0] = v[1] + tensorSizeARM(t, 0) + float(b.x);
        }""",
        version=(1, 6),
    )
    reflection = spvmod.reflect(module)
    buffer, tensor = reflection.bindings
    assert (reflection.problems, tensor.type, tensor.access) == ((), "tensor", ("query",))
    assert [(item.size, item.scalar_size) for item in buffer.members] == [(4, 2), (4, 1), (0, 4)]
    assert "uint16_t b[2];" in c_header(reflection) and "uint8_t e[4];" in c_header(reflection)
