"""Image and memory operands by name, judged by what spirv-dis prints."""

import re

import pytest
from support import disassembled, glsl

import spvmod
from spvmod import Builder, Op

SOURCE = """layout(binding = 0) uniform sampler2D image; layout(location = 0) out vec4 color;
void main() { color = textureOffset(image, vec2(0.5), ivec2(1, 2)); }"""


def shown(module, pattern="ImageSample"):
    module.validate()
    return re.search(rf"Op({pattern}\w*) (.*)", disassembled(module)).group(1, 2)


@pytest.fixture
def sample():
    return glsl(SOURCE, "frag").instructions(Op.ImageSampleImplicitLod)[0]


def test_parameters_go_in_the_order_of_their_flags(sample):
    module, offset = sample.module, sample.const_offset
    one, two = (module.types.get_constant(module.types.get_float(32), value) for value in (1, 2))
    assert (offset.value, sample.bias, sample.grad, sample.nontemporal) == ((1, 2), None, None, False)
    sample.min_lod, sample.bias = two, one
    assert re.search(r"Bias\|ConstOffset\|MinLod %float_1 %\d+ %float_2$", shown(module)[1])
    assert (sample.bias, sample.const_offset, sample.min_lod) == (one, offset, two)
    assert module.has_capability(spvmod.Capability.MinLod) and sample in one.uses
    sample.bias = sample.min_lod = sample.const_offset = None
    assert sample.image_operands is None and sample not in one.uses and "bias" in dir(sample)
    module.validate()


def test_a_level_or_gradient_makes_sampling_explicit(sample):
    module, level = sample.module, Builder.before(sample).constant(3.0)
    sample.bias = level
    sample.lod = level
    assert shown(module)[0] == "ImageSampleExplicitLod" and sample.bias is None
    assert module.instructions(Op.ImageSampleExplicitLod) == [sample]
    with pytest.raises(spvmod.OperandError, match="add it to `lod`"):
        sample.bias = level
    sample.grad = sample.coordinate, sample.coordinate
    assert "Grad|ConstOffset" in shown(module)[1] and sample.lod is None
    sample.const_offset = sample.grad = None
    assert shown(module)[0] == "ImageSampleImplicitLod" and sample.image_operands is None


def test_memory_operands(sample):
    (store,) = sample.module.instructions(Op.Store)
    store.aligned, store.volatile = 16, True
    assert shown(sample.module, "Store")[1].endswith("Volatile|Aligned 16")
    assert (store.aligned, store.volatile, store.nontemporal) == (16, True, False)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("bias", 1.5, "expected an instruction"),
        ("bias", True, "takes one value or None"),
        ("grad", 1, "takes a pair"),
        ("nontemporal", 1, "takes True or False"),
        ("aligned", 4, "has no operand `aligned`"),
    ],
)
def test_a_wrong_value_changes_nothing(sample, name, value, message):
    before = sample.module.to_bytes()
    with pytest.raises(spvmod.OperandError, match=message):
        setattr(sample, name, value)
    assert sample.module.to_bytes() == before
