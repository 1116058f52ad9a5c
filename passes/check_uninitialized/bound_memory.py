"""Buffers, images and the memory behind device pointers, whose contents may be undefined when a command starts.

Storing an undefined value there is a finding in itself, so their shadow has only to say what has been written. The host
keeps that from command to command. A binding at which some write cannot be followed gets no shadow, and the host then
takes all of it for written.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from spvmod import Function, Instruction, MemoryAccess, MemoryAnalysis, Op, StorageClass, Type, Variable
from spvmod.edit.extents import is_laid_out
from spvmod.edit.routes import Routes
from spvmod.edit.words import Word
from spvmod.enums import Dim
from spvmod.instrument.format.descriptions import Shadow
from spvmod.instrument.format.shadows import WRITTEN
from spvmod.instrument.shadows.bound import BoundShadow, has_texel_shadow, is_zero, slot_of
from spvmod.instrument.shadows.destinations import Destination, destination_of
from spvmod.instrument.shadows.matrices import own_lines
from spvmod.instrument.shadows.memory import Place
from spvmod.instrument.shadows.routines import call_routine
from spvmod.ir.type_kinds import without_arrays
from spvmod.types.layout_tree import fixed

from .cells import Cell, Cells, Values, unwritten_label
from .code import Code, low_bits
from .graph import ADDRESS, EFFECT, LOCATED, UNWRITTEN, Node
from .memory import Contents, Spot

BUFFERS = (StorageClass.StorageBuffer, StorageClass.Uniform, StorageClass.PhysicalStorageBuffer)

_ROUTINES = Path(__file__).with_name("written.spv")
_WORD = 4  # bytes
_CHUNK = 16  # bytes that one call looks at, apart from the end of a scalar that starts in them


class BoundMemory(Contents):
    """`undefined` has the buffers to follow, under a host that does not follow all memory."""

    def __init__(self, values: Values, functions: Sequence[Function], undefined: Collection[Variable]) -> None:
        super().__init__(values)
        module, probes = values.probes.module, values.probes
        self._routes, target = Routes(), module.target
        # By source: the device pointer, or the index into an array of descriptors, by which a finding names it.
        self._locators: dict[Node, Instruction | None] = {}
        accesses = list(_accesses_in(functions, values)) if target.follows_memory or undefined else []
        candidates: list[Variable | None] = list(undefined)
        if target.follows_memory:
            candidates = [x for x in module.types.variables if probes.is_original(x) and can_have_mirror(x)]
        if target.gives_shadows and any(access.operand.result_type.is_device_pointer for access in accesses):
            candidates.append(None)
        shadows = self._mirrors(candidates, [access for access in accesses if access.kind in ("write", "atomic")])
        self._followed, self._shadow = shadows.keys(), BoundShadow(module, shadows, _WORD)
        unseen = {x.instruction.opcode: x.instruction for x in reversed(accesses) if self._is_unseen_read(x)}
        for opcode, item in unseen.items():
            probes.note(item, f"what Op{opcode.name} reads here counts as written")

    def _mirrors(
        self, candidates: Sequence[Variable | None], writes: Sequence[MemoryAccess]
    ) -> dict[Variable | None, Shadow]:
        """For the candidates at whose binding every write can be followed. None stands for device pointers."""
        written, lost = set[tuple[int, int] | None](), set[tuple[int, int] | None]()
        for access in writes:
            variables = self._variables_of(access.operand)
            written.update(map(slot_of, variables or ()))
            if variables is None or not _is_followed(access):
                lost.update(map(slot_of, variables or self._possible_variables(access, candidates)))
                reason = "this write is not followed, so all that it may reach counts as written"
                self._values.probes.note(access.instruction, reason)
        return {x: _describe(x, slot_of(x) in written) for x in candidates if slot_of(x) not in lost}

    def _is_unseen_read(self, access: MemoryAccess) -> bool:
        """That of a matrix or tensor, and under a host that follows all memory, that of a texel without a mirror."""
        if access.kind != "read" or access.extent in ("whole", "handle"):
            return False
        if access.extent == "texel":
            return access.instruction.module.target.follows_memory and not self.follows(access.operand)
        return self.follows(access.operand)

    @property
    def shadow(self) -> BoundShadow:
        return self._shadow

    def _variables_of(self, value: Instruction) -> Sequence[Variable | None] | None:
        return (destination.variables or [None]) if (destination := destination_of(self._routes[value][0])) else None

    @staticmethod
    def _possible_variables(access: MemoryAccess, candidates: Sequence[Variable | None]) -> Sequence[Variable | None]:
        variables, has_unknown = MemoryAnalysis(access.instruction.module).origin_of(access.operand)
        return candidates if has_unknown or not variables else variables

    def follows(self, value: Instruction) -> bool:
        """For a pointer into memory, or for an image."""
        type = value.result_type
        if not self._followed or (type.is_pointer and type.storage_class not in (*BUFFERS, StorageClass.Image)):
            return False
        return any(variable in self._followed for variable in self._variables_of(value) or ())

    def locate(self, pointer: Instruction, type: Type) -> Node:
        if pointer.result_type.storage_class != StorageClass.Image:
            return super().locate(pointer, type)
        return self.locate_texel(MemoryAccess(pointer, pointer, "atomic", "whole"))

    def locate_texel(self, access: MemoryAccess) -> Node:
        """A read whose texel is not known is undefined only if none of the view has been written."""

        def make(code: Code) -> Spot:
            texel = access.texel if has_texel_shadow(access) else None
            if texel:
                place = self.shadow.place_of_texel(code.builder, texel)
            else:
                place = self.shadow.place_of_sample(code.builder, access.instruction, access.operand)
            if texel is None or not (texel.level is None or is_zero(texel.level)):
                is_new = code.is_zero(place.first)
                offset, is_inside = code.select(is_new, 0, place.offset), code.either(is_new, place.is_inside)
                place = Place(place.first, place.length, offset, is_inside)
            return Spot(place, self.shadow.layouts.of(code.builder.types.get_int(32)))

        return self._graph.add(make, holds=ADDRESS)

    def source(self, item: Instruction, value: Instruction) -> Node:
        """The origin of what an instruction reads through a pointer or from an image, if that is unwritten."""
        destination = destination_of(self._routes[value][0]) or Destination()
        locator = destination.element if destination.variables else value
        holds = UNWRITTEN | (LOCATED if locator else 0)
        node = self._values.source(item, unwritten_label(destination.name or "memory"), holds, destination.binding)
        self._locators[node] = locator
        return node

    def read(self, spot: Node, count: int, if_unwritten: Node) -> Cells:
        """A float needs all its bytes. An integer needs one, since it may stand for several narrower numbers."""

        def unwritten_bytes(code: Code, at: Spot, mark: Word, start: int, end: int) -> Instruction:
            place = self.shadow.moved(code.builder, at.place, start)
            found = self._call(code, "unwritten_bytes", place, end - start)
            if locator := self._locators.get(if_unwritten):
                self._values.last_read.note(code, code.is_less(0, found), mark, locator)
            return found

        def origin(scalar: int, code: Code, mark: Word, at: Spot) -> Word:
            scalars = code.once((self, at.layout), lambda: list(at.layout.scalars()))
            offset, leaf = scalars[scalar % len(scalars)]
            start = offset - offset % _CHUNK
            end = max(x + fixed(part.size) for x, part in scalars if start <= x < start + _CHUNK)
            found: Word = code.once((spot, start), lambda: unwritten_bytes(code, at, mark, start, end))
            own = low_bits(fixed(leaf.size)) << offset - start
            found = code.common_bits(found, own)
            return code.select(code.is_zero(found) if leaf.type.is_float else code.is_less(found, own), 0, mark)

        return tuple(Cell(self._graph.add(partial(origin, at), [if_unwritten], [spot])) for at in range(count))

    def write(self, spot: Node) -> None:
        """A struct's padding counts as written with it, so that copying it word by word is no fault."""

        def make(code: Code, at: Spot) -> None:
            is_sparse = at.layout.type.is_vector and at.layout.stride != at.layout.parts[0].size  # a row-major column
            for offset, layout in at.layout.scalars() if is_sparse else [(0, at.layout)]:
                self._call(
                    code, "mark_written", self.shadow.moved(code.builder, at.place, offset), code.word(layout.end)
                )

        self._graph.require(self._graph.add(make, (), [spot], holds=EFFECT))

    def write_matrix(self, access: MemoryAccess) -> None:
        def make(code: Code) -> None:
            start = self.shadow.place_of(code.builder, access.operand)
            with own_lines(code.builder, access, self.shadow, start) as (place, size), code.scope():
                self._call(code, "mark_written", place, size)

        self._graph.require(self._graph.add(make, holds=EFFECT))

    def _call(self, code: Code, name: str, place: Place, size: Word) -> Instruction:
        length = code.select(place.is_inside, place.length, 0)
        return call_routine(code.builder, _ROUTINES, name, place.first, length, place.offset, size)


def _accesses_in(functions: Sequence[Function], values: Values) -> Iterator[MemoryAccess]:
    """Those to buffers and images."""
    for item in (x for function in functions for x in function.instructions() if values.probes.is_original(x)):
        for access in MemoryAnalysis.accesses_by(item):
            type = access.operand.result_type
            if not type.is_pointer or type.storage_class in (*BUFFERS, StorageClass.Image):
                yield access


def can_have_mirror(variable: Variable) -> bool:
    if variable.slot is None or variable.storage_class in BUFFERS:
        return variable.slot is not None
    type = variable.data_type and without_arrays(variable.data_type)
    type = type.image_type if type and type.opcode == Op.TypeSampledImage else type
    return type is not None and type.opcode == Op.TypeImage and type.dim != Dim.Buffer and not type.ms


def _is_followed(write: MemoryAccess) -> bool:
    if write.texel:
        return has_texel_shadow(write)
    return (write.extent == "whole" and write.type is not None) or is_laid_out(write)


def _describe(variable: Variable | None, is_written: bool) -> Shadow:
    is_image = variable is not None and variable.storage_class not in BUFFERS
    name = variable and (variable.display_name or "{}.{}".format(*variable.slot or ()))
    return Shadow(
        name=WRITTEN,
        subject="image" if is_image else "buffer" if variable else "pointers",
        cell_bytes=1 if is_image else _WORD,
        undefined_only=True,
        is_written=is_written,
        warning=f"reads of unwritten parts of {name} were not looked for: the host gave it no shadow" if name else "",
    )
