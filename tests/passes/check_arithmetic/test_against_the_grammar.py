"""Every instruction is checked, gets a note, or is listed here with the reason why it needs neither.

A newer grammar fails this test until its new instructions have been read in their specification.
"""

from spvmod import Op
from spvmod.grammar.generated import core, extended
from spvmod.passes.check_arithmetic import magnitudes, operations
from spvmod.passes.check_arithmetic.check import CHECKED
from spvmod.passes.check_arithmetic.operations import named
from spvmod.passes.check_arithmetic.unchecked import GAPS

ALWAYS_DEFINED = named(
    """FNegate IAddCarry ISubBorrow UMulExtended SMulExtended SDot UDot SUDot BitwiseOr BitwiseXor BitwiseAnd Not
    BitReverse BitCount BitwiseFunctionINTEL UConvert SConvert SatConvertSToU SatConvertUToS Bitcast BitCastArrayQCOM
    ConvertBF16ToFINTEL CooperativeMatrixConvertNV CooperativeMatrixTransposeNV Any All IsNan IsInf IsFinite IsNormal
    SignBitSet LessOrGreater Ordered Unordered LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot Select
    IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual
    SLessThanEqual FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan
    FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual
    CompositeConstruct CompositeExtract CompositeInsert CopyObject Transpose CopyLogical CompositeConstructReplicateEXT
    CompositeConstructCoopMatQCOM CompositeExtractCoopMatQCOM CompositeConstructContinuedINTEL
    ConditionalCopyObjectINTEL Nop SizeOf CooperativeMatrixLengthKHR FreezeKHR ExpectKHR ArithmeticFenceEXT
    GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual GroupNonUniformBroadcastFirst
    GroupNonUniformBallot GroupNonUniformBallotBitCount GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin
    GroupNonUniformUMin GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr
    GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
    GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR GroupNonUniformPartitionEXT
    AtomicLoad AtomicCompareExchange AtomicCompareExchangeWeak AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub
    AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFlagTestAndSet AtomicFlagClear
    Round RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Radians Atan Modf ModfStruct UMin SMin UMax SMax IMix Step
    UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8 UnpackUnorm4x8 UnpackDouble2x32 FaceForward
    FindILsb FindSMsb FindUMsb InterpolateAtCentroid NMin NMax"""
)
# Given a NaN and a number, they return the number. The NaN is reported where it was made, or where it is stored.
DROPPING_NANS = named("GroupNonUniformFMin GroupNonUniformFMax AtomicFMinEXT AtomicFMaxEXT")
# They are undefined for an index, an address or an invocation, not for a number.
NOT_ARITHMETIC = named(
    """VectorExtractDynamic VectorInsertDynamic ExtractSubArrayQCOM ConvertPtrToU ConvertUToPtr PtrCastToGeneric
    GenericCastToPtr GenericCastToPtrExplicit Undef PoisonKHR VectorShuffle GroupNonUniformBroadcast
    GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
    GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap GroupNonUniformInverseBallot"""
)
COMPUTING = {"Arithmetic", "Bit", "Conversion", "Relational_and_Logical", "Derivative", "Composite"}
COMPUTING |= {"Miscellaneous", "Non-Uniform", "Atomic"}
FUNCTIONS = {row[0] for row in extended.SETS["GLSL.std"].values()}


def test_every_computing_instruction_is_accounted_for_once():
    everything = FUNCTIONS | {Op(number) for number, row in core.INSTRUCTIONS.items() if row[1] in COMPUTING}
    groups = [CHECKED, set(GAPS), ALWAYS_DEFINED, DROPPING_NANS, NOT_ARITHMETIC]
    assert {item: n for item in everything if (n := sum(item in group for group in groups)) != 1} == {}


def test_every_instruction_that_traces_a_ray_is_checked():
    rays = {
        Op(number) for number, row in core.INSTRUCTIONS.items() if "direction:" in row[4] and ":ray_flags:" in row[4]
    }
    assert {item.name for item in rays - CHECKED} == {"HitObjectRecordMissEXT", "HitObjectRecordMissMotionEXT"}


def test_no_name_in_a_table_is_misspelt():
    tables = [item for module in (magnitudes, operations) for item in vars(module).values() if type(item) is frozenset]
    names = {item for table in (CHECKED, GAPS, *tables) for item in table if isinstance(item, str)}
    assert names <= FUNCTIONS
    assert not FUNCTIONS & set(Op.__members__)
