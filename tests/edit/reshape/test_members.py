"""Changing a struct's members gives the layout that the compiler gives the changed source, and the same results."""

import random

import numpy
import pytest
import support
from edit.reshape.kit import SLANG, built, debug, described_members, each_build, optimized, results

import spvmod
from spvmod import Decoration, EditError, MemoryAnalysis, Op

KINDS = ["float", "vec2", "vec3", "vec4", "double", "mat2", "mat3x2", "mat2x3", "float[3]", "vec3[2]", "mat2x3[2]"]
WHOLE = """
struct S { float a; float b; vec2 c; };
layout(binding = 0) buffer B { float v[]; };
layout(binding = 1) buffer T { float first; S items[2]; float rest[]; } t;
const S fixed_[2] = {S(1.0, 2.5, vec2(3.0)), S(4.0, 5.5, vec2(6.0))};
S make(float x) { return S(x, x + 1.5, vec2(x)); }
void grow(inout float x) { x += 1.0; }
void main() {
    S s = make(10.0);
    grow(s.b);
    t.items[1] = s;
    S back = t.items[1];
    v[0] = back.b; v[1] = fixed_[gl_NumWorkGroups.x].b; v[2] = make(1.0).c.y; v[3] = sign(t.rest.length());
}"""


def type_of(types, name):
    element, _, length = name.rstrip("]").partition("[")
    type = types.get_float(64 if element == "double" else 32)
    if element[-1].isdigit():
        type = types.get_vector(type, int(element[-1]))
    type = types.get_matrix(type, int(element[3])) if element.startswith("mat") else type
    return types.get_array(type, int(length)) if length else type


def nested(members, rule, order):
    """Inner is held by an array in a struct in a block."""
    inner = "".join(f"{type} {name};" for name, type in members)
    source = f"""#extension GL_EXT_scalar_block_layout : require
    struct Inner {{ {inner} }}; struct Middle {{ float x; Inner inner[2]; float y; }};
    layout(binding = 0, {rule}, {order}) {"uniform" if rule == "std140" else "buffer"} B {{ Middle middle; float z; }};
    void main() {{ float read = z; }}"""
    return support.glsl(source, flags=())


def layout_of(members):
    traits = ("name", "offset", "size", "array_stride", "matrix_stride", "row_major")
    return [(*(item.get(name) for name in traits), layout_of(item.get("members", []))) for item in members]


@pytest.mark.parametrize("seed", range(6))
def test_the_layout_is_the_compilers(seed):
    choose = random.Random(seed)
    rule, order = ["std140", "std430", "scalar"][seed % 3], choose.choice(["row_major", "column_major"])
    members = [(f"m{at}", choose.choice(KINDS)) for at in range(4)]
    module = nested(members, rule, order)
    inner = next(type for type in module.types if type.name == "Inner")
    options = {"layout": "scalar"} if rule == "scalar" else {}
    for step in range(3):
        at, kind = choose.randrange(len(members)), choose.choice(KINDS)
        type, oriented = type_of(module.types, kind), {"row_major": order == "row_major", **options}
        if (seed + step) % 3 == 0:
            assert spvmod.add_member(inner, "new", type, index=at, **oriented) == at
            members.insert(at, ("new", kind))
        elif (seed + step) % 3 == 1:
            spvmod.remove_member(inner, members.pop(at)[0], **options)
        else:
            spvmod.retype_member(inner, at, type, **oriented)
            members[at] = members[at][0], kind
    module.validate()
    ours, theirs = (spvmod.reflect(item).to_dict()["bindings"][0] for item in (module, nested(members, rule, order)))
    assert layout_of(ours["members"]) == layout_of(theirs["members"])


def offsets_of(struct):
    return [struct.get_decoration(Decoration.Offset, member=at) for at in range(struct.member_count)]


def test_offsets_of_their_own_stay_while_they_fit():
    source = """layout(push_constant) uniform P {
        layout(offset = 16) float a; float b; float c; layout(offset = 64) float d; };"""
    module = built(source + "float r; void main() { r = a + d; }")
    block, types = module.types.find_push_constant().data_type, module.types
    spvmod.remove_member(block, "b", keep_offsets=True)
    assert offsets_of(block) == [16, 24, 64]
    spvmod.add_member(block, "e", type_of(types, "vec4"), index=2)
    assert offsets_of(block) == [16, 24, 32, 64]
    spvmod.retype_member(block, "e", type_of(types, "mat3"))
    assert offsets_of(block) == [16, 24, 32, 80]
    module.validate()


def run_whole(module):
    return results(module, 4, buffers={"t": numpy.zeros(128, "float32")})


@each_build
@pytest.mark.parametrize("is_optimized", [False, True])
def test_code_follows_added_and_retyped_members(build, is_optimized):
    module = built(WHOLE, build)
    module = optimized(module, "--ssa-rewrite") if is_optimized else module
    types = module.types
    for struct in [type for type in types if type.name == "S"]:
        spvmod.add_member(struct, "added", type_of(types, "mat2x3"), index=0)
    block = types.find_variable("t").data_type
    assert spvmod.add_member(block, "last", types.get_int(32)) == 2
    for struct in [type for type in types if type.name == "S"]:
        spvmod.retype_member(struct, "b", types.get_int(32))
    assert run_whole(module) == [12, 5, 1, 1]
    if build == "-gVS":
        assert described_members(types.find_variable("t")) == ["first", "items", "last", "rest"]
        for composite in [item for item in debug(module, "DebugTypeComposite") if item.arguments[0].string == "S"]:
            members = composite.get_operand("members")
            assert [member.arguments[0].string for member in members] == ["added", "a", "b", "c"]
            assert members[2].get_operand("type").get_operand("name").string == "uint32"


@each_build
def test_only_a_member_that_nothing_reads_is_removed(build):
    module = built(WHOLE.replace("t.items[1] = s;", "").replace("t.items[1]", "s"), build)
    struct = module.function("make").return_type
    before = module.to_bytes()
    with pytest.raises(EditError, match="cannot remove the member 'b'"):
        spvmod.remove_member(struct, "b")
    assert module.to_bytes() == before
    spvmod.remove_member(struct, "a")
    spvmod.remove_member(module.types.find_variable("t").data_type, "first")
    assert run_whole(module) == [12.5, 5.5, 1, 1]


def test_a_read_only_buffer_stays_read_only():
    module = built("layout(binding = 0) readonly buffer B { float a; }; void main() { float x = a; }")
    spvmod.add_member(module.types.find_variable("B").data_type, "b", module.types.get_int(32))
    assert spvmod.reflect(module).binding("B").qualifiers == ("non_writable",)


def test_a_runtime_array_stays_last():
    module = built(WHOLE)
    with pytest.raises(EditError, match="last member"):
        spvmod.add_member(module.types.find_variable("t").data_type, "x", module.types.get_int(32), index=3)


def test_an_access_through_a_device_pointer_promises_no_alignment_that_it_lost():
    source = """#extension GL_EXT_buffer_reference : require
    layout(buffer_reference, buffer_reference_align = 16) buffer R { float a; };
    layout(push_constant) uniform P { R r; }; void main() { r.a = 1; }"""
    module = built(source)
    (store,) = module.instructions(Op.Store)
    spvmod.add_member(MemoryAnalysis.trace(store.pointer).steps[0].container, "x", module.types.get_int(32), index=0)
    assert store.get_parameters("memory_access") == (4,)
    module.validate()


def test_slangs_debug_information_gets_new_offsets_and_indexes():
    module = spvmod.load(next(path for path in SLANG if path.stem == "lit-g2"))
    types = module.types
    selecting = [item for item in debug(module, "DebugValue") if item.get_operand("indexes")]
    before = [item.get_operand("indexes")[0].value for item in selecting]
    spvmod.add_member(next(type for type in types if type.name == "Light"), "kind", types.get_int(32), index=0)
    assert before and [item.get_operand("indexes")[0].value - 1 for item in selecting] == before
    ubo = types.find_variable("ubo")
    spvmod.add_member(ubo.data_type, "time", types.get_float(32), index=1)
    module.validate()
    description = next(user for user in ubo.uses if user.opcode == Op.ExtInst).get_operand("type")
    stated = [member.get_operand("offset").value // 8 for member in description.get_operand("members")]
    assert stated == offsets_of(ubo.data_type) == [0, 64, 80, 96]


@each_build
def test_a_member_at_a_given_offset_moves_nothing(build):
    source = """layout(binding = 0) buffer B { float v[]; };
    layout(push_constant) uniform P { layout(offset = 16) vec3 late; layout(offset = 0) float early; } p;
    void main() { v[0] = p.early + p.late.z; }"""
    module = built(source, build)
    block, word = module.types.find_push_constant().data_type, module.types.get_int(32)
    for offset in 24, 30:
        with pytest.raises(EditError, match="multiple of 4 from 28 on"):
            spvmod.add_member(block, "extra", word, offset=offset)
    assert spvmod.add_member(block, "extra", word, offset=120) == 2
    assert [block.get_decoration(Decoration.Offset, member=at) for at in range(3)] == [16, 0, 120]
    assert results(module, 1, push={"early": 1, "late": (0, 0, 2), "extra": 0}) == [3]
