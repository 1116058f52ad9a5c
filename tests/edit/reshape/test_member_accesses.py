"""Replacing one member of a block, judged by what the kernel then computes."""

import numpy
import pytest
from edit.reshape.kit import built, device, each_build, optimized, results

import spvmod
from spvmod import Op

NESTED = """
struct Item { float own; vec2 pair; };
layout(binding = 0) buffer B { float v[]; };
layout(binding = 1) buffer Data { float first; Item items[2]; float rest[]; } data;
float sum(Item item) { return item.own + item.pair.y; }
"""
DATA = numpy.arange(12, dtype="float32")


@each_build
@pytest.mark.parametrize("flags", [(), ("-O",)])
def test_reads_of_the_member_and_of_what_holds_it(build, flags):
    code = """void main() {
        uint one = gl_NumWorkGroups.x; Item all[2] = data.items;
        v[0] = data.items[one].pair.y; v[1] = sum(data.items[one]); v[2] = sum(all[one - 1]); v[3] = data.items[1].own;
    }"""
    module = optimized(built(NESTED + code, build), *flags)

    def load(b, indexes):
        return b.composite_construct(-1.0, b.f_mul(b.f_add(b.convert(indexes[0], b.types.get_float(32)), 1), 100))

    spvmod.replace_member(module.types.find_variable("data"), "items.pair", load=load)
    assert results(module, 4, buffers={"data": DATA}) == [200, 206, 102, 6]


@each_build
def test_a_store_of_the_whole_leaves_the_member_to_the_hook(build):
    module = built(NESTED + "void main() { data.items = Item[](Item(20, vec2(21)), Item(30, vec2(31))); }", build)
    data, output = map(module.types.find_variable, ("data", "B"))
    with pytest.raises(spvmod.EditError, match="needs a `store` hook"):
        spvmod.replace_member(data, [1, "own"], load=lambda b, _: 0)
    spvmod.replace_member(data, [1, "own"], pointer=lambda b, indexes: b.access_chain(output, 0, *indexes))
    found = device().dispatch(module, buffers={"data": DATA, "B": numpy.zeros(2, "float32")}).buffers
    assert found["B"].tolist() == [20, 30]
    assert found["data"][2:10].tolist() == [2, 3, 21, 21, 6, 7, 31, 31]


def test_a_runtime_array_and_its_length():
    module = built(NESTED + "void main() { v[0] = data.rest[1] + data.rest.length() + data.items[0].own; }")
    data = module.types.find_variable("data")
    spvmod.replace_member(data, "rest", load=lambda b, at: b.i_mul(at[0], 100), length=lambda b, _: 50)
    spvmod.remove_member(data.data_type, "rest")
    assert results(module, 1, buffers={"data": DATA[:10]}) == [152]


def test_a_hook_may_use_the_member_itself():
    module = built(NESTED + "void main() { v[0] = data.first; }")
    data = module.types.find_variable("data")
    spvmod.replace_member(data, 0, load=lambda b, _: b.f_add(b.load(b.access_chain(data, 0)), 5))
    assert results(module, 1, buffers={"data": DATA + 1}) == [6]
    assert len(module.instructions(Op.Load)) == 1


@pytest.mark.parametrize(
    ("member", "message"), [("items.none", "has no member 'none'"), ("first.x", "float32 is no struct"), ([], "name a")]
)
def test_a_wrong_path_is_named(member, message):
    module = built(NESTED + "void main() { v[0] = data.first; }")
    with pytest.raises(spvmod.OperandError, match=message):
        spvmod.replace_member(module.types.find_variable("data"), member, load=lambda b, _: 0)
