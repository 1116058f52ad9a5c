"""What has to be copied of one run of a dispatch, and the Capture that the copies make."""

from collections.abc import Iterator, Mapping
from itertools import count

import attrs

from spvmod.command import Resource
from spvmod.gpu.capture import Capture, Contents, DescriptorCount, MemorySpan, bytes_of, spans_for
from spvmod.layer.capturing import images
from spvmod.layer.capturing.images import Piece, Refusal
from spvmod.layer.channel.messages import text_of
from spvmod.layer.commands.describing import bound_resource, resource_of
from spvmod.layer.commands.submission import Run
from spvmod.layer.context import Context
from spvmod.layer.state.descriptors import TYPES, Descriptor
from spvmod.layer.state.objects import Buffer
from spvmod.layer.state.pipelines import Slot
from spvmod.layer.state.recording import sizes_of

_UNKNOWN_MEMORY = (
    1 << 30
)  # from here on, the numbers of allocations that stand in for ones that the layer does not know


@attrs.frozen
class Copy:
    """Bytes at a device address, and where they go among the snapshot's words."""

    address: int
    size: int
    word: int

    @property
    def words(self) -> int:
        """It is widened to whole words."""
        return (self.address % 4 + self.size + 3) // 4

    def of(self, words: memoryview) -> memoryview:
        return words[self.word :].cast("B")[self.address % 4 :][: self.size]


class Snapshot:
    """What the dispatch may write is copied before and after it. The rest is copied only after, since by then it is
    known whether the capture is wanted."""

    def __init__(
        self, context: Context, run: Run, places: Mapping[Piece, int], indirect: tuple[Buffer, int] | None
    ) -> None:
        """`places` has the images as they were when the dispatch was recorded."""
        self._context, self.run = context, run
        self.before: list[Copy] = []
        self.after: list[Copy] = []
        self.words = 0
        if len(run.call.variants) != 1 or not (shader := run.call.variants[0].shader):
            raise Refusal("the program gave its shader as a binary")
        self._variant, self._code = run.call.variants[0], shader.code
        if not self._variant.knows_descriptors and self._variant.slots and None in run.bound.values():
            raise Refusal("its descriptors lie in descriptor buffers or heaps")
        self._descriptors = list(self._used())
        self._inline: dict[int, bytes] = {}
        self._copies: dict[Resource, tuple[Copy | None, Copy]] = {}
        self._resources = list(self._copy_buffers())
        pieces = images.pieces_of(item for _, _, item in self._descriptors)
        if not set(pieces) <= places.keys():
            raise Refusal("its images were bound after it had been recorded")
        start = context.records.address
        self._pieces_before = {x: self._copy(self.before, start + places[x], x.size) for x in pieces}
        self._pieces_after = {x: self._copy(self.after, start + places[x], x.size) for x in pieces if x.is_written}
        self._sources = list(dict.fromkeys(piece.source for piece in pieces))
        self._texels = [images.texel_descriptor(*found, self._sources) for found in self._descriptors]
        self._groups = self._copy(self.before, _address_of(indirect[0]) + indirect[1], 12) if indirect else None
        self._command = attrs.evolve(context.describe(run), resources=tuple(self._resources))

    def _used(self) -> Iterator[tuple[Slot, int, Descriptor]]:
        accesses = self._variant.accesses
        for slot, bound in self.run.bound.items():
            for index, item in enumerate(bound.descriptors if bound and (accesses is None or slot in accesses) else ()):
                if item and TYPES.get(item.type) in (None, "acceleration_structure"):
                    raise Refusal("it uses an acceleration structure or a tensor, which captures cannot hold yet")
                if item and not item.is_gone:
                    yield slot, index, item

    def _copy(self, copies: list[Copy], address: int, size: int) -> Copy:
        copies.append(Copy(address, size, self.words))
        self.words += copies[-1].words
        return copies[-1]

    def _copy_buffers(self) -> Iterator[Resource]:
        held: list[tuple[Resource, Buffer | None, bool]] = []
        stand_ins, sparse = count(_UNKNOWN_MEMORY), dict[Buffer, int]()
        for slot, index, item in self._descriptors:
            resource = bound_resource(slot, index, item)
            if item.contents is not None:
                resource = attrs.evolve(
                    resource, memory=next(stand_ins), offset=0, size=item.size, whole_size=item.size
                )
                self._inline[resource.memory] = item.contents
            elif not (item.buffer or item.view or item.sampler):
                resource = attrs.evolve(resource, size=0)  # a null descriptor
            held.append((resource, item.buffer, slot in self._variant.written_slots))
        if self._variant.uses_pointers:
            addresses = self._context.addresses
            held += [
                (resource_of(x, type="device_address"), x, True) for x in (*addresses, *addresses.freed_for_good())
            ]
        for resource, buffer, is_written in held:
            if buffer and not buffer.memory:
                resource = attrs.evolve(resource, memory=sparse.setdefault(buffer, next(stand_ins)))
            if buffer and bytes_of(resource):
                place = _address_of(buffer) + (resource.offset or 0), resource.size or 0
                before = self._copy(self.before, *place) if is_written else None
                self._copies[resource] = before, self._copy(self.after, *place)
            yield resource

    def _span(self, memory: int, span: range, words: memoryview) -> MemorySpan:
        before, after = (bytearray(self._inline.get(memory) or len(span)) for _ in range(2))
        inside = [
            (slice(own.start - span.start, own.stop - span.start), copies)
            for resource, copies in self._copies.items()
            if resource.memory == memory and (own := bytes_of(resource)) and own.start in span
        ]
        for place, (_, last) in inside:
            before[place] = after[place] = last.of(words)
        for place, (first, _) in inside:  # they come second, since a binding that is only read may overlap them
            if first:
                before[place] = first.of(words)
        return MemorySpan(
            memory=memory, offset=span.start, before=Contents(memoryview(before)), after=Contents(memoryview(after))
        )

    def capture(self, words: memoryview) -> Capture:
        sizes = tuple(self._groups.of(words).cast("I")) if self._groups else sizes_of(self.run.call)
        base_x, base_y, base_z, x, y, z = (0, 0, 0, *sizes)[-6:]
        before, after = (
            {key: copy.of(words) for key, copy in x.items()} for x in (self._pieces_before, self._pieces_after)
        )
        return Capture(
            command=self._command,
            code=self._code,
            device=text_of(self._context.device.data).partition("\n")[0],
            groups=(x, y, z),
            base_group=(base_x, base_y, base_z),
            subgroup_size=self._variant.subgroup_size,
            full_subgroups=self._variant.has_full_subgroups,
            robust_access=bool(self._context.device.is_robust),
            spans=tuple(self._span(memory, span, words) for memory, span in spans_for(self._resources)),
            images=tuple(images.captured_image(source, before, after) for source in self._sources),
            texel_descriptors=tuple(filter(None, self._texels)),
            descriptor_counts=tuple(
                DescriptorCount(set=set, binding=binding, count=len(bound.descriptors))
                for (set, binding), bound in self.run.bound.items()
                if bound
            ),
        )


def _address_of(buffer: Buffer) -> int:
    if buffer.address is None:
        raise Refusal("it uses a sparse buffer without an address, which the layer cannot copy")
    return buffer.address
