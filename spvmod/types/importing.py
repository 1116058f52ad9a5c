"""Bringing types and constants in from another module, merged with those already there."""

from spvmod.enums import Decoration, Op
from spvmod.errors import EditError
from spvmod.ir.contents import editor_of
from spvmod.ir.decorations import WITH_IDS, payload
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ArrayType, PointerType
from spvmod.ir.values import Constant
from spvmod.ir.walk import post_order
from spvmod.types.compare import correspondence
from spvmod.types.declare import Types
from spvmod.types.table import REPEATABLE

Imported = dict[Instruction, Instruction]


def import_declaration(types: Types, root: Instruction, imported: Imported) -> Instruction:
    """The counterpart of a type, constant or OpUndef. `imported` gains every counterpart found on the way."""
    if root in imported:
        return imported[root]

    def ingredients(item: Instruction) -> list[Instruction]:
        if not isinstance(item, Type | Constant) and item.opcode != Op.Undef:
            raise EditError(f"only types and constants can be imported this way, not {item!r}")
        by_id = [value for applied in item.decorations for value in applied.operands if isinstance(value, Instruction)]
        return [] if _is_forward(item) else [*item.references, *by_id]  # every cycle passes through a forward pointer

    unfinished: list[Instruction] = []
    pending = [root]
    while pending:
        for item in post_order([pending.pop()], ingredients, done=imported):
            if item in imported:
                continue
            if not _is_forward(item):
                imported[item] = _find(types, item, imported) or _copy(types, item, imported)
            elif matched := _match_cycle(types, item):
                imported.update({key: value for key, value in matched.items() if key not in imported})
            else:
                imported[item] = types.create_forward_pointer(item.storage_class)
                editor_of(types._module).copy_annotations(item, imported[item], imported)
                unfinished.append(item)
                pending += [item.pointee] if isinstance(item, PointerType) else []
    for item in unfinished:
        imported[item].set_operand("pointee", imported[item.pointee])
        types._table.set_exclusive(imported[item], False)
    return imported[root]


def _is_forward(item: Instruction) -> bool:
    return isinstance(item, Type) and item.is_pointer and any(use.opcode == Op.TypeForwardPointer for use in item.uses)


def _match_cycle(types: Types, pointer: Instruction) -> Imported | None:
    for candidate in types._module.instructions(pointer.opcode):
        matched = correspondence(pointer, candidate)
        if matched and types._table.exclusive.isdisjoint(matched.values()):
            return matched
    return None


def _find(types: Types, item: Instruction, imported: Imported) -> Instruction | None:
    module = types._module
    fingerprint = set()
    if item.opcode in REPEATABLE or not isinstance(item, Type):
        for member, source in editor_of(item.module).decorations.sources(item.id):
            if source.opcode in WITH_IDS:
                operands = source.references[1:]
                fingerprint.add((member, (payload(source)[0], *(imported[operand].id for operand in operands))))
            else:
                fingerprint.add((member, payload(source)))
    found: Instruction | None = types._table.find_words(
        editor_of(module).translated(item, imported), frozenset(fingerprint)
    )
    is_plain_array = all(applied.kind == Decoration.ArrayStride for applied in item.decorations)
    if found is None and isinstance(item, ArrayType) and item.length.opcode == Op.Constant and is_plain_array:
        element = imported[item.element_type]
        assert isinstance(element, Type)
        return types.find_array(element, item.length.bits, stride=item.array_stride)
    return found


def _copy(types: Types, item: Instruction, imported: Imported) -> Instruction:
    if isinstance(item, Constant) and item.spec_id is not None and (taken := types.find_spec_constant(item.spec_id)):
        raise EditError(f"the SpecId {item.spec_id} is {taken!r} here but {item!r} in the other module")
    if item.has_decoration(Decoration.BufferBlock) and types._module.version >= (1, 4):
        raise EditError(f"{item!r} is a BufferBlock, which is gone from SPIR-V 1.4; compile it for a newer target")
    if item.type is not None:
        type = imported[item.result_type]
        assert isinstance(type, Type)
        types.require_arithmetic(type)
    copy = types._module.insert_copy(item, imported)
    types._table.allow(copy)
    return copy
