"""The operations that can be undefined, or make a NaN or infinity, and that get a note in place of a check."""

from .operations import Operation, named


def _gaps(operations: str, reason: str, *kinds: str) -> dict[Operation, tuple[str, set[str]]]:
    """For each operation, the reason and the kinds of finding that could be missed."""
    return dict.fromkeys(named(operations), (reason, set(kinds)))


GAPS = {
    **_gaps(
        """DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse GroupFMulKHR
        CooperativeMatrixReduceNV SubgroupMatrixMultiplyAccumulateINTEL""",
        "other invocations hold some of its operands",
        "nan",
        "infinity",
    ),
    **_gaps(
        """CooperativeVectorMatrixMulNV CooperativeVectorMatrixMulAddNV CooperativeVectorOuterProductAccumulateNV
        CooperativeVectorReduceSumAccumulateNV""",
        "some of its operands are in memory",
        "nan",
        "infinity",
    ),
    **_gaps("ConvertFToBF16INTEL RoundFToTF32INTEL", "it may round a large number to an infinity", "infinity"),
    **_gaps(
        "SDotAccSat UDotAccSat SUDotAccSat",
        "it is undefined if the dot product overflows before the accumulator is added",
        "undefined-argument",
    ),
    **_gaps("PtrDiff", "it is undefined for pointers into different arrays", "undefined-argument"),
    **_gaps(
        "RayQueryGenerateIntersectionKHR",
        "the hit has to lie within the ray's current interval, whose end a shader cannot always ask for",
        "undefined-argument",
    ),
    **_gaps("InterpolateAtSample", "only the pipeline knows how many samples there are", "undefined-argument"),
    **_gaps("InterpolateAtOffset", "only the device knows how large an offset may be", "undefined-argument"),
}
