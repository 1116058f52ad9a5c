"""The comparisons that are known to hold, given that a condition is true or false."""

from spvmod.enums import Op
from spvmod.ir.instruction import Instruction
from spvmod.ir.walk import post_order

# Each comparison with its negation.
_NEGATED = {
    Op.IEqual: Op.INotEqual,
    Op.ULessThan: Op.UGreaterThanEqual,
    Op.ULessThanEqual: Op.UGreaterThan,
    Op.SLessThan: Op.SGreaterThanEqual,
    Op.SLessThanEqual: Op.SGreaterThan,
    Op.FOrdLessThan: Op.FUnordGreaterThanEqual,
    Op.FOrdLessThanEqual: Op.FUnordGreaterThan,
    Op.FUnordLessThan: Op.FOrdGreaterThanEqual,
    Op.FUnordLessThanEqual: Op.FOrdGreaterThan,
}
_NEGATED |= {second: first for first, second in _NEGATED.items()}
_SWAPPED = {
    opcode: Op[opcode.name.replace(*(("Less", "Greater") if "Less" in opcode.name else ("Greater", "Less")))]
    for opcode in _NEGATED
}


def implied_comparisons(condition: Instruction, holds: bool) -> list[tuple[Op, Instruction, Instruction]]:
    """Each as an opcode and its two operands, and then again with the operands swapped."""
    found = []
    for value, is_true in post_order([(condition, holds)], _implied, allow_cycles=True):
        if value.opcode in _NEGATED:
            opcode = value.opcode if is_true else _NEGATED[value.opcode]
            found += [(opcode, value.operand_1, value.operand_2), (_SWAPPED[opcode], value.operand_2, value.operand_1)]
    return found


def _implied(fact: tuple[Instruction, bool]) -> list[tuple[Instruction, bool]]:
    """What else is true or false, given that a condition is."""
    value, holds = fact
    if value.opcode == Op.LogicalNot:
        return [(value.operand, not holds)]
    if value.opcode == (Op.LogicalAnd if holds else Op.LogicalOr):
        return [(value.operand_1, holds), (value.operand_2, holds)]
    if value.opcode == Op.Phi and len(value.incoming) == 2:  # `a && b`, where a branch skips b
        for item, block in value.incoming:
            branch, merge = block.terminator, block.merge
            if branch and branch.opcode == Op.BranchConditional and merge and merge.merge_block is value.block:
                skipping = branch.true_label is value.block
                is_opposite = item.opcode == (Op.ConstantFalse if holds else Op.ConstantTrue)
                if is_opposite or (item is branch.condition and skipping != holds):
                    return [(branch.condition, not skipping)]
    return []
