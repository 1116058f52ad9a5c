"""Atomics that do not race in the strict sense, and whose outcome still depends on the order in which they ran.

Many invocations accumulate into a counter. If nothing orders that with the store that clears the counter, or with the
load that reads its total, the result is wrong. Locks, flags and queues use the same instructions on purpose, so an
atomic counts only where no invocation can have waited for another before it.
"""

from collections.abc import Sequence

from spvmod import Instruction, MemoryAnalysis, Op, StorageClass, trace_pointer
from spvmod.analysis.memory.pointers import literal_index
from spvmod.ir.debug_info import has_no_effect
from spvmod.ir.walk import post_order

from .accesses import Access, Kind
from .ordering import Ordering, is_relaxed

_NAMES = "IAdd ISub IIncrement IDecrement SMin UMin SMax UMax And Or Xor FAddEXT FMinEXT FMaxEXT"
_ACCUMULATING = frozenset(Op[f"Atomic{name}"] for name in _NAMES.split())
_POLLING_WITH_ZERO = (Op.AtomicIAdd, Op.AtomicOr, Op.AtomicUMax)  # as languages without an atomic load read a word
_DECIDING = (Op.BranchConditional, Op.Switch, Op.FunctionCall, Op.ReturnValue)
_WITHIN_SHADER = (StorageClass.Function, StorageClass.Private, StorageClass.Workgroup)


def refine_atomics(accesses: Sequence[Access], ordering: Ordering) -> None:
    """Tell sums, clears and totals from other atomics, where one space has a pair that can conflict."""
    kinds = {item: kind for item in accesses if item.kind.is_atomic and not item.doubt if (kind := _kind_of(item))}
    if Kind.SUM not in kinds.values() or set(kinds.values()) == {Kind.SUM}:
        return
    deciding = list(filter(_decides_a_branch, ordering.answers))
    after_deciding, before_updates = ordering.after_unsettled(deciding), 0
    for update in (item for item in accesses if item.kind is Kind.ATOMIC):
        before_updates |= after_deciding[update.instruction]
    # A load that decides on an update, as in `if (x < atomicLoad(best)) atomicMin(best, x)`, may well be out of date.
    peeks = {item for at, item in enumerate(deciding) if before_updates >> at & 1}
    for access, kind in kinds.items():
        if kind is Kind.SUM or not (after_deciding[access.instruction] or access.instruction in peeks):
            access.kind = kind


def _kind_of(access: Access) -> Kind | None:
    item = access.instruction
    if not is_relaxed(item):
        return None
    if item.opcode == Op.AtomicLoad or (item.opcode in _POLLING_WITH_ZERO and literal_index(item.value) == 0):
        return Kind.TOTAL
    if item.opcode == Op.AtomicStore or (item.opcode == Op.AtomicExchange and not _consumers(item)):
        return Kind.CLEAR
    return Kind.SUM if item.opcode in _ACCUMULATING else None


def _decides_a_branch(atomic: Instruction) -> bool:
    return any(item.opcode in _DECIDING for item in post_order([atomic], _consumers, allow_cycles=True))


def _consumers(item: Instruction) -> list[Instruction]:
    """Where a value goes next, through variables too."""
    if item.opcode != Op.Store:
        return [user for user in (item.uses if item.id else ()) if user.block and not has_no_effect(user)]
    root = trace_pointer(item.pointer).root
    users = MemoryAnalysis.uses_below(root) if item.pointer.result_type.storage_class in _WITHIN_SHADER else ()
    return [user for _, user in users if user.opcode in (Op.Load, Op.FunctionCall)]
