"""Rules for images, subgroups and other operations whose result type is fixed."""

from typing import Any

from spvmod.edit.building.call import Call, default_type, shaped_like
from spvmod.edit.rules.table import rule_of
from spvmod.enums import Op, StorageClass
from spvmod.grammar import flags
from spvmod.grammar.operands import flatten
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ImageType, SampledImageType


def _image_of(call: Call) -> ImageType:
    type = call.value(call.names[0]).result_type
    type = type.image_type if isinstance(type, SampledImageType) else type
    if not isinstance(type, ImageType):
        call.fail(f"`{call.names[0]}` has to be an image, but it is {type.spelling}")
    return type


rule_of("Image")(_image_of)
rule_of("SampledImage")(lambda call: call.types.get_sampled_image(_image_of(call)))
rule_of("ImageQueryLevels ImageQuerySamples")(lambda call: call.types.get_int(32, signed=True))
rule_of("ImageQueryLod")(lambda call: call.types.get_vector(call.types.get_float(32), 2))
rule_of("ImageTexelPointer")(
    lambda call: call.types.get_pointer(
        StorageClass.Image, (call.pointee("image") or call.fail("it is untyped")).sampled_type
    )
)
rule_of("GroupNonUniformBallot")(lambda call: call.types.get_vector(call.types.get_int(32), 4))
rule_of(
    """GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual
    GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract IsHelperInvocationEXT"""
)(lambda call: call.types.get_bool())
rule_of(
    """GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB
    CooperativeMatrixLengthKHR CooperativeMatrixLengthNV UntypedArrayLengthKHR"""
)(lambda call: call.types.get_int(32))


def texel(call: Call) -> Type:
    scalar = _image_of(call).sampled_type
    return (
        scalar if "sample" in call.title.lower() and "dref" in call.title.lower() else call.types.get_vector(scalar, 4)
    )


def set_flags(call: Call, opcode: Op, by_name: dict[str, Any]) -> Op:
    """Put what was given as `lod=0` and the like into the mask. Returns the opcode that suits them."""
    operand = flags.flags_of(opcode)[next(iter(by_name))].operand
    mask = tuple(flatten([call.values.get(operand) or 0]))
    signed = call.types.get_int(32, signed=True)
    for name, value in by_name.items():
        if name == "grad" and isinstance(value, tuple | list):
            value = [call.coerce(name, part, kind="f") for part in value]
        elif name in ("bias", "lod", "min_lod", "sample") and value is not None:
            value = call.coerce(name, value, kind="f" if "Sample" in opcode.name or name == "bias" else "i")
        elif name in ("const_offset", "offset") and not isinstance(value, Instruction | None):
            value = call.coerce(name, value, shaped_like(call.types, signed, default_type(call.types, value)))
        mask = flags.changed(opcode, name, mask, value)
    call.values[operand] = mask if mask[0] else None
    return Op(flags.suited_opcode(opcode, mask))


def subgroup_value(call: Call) -> Type | None:
    return call.peers(["value"], fallback=call.type) if "value" in call.names else None
