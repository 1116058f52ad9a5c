"""The Builder's methods that choose an opcode, judged by what the device computes."""

import math
import operator

import numpy
import pytest
from edit.reshape.kit import built, device, results

import spvmod
from spvmod import Builder, Op

KERNEL = "layout(binding = 0) buffer B { float v[]; }; void main() { v[0] = 0; }"
COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less_than": operator.lt,
    "less_than_equal": operator.le,
    "greater_than": operator.gt,
    "greater_than_equal": operator.ge,
}
LARGE = 3 << 30


def computed(build):
    module = built(KERNEL, "plain")
    (b,) = Builder.at_exits(module.entry_point())
    types = module.types
    kinds = {"f32": types.get_float(32), "u32": types.get_int(32), "u16": types.get_int(16)}
    kinds |= {f"i{width}": types.get_int(width, signed=True) for width in (16, 32, 64)}
    values = build(b, lambda kind, value: b.constant(value, kinds[kind]), kinds)
    for at, value in enumerate(values):
        b.store(b.access_chain(types.find_variable("B"), 0, at), b.convert(value, kinds["f32"]))
    return results(module, len(values))


@pytest.mark.parametrize(
    ("left", "right", "quotient", "remainder"),
    [
        (("i32", -7), ("i32", 2), -3, -1),
        (("u32", LARGE), ("i32", 1 << 30), 3, 0),
        (("i32", 7), ("u32", 2), 3, 1),
        (("i16", -7), ("i64", 7), -1, 0),
        (("u16", 65535), ("i32", -65534), -1, 1),
        (("i32", -7), ("f32", 2), -3.5, -1),
    ],
)
def test_operands_of_any_two_types(left, right, quotient, remainder):
    def build(b, make, _):
        return [getattr(b, name)(make(*left), make(*right)) for name in ("divide", "remainder", *COMPARISONS)]

    assert computed(build) == [quotient, remainder, *(test(left[1], right[1]) for test in COMPARISONS.values())]


def test_python_numbers_take_the_type_of_the_other_operand():
    def build(b, make, _):
        pair = b.composite_construct(make("i32", -9), make("i32", 9))
        return [b.divide(make("i32", -9), 2), b.divide(9, make("f32", 2)), b.composite_extract(b.divide(pair, 4), 0)]

    assert computed(build) == [-4, 4.5, -2]


def test_conversions():
    def build(b, make, kinds):
        pairs = [("i16", -2, "i64"), ("u16", 65535, "i32"), ("f32", -2.75, "i32"), ("i32", -1, "u16")]
        truths = [b.convert(make("f32", value), b.types.get_bool()) for value in (0, 0.5, math.nan)]
        return [*(b.convert(make(kind, value), kinds[wanted]) for kind, value, wanted in pairs), *truths]

    assert computed(build) == [-2, 65535, -2, 65535, 0, 1, 1]


def test_what_does_not_fit_is_named():
    module = built(KERNEL, "plain")
    (b,) = Builder.at_exits(module.entry_point())
    for call, message in [
        (lambda: b.divide(b.constant((1, 2)), b.constant(1)), "uint32x2 and uint32 do not go together"),
        (lambda: b.less_than(b.constant(True), False), "takes numbers, not bool"),
        (lambda: b.equal(module.types.find_variable("B"), 1), "load it first"),
        (lambda: b.less_than(b.constant(1), -1), "less_than: `operand`"),
        (lambda: b.convert(1, module.types.get_vector(module.types.get_int(32), 2)), "cannot turn uint32 into"),
    ]:
        with pytest.raises(spvmod.OperandError, match=message):
            call()


def test_image_operands_by_name():
    source = """layout(binding = 0) uniform sampler2D image; layout(location = 0) out vec4 color;
    void main() { color = texture(image, vec2(0.25)); }"""
    module = built(source, stage="frag")
    (old,) = module.instructions(Op.ImageSampleImplicitLod)
    b = Builder.after(old)
    sampled = b.image_sample_explicit_lod(old.sampled_image, old.coordinate, lod=0, const_offset=(1, 0))
    fetched = b.image_fetch(b.image(old.sampled_image), (0, 1), lod=0)
    graded = b.image_sample_explicit_lod(old.sampled_image, old.coordinate, grad=((0, 0), (0, 0)))
    old.replace_uses_with(b.f_add(b.f_add(sampled, fetched), graded))
    image = numpy.array([[1, 10], [100, 1000]], "float32")[..., None].repeat(4, 2)
    assert device().draw(module, size=(1, 1), images={"image": image}).color[0, 0, 0] == 111


def test_a_value_can_be_replaced_by_one_that_takes_several_steps_to_compute_from_it():
    module = built(KERNEL.replace("v[0] = 0", "v[0] = int(v[0]) - 7"))
    (difference,) = module.instructions(Op.ISub)
    difference.replace_uses_with(Builder.after(difference).remainder(difference, 4))
    assert results(module, 1) == [-3]
