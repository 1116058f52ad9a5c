"""The rules for subgroup operations. A shadow crosses between lanes by the same operation as its value."""

from functools import partial

from spvmod import BuiltIn, Instruction, Op
from spvmod.edit.words import Truth, Word
from spvmod.enums import GroupOperation

from .cells import LANE_BIT, Cell, Values, entry_points_of
from .code import Code
from .graph import LANE, ZERO, Node

_MOST_LANES = 128
_QUAD = (Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap)
_FROM_FIRST = (Op.GroupNonUniformBroadcastFirst, Op.SubgroupFirstInvocationKHR)
# By opcode, the operand that chooses the lane.
_CHOOSERS = {
    **dict.fromkeys((Op.GroupNonUniformShuffle, Op.GroupNonUniformBroadcast), "invocation_id"),
    **dict.fromkeys((Op.GroupNonUniformShuffleUp, Op.GroupNonUniformShuffleDown, Op.GroupNonUniformRotateKHR), "delta"),
    **dict.fromkeys((Op.GroupNonUniformQuadBroadcast, Op.SubgroupReadInvocationKHR), "index"),
    Op.GroupNonUniformShuffleXor: "mask",
    Op.GroupNonUniformQuadSwap: "direction",
}
EXCHANGES = frozenset({*_CHOOSERS, *_FROM_FIRST})
_ARITHMETIC = "IAdd FAdd IMul FMul SMin UMin FMin SMax UMax FMax BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr"
REDUCTIONS = frozenset(Op[f"GroupNonUniform{name}"] for name in f"{_ARITHMETIC} LogicalXor".split())
VOTES = frozenset({Op.GroupNonUniformAll, Op.GroupNonUniformAny, Op.GroupNonUniformAllEqual})


def exchange(values: Values, item: Instruction) -> list[Cell]:
    graph, chooser = values.graph, _CHOOSERS.get(item.opcode)
    stages = {entry.stage for entry in entry_points_of(item)}
    # A fragment's quad is always whole, though a ballot need not show its helper invocations.
    may_be_missing = chooser is not None and not (item.opcode in _QUAD and "fragment" in stages)
    if may_be_missing and len(stages) > 1:
        values.probes.note(item, "missing lanes are not looked for, since the function serves several stages")
        may_be_missing = False
    missing = ZERO
    if may_be_missing and values.probes.is_original(item):
        missing = values.source(item, "the value is taken here from a lane that is inactive or absent", LANE)

    def make(code: Code, word: Word, mark: Word) -> Word:
        if isinstance(word, Instruction):
            operands = list(item.operands)
            operands[item.has_operand("execution")] = word
            word = code.once((item, word), partial(code.builder.emit, item.opcode, *operands, type=word.result_type))
        if missing is ZERO:
            return word
        is_there = code.once((item, "is there"), lambda: _is_active(code, item, _source_lane(code, item)))
        return code.select(is_there, word, mark and code.joined_bits(mark, LANE_BIT))

    choice = values.of(item.get_operand(chooser))[0].origin if chooser else ZERO
    return [
        Cell(graph.worst([graph.add(make, [cell.origin, missing]), choice]), graph.add(make, [cell.bits, ZERO]))
        for cell in values.of(item.get_operand("value"))
    ]


def _builtin(code: Code, builtin: BuiltIn) -> Word:
    return code.word(code.once(builtin, lambda: code.builder.builtin(builtin)))


def _source_lane(code: Code, item: Instruction) -> Word:
    choice = code.word(item.get_operand(_CHOOSERS[item.opcode]))
    if item.opcode in (Op.GroupNonUniformShuffle, Op.GroupNonUniformBroadcast, Op.SubgroupReadInvocationKHR):
        return choice
    lane = _builtin(code, BuiltIn.SubgroupLocalInvocationId)
    match item.opcode:
        case Op.GroupNonUniformShuffleXor:
            return code.flipped(lane, choice)
        case Op.GroupNonUniformShuffleUp:
            return code.apply(Op.ISub, lane, code.smallest(choice, _MOST_LANES))  # type: ignore[no-any-return]
        case Op.GroupNonUniformShuffleDown:
            return code.add(lane, code.smallest(choice, _MOST_LANES))
        case Op.GroupNonUniformQuadSwap:
            return code.flipped(lane, code.add(choice, 1))
        case Op.GroupNonUniformQuadBroadcast:
            return code.select(
                code.is_less(choice, 4), code.add(code.common_bits(lane, code.flipped(3)), choice), _MOST_LANES
            )
    size = code.word(item.cluster_size) if item.cluster_size else _builtin(code, BuiltIn.SubgroupSize)
    within = code.apply(Op.ISub, size, 1)
    return code.add(code.common_bits(code.add(lane, choice), within), code.common_bits(lane, code.flipped(within)))


def _is_active(code: Code, item: Instruction, lane: Word) -> Truth:
    builder = code.builder

    def ballot() -> Instruction:
        if item.has_operand("execution"):
            return builder.group_non_uniform_ballot(item.execution, True)
        return builder.subgroup_ballot_khr(True, type=builder.types.get_vector(builder.types.get_int(32), 4))

    quarter = code.common_bits(code.apply(Op.ShiftRightLogical, lane, 5), 3)
    lanes = builder.vector_extract_dynamic(code.once("ballot", ballot), quarter)
    bit = code.common_bits(code.apply(Op.ShiftRightLogical, lanes, code.common_bits(lane, 31)), 1)
    return code.both(code.is_less(lane, _MOST_LANES), code.negated(code.is_zero(bit)))


def reduction(values: Values, item: Instruction) -> list[Cell]:
    """A sum, scan or vote is undefined if a value that went into it is."""
    is_vote = item.opcode in VOTES

    def make(code: Code, word: Word) -> Word:
        operands = (
            (item.execution, GroupOperation.Reduce, word) if is_vote else (*item.operands[:2], word, *item.operands[3:])
        )
        type = code.builder.types.get_int(32)
        return code.once((item, word), lambda: code.builder.emit(Op.GroupNonUniformUMax, *operands, type=type))

    cells = values.of(item.operands[1 if is_vote else 2])
    nodes: list[Node] = [cell.origin for cell in cells]
    return [Cell(values.graph.add(make, [node])) for node in ([values.graph.worst(nodes)] if is_vote else nodes)]
