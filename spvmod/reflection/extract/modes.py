"""Execution modes and payloads."""

from typing import Any

from spvmod.analysis.local_size import local_size
from spvmod.analysis.memory.locations import peeled
from spvmod.enums import Decoration, StorageClass
from spvmod.errors import LayoutError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.reflection.model.stages import Payload
from spvmod.reflection.model.vocabulary import snake_case
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout import place

WITH_WORKGROUPS = ("compute", "task", "mesh", "kernel")
PAYLOADS = frozenset(
    {StorageClass.RayPayloadKHR, StorageClass.IncomingRayPayloadKHR, StorageClass.HitAttributeKHR}
    | {StorageClass.CallableDataKHR, StorageClass.IncomingCallableDataKHR, StorageClass.TaskPayloadWorkgroupEXT}
    | {StorageClass.HitObjectAttributeNV, StorageClass.HitObjectAttributeEXT}
)
TOPOLOGIES = {
    "OutputPoints": "points",
    "OutputLineStrip": "line_strip",
    "OutputTriangleStrip": "triangle_strip",
    "OutputLinesEXT": "lines",
    "OutputTrianglesEXT": "triangles",
}


def mode_operands(mode: Instruction, evaluator: Evaluator) -> tuple[Any, ...]:
    def plain(operand: Any) -> Any:
        if isinstance(operand, Type):
            return operand.spelling
        if not isinstance(operand, Instruction):
            return getattr(operand, "name", operand)
        if not isinstance(operand, Constant):
            return f"%{operand.id}"
        try:
            return evaluator.value(operand) if operand.result_type.is_scalar else f"%{operand.id}"
        except LayoutError:
            return None

    return tuple(map(plain, mode.get_parameters("mode")))


def local_size_spec_ids(entry: EntryPoint) -> tuple[int | None, ...]:
    parts = local_size(entry)
    return tuple(part.spec_id if isinstance(part, Constant) else None for part in parts) if parts[1:] else (None,) * 3


def payload(variable: Variable, evaluator: Evaluator) -> Payload:
    type = variable.data_type or variable.result_type
    try:
        size = place(type, "scalar", evaluator)[type, False].size
    except LayoutError:
        size = None
    inner = peeled(type)[1]
    names = [inner.member_name(at) or None for at in range(inner.member_count)] if isinstance(inner, StructType) else []
    kind = snake_case(variable.storage_class.name).removesuffix("_workgroup")
    location = variable.get_decoration(Decoration.Location)
    return Payload(variable.display_name, kind, location, size, type.spelling, tuple(names), variable)
