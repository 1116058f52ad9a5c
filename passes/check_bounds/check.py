"""CheckBounds: compare each index with its length, and make the accesses that fail harmless.

Strategy
    Each index of an access chain is compared with its length where the chain is made, unless `proofs` shows that it
    is in range. The comparisons travel with the pointer, through calls, phis and selects too (`verdicts`), and are
    reported where it is used: a pointer that is only computed is no fault. A load then runs with its indexes clamped,
    and has its result zeroed, which needs no branch. A write goes behind a branch. An access through a device address
    is looked up in the table of buffers that the host registered (`addresses`).

    Some accesses can fail although their indexes are in range, and get further checks: a member of a storage buffer
    that is bound too short (`members`), a texel (`texels`) and a cooperative matrix (`matrices`). Those checks count
    only where the indexes are in range, so that one fault makes one finding.

Assumptions
    The module is valid and has no recursion. The host binds each buffer with a range that is not empty.
    Specialization constants may still change, so their defaults prove nothing.
"""

from functools import cache
from operator import attrgetter

import attrs

from spvmod import (
    Builder,
    Capability,
    Check,
    ExtendedInstruction,
    Function,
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
    Variable,
    memory_operands_of,
    paused_collector,
    source_location,
    trace_pointer,
    why_not_guardable,
)
from spvmod.enums import MemoryAccess as AccessMask

from .addresses import address_checks
from .combining import combined
from .descriptors import is_opaque
from .indexes import Bound, IndexChecks
from .lengths import UncheckableError
from .matrices import MatrixChecks
from .meshes import limit_mesh_outputs
from .short_buffers import has_fixed_members
from .survey import Survey
from .texels import texel_checks
from .verdicts import PointerPhi, through_select

_LOAD, _STORE, _COPY, _RAW_CHAIN = Op.Load, Op.Store, Op.CopyMemory, Op.RawAccessChainNV
_HAS_ELEMENT = attrgetter("has_element")


@attrs.frozen(kw_only=True)
class CheckBounds(InstrumentingPass):
    """Report accesses outside a buffer, an array, an image or every registered device address.

    Such a read gives zero, and such a write is dropped. What cannot be checked gets a note with the reason.
    """

    address_ranges: int | None = attrs.field(
        default=None, metadata={"help": "how many buffers the host can register for device addresses (default: 1024)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        with paused_collector():
            selection = Selection(self, module, address_ranges=self.address_ranges)
            survey = Survey(selection)
            guards = [guard for function in selection.functions for guard in _FunctionChecker(survey, function).run()]
            selection.probes.guard_all(guards)
        return selection.probes.notes


@cache
def _roles() -> dict[Op, str]:
    """Of the opcodes that this pass looks at."""
    roles: dict[Op, str] = {opcode: role for opcode in Op if (role := MemoryAnalysis.role_of(opcode))}
    return roles | dict.fromkeys((Op.VectorExtractDynamic, Op.VectorInsertDynamic), "component")


class _FunctionChecker:
    """Makes every comparison while the control flow still stands, and says how the accesses are to be guarded."""

    def __init__(self, survey: Survey, function: Function) -> None:
        self.survey, self.function, self.selection = survey, function, survey.selection
        self.probes, self.memory, self.mailboxes = survey.selection.probes, survey.memory, survey.mailboxes
        self.has_addresses = self.probes.module.has_capability(Capability.PhysicalStorageBufferAddresses)
        self.instructions = function.instructions(*_roles())[:]
        self.indexes = IndexChecks(self.probes, function)
        self.matrix_checks = MatrixChecks(self.probes, self.indexes.lengths)
        self.bounds: dict[Instruction, list[Bound]] = {}  # of each pointer and descriptor that may be out of range
        self.phis: list[PointerPhi] = []
        self.guards: list[Guard] = []
        self.reported: set[object] = set()
        self.unguarded: list[tuple[Instruction, list[Check]]] = []  # only reported

    def run(self) -> list[Guard]:
        for parameter in self.function.parameters:
            self._track(parameter, self.mailboxes.receive(self.function, parameter))
        bounds, sources, roles, is_original = self.bounds, self.survey.sources, _roles(), self.probes.is_original
        for item in self.instructions:
            role = roles[item.opcode]
            if role == "load" or role == "store":
                pointer, is_load = item.pointer, role == "load"
                is_special = (
                    item in sources
                    or (self.has_addresses and pointer.result_type.is_device_pointer)
                    or (not is_load and item.object in bounds)
                )
                if (is_special or pointer in bounds) and is_original(item):
                    self._load_or_store(item, bounds.get(pointer, []), is_special)
            elif role == "index":
                if is_original(item):
                    base = item.base
                    if found := [*bounds.get(base, ()), *self.indexes.of_chain(item, base, self.selection.variables)]:
                        bounds[item] = found
            elif (role != "choose" or item.result_type.is_pointer) and is_original(item):
                self._visit(item, role)
        for phi in self.phis:
            for pointer, _ in phi.phi.incoming:
                self.indexes.clamp(bounds.get(pointer, ()))
            phi.finish(bounds)
        for item, checks in self.unguarded:
            self.probes.check_all(item, checks)
        return self.guards

    def _track(self, value: Instruction, bounds: list[Bound]) -> None:
        if bounds:
            self.bounds[value] = bounds

    def _load_or_store(self, item: Instruction, bounds: list[Bound], is_special: bool) -> None:
        """It is special if it needs more than its indexes checked, or if it stores a pointer."""
        if item.opcode is _LOAD and is_opaque(item.result_type):
            self._track(item, bounds)
        elif not self.selection.has_line(item):
            pass
        elif is_special:
            self._use(item)
        else:
            self._guard(item, bounds, [], can_run=_is_harmless_load(item))

    def _visit(self, item: Instruction, role: str) -> None:
        opcode = item.opcode
        if role == "choose":
            self._choose(item)
        elif role == "forward":
            self._track(item, self._inherited(item))
        elif role == "call":
            for parameter, argument in zip(item.callee.parameters, item.arguments, strict=False):
                if bounds := self.bounds.get(argument, []):
                    self.indexes.clamp(bounds)
                    self.mailboxes.send(item, parameter, bounds)
        elif not self.selection.has_line(item) or (
            isinstance(item, ExtendedInstruction) and not self._may_access(item)
        ):
            pass
        elif role == "component":
            if not self.selection.variables and (checks := self.indexes.of_component(item)):
                self.guards.append(Guard(item, checks, item.vector if opcode == Op.VectorInsertDynamic else None))
        elif opcode == Op.SetMeshOutputsEXT:
            if not self.selection.variables:
                self.unguarded.append((item, limit_mesh_outputs(self.probes, item)))
        elif opcode in (Op.TensorReadARM, Op.TensorWriteARM):
            self.probes.note(item, f"the coordinates of Op{opcode.name} are not checked")
            self._use(item)
        elif opcode == _RAW_CHAIN:
            self.probes.note(item, "OpRawAccessChainNV is not checked; it has robustness operands of its own")
        elif opcode == _COPY and item.source in self.bounds and item.memory_access is None and _is_typed(item):
            self._split_copy(item)
        else:
            self._use(item)

    def _split_copy(self, copy: Instruction) -> None:
        """A read that fails gives zero, which then has to be written."""
        builder = Builder.before(copy)
        load = builder.load(copy.source)
        store = builder.store(copy.target, load)
        if sources := self.survey.sources.get(copy):
            self.survey.sources.update(dict.fromkeys((load, store), sources))
        self.probes.replace(copy, load, store)
        self._use(load)
        self._use(store)

    def _may_access(self, call: ExtendedInstruction) -> bool:
        """Debug information may name a pointer, but never uses it."""
        for item in call.references[2:]:  # after its type and its set
            if item in self.bounds or isinstance(item.type, PointerType):
                return not call.is_non_semantic
        return False

    def _inherited(self, item: Instruction) -> list[Bound]:
        return [bound for operand in dict.fromkeys(item.references) for bound in self.bounds.get(operand, ())]

    def _choose(self, item: Instruction) -> None:
        if item.result_type.is_device_pointer:  # an address is checked where it is used
            return
        if item.opcode == Op.Phi:
            self.phis.append(PointerPhi(item))
            self._track(item, self.phis[-1].bounds)
        else:
            sides = [self.bounds.get(pointer, []) for pointer in (item.object_1, item.object_2)]
            self.indexes.clamp(sides[0] + sides[1])
            self._track(item, through_select(item, *sides))

    def _use(self, item: Instruction) -> None:
        accesses = self.memory.accesses_by(item)
        if accesses and not (memory_operands_of(item) or "Image" in item.opcode.name):
            accesses = []  # such as tracing a ray, which goes on with a clamped descriptor
        operands = [access.operand for access in accesses]
        for value in dict.fromkeys(item.references) if self.bounds else ():
            if value in self.bounds and value not in operands:
                self._escape(value, item)
        bounds = [bound for operand in operands for bound in self.bounds.get(operand, ())]
        further: list[Check] = []
        can_run = False
        for access in accesses:
            try:
                if access.extent == "matrix" and self._is_selected(access):
                    further = self.matrix_checks.of(access)
                    # All invocations that take part give the same operands, so they agree on the checks.
                    self.guards.append(Guard(item, combined(item, bounds, further), uniform=True))
                    return
                if access.extent == "texel" or (access.kind == "atomic" and access.texel):
                    further, can_run = self._texel_checks(access)
                    continue
                if access.extent == "open" or (access.extent == "sized" and not _is_addressed(access)):
                    raise UncheckableError("its other operands decide how far it reaches")
            except UncheckableError as reason:
                part = "texel" if access.texel else "end"
                self.probes.note(item, f"the {part} of Op{item.opcode.name} is not checked: {reason}")
            further += self._memory_checks(access)
        if bounds or further:
            self._guard(item, bounds, further, can_run or (_is_harmless_load(item) and not further))

    def _is_selected(self, access: MemoryAccess) -> bool:
        """Under a limit by binding. A device pointer belongs to the buffer that it was loaded from."""
        if not (selected := self.selection.variables) or access.operand in self._sources(access):
            return True
        root = trace_pointer(access.operand).root
        return (trace_pointer(root.pointer).root if root.opcode == _LOAD else root) in selected

    def _sources(self, access: MemoryAccess) -> dict[Instruction, list[Variable]]:
        return self.survey.sources.get(access.instruction, {})

    def _texel_checks(self, access: MemoryAccess) -> tuple[list[Check], bool]:
        if access.texel is None or not self._is_selected(access):
            return [], False
        names = {variable.display_name for variable in self._sources(access).get(access.operand, ())}
        return texel_checks(access, (names.pop() if len(names) == 1 else None) or "its image")

    def _memory_checks(self, access: MemoryAccess) -> list[Check]:
        if _is_addressed(access) and access.kind != "query" and self._is_selected(access):
            return address_checks(self.probes, access)
        if any(map(has_fixed_members, self._sources(access).get(access.operand, ()))):
            return self.survey.members.checks(access, self.indexes.lengths)
        return []

    def _guard(self, item: Instruction, bounds: list[Bound], further: list[Check], can_run: bool) -> None:
        """A load runs with safe indexes and has its result zeroed, which costs less than a branch around it.

        So does what has to run in every invocation, such as sampling with derivatives.
        """
        if can_run:
            # Not under a limit by line, where a write that is left alone may share the chain.
            runs = not self.selection.lines and all(map(_HAS_ELEMENT, bounds))
        else:
            runs = item.opcode is not _STORE and why_not_guardable(item) is not None
        if runs:
            self.indexes.clamp(bounds)
        checks = combined(item, bounds, further)
        self.guards.append(Guard(item, checks, None, runs, not self._repeats(item, checks)))

    def _repeats(self, item: Instruction, checks: list[Check]) -> bool:
        """The same access again on the same line still needs its guard, but would only say the same thing twice."""
        if (location := source_location(item)) is None:
            return False
        key = item.block, item.opcode, location, *[check[:3] for check in checks]
        is_repeat = key in self.reported
        self.reported.add(key)
        return is_repeat

    def _escape(self, value: Instruction, where: Instruction) -> None:
        """A pointer goes where its accesses cannot be followed, so it is judged and made safe here."""
        if not value.result_type.is_device_pointer:
            self.indexes.clamp(self.bounds[value])
            self.unguarded.append((where, combined(where, self.bounds[value])))


def _is_harmless_load(item: Instruction) -> bool:
    """Whether it may read from a substitute address, if its result is thrown away."""
    return item.opcode is _LOAD and not ((mask := item.memory_access) and mask & AccessMask.Volatile)


def _is_typed(copy: Instruction) -> bool:
    return isinstance(copy.source.type, PointerType) and isinstance(copy.target.type, PointerType)


def _is_addressed(access: MemoryAccess) -> bool:
    return access.operand.result_type.is_device_pointer
