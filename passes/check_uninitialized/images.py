"""Which components of a coordinate an image instruction uses. Compilers pad it with undefined ones."""

import re

from spvmod import Instruction, Op
from spvmod.enums import Dim
from spvmod.instrument.shadows.bound import image_type

BY_TEXEL = frozenset(
    {Op.ImageRead, Op.ImageWrite, Op.ImageFetch, Op.ImageSparseRead, Op.ImageSparseFetch, Op.ImageTexelPointer}
)
READS_OR_WRITES = frozenset(
    x for x in Op if re.match("Image(Sparse)?(Sample(?!Footprint)|Fetch|Gather|DrefGather|Read|Write)", x.name)
)
_AXES = {Dim.Dim1D: 1, Dim.Buffer: 1, Dim.Dim3D: 3, Dim.Cube: 3}


def coordinate_count(item: Instruction) -> int:
    type = image_type(item.operands[0])
    if type.opcode != Op.TypeImage:
        return 4
    has_layer = (
        type.arrayed and item.opcode != Op.ImageQueryLod and not (type.dim == Dim.Cube and item.opcode in BY_TEXEL)
    )
    return _AXES.get(type.dim, 2) + bool(has_layer) + ("Proj" in item.opcode.name)
