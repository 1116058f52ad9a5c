"""Routines are built once in a process and copied. No module may notice which others came before it."""

import pytest
from instrument.kit import FOUR
from support import compiled

import spvmod
from spvmod import Op
from spvmod.instrument.codegen import templates

BODY = """
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer B { float v[]; };
void main() { uint i = gl_GlobalInvocationID.x; v[i] = 1.0 / v[i + 1]; debugPrintfEXT("%u", i); }"""
VULKAN_MODEL = "\n#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require"
KINDS = [(BODY, (1, 0)), (BODY, (1, 3)), (BODY, (1, 6)), (VULKAN_MODEL + BODY, (1, 3)), (VULKAN_MODEL + BODY, (1, 5))]


def instrumented(source, version):
    module = spvmod.load(compiled(source, version=version))
    module.apply(*(kind() for kind in FOUR))
    return module


@pytest.mark.parametrize("kind", KINDS, ids=range(len(KINDS)))
def test_the_bytes_do_not_depend_on_earlier_modules(kind):
    templates._template.cache_clear()
    alone = instrumented(*kind)
    alone.validate()
    templates._template.cache_clear()
    for other in KINDS:
        instrumented(*other)
    assert instrumented(*kind).to_bytes() == alone.to_bytes()


def test_a_routine_shares_the_constants_of_its_module():
    constants = [(item.type, item.bits) for item in instrumented(BODY, (1, 3)).instructions(Op.Constant)]
    assert len(constants) == len(set(constants))


def test_the_record_buffers_types_are_no_answer_to_get():
    module = instrumented(BODY, (1, 3))
    block = module.types.find_variable("spvmod.records").data_type
    words = module.types.get_runtime_array(module.types.get_int(32), stride=4)
    assert words is not block.part(0)
    assert module.types.get_struct([block.part(0)], offsets=[0], block=True) is not block


@pytest.mark.parametrize("number", [-1, 1 << 32, 1.5])
def test_the_record_buffers_binding_is_a_word(number):
    with pytest.raises(spvmod.OperandError, match="32-bit numbers"):
        spvmod.Instrumenter(spvmod.load(compiled(BODY)), set=0, binding=number)
