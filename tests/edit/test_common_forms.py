"""The Builder's short ways have to make what its general machinery makes, and to refuse the same."""

import itertools

import pytest
from support import compiled

import spvmod
from spvmod import Builder
from spvmod.edit.building import emitter
from spvmod.edit.building.common_forms import COMMON_FORMS

SOURCE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Open { uint count; float v[]; } open;
layout(binding = 1) buffer Fixed { uint8_t small; } closed;
shared uint total;
void main() {
    uint i = gl_GlobalInvocationID.x;
    open.v[i] = i < 3 ? float(int(i)) : float(closed.small) + vec2(gl_WorkGroupID.xy).x;
}"""


def operands(module, builder):
    types = module.types
    numbers = [types.get_int(32), types.get_int(32, signed=True), types.get_int(8), types.get_float(32)]
    values = [types.get_constant(type, 1) for type in (*numbers, types.get_vector(numbers[0], 2))]
    variables = [types.find_variable(name) for name in ("open", "closed", "total")]
    return [*values, builder.constant(True), *variables, numbers[0], 2, -1, 1.5]


def outcomes(opcode, count, version):
    module = spvmod.load(compiled(SOURCE, version=version))
    (builder,) = Builder.at_exits(module.entry_point())
    found = []
    for chosen in itertools.product(operands(module, builder), repeat=count):
        try:
            found.append(builder.emit(opcode, *chosen).disassemble(raw_ids=True))
        except spvmod.SpvmodError as error:
            found.append(repr(error))
    return found, module.to_bytes()


@pytest.mark.parametrize("version", [(1, 3), (1, 5)])
@pytest.mark.parametrize("opcode", COMMON_FORMS, ids=lambda opcode: opcode.name)
def test_a_common_form_changes_nothing(opcode, version, monkeypatch):
    count = COMMON_FORMS[opcode][0]
    short = outcomes(opcode, count, version)
    monkeypatch.setattr(emitter, "COMMON_FORMS", {})
    assert short == outcomes(opcode, count, version)
    assert any(" = Op" in text and "Error" not in text for text in short[0])
