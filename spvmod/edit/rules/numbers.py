"""Rules for arithmetic, comparisons, conversions and choices."""

from numbers import Real

from spvmod.edit.building.call import Call, count_of, default_type, is_any_vector, kind_of, shaped_like
from spvmod.edit.rules.table import Rule, exactly, rule_of, uniform
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import NumberType


def _comparing(kind: str) -> Rule:
    return lambda call: exactly(call, shaped_like(call.types, call.types.get_bool(), call.peers(call.names, kind)))


def _converting(source: str, result: str, signed: bool = False) -> Rule:
    def rule(call: Call) -> Type:
        type = call.value(call.names[0], kind=source).result_type
        scalar = call.types.get_float(32) if result == "f" else call.types.get_int(32, signed=signed)
        wanted = call.type or shaped_like(call.types, scalar, type)
        if kind_of(wanted) != result or count_of(wanted) != count_of(type):
            call.fail(f"it cannot turn {type.spelling} into {wanted.spelling}")
        if wanted.scalar_type is type.scalar_type or (
            source == result == "i" and wanted.scalar_type.width == type.scalar_type.width
        ):
            call.fail(f"the operand is {type.spelling} already; give a `type` of another width")
        return wanted

    return rule


rule_of("FAdd FSub FMul FDiv FRem FMod FNegate QuantizeToF16")(uniform("f"))
rule_of(" ".join(name + how for name in ("DPdx", "DPdy", "Fwidth") for how in ("", "Fine", "Coarse")))(uniform("f"))
rule_of("IAdd ISub IMul SDiv SRem SMod SNegate Not BitwiseAnd BitwiseOr BitwiseXor BitReverse BitCount")(uniform("i"))
rule_of("LogicalAnd LogicalOr LogicalNot LogicalEqual LogicalNotEqual")(uniform("b"))
_ORDERINGS = ("LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual")
rule_of("IEqual INotEqual " + " ".join(sign + test for sign in "US" for test in _ORDERINGS))(_comparing("i"))
rule_of(" ".join(nan + test for nan in ("FOrd", "FUnord") for test in ("Equal", "NotEqual", *_ORDERINGS)))(
    _comparing("f")
)
rule_of("IsNan IsInf IsFinite IsNormal")(_comparing("f"))
rule_of("ConvertSToF ConvertUToF")(_converting("i", "f"))
rule_of("ConvertFToU")(_converting("f", "i"))
rule_of("ConvertFToS")(_converting("f", "i", signed=True))
rule_of("UConvert")(_converting("i", "i"))
rule_of("SConvert")(_converting("i", "i", signed=True))
rule_of("FConvert")(_converting("f", "f"))


@rule_of("UDiv UMod")
def _unsigned(call: Call) -> Type:
    type = call.peers(call.names, "i", call.type)
    for name in call.names:
        if call.value(name).result_type.is_signed:
            call.fail(f"`{name}` has to be unsigned, but it is {call.value(name).result_type.spelling}")
    return exactly(call, type)


@rule_of("ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic")
def _shift(call: Call) -> Type:
    type = call.peers(["base"], "i", call.type)
    is_number = not isinstance(call.given("shift"), Instruction)
    shift = call.value("shift", shaped_like(call.types, call.types.get_int(32), type) if is_number else None, "i")
    if count_of(shift.result_type) != count_of(type):
        call.fail(f"{type.spelling} cannot be shifted by {shift.result_type.spelling}")
    return type


@rule_of("BitFieldInsert BitFieldSExtract BitFieldUExtract")
def _bit_field(call: Call) -> Type:
    return call.peers([name for name in call.names if name in ("base", "insert")], "i", call.type)


@rule_of("Bitcast")
def _bitcast(call: Call) -> None:
    def bits(type: Type) -> int | None:
        return type.scalar_type.width * count_of(type) if isinstance(type.scalar_type, NumberType) else None

    type = call.value("operand").result_type
    if call.type is not None and not (type.is_pointer or call.type.is_pointer) and bits(type) != bits(call.type):
        call.fail(f"{type.spelling} and {call.type.spelling} differ in size")


@rule_of("Any All")
def _reduce(call: Call) -> Type:
    if not is_any_vector(call.value("vector", kind="b").result_type):
        call.fail("it takes a vector of booleans, and a scalar needs no reduction")
    return call.types.get_bool()


@rule_of("Select")
def _select(call: Call) -> Type:
    condition = call.value("condition", kind="b").result_type
    objects, fallback = [call.given("object_1"), call.given("object_2")], call.type
    if fallback is None and all(isinstance(item, Real) for item in objects):
        fallback = shaped_like(call.types, default_type(call.types, objects).scalar_type, condition)
    type = call.peers(["object_1", "object_2"], fallback=fallback)
    if count_of(condition) not in (1, count_of(type)):
        call.fail(f"a {condition.spelling} cannot choose among the components of {type.spelling}")
    return exactly(call, type)


@rule_of("CopyObject")
def _copy(call: Call) -> Type:
    return exactly(call, call.peers(["operand"], fallback=call.type))


@rule_of("Phi")
def _phi(call: Call) -> Type:
    pairs = call.values["incoming"]
    if not pairs or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        call.fail("it takes pairs of (value, block)")
    lead = next((value for value, _ in pairs if isinstance(value, Instruction)), pairs[0][0])
    type = call.coerce("incoming", lead, call.type).result_type
    call.values["incoming"] = [(call.coerce("incoming", value, type), block) for value, block in pairs]
    return type


@rule_of("BranchConditional")
def _branch(call: Call) -> None:
    call.value("condition", call.types.get_bool())
