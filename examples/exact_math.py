"""A custom pass: forbid the driver to fuse multiplies and adds, so that every device rounds alike.

spvmod rewrite shader.spv -o exact.spv -p examples/exact_math.py:forbid_contraction
spvmod rewrite shader.spv -o exact.spv -p examples/exact_math.py:forbid_contraction:width=64
"""

from collections.abc import Iterator
from pathlib import Path

import spvmod
from spvmod import Decoration, ExtendedInstruction, Note, Op


def forbid_contraction(module: spvmod.Module, width: int | None = None) -> Iterator[Note]:
    """Mark floating-point arithmetic NoContraction: all of it, or that of one width."""
    for instruction in module.instructions(Op.FAdd, Op.FSub, Op.FMul, Op.Dot, Op.VectorTimesScalar):
        if width in (None, instruction.result_type.scalar_type.width):
            instruction.decorate(Decoration.NoContraction)
    for call in module.instructions(Op.ExtInst):
        if isinstance(call, ExtendedInstruction) and call.extended_name == "Fma":
            yield Note(f"{spvmod.source_location(call) or call}: an explicit fma is left as it is", call)


if __name__ == "__main__":
    module = spvmod.load(Path(__file__).resolve().parent.parent / "tests/data/kernels/saxpy.spv")
    for note in module.apply(forbid_contraction, validate=True):
        print("note:", note)
    for instruction in module.instructions():
        if instruction.has_decoration(Decoration.NoContraction):
            print(f"{spvmod.source_location(instruction)}: {instruction}")
