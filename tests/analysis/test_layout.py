"""Offsets of pointers under the explicit and the dense layout."""

from instrument.kit import assembly, kernel

from spvmod import Evaluator, Op
from spvmod.analysis.layout import DenseLayout, address_of, scalar_count
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Sizes

BLOCK = """
layout(constant_id = 0) const uint N = 3;
struct Item { vec3 position; float weights[2]; };
layout(binding = 0) buffer B { uint count; layout(row_major) mat2x3 turn; Item items[]; } b[2];
shared struct { vec2 first[N]; uvec3 last; } tile[4];
"""


def stored(statement):
    module = kernel(statement, BLOCK)
    return module.instructions(Op.Store)[-1].pointer


def test_an_address_has_a_constant_part_and_a_term_for_each_other_index():
    address = address_of(stored("b[1].items[i].weights[1] = 1;"), ExplicitLayout())
    assert (address.descriptor.value, address.offset, address.layout.size) == (1, 32 + 12 + 4, 4)
    assert [(term.stride, term.length) for term in address.terms] == [(32, None)]


def test_a_column_of_a_row_major_matrix_is_spread_over_its_rows():
    address = address_of(stored("b[0].turn[1] = vec3(1);"), ExplicitLayout())
    assert address.offset == 8 + 4
    assert [offset for offset, _ in address.layout.scalars()] == [0, 8, 16]
    assert address.layout.end == 20


def test_the_end_of_a_type_leaves_out_its_last_padding():
    module = kernel("v[1].z = 1;", "layout(binding = 0) buffer B { vec3 v[2]; };")
    layout = ExplicitLayout().of(module.types.variables_on((0, 0))[0].data_type)
    assert (layout.size, layout.end) == (32, 28)


def test_a_dense_layout_leaves_specialization_constants_open():
    address = address_of(stored("tile[i].last.y = 1;"), DenseLayout(Sizes()))
    evaluator = Evaluator({0: 10})
    assert (evaluator.integer(address.offset), evaluator.integer(address.terms[0].stride)) == (21, 23)
    assert scalar_count(address.root.data_type) is None
    address.root.module.validate()


def test_the_scalars_of_an_atom_share_one_unit():
    pointer = stored("tile[2].first[1] = vec2(1);")
    address = address_of(pointer, DenseLayout(Sizes(Evaluator()), atom=pointer.result_type.pointee))
    assert (address.offset, address.terms, address.layout.size) == (2 * 6 + 1, (), 1)
    assert [offset for offset, _ in address.layout.scalars()] == [0, 0]


def test_a_struct_may_nest_deeper_than_the_stack():
    depth = 2000
    levels = [f"%s{at + 1} = OpTypeStruct %uint %s{at}" for at in range(depth)]
    module = assembly("", "\n".join(["%s0 = OpTypeStruct %uint", *levels]))
    outermost = [type for type in module.types if type.is_struct][-1]
    layout = DenseLayout(Sizes()).of(outermost)
    assert layout.size == layout.end == scalar_count(outermost) == len(list(layout.scalars())) == depth + 1
