"""Converting a value or a constant to another type of the same shape."""

from collections.abc import Callable
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.call import count_of, kind_of
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Op
from spvmod.errors import EditError, LimitError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ArrayType, VectorType
from spvmod.ir.values import COMPOSITES, literal_count
from spvmod.ir.walk import post_order

MAX_CONVERTED_PARTS = 1 << 16

Convert = Callable[[Builder, Instruction, Type], Any]
"""Gives a value as another type, or None to leave that to spvmod, which then offers it each part of a composite."""


def is_aggregate(type: Type) -> bool:
    return type.is_struct or isinstance(type, ArrayType)


def _has_parts(old: Type, new: Type) -> bool:
    """Whether both are composites with equally many parts, so that one converts to the other part by part."""
    are_composites = all(is_aggregate(type) or type.is_matrix for type in (old, new))
    if isinstance(old, ArrayType) and isinstance(new, ArrayType) and old.length is new.length:
        return True
    return are_composites and literal_count(old) == literal_count(new)


def _is_one_step(old: Type, new: Type) -> bool:
    are_numbers = all(kind_of(type) and (type.is_scalar or isinstance(type, VectorType)) for type in (old, new))
    return (are_numbers and count_of(old) == count_of(new)) or (old.is_device_pointer and new.is_device_pointer)


def _refusal(old: Type, new: Type) -> EditError:
    return EditError(f"cannot use {old.spelling} as a whole in place of {new.spelling}: their shapes differ")


def check_convertible(old: Type, new: Type) -> None:
    """Raise unless `converted` can do without a hook."""

    def parts(pair: tuple[Type, Type]) -> list[tuple[Type, Type]]:
        if pair[0] is pair[1] or _is_one_step(*pair):
            return []
        if not _has_parts(*pair):
            raise _refusal(*pair)
        count = max(len(type.parts) for type in pair) if pair[0].is_struct or pair[1].is_struct else 1
        return [(pair[0].part(at), pair[1].part(at)) for at in range(count)]

    list(post_order([(old, new)], parts))


def converted(value: Instruction, type: Type, before: Instruction, convert: Convert | None = None) -> Instruction:
    """The value as another type, computed before an instruction.

    Composites go part by part, since OpCopyLogical needs SPIR-V 1.4 and cannot change the type of a number.
    """
    module, builder = before.module, Builder(before, before)
    made: list[Instruction] = []
    pending: list[tuple[Instruction | None, Type]] = [(value, type)]
    budget = MAX_CONVERTED_PARTS
    while pending:
        part, wanted = pending.pop()
        if part is None:  # all the parts of `wanted` have been made
            start = len(made) - literal_count(wanted)
            made[start:] = [module.insert(Op.CompositeConstruct, made[start:], type=wanted, before=before)]
        elif part.type is wanted:
            made.append(part)
        elif convert and (custom := convert(builder, part, wanted)) is not None:
            made.append(point_of(builder).value("convert", "result", custom, wanted))
        elif _is_one_step(part.result_type, wanted):
            made.append(builder.bitcast(part, type=wanted) if wanted.is_pointer else builder.convert(part, wanted))
        elif not _has_parts(part.result_type, wanted):
            raise _refusal(part.result_type, wanted)
        elif (budget := budget - literal_count(wanted)) < 0:
            raise LimitError(f"copying {type.spelling} part by part takes over {MAX_CONVERTED_PARTS:,} steps")
        else:
            pending.append((None, wanted))
            pending += reversed([(extracted(part, at, before), wanted.part(at)) for at in range(literal_count(wanted))])
    return made[0]


def converted_constant(constant: Instruction, type: Type) -> Instruction:
    """A constant as another type. A specialization constant in it has to keep its type."""
    module, types = constant.module, constant.module.types

    def parts(pair: tuple[Instruction, Type]) -> list[tuple[Instruction, Type]]:
        item, wanted = pair
        if item.type is wanted or item.opcode not in COMPOSITES:
            return []
        check_convertible(item.result_type, wanted)
        return [(part, wanted.part(at)) for at, part in enumerate(item.constituents)]

    made: dict[tuple[Instruction, Type], Instruction] = {}
    for pair in post_order([(constant, type)], parts):
        item, wanted = pair
        if item.type is wanted:
            made[pair] = item
        elif item.opcode == Op.SpecConstantComposite:
            made[pair] = module.insert(item.opcode, [made[part] for part in parts(pair)], type=wanted)
        elif item.opcode == Op.ConstantComposite:
            made[pair] = types.get_constant(wanted, [made[part] for part in parts(pair)])
        elif item.opcode in (Op.ConstantNull, Op.Undef):
            made[pair] = types.get_undef(wanted) if item.opcode == Op.Undef else types.get_zero(wanted)
        elif item.is_specialization or not wanted.is_scalar:
            raise EditError(f"cannot make a constant of {wanted.spelling} from {item!r}")
        else:
            value = {"f": float, "i": int, "b": bool}[kind_of(wanted)](item.value)
            bits = value % (1 << wanted.width) if wanted.is_int else None
            made[pair] = types.get_constant(wanted, value) if bits is None else types.get_constant(wanted, bits=bits)
    return made[constant, type]


def extracted(composite: Instruction, index: int, before: Instruction) -> Instruction:
    type = composite.result_type.part(index)
    return before.module.insert(Op.CompositeExtract, composite, index, type=type, before=before)


def retype_result(instruction: Instruction, type: Type, convert: Convert | None = None) -> None:
    """Give an instruction a new result type, and convert its result back to the type that its users expect."""
    expected, users, following = instruction.result_type, set(instruction.uses), instruction.following
    if expected is not type and following is not None:
        instruction.result_type = type
        value = converted(instruction, expected, following, convert)
        instruction.replace_uses_with(value, keep=set(instruction.uses) - users)


def split_copy(copy: Instruction, convert: Convert | None = None) -> tuple[Instruction, Instruction]:
    """Replace an OpCopyMemory by a load and a store, and return those."""
    module, source, target = copy.module, copy.source, copy.target
    masks = [name for name in ("memory_access", "memory_access_2") if copy.get_operand(name) is not None]
    accesses = [(copy.get_operand(name), *copy.get_parameters(name)) for name in masks] or [()]
    load = module.insert(Op.Load, source, accesses[-1], type=source.result_type.pointee, before=copy)
    value = converted(load, target.result_type.pointee, copy, convert)
    store = module.insert(Op.Store, target, value, accesses[0], before=copy)
    copy.erase()
    return load, store
