"""Which variables a pointer or handle can come from, across functions."""

from operator import attrgetter

from spvmod.analysis.dataflow import Equation
from spvmod.analysis.memory.call_contexts import CallContext
from spvmod.analysis.memory.locations import UNTRACED, Location, anywhere_in, merged, peeled
from spvmod.analysis.memory.operands import HANDLES
from spvmod.analysis.memory.pointers import CHAINS, TEXEL_POINTERS
from spvmod.analysis.memory.strided_integers import UNKNOWN
from spvmod.analysis.memory.summaries import Indices
from spvmod.analysis.memory.value_flow import FlowAnalysis, Node
from spvmod.enums import Op, StorageClass
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import PointerType, StructType
from spvmod.ir.values import Variable

Locations = frozenset[Location]

ANYTHING = frozenset({UNTRACED})
_FEW = 16
DESCRIPTOR_MEMORY = (StorageClass.UniformConstant, StorageClass.TileAttachmentQCOM)
_LOAD = Op.Load
# What they give belongs to no variable.
_UNBOUND = frozenset(
    {Op.Undef, Op.ConstantNull, Op.ConstantSampler, Op.ConvertUToAccelerationStructureKHR}
    | {Op.ConvertUToImageNV, Op.ConvertUToSamplerNV, Op.ConvertUToSampledImageNV}
)
_DESCRIPTOR_TYPES = HANDLES | {Op.TypeBufferEXT}
_BY_OFFSET = attrgetter("offset")


class Origins(FlowAnalysis[Locations]):
    """Gives a location for each variable, in any storage class. A subclass may also work out where in the variable."""

    nothing = frozenset()
    anything = ANYTHING

    def start_of(self, variable: Variable) -> Location:
        return Location(variable)

    def moved(self, context: CallContext, step: Instruction, bases: Locations) -> Locations:
        """Where an access chain or a bitcast leads from the locations of its operand."""
        return bases

    def compute(self, context: CallContext, value: int, path: Indices) -> Equation[Node, Locations]:
        item = self.code[value]
        opcode = item.opcode
        if opcode in CHAINS or opcode == Op.RawAccessChainNV:
            return self.moved(context, item, (yield context, item.base.id, ()))
        if not path and isinstance(item, Variable):
            return frozenset({self.start_of(item)})
        if opcode == _LOAD and item.pointer.result_type.storage_class in DESCRIPTOR_MEMORY:
            return _handles(item.result_type, bool(path), (yield context, item.pointer.id, ()))
        if opcode == Op.SampledImage:
            return _sampled((yield context, item.image.id, ()), (yield context, item.sampler.id, ()))
        if opcode == Op.Image:
            sampled = yield context, item.sampled_image.id, ()
            return frozenset([location._replace(sampler=None) for location in sampled])
        if opcode in TEXEL_POINTERS:
            type = None if opcode == Op.ImageTexelPointer else item.image_type
            return _handles(type, False, (yield context, item.image.id, ()))
        if opcode == Op.BufferPointerEXT:
            return _buffers(item.result_type, (yield context, item.buffer.id, ()))
        if opcode == Op.Bitcast and item.result_type.is_pointer and not item.result_type.is_device_pointer:
            return self.moved(context, item, (yield context, item.operand.id, ()))
        return self.nothing if opcode in _UNBOUND else ANYTHING

    def union(self, values: list[Locations]) -> Locations:
        locations: Locations = frozenset().union(*values)
        # Only as the set doubles, or a long run of selects among different variables would be quadratic.
        if len(locations) > _FEW and len(locations).bit_length() > max(map(len, values)).bit_length():
            return merged(sorted(locations, key=_BY_OFFSET))
        return locations

    def widen(self, old: Locations, new: Locations) -> Locations:
        return old if new <= old else merged([*sorted(old, key=_BY_OFFSET), *sorted(new, key=_BY_OFFSET)])


def typed_in_heap(location: Location, type: Type | None) -> Location:
    """A location in a heap that no access chain has typed takes the type that it is used as."""
    if (
        type is None
        or location.heap is None
        or is_descriptor(location.type)
        or (location.type and not is_descriptor(type))
    ):
        return location
    return location._replace(type=type, heap=location.heap._replace(holds=type))


def _handles(type: Type | None, is_part: bool, locations: Locations) -> Locations:
    if type is not None and type.is_pointer:
        return ANYTHING
    if is_part:
        return frozenset([location._replace(element=UNKNOWN) if location.root else location for location in locations])
    return frozenset([typed_in_heap(location, type) for location in locations])


def _sampled(images: Locations, samplers: Locations) -> Locations:
    return frozenset(
        [
            image._replace(sampler=sampler._replace(sampler=None)) if image.root else image
            for image in images
            for sampler in samplers
        ]
    )


def _buffers(pointer: Type, locations: Locations) -> Locations:
    type = pointer.pointee if isinstance(pointer, PointerType) else None
    found = []
    for location in locations:
        if location.heap is None or location.inside:
            found.append(anywhere_in(location.root) if location.root else location)
        else:
            heap = location.heap if is_descriptor(location.type) else location.heap._replace(holds=pointer)
            view = type if isinstance(type, StructType) else None
            found.append(Location(location.root, type, True, view, heap=heap, element=location.element))
    return frozenset(found)


def is_descriptor(type: Type | None) -> bool:
    return type is not None and peeled(type)[1].opcode in _DESCRIPTOR_TYPES


def few(locations: list[Location]) -> list[Location] | Locations:
    """Merged where they are many, so that a chain of indexes cannot multiply them without end."""
    return locations if len(locations) <= _FEW else merged(sorted(locations, key=_BY_OFFSET))
