"""CheckBounds: compare each index with its length, and make the accesses that fail harmless.

Strategy
    A pointer that is only computed is no fault, so the work starts at each access. Its pointer or handle has a list of
    bounds (`verdicts`): that its descriptor exists (`descriptors`), that each index is in range unless that is proved
    (`indexes`), and that its last byte is bound (`buffers`). Device addresses, texels and cooperative matrices add
    their own. The access then gets one guard with all of them (`guards`). Where it is safe, a load runs with its
    indexes clamped and has its result zeroed, which costs less than a branch.

Assumptions
    The module is valid and has no recursion. The host binds each buffer with a range that is not empty.
"""

from functools import cache
from itertools import filterfalse

import attrs

from spvmod import (
    Builder,
    ExtendedInstruction,
    Guard,
    Instruction,
    InstrumentingPass,
    MemoryAccess,
    MemoryAnalysis,
    Module,
    Note,
    Op,
    PointerType,
    Selection,
    StorageClass,
    Variable,
    memory_operands_of,
    paused_collector,
)
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.routes import is_handle

from .addresses import address_bounds
from .bounds import UNWRITTEN, Bound, UncheckableError
from .guards import Guards
from .indexes import component_checks
from .matrices import matrix_bounds
from .meshes import limit_mesh_outputs
from .texels import texel_bounds
from .verdicts import Verdicts
from .workspace import Workspace

_LOAD, _STORE, _COPY, _SET_MESH_OUTPUTS = Op.Load, Op.Store, Op.CopyMemory, Op.SetMeshOutputsEXT
_CHAIN, _VARIABLE = Op.AccessChain, Op.Variable
_UNBOUND = (StorageClass.PushConstant, StorageClass.Input, StorageClass.Private)
_COMPONENTS = (Op.VectorExtractDynamic, Op.VectorInsertDynamic)
# They pass a pointer on or compare it, and a pointer just past an array's end is good for that.
_HARMLESS = (Op.ReturnValue, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff)
_UNCHECKED = {
    Op.RawAccessChainNV: "OpRawAccessChainNV is not checked; it has robustness operands of its own",
    **{op: f"the coordinates of Op{op.name} are not checked" for op in (Op.TensorReadARM, Op.TensorWriteARM)},
}


@attrs.frozen(kw_only=True)
class CheckBounds(InstrumentingPass):
    """Report accesses outside a buffer, an array, an image or every registered device address.

    Such a read gives zero, and such a write is dropped. What cannot be checked gets a note with the reason.
    """

    is_check = True

    address_ranges: int | None = attrs.field(
        default=None, metadata={"help": "how many buffers the host can register for device addresses (default: 1024)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        with paused_collector():
            selection = Selection(self, module, address_ranges=self.address_ranges)
            _Checker(selection).run()
            return selection.probes.notes


@cache
def _opcodes() -> list[Op]:
    """Those that can touch memory or take an index."""
    users = [op for op in Op if MemoryAnalysis.role_of(op) in ("load", "store", "use") and op not in _HARMLESS]
    return [*users, *_COMPONENTS, *_UNCHECKED]


class _Checker:
    """Makes every comparison while the control flow still stands, and only then guards the accesses."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._probes, self._space = selection, selection.probes, Workspace(selection)
        self._verdicts = Verdicts(self._space, selection.variables)
        self._guards = Guards(selection, self._verdicts)
        self._split: dict[Instruction, tuple[Instruction, Instruction]] = {}

    def run(self) -> None:
        found = [item for function in self._selection.functions for item in function.instructions(*_opcodes())]
        for item in filterfalse(_moves_plain_value, found):
            if self._probes.is_original(item) and self._selection.has_line(item):
                self._visit(item)
        for copy, parts in self._split.items():
            self._probes.replace(copy, *parts)
        self._guards.apply()

    def _visit(self, item: Instruction) -> None:
        opcode = item.opcode
        if self._space.ranges(item).is_dead(item):
            return
        if opcode in _UNCHECKED:
            self._space.note(item, _UNCHECKED[opcode])
        if opcode is _LOAD and is_handle(item.type):  # what is done with it is the access
            return
        if isinstance(item, ExtendedInstruction) and not memory_operands_of(item):
            return
        if opcode in _COMPONENTS:
            if not self._selection.variables and (checks := component_checks(self._space, item)):
                self._guards.add(Guard(item, checks, item.vector if opcode == Op.VectorInsertDynamic else None))
        elif opcode is _SET_MESH_OUTPUTS:
            if not self._selection.variables:
                self._guards.report(item, list(map(Bound, limit_mesh_outputs(self._probes, item))))
        elif opcode is _COPY and _can_split(item) and self._verdicts.of(item.source, item):
            # A read that fails gives zero, which then has to be written.
            builder = Builder.after(item)  # code for the function's start may yet be put before the copy
            parts = (load := builder.load(item.source)), builder.store(item.target, load)
            self._split[item] = parts
            for part in parts:
                self._check(part)
        else:
            self._check(item)

    def _check(self, item: Instruction) -> None:
        accesses = MemoryAnalysis.accesses_by(item)
        for value in _other_references(item, accesses):
            # It goes where its accesses cannot be followed, so it is judged and made safe here.
            if bounds := self._verdicts.of(value, item, is_access=False):
                self._guards.report(item, bounds)
        bounds = [bound for access in accesses for bound in self._bounds_of(access)]
        if bounds and item.opcode == Op.RayQueryInitializeKHR:
            self._guards.protect_ray_query(item, bounds)
        elif bounds:  # the invocations of a cooperative matrix give the same operands
            self._guards.protect(item, bounds, is_uniform=accesses[0].extent == "matrix")

    def _bounds_of(self, access: MemoryAccess) -> list[Bound]:
        item, operand, space = access.instruction, access.operand, self._space
        if isinstance(operand, Variable) and operand.slot is None:
            return []
        is_access = access.kind != "query"
        type = access.type if access.extent == "whole" else None
        bounds = self._verdicts.of(operand, item, type, is_access=is_access)
        route = space.routes[operand][0]
        if not (is_access and self._verdicts.is_selected(route)):
            return bounds
        is_addressed = operand.result_type.is_device_pointer
        try:
            if access.extent == "matrix":
                return bounds + matrix_bounds(space, self._verdicts.buffers, access)
            if access.extent == "texel" or (access.kind == "atomic" and access.texel):
                texels, queries = texel_bounds(access, route, self._verdicts.buffers.element_of(route))
                for query in queries if any(bound.check.kind == UNWRITTEN for bound in bounds) else ():
                    self._guards.add(Guard(query, [bound.check for bound in bounds], reports=False))
                return bounds + texels
            if access.extent == "open" or (access.extent == "sized" and not is_addressed):
                raise UncheckableError("its other operands decide how far it reaches")
        except UncheckableError as reason:
            part = "texel" if access.texel else "end"
            space.note(item, f"the {part} of Op{item.opcode.name} is not checked: {reason}")
        return bounds + address_bounds(space, access) if is_addressed else bounds


def _moves_plain_value(item: Instruction) -> bool:
    """Whether it loads from a fixed place in memory that no host binds, or stores a number there. Most accesses do."""
    if (opcode := item.opcode) is not _LOAD and opcode is not _STORE:
        return False
    variable, indexes = item.pointer, ()
    if variable.opcode is _CHAIN:
        variable, indexes = variable.base, variable.indexes
    if (
        variable.opcode is not _VARIABLE
        or len(indexes) > 1
        or not (variable.function or variable.storage_class in _UNBOUND)
    ):
        return False
    if indexes and not (held := variable.data_type).is_struct:
        number = literal_index(indexes[0]) if held.is_vector else None
        if number is None or number >= held.component_count:
            return False
    return opcode is _LOAD or (type := item.object.result_type).is_scalar or type.is_vector


def _other_references(item: Instruction, accesses: list[MemoryAccess]) -> list[Instruction]:
    """The logical pointers and handles that an instruction takes, and does not access."""
    if item.opcode is _LOAD:
        return []
    accessed = [access.operand for access in accesses]
    return [
        value
        for value in ([item.object] if item.opcode is _STORE else dict.fromkeys(item.references))
        if (type := value.type) and value.function and value not in accessed
        if (type.is_pointer and not type.is_device_pointer) or is_handle(type)
    ]


def _can_split(copy: Instruction) -> bool:
    is_typed = isinstance(copy.source.type, PointerType) and isinstance(copy.target.type, PointerType)
    return is_typed and copy.memory_access is None
