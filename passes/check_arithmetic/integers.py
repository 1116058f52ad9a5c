"""Integer operations that SPIR-V or Vulkan leaves undefined for some operands."""

from collections.abc import Callable

from spvmod import Builder, Decoration, Instruction, Op
from spvmod.enums import GroupOperation

from .components import change_components, shaped_like
from .operations import Operation
from .tested import Fault, Tested

_UNDEFINED = "undefined-argument"


def _check_division(site: Tested) -> None:
    division, (dividend, divisor) = site.instruction, site.operands
    width, (least, most) = division.result_type.scalar_type.width, site.range_of(divisor)
    faults = []
    if may_be_zero := "divide-by-zero" in site.kinds and least == 0:
        is_zero = site.any_component(lambda b, value: b.i_equal(value, 0), divisor)
        faults.append(Fault(is_zero, "divide-by-zero", "an integer is divided by zero"))
    is_signed = division.opcode not in (Op.UDiv, Op.UMod) and _UNDEFINED in site.kinds
    if is_signed and division.opcode == Op.SDiv:
        if most >= (1 << width) - 1 and _may_be_negative(site, dividend):
            overflows = site.any_component(_quotient_overflows, dividend, divisor)
            faults.append(Fault(overflows, _UNDEFINED, f"the lowest int{width} is divided by -1, which overflows"))
    elif is_signed and (_may_be_negative(site, dividend) or _may_be_negative(site, divisor)):
        is_negative = site.any_component(_has_negative_operand, dividend, divisor)
        label = "a remainder has a negative operand, which Vulkan leaves undefined without maintenance8"
        faults.append(Fault(is_negative, _UNDEFINED, label, "warning"))
    site.report(*faults, values={"dividend": dividend, "divisor": divisor})
    if may_be_zero:
        safe = change_components(Builder.before(division), _zero_by_one, dividend, divisor)
        division.operand_1, division.operand_2 = safe


def _zero_by_one(builder: Builder, dividend: Instruction, divisor: Instruction) -> tuple[Instruction, Instruction]:
    is_zero = builder.i_equal(divisor, 0)
    return builder.select(is_zero, 0, dividend), builder.select(is_zero, 1, divisor)


def _may_be_negative(site: Tested, value: Instruction) -> bool:
    return bool(site.range_of(value)[1] >> value.result_type.scalar_type.width - 1)


def _quotient_overflows(builder: Builder, dividend: Instruction, divisor: Instruction) -> Instruction:
    sign = 1 << dividend.result_type.scalar_type.width - 1
    is_lowest = builder.i_equal(dividend, -sign if dividend.result_type.scalar_type.is_signed else sign)
    return builder.logical_and(is_lowest, builder.i_equal(builder.not_(divisor), 0))


def _has_negative_operand(builder: Builder, dividend: Instruction, divisor: Instruction) -> Instruction:
    is_negative = builder.logical_or(builder.s_less_than(dividend, 0), builder.s_less_than(divisor, 0))
    return builder.logical_and(is_negative, builder.i_not_equal(divisor, 0))


def _check_shift(site: Tested) -> None:
    amount, width = site.instruction.shift, site.instruction.result_type.scalar_type.width
    if "shift-range" in site.kinds and site.range_of(amount)[1] >= width:
        is_wide = site.any_component(lambda b, value: b.u_greater_than_equal(value, width), amount)
        label = f"a {width}-bit value is shifted by {width} or more"
        site.report(Fault(is_wide, "shift-range", label), values={"shift": amount})
    _check_wrap(site)


def _check_bit_field(site: Tested) -> None:
    offset, count = site.instruction.offset, site.instruction.count
    width = site.instruction.result_type.scalar_type.width
    if _UNDEFINED not in site.kinds or site.range_of(offset)[1] + site.range_of(count)[1] <= width:
        return
    builder = site.builder
    # Each is limited first, so that their sum cannot wrap.
    limited = [builder.glsl.u_min(item, width + 1) for item in (offset, count)]
    words = [item if item.result_type.width == 32 else builder.u_convert(item) for item in limited]
    is_outside = builder.u_greater_than(builder.i_add(*words), width)
    label = f"a bit field needs offset + count <= {width}"
    site.report(Fault(is_outside, _UNDEFINED, label), values={"offset": offset, "count": count})


def _check_wrap(site: Tested) -> None:
    """These decorations promise that an operation does not overflow."""
    for decoration, is_signed in ((Decoration.NoSignedWrap, True), (Decoration.NoUnsignedWrap, False)):
        if _UNDEFINED in site.kinds and site.instruction.has_decoration(decoration):
            opcode = site.instruction.opcode
            wraps = site.any_component(lambda b, *parts: _wraps(b, opcode, is_signed, *parts), *site.operands)  # noqa: B023
            label = f"{site.name} overflows, though it is marked {decoration.name}"
            site.report(Fault(wraps, _UNDEFINED, label, counts="always"))


def _wraps(builder: Builder, opcode: Op, is_signed: bool, *operands: Instruction) -> Instruction:
    """The result is computed anew, since a driver may draw conclusions from the decoration on the program's own."""
    model = operands[0].result_type
    type = shaped_like(builder, builder.types.get_int(model.scalar_type.width), model)
    if opcode == Op.ShiftLeftLogical:
        base, amount = operands
        back = Op.ShiftRightArithmetic if is_signed else Op.ShiftRightLogical
        return builder.i_not_equal(builder.emit(back, builder.shift_left_logical(base, amount), amount), base)
    *first, b = [item if item.result_type is type else builder.bitcast(item, type=type) for item in operands]
    a = first[0] if first else builder.zero(type)  # A negation is a subtraction from zero.
    if opcode == Op.IMul:
        halves = builder.types.get_struct([type, type])
        product = builder.emit(Op.SMulExtended if is_signed else Op.UMulExtended, a, b, type=halves)
        low, high = builder.composite_extract(product, 0), builder.composite_extract(product, 1)
        return builder.i_not_equal(
            high, builder.shift_right_arithmetic(low, type.scalar_type.width - 1) if is_signed else 0
        )
    if not is_signed:
        return builder.u_less_than(builder.i_add(a, b) if opcode == Op.IAdd else a, b)
    # Adding a negative number has to make the sum smaller, and subtracting one has to make the difference larger.
    moved = (
        builder.s_less_than(builder.i_add(a, b), a)
        if opcode == Op.IAdd
        else builder.s_greater_than(builder.i_sub(a, b), a)
    )
    return builder.logical_not_equal(moved, builder.s_less_than(b, 0))


def _check_ballot(site: Tested) -> None:
    """Only the bits of the subgroup's invocations count, and OpGroupNonUniformBallotBitCount knows which those are."""
    if _UNDEFINED not in site.kinds:
        return
    query, builder = site.instruction, site.builder

    def count(ballot: Instruction) -> Instruction:
        word = builder.types.get_int(32)
        return builder.emit(Op.GroupNonUniformBallotBitCount, query.execution, GroupOperation.Reduce, ballot, type=word)

    if query.opcode == Op.GroupNonUniformBallotBitExtract:
        index = query.index if query.index.result_type.width == 32 else builder.u_convert(query.index)
        is_outside = builder.u_greater_than_equal(index, count(builder.constant((0xFFFFFFFF,) * 4)))
        site.report(Fault(is_outside, _UNDEFINED, "a ballot's bit lies outside the subgroup"), values={"index": index})
    else:
        is_empty = builder.i_equal(count(query.value), 0)
        site.report(Fault(is_empty, _UNDEFINED, "an empty ballot has no lowest or highest bit"), values={})


def _check_assumption(site: Tested) -> None:
    if _UNDEFINED in site.kinds:
        (condition,) = site.operands
        site.report(Fault(site.builder.logical_not(condition), _UNDEFINED, "an assumption is false"), values={})
        # A driver that believed the assumption would fold its test away.
        site.instruction.condition = site.builder.constant(True)


CHECKS: dict[Operation, Callable[[Tested], None]] = {
    **dict.fromkeys((Op.UDiv, Op.SDiv, Op.UMod, Op.SMod, Op.SRem), _check_division),
    **dict.fromkeys((Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic), _check_shift),
    **dict.fromkeys((Op.BitFieldInsert, Op.BitFieldSExtract, Op.BitFieldUExtract), _check_bit_field),
    **dict.fromkeys((Op.IAdd, Op.ISub, Op.IMul, Op.SNegate), _check_wrap),
    **dict.fromkeys((Op.GroupNonUniformBallotFindLSB, Op.GroupNonUniformBallotFindMSB), _check_ballot),
    Op.GroupNonUniformBallotBitExtract: _check_ballot,
    Op.AssumeTrueKHR: _check_assumption,
}
