"""A NaN that reaches a buffer, an image or an output, wherever it came from."""

from collections.abc import Callable

from spvmod import ArrayType, Builder, Instruction, Op, StorageClass, Type

from .components import any_component, either_of, literals
from .float_bits import is_nan
from .operations import Operation
from .tested_instruction import Fault, Site

_MOST_PARTS = 256  # Each part of an array or struct is tested by code of its own.
_DESTINATIONS = {
    StorageClass.StorageBuffer: "a buffer",
    StorageClass.Uniform: "a buffer",
    StorageClass.PhysicalStorageBuffer: "a buffer",
    StorageClass.CrossWorkgroup: "a buffer",
    StorageClass.Image: "an image",
    StorageClass.Output: "an output",
}
# By opcode, the operand that is stored.
_STORED = {
    **dict.fromkeys((Op.Store, Op.CooperativeVectorStoreNV, Op.CooperativeMatrixStoreTensorNV), "object"),
    **dict.fromkeys((Op.CooperativeMatrixStoreKHR, Op.CooperativeMatrixStoreNV), "object"),
    **dict.fromkeys((Op.AtomicStore, Op.AtomicExchange, Op.AtomicFAddEXT), "value"),
    Op.ImageWrite: "texel",
}


def _check_store(site: Site) -> None:
    store = site.instruction
    place = "an image" if store.opcode == Op.ImageWrite else _DESTINATIONS.get(store.pointer.result_type.storage_class)
    if place is None:
        return
    value = _as_float(store.get_operand(_STORED[store.opcode]))
    paths = _float_paths(value.result_type)
    if paths is None:
        return site.leave(f"it stores a {value.result_type.spelling}, which has too many parts to look for NaNs in")
    if not paths or all(number == number for number in literals(value) or (float("nan"),)):
        return
    # Before the instruction, since an earlier pass may have put the result of an atomic under a condition.
    builder = site.builder = Builder.before(store)
    parts = [builder.composite_extract(value, *path) if path else value for path in paths]
    (has_nan,) = either_of(builder, [any_component(builder, is_nan, part) for part in parts])
    site.report(Fault(has_nan, "nan-stored", f"a NaN is stored in {place}", "warning"), values={"value": value})


def _as_float(value: Instruction) -> Instruction:
    """A byte-address buffer holds words, so a float is stored in it as its bits."""
    if value.opcode == Op.Bitcast and value.operand.result_type.scalar_type.is_float:
        return value.operand
    return value


def _float_paths(type: Type) -> list[tuple[int, ...]] | None:
    """The indexes that lead to each part that is made of floats; None if there are too many to list."""
    found: list[tuple[int, ...]] = []
    pending: list[tuple[Type, tuple[int, ...]]] = [(type, ())]
    while pending:
        part, path = pending.pop()
        if part.is_struct:
            pending += [(member, (*path, at)) for at, member in enumerate(part.parts)]
        elif isinstance(part, ArrayType) and not _holds_only_integers(part):
            (length,) = literals(part.length) or (_MOST_PARTS + 1,)
            pending += [(part.element_type, (*path, at)) for at in range(min(length, _MOST_PARTS + 1))]
        elif part.scalar_type.is_float:
            found.append(path)
        if len(found) + len(pending) > _MOST_PARTS or len(path) > _MOST_PARTS:
            return None
    return found


def _holds_only_integers(array: ArrayType) -> bool:
    return array.element_type.scalar_type.is_int


def _leave_copy(site: Site) -> None:
    target = site.instruction.target.result_type
    may_hold_floats = target.opcode != Op.TypePointer or _float_paths(target.pointee) != []
    if target.storage_class in _DESTINATIONS and may_hold_floats:
        site.leave("it copies memory, which may hold NaNs, without loading it")


CHECKS: dict[Operation, Callable[[Site], None]] = {
    **dict.fromkeys(_STORED, _check_store),
    **dict.fromkeys((Op.CopyMemory, Op.CopyMemorySized), _leave_copy),
}
