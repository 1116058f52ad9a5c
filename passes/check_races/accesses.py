"""Finding the accesses that can race."""

from collections.abc import Collection
from enum import Enum

import attrs

from spvmod import (
    Decoration,
    Function,
    Instruction,
    MemoryAccess,
    MemoryAnalysis,
    Op,
    Selection,
    StorageClass,
    Variable,
    enums,
    trace_pointer,
)
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.extents import is_laid_out
from spvmod.edit.routes import Routes
from spvmod.enums import MemorySemantics, Scope
from spvmod.instrument.shadows.bound import has_texel_shadow
from spvmod.instrument.shadows.destinations import Destination, destination_of
from spvmod.ir.type_kinds import without_arrays

SHARED_CLASSES = (StorageClass.Workgroup, StorageClass.TaskPayloadWorkgroupEXT)


class Space(Enum):
    """A kind of memory: the bit by which a barrier names it, and what a finding calls it."""

    SHARED = MemorySemantics.WorkgroupMemory, "shared memory", "shared-race"
    BUFFERS = MemorySemantics.UniformMemory, "a buffer", "buffer-race"
    IMAGES = MemorySemantics.ImageMemory, "an image", "buffer-race"

    def __init__(self, semantics: MemorySemantics, title: str, finding: str) -> None:
        self.semantics, self.title, self.finding = semantics, title, finding


class Kind(Enum):
    """Of an access. Each kind has a history of its own in a shadow."""

    WRITE = "write to", True, False
    LATE_WRITE = "write, with no memory barrier after it, to", True, False
    """A second record of a write that the next barrier does not publish, which stays in force beyond that."""
    READ = "read of", False, False
    ATOMIC = "atomic update of", True, True
    ATOMIC_READ = "atomic read of", False, True
    # See atomics.py for these.
    SUM = "atomic accumulation into", True, True
    CLEAR = "atomic store to", True, True
    TOTAL = "atomic load of", False, True

    def __init__(self, title: str, writes: bool, is_atomic: bool) -> None:
        self.title, self.writes, self.is_atomic = title, writes, is_atomic

    def conflicts_with(self, other: "Kind") -> bool:
        if self.is_atomic and other.is_atomic:
            return {self, other} in ({Kind.SUM, Kind.CLEAR}, {Kind.SUM, Kind.TOTAL})
        return self.writes or other.writes


@attrs.frozen
class Doubt:
    """A way to synchronise that the clocks cannot follow. A race that it may prevent is only a warning."""

    reason: str
    reach: Scope = Scope.Device
    """It can only order invocations within this scope."""


@attrs.define(eq=False)
class Access:
    """One that may need a probe."""

    memory: MemoryAccess
    kind: Kind
    space: Space
    destination: Destination
    rivals: frozenset[Kind] = frozenset()
    """The kinds of the accesses that it may race with."""
    doubt: Doubt | None = None

    @property
    def instruction(self) -> Instruction:
        return self.memory.instruction

    @property
    def description(self) -> str:
        return f"{self.kind.title} {self.destination.name or self.space.title}"

    @property
    def is_volatile(self) -> bool:
        item, steps = self.instruction, trace_pointer(self.memory.operand).steps
        flags = item.get_operand("memory_access") if item.opcode in (Op.Load, Op.Store) else None
        members = [(step.container, literal_index(step.value)) for step in steps if step.container.is_struct]
        return (
            bool((flags or 0) & enums.MemoryAccess.Volatile)
            or any(variable.has_decoration(Decoration.Volatile) for variable in self.destination.variables)
            or any(struct.has_decoration(Decoration.Volatile, member=member) for struct, member in members)
        )


def find_accesses(selection: Selection, with_workgroups: Collection[Function]) -> list[Access]:
    """Those in the functions that only workgroups run. Each kind of write that is left out gets one note."""
    routes, found = Routes(), []
    left_out: dict[str, Instruction] = {}
    for function, _, instructions in selection.blocks():
        for memory in (x for item in instructions if not item.is_opaque for x in MemoryAnalysis.accesses_by(item)):
            if function in with_workgroups and memory.kind == "write" and _is_output(memory):
                left_out.setdefault("in a mesh's outputs", memory.instruction)
            if memory.kind == "query" or not (space := _space_of(memory)):
                continue
            destination = destination_of(routes[memory.operand][0])
            variables = destination.variables if destination else ()
            if any(map(_is_uniform_buffer, variables)) or (
                selection.variables and selection.variables.isdisjoint(variables)
            ):
                continue
            access = Access(memory, _kind_of(memory), space, destination or Destination())
            reason = _obstacle(access, is_known=destination is not None, has_workgroup=function in with_workgroups)
            if reason is None:
                found.append(access)
            elif access.kind.writes or space is Space.SHARED:
                left_out.setdefault(reason, memory.instruction)
    for reason, item in left_out.items():
        selection.probes.note(item, f"races are not looked for {reason}")
    return found


def _space_of(memory: MemoryAccess) -> Space | None:
    """None for memory that is an invocation's own, or that no shader can write."""
    type = memory.operand.result_type
    if not type.is_pointer or type.storage_class == StorageClass.Image:
        return Space.IMAGES if memory.texel else None
    if type.storage_class in SHARED_CLASSES:
        return Space.SHARED
    buffers = StorageClass.StorageBuffer, StorageClass.Uniform, StorageClass.PhysicalStorageBuffer
    return Space.BUFFERS if type.storage_class in buffers else None


def _is_output(memory: MemoryAccess) -> bool:
    return memory.operand.result_type.is_pointer and memory.operand.result_type.storage_class == StorageClass.Output


def _is_uniform_buffer(variable: Variable) -> bool:
    """Before SPIR-V 1.3, a storage buffer is a BufferBlock in the storage class Uniform."""
    type = variable.data_type
    is_old_style = type is not None and without_arrays(type).has_decoration(Decoration.BufferBlock)
    return variable.storage_class == StorageClass.Uniform and not is_old_style


def _kind_of(memory: MemoryAccess) -> Kind:
    if memory.kind == "atomic":
        return Kind.ATOMIC_READ if memory.instruction.opcode == Op.AtomicLoad else Kind.ATOMIC
    return Kind.WRITE if memory.kind == "write" else Kind.READ


def _obstacle(access: Access, *, is_known: bool, has_workgroup: bool) -> str | None:
    memory, has_host = access.memory, access.instruction.module.target.gives_shadows
    if not has_workgroup:
        return "in code that stages without workgroups run"
    if not is_known or (access.space is not Space.SHARED and not all(x.slot for x in access.destination.variables)):
        return "through pointers and images that lead to no known binding or variable"
    if access.space is Space.IMAGES:
        if not has_texel_shadow(memory):
            return "in texel buffers and multisampled images"
        return None if has_host else "in images, since this host gives them no shadows"
    if memory.operand.result_type.is_device_pointer and not has_host:
        return "through device pointers, since this host gives them no shadows"
    is_whole = memory.extent == "whole" and memory.type is not None
    if not (is_whole or is_laid_out(memory)):
        return f"at Op{access.instruction.opcode.name}: which bytes it touches is not known"
    return None
