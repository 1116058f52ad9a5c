"""What has to be copied of one run of a dispatch, and the Capture that the copies make."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import attrs

from spvmod.command import Resource
from spvmod.gpu.capture import Capture, CapturedImage, Contents, DescriptorCount, MemorySpan, bytes_of, spans_for
from spvmod.layer.capturing import images
from spvmod.layer.capturing.images import Piece, Refusal
from spvmod.layer.channel.messages import text_of
from spvmod.layer.commands.describing import bound_resource, resource_of
from spvmod.layer.commands.submission import Run
from spvmod.layer.context import Context
from spvmod.layer.shadows.contents import State
from spvmod.layer.shadows.definedness import Definedness, Span
from spvmod.layer.state import regions
from spvmod.layer.state.descriptors import TYPES, Descriptor
from spvmod.layer.state.objects import Buffer, Image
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


Mirror = Sequence[tuple[range, State | Copy]]
"""What is known of whether some bytes have been written, piece by piece from byte 0."""


def _mirror_bytes(mirror: Mirror, words: memoryview) -> bytes:
    fills = {State.DEFINED: b"\xff", State.UNDEFINED: b"\0"}
    return b"".join(x.of(words) if isinstance(x, Copy) else fills[x] * len(piece) for piece, x in mirror)


class Snapshot:
    """What the dispatch may write is copied before and after it. The rest is copied only after, since by then it is
    known whether the capture is wanted."""

    def __init__(
        self,
        context: Context,
        definedness: Definedness,
        run: Run,
        places: Mapping[Piece, int],
        indirect: tuple[Buffer, int] | None,
    ) -> None:
        """`places` has the images as they were when the dispatch was recorded."""
        self._context, self._definedness, self.run = context, definedness, run
        self._mirrors: dict[Resource, Mirror] = {}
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
        self._levels = {source: self._image_mirrors(source[0]) for source in self._sources}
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

    def _mirror(self, span: Span) -> Mirror:
        """It is empty if all is defined."""
        if span.contents.state_of(span.bytes) is State.DEFINED:
            return ()
        return [
            (
                piece,
                self._copy(self.before, span.contents.make_room(piece) or 0, len(piece))
                if state is State.MIRRORED
                else state,
            )
            for piece, state in span.contents.pieces(span.bytes)
        ]

    def _image_mirrors(self, image: Image) -> list[Mirror]:
        whole = regions.subresources(image, regions.COLOR, 0, image.made.levels, 0, image.made.layers)
        return list(map(self._mirror, self._definedness.spans(whole)))

    def _image(self, source: images.Source, words: memoryview) -> CapturedImage:
        before, after = (
            {key: copy.of(words) for key, copy in x.items()} for x in (self._pieces_before, self._pieces_after)
        )
        written = tuple(Contents(memoryview(_mirror_bytes(x, words))) if x else None for x in self._levels[source])
        return attrs.evolve(images.captured_image(source, before, after), written=written if any(written) else ())

    def _written(self, memory: int, span: range, words: memoryview) -> Contents | None:
        mirrors = [
            (own.start - span.start, _mirror_bytes(mirror, words))
            for resource, mirror in self._mirrors.items()
            if mirror and resource.memory == memory and (own := bytes_of(resource)) and own.start in span
        ]
        written = bytearray(b"\xff") * len(span) if mirrors else bytearray()
        for start, data in mirrors:
            written[start : start + len(data)] = data
        return Contents(memoryview(written)) if 0 in written else None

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
                span = self._definedness.of_buffer(buffer, resource.offset or 0, resource.size or 0)
                self._mirrors[resource] = self._mirror(span) if span else ()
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
            memory=memory,
            offset=span.start,
            before=Contents(memoryview(before)),
            after=Contents(memoryview(after)),
            written=self._written(memory, span, words),
        )

    def capture(self, words: memoryview) -> Capture:
        sizes = tuple(self._groups.of(words).cast("I")) if self._groups else sizes_of(self.run.call)
        base_x, base_y, base_z, x, y, z = (0, 0, 0, *sizes)[-6:]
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
            images=tuple(self._image(source, words) for source in self._sources),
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
