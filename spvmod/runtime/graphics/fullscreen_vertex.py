"""The vertex shader that stands in where the caller gives none."""

from functools import lru_cache

from spvmod.module import assemble
from spvmod.reflection import Stage
from spvmod.runtime.graphics.vertices import locations_of
from spvmod.runtime.inputs import formats


def covering_shader(fragment: Stage) -> bytes:
    """A vertex shader for one triangle that covers the picture.

    Each float input of the fragment shader gets (u, v, 0, 1), where u and v run from 0 at the top left to 1 at the
    bottom right. Other inputs get zeros.
    """
    return _assembled(
        tuple((item.location, item.component, item.format.name) for item in locations_of(fragment.inputs))
    )


@lru_cache(maxsize=64)
def _assembled(outputs: tuple[tuple[int, int, str], ...]) -> bytes:
    capabilities = {"Shader": None}
    types = {"%float32": "OpTypeFloat 32", "%int32": "OpTypeInt 32 1", "%float32x4": "OpTypeVector %float32 4"}
    decorations, variables, stores = [], [], []
    for at, (location, component, name) in enumerate(outputs):
        format = formats.format_named(name)
        bits, is_float, scalar = 8 * format.dtype.itemsize, format.seen_as == "float", f"%{format.dtype.name}"
        types[scalar] = f"OpTypeFloat {bits}" if is_float else f"OpTypeInt {bits} {int(format.seen_as == 'int')}"
        if bits != 32:
            capabilities |= dict.fromkeys(
                [f"{'Float' if is_float else 'Int'}{bits}", *["StorageInputOutput16"] * (bits == 16)]
            )
        type = scalar if format.channels == 1 else f"{scalar}x{format.channels}"
        types.setdefault(type, f"OpTypeVector {scalar} {format.channels}")
        decorations += [
            f"OpDecorate %out{at} Location {location}",
            *[f"OpDecorate %out{at} Component {component}"] * bool(component),
        ]
        variables += [f"%pointer{at} = OpTypePointer Output {type}", f"%out{at} = OpVariable %pointer{at} Output"]
        parts = ["%u", "%v", "%zero", "%one"][: format.channels]
        if not is_float:
            variables.append(f"%value{at} = OpConstantNull {type}")
        else:
            if bits != 32:
                stores += [f"%part{at}_{k} = OpFConvert {scalar} {part}" for k, part in enumerate(parts)]
                parts = [f"%part{at}_{k}" for k in range(len(parts))]
            stores.append(
                f"%value{at} = Op{'CompositeConstruct' if parts[1:] else 'CopyObject'} {type} {' '.join(parts)}"
            )
        stores.append(f"OpStore %out{at} %value{at}")
    text = _COVERING.format(
        capabilities="\n".join(f"OpCapability {name}" for name in capabilities),
        outputs=" ".join(f"%out{at}" for at in range(len(outputs))),
        decorations="\n".join(decorations),
        types="\n".join(f"{name} = {declaration}" for name, declaration in types.items()),
        variables="\n".join(variables),
        stores="\n".join(stores),
    )
    return assemble(text, version=(1, 3)).to_bytes()


# The vertices 0, 1 and 2 have (u, v) at (0, 0), (2, 0) and (0, 2).
_COVERING = """
{capabilities}
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %index %position {outputs}
OpDecorate %index BuiltIn VertexIndex
OpDecorate %position BuiltIn Position
{decorations}
{types}
%void = OpTypeVoid
%function = OpTypeFunction %void
%input = OpTypePointer Input %int32
%output = OpTypePointer Output %float32x4
%index = OpVariable %input Input
%position = OpVariable %output Output
%zero = OpConstant %float32 0
%one = OpConstant %float32 1
%int_two = OpConstant %int32 2
{variables}
%main = OpFunction %void None %function
%start = OpLabel
%number = OpLoad %int32 %index
%doubled = OpIAdd %int32 %number %number
%int_u = OpBitwiseAnd %int32 %doubled %int_two
%int_v = OpBitwiseAnd %int32 %number %int_two
%u = OpConvertSToF %float32 %int_u
%v = OpConvertSToF %float32 %int_v
%twice_u = OpFAdd %float32 %u %u
%twice_v = OpFAdd %float32 %v %v
%x = OpFSub %float32 %twice_u %one
%y = OpFSub %float32 %twice_v %one
%corner = OpCompositeConstruct %float32x4 %x %y %zero %one
OpStore %position %corner
{stores}
OpReturn
OpFunctionEnd
"""
