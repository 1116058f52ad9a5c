"""A NaN that reaches a buffer, an image or an output, wherever it came from."""

import math
from collections.abc import Callable

from spvmod import Builder, Instruction, Op, StorageClass

from .components import literals
from .float_bits import any_float, float_parts, is_nan
from .operations import Operation
from .tested import Fault, Tested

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


def _check_store(site: Tested) -> None:
    store = site.instruction
    place = "an image" if store.opcode == Op.ImageWrite else _DESTINATIONS.get(store.pointer.result_type.storage_class)
    if place is None:
        return
    value = _as_float(store.get_operand(_STORED[store.opcode]))
    if float_parts(value.result_type) is None:
        return site.leave(f"it stores a {value.result_type.spelling}, which has too many parts to look for NaNs in")
    # Before the instruction, since an earlier pass may have put the result of an atomic under a condition.
    site = Tested(site.context, store)
    site.builder = Builder.before(store)
    if any(map(math.isnan, literals(value) or [math.nan])) and (has_nan := any_float(site.builder, is_nan, value)):
        site.report(Fault(has_nan, "nan-stored", f"a NaN is stored in {place}", "warning"), values={"value": value})


def _as_float(value: Instruction) -> Instruction:
    """A byte-address buffer holds words, so a float is stored in it as its bits."""
    if value.opcode == Op.Bitcast and value.operand.result_type.scalar_type.is_float:
        return value.operand
    return value


def _leave_copy(site: Tested) -> None:
    target = site.instruction.target.result_type
    may_hold_floats = target.opcode != Op.TypePointer or float_parts(target.pointee) != {}
    if target.storage_class in _DESTINATIONS and may_hold_floats:
        site.leave("it copies memory, which may hold NaNs, without loading it")


CHECKS: dict[Operation, Callable[[Tested], None]] = {
    **dict.fromkeys(_STORED, _check_store),
    **dict.fromkeys((Op.CopyMemory, Op.CopyMemorySized), _leave_copy),
}
