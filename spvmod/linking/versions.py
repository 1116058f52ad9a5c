"""Converting code from one version of SPIR-V to another.

What has no counterpart is refused here, or when it is inserted into a module that is too old for it.
"""

from spvmod.edit.building.conversions import converted, converted_constant, extracted, is_aggregate, split_copy
from spvmod.edit.reshape.retyping import PointerTarget, Retyping
from spvmod.enums import BuiltIn, Capability, Decoration, Dim, Op, StorageClass
from spvmod.errors import EditError
from spvmod.grammar.flags import flags_of
from spvmod.grammar.syntax import enumerants_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import PointerType
from spvmod.ir.values import Constant, Variable, literal_count
from spvmod.module import Module

_HINTS = (Decoration.NoSignedWrap, Decoration.NoUnsignedWrap, Decoration.UniformId)
_LOCAL = (StorageClass.Function, StorageClass.Private)
_NEEDING_STORAGE_CLASS = (
    Capability.VariablePointersStorageBuffer,
    Capability.StorageBuffer8BitAccess,
    Capability.UntypedPointersKHR,
    Capability.CooperativeMatrixKHR,
)


def convert_version(source: Module, new: tuple[int, int], has_storage_class: bool) -> None:
    """`has_storage_class` says whether the target has StorageBuffer, by its version or by an extension."""
    old = source.version
    source.version = max(old, new)  # so that the rewriting itself declares no extensions
    if new < (1, 4) <= old:
        _below_1_4(source)
    if new < old:
        _drop_hints(source, new)
    if new < (1, 5) <= old:
        for item in source.instructions(Op.GroupNonUniformBroadcast, Op.GroupNonUniformQuadBroadcast):
            if not isinstance(item.operands[-1], Constant):
                raise EditError(f"{item!r} takes its index from a value, which needs SPIR-V 1.5")
    if old < (1, 5) <= new:
        _drop_local_layout(source)
    if old < (1, 6) <= new:
        _from_1_6(source)
    if new >= (1, 4):
        _move_buffers(
            source, StorageClass.Uniform, Decoration.BufferBlock, StorageClass.StorageBuffer, Decoration.Block
        )
    elif not (has_storage_class or any(map(source.has_capability, _NEEDING_STORAGE_CLASS))):
        _move_buffers(
            source, StorageClass.StorageBuffer, Decoration.Block, StorageClass.Uniform, Decoration.BufferBlock
        )


def _replace(old: Instruction, new: Instruction) -> None:
    old.replace_uses_with(new)
    old.erase()


def _below_1_4(source: Module) -> None:
    for item in source.instructions(Op.CopyLogical):
        _replace(item, converted(item.operand, item.result_type, item))
    for item in source.instructions(Op.CopyMemory):
        if item.get_operand("memory_access_2") is not None:
            split_copy(item)
    pending = list(source.instructions(Op.Select))
    while pending:
        pending += _split_select(source, pending.pop())
    for item in source.instructions(Op.SpecConstantOp):
        is_new_select = item.operation == Op.Select and item.operands[1].type.is_bool and item.result_type.parts
        if item.operation == Op.UConvert or is_new_select:
            raise EditError(f"{item!r} needs SPIR-V 1.4")
    for item in source.instructions():
        for kind in _HINTS if item.id else ():
            item.undecorate(kind)
        if isinstance(item, Variable) and item.storage_class in _LOCAL:
            item.undecorate(Decoration.NonWritable)


def _split_select(source: Module, select: Instruction) -> list[Instruction]:
    """Before 1.4, OpSelect takes no composites but vectors, with a vector condition. Returns the new OpSelects."""
    type, condition = select.result_type, select.condition
    if type.is_vector and condition.result_type.is_bool:
        count, bools = type.component_count, source.types.get_vector(condition.result_type, type.component_count)
        select.condition = source.insert(Op.CompositeConstruct, [condition] * count, type=bools, before=select)
    if not (is_aggregate(type) or type.is_matrix):
        return []
    parts = []
    for at in range(literal_count(type)):
        choices = extracted(select.object_1, at, select), extracted(select.object_2, at, select)
        parts.append(source.insert(Op.Select, condition, choices, type=type.part(at), before=select))
    _replace(select, source.insert(Op.CompositeConstruct, parts, type=type, before=select))
    return parts


def _drop_hints(source: Module, version: tuple[int, int]) -> None:
    for item in source.instructions():
        for name, flag in flags_of(item.opcode).items():
            (enumerant,) = enumerants_of(flag.kind, flag.bit) or ()
            is_newer = (enumerant.needs.version or version) > version and not enumerant.needs.extensions
            if is_newer and flag.kind in ("LoopControl", "ImageOperands"):
                if name.endswith("_extend") and item.get_operand(name):
                    _check_extension_is_implied(item, is_signed=name == "sign_extend")
                item.set_operand(name, None)


def _check_extension_is_implied(access: Instruction, is_signed: bool) -> None:
    image = access.operands[0].result_type
    image = image.image_type if image.opcode == Op.TypeSampledImage else image
    if image.sampled_type.is_signed != is_signed:
        raise EditError(f"{access!r} overrides the signedness of its image, which needs SPIR-V 1.4")


def _drop_local_layout(source: Module) -> None:
    """Older compilers keep a buffer's struct, offsets and all, in Function, Private and Workgroup variables."""
    types, changed = source.types, {}
    for item in source.instructions(Op.Variable, Op.FunctionParameter):
        pointer = item.result_type
        if not isinstance(pointer, PointerType) or pointer.storage_class not in (*_LOCAL, StorageClass.Workgroup):
            continue
        is_shared_block = pointer.storage_class not in _LOCAL and pointer.pointee.has_decoration(Decoration.Block)
        if is_shared_block or (plain := types.get_without_layout(pointer.pointee)) is pointer.pointee:
            continue
        if item.opcode == Op.Variable and item.initializer is not None:
            item.initializer = converted_constant(item.initializer, plain)
        changed[item] = PointerTarget(pointer.storage_class, plain)
    Retyping(changed).run()


def _from_1_6(source: Module) -> None:
    for branch in source.instructions(Op.BranchConditional):
        if branch.true_label is branch.false_label and branch.block is not None:
            merge = branch.block.merge
            if merge is not None and merge.opcode == Op.SelectionMerge:  # a switch keeps the construct as it was
                selector = source.types.get_zero(source.types.get_int(32))
                source.insert(Op.Switch, selector, branch.true_label, before=branch)
            else:
                source.insert(Op.Branch, branch.true_label, before=branch)
            branch.erase()
    for type in source.instructions(Op.TypeSampledImage):
        if type.image_type.dim == Dim.Buffer:
            raise EditError("SPIR-V 1.6 has no sampled image of a buffer; compile the function for 1.6")
    for variable in source.types.variables:
        if variable.builtin == BuiltIn.HelperInvocation:
            variable.decorate(Decoration.Volatile)


def _move_buffers(
    source: Module, old_class: StorageClass, old_mark: Decoration, new_class: StorageClass, new_mark: Decoration
) -> None:
    """Storage buffers are Uniform with BufferBlock through 1.3, and StorageBuffer with Block from 1.3."""
    found = [(item, item.resource_type) for item in source.types.variables if item.storage_class == old_class]
    buffers = [(item, block) for item, block in found if block is not None and block.has_decoration(old_mark)]
    Retyping({variable: PointerTarget(new_class, variable.result_type.pointee) for variable, _ in buffers}).run()
    for variable, block in buffers:
        block.undecorate(old_mark)
        block.decorate(new_mark)
        variable.storage_class = new_class
