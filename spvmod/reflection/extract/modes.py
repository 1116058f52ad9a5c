"""Execution modes, the size of a workgroup, and payloads."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spvmod.analysis.memory.locations import peeled
from spvmod.enums import BuiltIn, Decoration, StorageClass
from spvmod.errors import LayoutError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import COMPOSITES, Constant, Variable
from spvmod.module import Module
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


class LocalSize(NamedTuple):
    sizes: tuple[int, ...]
    spec_ids: tuple[int | None, ...]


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


def workgroup_size_constant(module: Module) -> Instruction | None:
    for target in editor_of(module).decorations.targets_with(Decoration.BuiltIn):
        found = editor_of(module).definitions.get(target)
        if isinstance(found, Constant) and found.get_decoration(Decoration.BuiltIn) == BuiltIn.WorkgroupSize:
            return found
    return None


def local_size(modes: Iterable[Instruction], builtin: Instruction | None, evaluator: Evaluator) -> LocalSize | None:
    """The WorkgroupSize built-in overrides the execution mode."""
    if builtin is not None and builtin.opcode not in COMPOSITES:
        sizes = evaluator.bits(builtin) if builtin.result_type.is_vector_of(3) else None
        if not (isinstance(sizes, tuple) and len(sizes) == 3 and all(isinstance(size, int) for size in sizes)):
            raise LayoutError(f"the WorkgroupSize {builtin!r} is not three numbers")
        return LocalSize(sizes, (None, None, None))
    declared = (mode.get_parameters("mode") for mode in modes if mode.mode.name in ("LocalSize", "LocalSizeId"))
    parts = builtin.constituents if builtin is not None else next(declared, None)
    if parts is None:
        return None
    return LocalSize(
        tuple([part if isinstance(part, int) else evaluator.integer(part) for part in parts]),
        tuple([part.spec_id if isinstance(part, Constant) else None for part in parts]),
    )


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
