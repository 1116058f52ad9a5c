"""Debug information never blocks an edit, and stays valid."""

import pytest
from support import disassembled, glsl

import spvmod
from spvmod import Builder, Op

SOURCE = """layout(constant_id = 0) const int N = 2;
layout(binding = 0) buffer B { float v[]; };
layout(binding = 1) uniform sampler2D spare;
shared float table[N];
float unused(float x) { return x; }
void main() {
    float idle;
    float busy = v[0];
    v[1] = busy;
}"""


@pytest.fixture
def module():
    return glsl(SOURCE, flags=("-gVS", "--keep-uncalled"))


def debug(module, name):
    return [item for item in module.instructions(Op.ExtInst) if item.extended_name == name]


def named(module, name):
    return next(item for item in module.instructions(Op.Variable) if item.name == name)


def test_a_global_variable_is_then_described_as_optimised_away(module):
    variable = named(module, "spare")
    (description,) = [user for user in variable.uses if user.opcode == Op.ExtInst]
    variable.erase()
    assert description.get_operand("variable").extended_name == "DebugInfoNone"
    module.validate()


def test_a_local_variable_takes_its_declaration_along(module):
    variable = named(module, "idle")
    (declaration,) = variable.uses
    variable.erase()
    assert declaration.is_erased and debug(module, "DebugDeclare")
    module.validate()


def test_a_function(module):
    module.function("unused").erase()
    assert len(module.functions) == 1
    module.validate()


def test_a_use_by_code_still_refuses_and_changes_nothing(module):
    before = module.to_bytes()
    with pytest.raises(spvmod.EditError, match="uses it"):
        module.erase(named(module, "spare"), named(module, "busy"))
    assert module.to_bytes() == before


def test_line_numbers_outlive_the_constants_and_strings_that_spelled_them(module):
    store = module.instructions(Op.Store)[-1]
    location = spvmod.source_location(store)
    literals = module.instructions(Op.Constant, Op.String)
    module.erase(*(item for item in literals if all(user.opcode == Op.ExtInst for user in item.uses)))
    assert spvmod.source_location(store) == location and location.line == 10
    module.validate()


def test_an_array_s_length(module):
    variable = named(module, "table")
    module.erase(variable, variable.type, variable.data_type, variable.data_type.length)
    assert "SpecId" not in disassembled(module)
    module.validate()


def test_replacing_a_constant_leaves_line_numbers_alone(module):
    store, word = module.instructions(Op.Store)[-1], module.types.get_int(32)
    module.types.find_constant(word, 10).replace_uses_with(module.types.get_constant(word, 1000))
    assert spvmod.source_location(store).line == 10


def test_a_variable_can_be_replaced_by_a_pointer_that_no_description_could_name(module):
    variable = named(module, "busy")
    builder = Builder.at_entry(variable.function)
    pair = builder.variable(module.types.get_array(variable.data_type, 2))
    variable.replace_uses_with(builder.access_chain(pair, 1))
    variable.erase()
    module.validate()


def test_a_file_name_takes_its_line_markers_along():
    module = glsl(SOURCE)
    module.instructions(Op.Line)[0].file.erase()
    assert "OpLine" not in disassembled(module)
    module.validate()
