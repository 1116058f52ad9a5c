"""Values that are the same wherever an invocation computes them, such as the length of a buffer.

A site need not keep such a value in a register. The code that writes its tally out computes it again.
"""

from collections.abc import Hashable, Sequence
from itertools import filterfalse

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Op, StorageClass
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable
from spvmod.ir.walk import post_order

_LOAD = Op.Load
_PURE = frozenset(
    {Op.IAdd, Op.ISub, Op.IMul, Op.UDiv, Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.BitwiseAnd, Op.Bitcast}
    | {Op.Select, Op.IEqual, Op.INotEqual, Op.ULessThan, Op.UGreaterThan, Op.ULessThanEqual, Op.UGreaterThanEqual}
    | {Op.UConvert, Op.CompositeExtract, Op.AccessChain, Op.ArrayLength}
)


class Invariants:
    """Those of one module."""

    def __init__(self, linkage: Linkage) -> None:
        self.host_loads: set[Instruction] = set()
        """Loads of what the host has written into the record buffer, and of where that is."""
        self._known: dict[Instruction, bool] = {}
        # All entry points write out with the same code, which must not use a buffer that one of them lacks.
        self._may_use_variables = len(linkage.module.entry_points) == 1

    def holds_for(self, value: Instruction) -> bool:
        known, path = self._known, [value] * (value not in self._known)
        while path:
            known[item := path[-1]] = False  # meanwhile, in case it is defined in terms of itself
            sources = self._sources(item)
            doubtful = None if sources is None else next(filterfalse(known.get, sources), None)
            if doubtful is None or doubtful in known:
                known[path.pop()] = sources is not None and doubtful is None
            else:
                path.append(doubtful)
        return known[value]

    def _sources(self, item: Instruction) -> Sequence[Instruction] | None:
        """What it is computed from. None if it may vary whatever those are."""
        if item.function is None:
            return [] if self._may_use_variables or not isinstance(item, Variable) else None
        if item.opcode is _LOAD and item not in self.host_loads:
            is_pushed = item.pointer.result_type.storage_class == StorageClass.PushConstant
            return [item.pointer] if is_pushed and item.memory_access is None else None
        return item.references if item.opcode in _PURE or item in self.host_loads else None


class Recomputer:
    """Computes invariant values at a Builder. Those that are computed alike, in whichever function, come out as one."""

    def __init__(self, builder: Builder) -> None:
        self._point = point_of(builder)
        self._copies: dict[Instruction, Instruction] = {}
        self._made: dict[Hashable, Instruction] = {}

    def __call__(self, value: Instruction) -> Instruction:
        copies = self._copies
        for item in post_order([value], lambda item: item.references if item.function else (), done=copies):
            if item.function is None:
                copies[item] = item
                continue
            operands = [part for x in item.operands if x is not None for part in (x if isinstance(x, tuple) else (x,))]
            words = [copies[x].id if isinstance(x, Instruction) else x for x in operands]
            if (key := (item.opcode, item.result_type, *words)) not in self._made:
                self._made[key] = self._point.put(item.opcode, item.result_type, *words)
            copies[item] = self._made[key]
        return copies[value]
