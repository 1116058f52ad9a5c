"""Assigning to a public attribute makes the edit, or raises."""

import pytest
from support import disassembled, glsl

import spvmod
from spvmod import Evaluator, Op

SOURCE = """layout(constant_id = 0) const int N = 2;
layout(binding = 0) buffer B { mat2 m[N]; float v[]; };
void main() { if (v[0] > 1.5) v[1] = sqrt(v[2]) + v[3]; }"""


def test_an_opcode_can_become_one_with_the_same_operands():
    module = glsl(SOURCE)
    (add,) = module.instructions(Op.FAdd)
    add.opcode = Op.FSub
    assert "OpFSub" in disassembled(module) and "OpFAdd" not in disassembled(module)
    assert list(module.instructions(Op.FSub)) == [add] and add in add.operand_1.uses
    module.validate()


def test_the_indexes_follow_a_new_opcode():
    module = glsl(SOURCE)
    constant = module.types.find_spec_constant(0)
    constant.value = 77
    constant.undecorate(spvmod.Decoration.SpecId)
    assert module.types.find_constant(constant.type, 77) is None
    constant.opcode = Op.Constant
    assert module.types.find_constant(constant.type, 77) is constant


@pytest.mark.parametrize(
    ("old", "new"),
    [(Op.FAdd, Op.FNegate), (Op.FAdd, Op.Phi), (Op.FAdd, Op.Store), (Op.TypeInt, Op.TypeFloat), (Op.Return, Op.Nop)],
)
def test_another_form_is_refused(old, new):
    module = glsl(SOURCE)
    before = module.to_bytes()
    with pytest.raises(spvmod.EditError, match="cannot become"):
        module.instructions(old)[0].opcode = new
    assert module.to_bytes() == before


def test_no_attribute_takes_a_value_without_effect():
    original = glsl(SOURCE)
    before = original.to_bytes()
    for at, model in {item.opcode: (at, item) for at, item in enumerate(original.instructions())}.values():
        for name in (name for name in dir(model) if not name.startswith("_") and name != "word_offset"):
            module = spvmod.load(before)
            item = module.instructions()[at]
            try:
                setattr(item, name, 12345)
            except (AttributeError, TypeError, spvmod.SpvmodError):
                assert module.to_bytes() == before, (item, name)
            else:
                assert module.to_bytes() != before, (item, name)


def test_an_evaluator_forgets_its_results_when_given_other_values():
    constant, evaluator = glsl(SOURCE).types.find_spec_constant(0), Evaluator()
    assert evaluator.value(constant) == 2
    evaluator.spec = {0: 5}
    assert evaluator.value(constant) == 5
