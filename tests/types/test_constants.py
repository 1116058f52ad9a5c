import math
import random

import numpy as np
import pytest
from support import disassembled, glsl, is_valid, sample, tool

import spvmod
from spvmod import Capability, Decoration, EditError, LayoutError, Op, OperandError, StorageClass


def test_constants_are_bit_patterns(types):
    u32, f32, boolean = types.get_int(32), types.get_float(32), types.get_bool()
    zeros = [types.get_constant(*pair) for pair in ((f32, 0.0), (f32, -0.0), (u32, 0), (boolean, False))]
    assert len(set(zeros)) == 4
    assert types.get_constant(f32, 0) is zeros[0]
    assert math.copysign(1, zeros[1].value) == -1
    signalling = types.get_constant(f32, bits=0x7F800001)
    assert (signalling.bits, math.isnan(signalling.value)) == (0x7F800001, True)
    assert types.get_constant(f32, math.nan) is types.get_constant(f32, math.nan) is not signalling


@pytest.mark.parametrize("width", [8, 16, 32, 64])
@pytest.mark.parametrize("signed", [False, True])
def test_integers_of_every_width(module, types, width, signed):
    type, limits = types.get_int(width, signed), np.iinfo(f"{'i' if signed else 'u'}{width // 8}")
    for value in limits.min, limits.max:
        constant = types.get_constant(type, value)
        assert (constant.value, types.find_constant_by_id(constant.id)) == (value, constant)
        assert f"%{constant.id} = OpConstant %{type.id} {value}\n" in disassembled(module, "--raw-id")
    module.validate()  # which checks that narrow signed integers are sign-extended, and no others
    for value in limits.min - 1, limits.max + 1, 1.5, "1":
        with pytest.raises(OperandError):
            types.get_constant(type, value)


def test_composites_come_from_values_or_constants(module, types):
    f32 = types.get_float(32)
    vector = types.get_vector(f32, 2)
    struct = types.get_struct([types.get_matrix(vector, 2), types.get_array(types.get_bool(), 2), types.get_struct([])])
    value = (((1.0, 2.0), (3.0, 4.0)), (True, False), ())
    before = module.to_bytes()
    assert types.find_constant(struct, value) is None
    assert module.to_bytes() == before
    constant = types.get_constant(struct, value)
    assert (constant.value, types.find_constant(struct, value)) == (value, constant)
    assert types.get_constant(vector, np.float32([1, 1])) is types.get_constant(vector, 1)
    assert types.get_constant(vector, [types.get_constant(f32, 1), 1]) is types.get_constant(vector, 1)
    module.validate()
    for wrong in [1, 2, 3], None, "12", [1, types.get_constant(types.get_int(32), 1)]:
        with pytest.raises(OperandError):
            types.get_constant(vector, wrong)


def test_the_zero_of_any_type(module, types):
    u32 = types.get_int(32)
    struct = types.get_struct([types.get_bool(), types.get_array(types.get_vector(types.get_float(32), 2), 2)])
    assert (types.get_zero(u32).opcode, types.get_zero(types.get_bool()).value) == (Op.Constant, False)
    assert types.find_null(struct) is None
    assert types.get_zero(struct).value == (False, ((0.0, 0.0), (0.0, 0.0)))
    assert types.find_null(struct) is types.get_zero(struct)
    module.validate()
    device_pointer = types.get_pointer(StorageClass.PhysicalStorageBuffer, u32)
    for type in types.get_sampler(), types.get_runtime_array(u32), device_pointer, types.get_void():
        with pytest.raises(EditError, match="no null constant"):
            types.get_zero(type)


def test_specialization_and_decorated_constants_are_never_handed_out(module, types):
    u32 = types.get_int(32)
    special = types.create_spec_constant(u32, 4, spec_id=1, name="size")
    assert (special.is_specialization, special.spec_id, types.find_spec_constant(1)) == (True, 1, special)
    assert types.find_constant(u32, 4) is None
    decorated = types.get_constant(u32, 4)
    decorated.decorate(Decoration.RelaxedPrecision)
    assert len({special, decorated, types.create_constant(u32, 4), types.get_constant(u32, 4)}) == 4
    assert types.get_array(u32, special) is not types.get_array(u32, 4)
    with pytest.raises(EditError, match="taken"):
        types.create_spec_constant(u32, 4, spec_id=1)
    with pytest.raises(OperandError, match="create_spec_constant"):
        types.get_constant(types.get_vector(u32, 2), [special, 1])
    assert types.evaluate(types.create_spec_constant(types.get_vector(u32, 2), [special, 1]), {1: 9}) == (9, 1)
    module.validate()


def test_the_workgroup_size_built_in_is_no_ordinary_constant():
    module = glsl("layout(local_size_x = 2) in; void main() {}", version=(1, 3))
    vector = module.types.get_vector(module.types.get_int(32), 3)
    assert not module.types.get_constant(vector, [2, 1, 1]).has_decoration(Decoration.BuiltIn)


@pytest.mark.parametrize("make", ["get_null", "get_zero", "get_undef"])
def test_a_storage_capability_allows_no_constant(written, make):
    module = written("%1 = OpTypeFloat 16", preamble="OpCapability StorageBuffer16BitAccess")
    getattr(module.types, make)(module[1])
    assert module.has_capability(Capability.Float16)
    assert is_valid(module)


BINARY = """IAdd ISub IMul UDiv SDiv UMod SMod SRem BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical
ShiftRightArithmetic"""
COMPARISONS = """IEqual INotEqual ULessThan SLessThan UGreaterThan SGreaterThan ULessThanEqual SLessThanEqual
UGreaterThanEqual SGreaterThanEqual"""


def test_operations_agree_with_spirv_opt(module, types):
    choose, u32, expected = random.Random(2), types.get_int(32), {}
    for name in [*BINARY.split(), *COMPARISONS.split(), "SNegate", "Not"] * 8:
        values = [choose.choice([1, 7, 0xFFFFFFF9, choose.getrandbits(32) | 1]) for _ in range(2)]
        values[1] %= 32 if "Shift" in name else 1 << 32
        operands = [
            types.create_spec_constant(u32, value) for value in values[: 1 if name in ("SNegate", "Not") else 2]
        ]
        type = types.get_bool() if name in COMPARISONS.split() else u32
        operation = module.insert(Op.SpecConstantOp, Op[name], *operands, type=type)
        holder = types.create_private_variable(type, initializer=operation)
        expected[holder.id] = (name, values, types.evaluate(operation))
    flags = "--freeze-spec-const", "--fold-spec-const-op-composite"
    folded = spvmod.load(tool("spirv-opt", *flags, "-o", "-", "-", data=module.to_bytes()).stdout)
    assert {key: (*row[:2], folded[key].initializer.value) for key, row in expected.items()} == expected


def test_composite_operations_and_conversions(written):
    module = written(
        """%long = OpTypeInt 64 1
        %v = OpTypeVector %int 2
        %s = OpTypeStruct %int %v
        %a = OpSpecConstant %int -3
        %b = OpConstant %int 5
        %f = OpSpecConstant %float 1.0001
        %yes = OpSpecConstantTrue %bool
        %p = OpSpecConstantComposite %v %a %b
        %null = OpConstantNull %s
        %1 = OpSpecConstantOp %v VectorShuffle %p %p 3 0
        %2 = OpSpecConstantOp %v IMul %1 %p
        %3 = OpSpecConstantOp %s CompositeInsert %a %null 1 1
        %4 = OpSpecConstantOp %int CompositeExtract %3 1 1
        %5 = OpSpecConstantOp %long SConvert %a
        %6 = OpSpecConstantOp %int Select %yes %a %b
        %7 = OpSpecConstantOp %float QuantizeToF16 %f
        %8 = OpSpecConstantOp %int SDiv %b %a""",
        annotations="OpDecorate %a SpecId 0\nOpDecorate %yes SpecId 1",
    )
    values = [module.types.evaluate(module[index]) for index in range(1, 9)]
    assert values == [(5, -3), (-15, -15), (0, (0, -3)), -3, -3, -3, 1.0, -1]
    assert module.types.evaluate(module[6], {1: False}) == 5
    with pytest.raises(LayoutError, match="no defined value"):
        module.types.evaluate(module[8], {0: 0})
    with pytest.raises(spvmod.UsageError, match=r"int32 and cannot be 0\.5"):
        module.types.evaluate(module[8], {0: 0.5})


def test_a_long_chain_of_operations(module, types):
    u32 = types.get_int(32)
    total = one = types.create_spec_constant(u32, 1, spec_id=0)
    for _ in range(3000):
        total = module.insert(Op.SpecConstantOp, Op.IAdd, total, one, type=u32)
    assert types.length_of(types.get_array(u32, total), {0: 2}) == 6002


def test_real_specialization_constants_have_their_defaults():
    constants = [item for item in sample("cases/spec-constant-widths").types.constants if item.spec_id is not None]
    assert len({item.type.spelling for item in constants}) > 4
    assert all(item.value == item.module.types.evaluate(item) for item in constants)


def test_constants_that_expand_without_measure_are_refused(types):
    type = types.get_int(32)
    for _ in range(200):
        type = types.get_array(type, 1 << 20)
    with pytest.raises(spvmod.LimitError, match="elements"):
        types.evaluate(types.get_null(type))
