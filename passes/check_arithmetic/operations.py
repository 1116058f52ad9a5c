"""One key for what an instruction does, whether it is a core opcode or a function of GLSL.std.450."""

from spvmod import ExtendedInstruction, Instruction, Op
from spvmod.grammar.syntax import syntax_of

Operation = Op | str


def operation_of(instruction: Instruction) -> Operation:
    """The opcode, or the name of a function of GLSL.std.450."""
    if isinstance(instruction, ExtendedInstruction) and instruction.set_family == "GLSL.std":
        return instruction.extended_name
    return instruction.opcode


def named(names: str) -> frozenset[Operation]:
    """The operations with these names, which are separated by spaces. No function has the name of an opcode."""
    return frozenset(getattr(Op, name, name) for name in names.split())


def operands_of(instruction: Instruction) -> list[Instruction]:
    """The values that it is given."""
    return [item for item in instruction.references if item.type]


MATRIX_PRODUCTS = named("CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV")
COMPARISONS = frozenset(item for item in Op if item.name.startswith(("FOrd", "FUnord")))
# These make an ordinary number of an infinity. `min` and `exp` do so for the sign that they are commonly given.
ABSORBING = COMPARISONS | named("FMin NMin FClamp NClamp Step SmoothStep FSign Tanh Atan Atan2 Exp Exp2 InverseSqrt")
# If any component of an operand is a NaN or infinite, so is one of the result.
SPREADING = named(
    """FAdd FSub FMul FNegate FAbs Fma FmaKHR Dot OuterProduct VectorTimesScalar MatrixTimesScalar VectorTimesMatrix
    MatrixTimesVector MatrixTimesMatrix CopyObject CompositeConstruct"""
)
# Where a NaN has any effect on the result, the result holds one, on every device.
KEEPING_NANS = SPREADING | named(
    """FDiv FConvert Select CopyLogical Transpose CompositeExtract CompositeInsert VectorShuffle VectorExtractDynamic
    VectorInsertDynamic CompositeConstructReplicateEXT"""
)
_COMPUTING = ("Arithmetic", "Bit", "Conversion", "Relational_and_Logical", "Composite")
_WITH_EFFECTS = MATRIX_PRODUCTS | named("Modf Frexp InterpolateAtSample InterpolateAtOffset")


def is_computation(instruction: Instruction) -> bool:
    """Whether all that it does with its operands is to make a result of them, within the invocation."""
    operation = operation_of(instruction)
    computes = isinstance(operation, str) or syntax_of(operation).category in _COMPUTING
    return computes and operation not in _WITH_EFFECTS
