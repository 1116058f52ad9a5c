"""Rules for images, subgroups and other operations whose result type is fixed."""

from spvmod.edit.building.call import Call
from spvmod.edit.rules.table import names_of, rule_of
from spvmod.enums import StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import (
    ImageType,
    SampledImageType,
)


def _image_of(call: Call) -> ImageType:
    type = call.value(names_of(call)[0]).result_type
    type = type.image_type if isinstance(type, SampledImageType) else type
    if not isinstance(type, ImageType):
        call.fail(f"`{names_of(call)[0]}` has to be an image, but it is {type.spelling}")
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
    return scalar if "sample" in call.title and "dref" in call.title else call.types.get_vector(scalar, 4)


def subgroup_value(call: Call) -> Type | None:
    return call.peers(["value"], fallback=call.type) if "value" in names_of(call) else None
