"""The size of a workgroup. A constant that is decorated WorkgroupSize overrides every entry point's execution mode."""

from spvmod.enums import BuiltIn, Decoration, ExecutionMode
from spvmod.errors import LayoutError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import COMPOSITES, Constant, EntryPoint
from spvmod.module import Module
from spvmod.types.evaluate import Evaluator

SIZE_MODES = (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId)


def workgroup_size_constant(module: Module) -> Constant | None:
    editor = editor_of(module)
    for target in editor.decorations.targets_with(Decoration.BuiltIn):
        found = editor.definitions.get(target)
        if isinstance(found, Constant) and found.get_decoration(Decoration.BuiltIn) == BuiltIn.WorkgroupSize:
            return found
    return None


def local_size(entry: EntryPoint) -> tuple[int | Instruction, ...]:
    """A number or a constant for each of x, y and z. It is empty for a stage that has no workgroups.

    Where WorkgroupSize is not written as three constants, as when OpSpecConstantOp computes it, it is that one vector.
    """
    if whole := workgroup_size_constant(entry.module):
        return tuple(whole.constituents) if whole.opcode in COMPOSITES else (whole,)
    return next((mode.get_parameters("mode") for mode in entry.execution_modes if mode.mode in SIZE_MODES), ())


def evaluated_local_size(entry: EntryPoint, evaluator: Evaluator) -> tuple[int, ...]:
    """`local_size` as numbers, for the evaluator's specialization."""
    match local_size(entry):
        case (Instruction() as whole,):
            sizes = evaluator.bits(whole) if whole.result_type.is_vector_of(3) else None
            if not (isinstance(sizes, tuple) and len(sizes) == 3 and all(isinstance(size, int) for size in sizes)):
                raise LayoutError(f"the WorkgroupSize {whole!r} is not three numbers")
            return sizes
        case parts:
            return tuple(part if isinstance(part, int) else evaluator.integer(part) for part in parts)
