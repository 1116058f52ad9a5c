"""Rules for GLSL.std.450."""

from spvmod.edit.building.call import Call, shaped_like
from spvmod.edit.rules.table import GLSL_RULES, Rule, float_shape, rule_of, uniform
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import MatrixType


def _square(call: Call) -> Type:
    matrix = float_shape(call, "x", MatrixType)
    if matrix.column_count != matrix.row_count:
        call.fail(f"it takes a square matrix, not {matrix.spelling}")
    return matrix


@rule_of("Cross", GLSL_RULES)
def _cross(call: Call) -> Type:
    type = call.peers(["x", "y"], "f", call.type)
    if not type.is_vector_of(3):
        call.fail(f"it takes vectors of 3 components, not {type.spelling}")
    return type


def pack(call: Call) -> Type:
    floats, word = (
        call.types.get_vector(call.types.get_float(32), 4 if "4x8" in call.title else 2),
        call.types.get_int(32),
    )
    if "unpack" in call.title:
        call.value(call.names[0], kind="i")
        return floats
    call.value("v", floats)
    return word


def _mixed(shared: str, others_kind: str) -> Rule:
    def rule(call: Call) -> Type:
        type = call.peers(shared.split(), "f", call.type)
        last = call.names[-1]
        scalar = (
            type.scalar_type
            if others_kind == "f"
            else shaped_like(call.types, call.types.get_int(32, signed=True), type)
        )
        call.value(last, None if isinstance(call.given(last), Instruction) else scalar, others_kind)
        return type

    return rule


rule_of("SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb FindSMsb FindUMsb", GLSL_RULES)(uniform("i"))
rule_of("Length Distance", GLSL_RULES)(lambda call: call.peers(call.names, "f").scalar_type)
rule_of("Determinant", GLSL_RULES)(lambda call: _square(call).scalar_type)
rule_of("MatrixInverse", GLSL_RULES)(_square)
rule_of("Modf Frexp", GLSL_RULES)(lambda call: call.value("x", kind="f").result_type)
rule_of("Ldexp", GLSL_RULES)(_mixed("x", "i"))
rule_of("Refract", GLSL_RULES)(_mixed("i n", "f"))
rule_of("PackDouble2x32", GLSL_RULES)(lambda call: call.types.get_float(64))
rule_of("UnpackDouble2x32", GLSL_RULES)(lambda call: call.types.get_vector(call.types.get_int(32), 2))


def glsl_rule_for(name: str) -> Rule | None:
    if name in GLSL_RULES:
        return GLSL_RULES[name]
    if name.startswith(("Pack", "Unpack")):
        return pack
    if name.startswith("Interpolate"):
        return lambda call: call.pointee("interpolant")
    return None if name.endswith("Struct") else uniform("f")
