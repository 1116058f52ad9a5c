"""Giving each command the shadows of what it has bound."""

from collections.abc import Hashable, Mapping, Sequence

import attrs

from spvmod.instrument.format import host_data
from spvmod.instrument.format.descriptions import UNKNOWN, Gap, Shadow
from spvmod.instrument.format.host_data import BoundBuffer
from spvmod.instrument.format.shadows import WRITTEN, Generations, ShadowPlacer, is_followed
from spvmod.instrument.format.touches import TOUCHED
from spvmod.instrument.report.report import Report
from spvmod.layer.channel import events, orders, transfers
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.memory import Queue
from spvmod.layer.commands.submission import MORE_ROOM, Run, Submission
from spvmod.layer.context import Context
from spvmod.layer.shadows.contents import Contents, Mirrors, State
from spvmod.layer.shadows.definedness import TEXEL, Definedness, Span
from spvmod.layer.state import regions
from spvmod.layer.state.barriers import UNDEFINED_LAYOUT, Barrier
from spvmod.layer.state.descriptors import TYPES, Descriptor
from spvmod.layer.state.objects import Buffer, BufferView, Image, ImageView, Memory, ObjectType
from spvmod.layer.state.pipelines import Slot, Variant
from spvmod.layer.state.recording import sizes_of
from spvmod.layer.state.regions import Bytes, Texels
from spvmod.layer.state.render_passes import BeginPass, EndPass, Role, Store
from spvmod.layer.state.transfers import BLIT, Transfer, written_by_host

_WHOLE_BUFFER_BYTES = 16 << 20  # a smaller buffer gets one mirror, so that none has to grow range by range
_SMALLEST_POOL = 1 << 18


@attrs.frozen
class _Wanted:
    """The shadows that one module asks for. A mirrored one says whether memory has been written."""

    shadows: Sequence[Shadow]
    generations: Sequence[Shadow]
    slots: Mapping[Slot, Shadow | None]
    """Each with its mirrored shadow."""
    has_pointers: bool
    mirrored_pointers: Shadow | None

    @staticmethod
    def of(variant: Variant) -> "_Wanted":
        shadows = [item for item in variant.member.shadows if item.name != TOUCHED]
        mirrored = {item.slot: item for item in shadows if item.name == WRITTEN}
        pointers = [item for item in shadows if item.subject == "pointers"]
        return _Wanted(
            shadows=shadows,
            generations=[item for item in shadows if item.subject == "generation"],
            slots={item.slot: mirrored.get(item.slot) for item in shadows if item.set != UNKNOWN},
            has_pointers=bool(pointers),
            mirrored_pointers=next((item for item in pointers if item.name == WRITTEN), None),
        )


class Shadows(Follower):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._mirrors = Mirrors(context.records, context.records.words // 4)
        self.definedness = Definedness(self._mirrors)
        self._memories: dict[int, Memory] = {}
        self._images: dict[int, Image] = {}
        self._generations: dict[Queue, Generations] = {}
        self._zeroed: dict[Queue, int] = {}
        """How many words of each queue's pool have been zeroed. It is large, and most programs use little of it."""
        self._in_flight: dict[Submission, list[range]] = {}
        """Each with the mirrors that nothing after it uses."""
        self._users: dict[Contents, Submission] = {}
        self._wanted: dict[Variant, _Wanted] = {}
        self._placed: dict[Hashable, dict[int, int]] = {}
        """The host words that this submission has been given so far."""
        self._has_shifting_sampler = False
        """Whether a sample at level 0 may read another texel than the one that the shader works out."""

    def on_sampler_made(self, event: events.SamplerMade) -> None:
        info = self._context.objects.samplers[event.sampler].info
        self._has_shifting_sampler |= bool(info.is_unnormalized) or max(info.min_lod, info.mip_lod_bias) > 0

    def on_memory_made(self, event: events.MemoryMade) -> None:
        self._memories[event.memory] = memory = self._context.objects.memories[event.memory]
        self.definedness.add_memory(memory)

    def on_memory_freed(self, event: events.MemoryFreed) -> None:
        if memory := self._memories.pop(event.memory, None):
            self.definedness.forget(memory)

    def on_memory_mapped(self, event: events.MemoryMapped) -> None:
        self.definedness.keep_defined(self._memories.get(event.memory), range(event.offset, event.offset + event.size))

    def on_memory_bound(self, event: events.MemoryBound) -> None:
        match self._context.objects.by_type[event.type].get(event.object):
            case Buffer() as buffer:
                self.definedness.add_buffer(buffer)
            case Image() as image:
                self._images[event.object] = image
                self.definedness.add_image(image)

    def on_destroyed(self, event: events.Destroyed) -> None:
        if event.type == ObjectType.IMAGE and (image := self._images.pop(event.object, None)):
            self.definedness.forget(image)

    def on_host_wrote_image(self, event: transfers.HostWroteImage) -> None:
        self.definedness.define(written_by_host(self._context.objects, event))

    def begin(self, submission: Submission) -> None:
        self._in_flight[submission], self._placed = [], {}
        generations = self._generations.get(submission.queue)
        if generations is None or generations.is_low:
            self._generations[submission.queue], self._zeroed[submission.queue] = Generations(), 0

    def step(self, submission: Submission, step: object) -> None:
        definedness = self.definedness
        match step:
            case Transfer():
                for move in step.moves:
                    is_sure = all(
                        self._is_ours(submission, x.contents) for side in move for x in definedness.spans(side)
                    )
                    has_jobs = submission.queue.can_compute and is_sure
                    definedness.move(move, step.stage != BLIT, has_jobs)
            case Barrier():
                for item in step.dependencies:
                    if item.discards and isinstance(item.region, Texels):
                        definedness.undefine(item.region)
            case BeginPass():
                self._begin_pass(step)
            case EndPass() if not step.begun.is_suspending:
                self._end_pass(step.begun)
            case transfers.Unfollowed() if step.writes_anywhere:
                definedness.define_all()

    def _begin_pass(self, begun: BeginPass) -> None:
        """Which pixels its draws and clears cover is not known, so the whole render area counts as written."""
        for item in begun.attachments:
            if item.initial_layout == UNDEFINED_LAYOUT:
                self.definedness.undefine(item.viewed)
            for texels in item.rendered if any(use.role != Role.INPUT for use in item.uses) else ():
                self.definedness.define(texels)

    def _end_pass(self, begun: BeginPass) -> None:
        for item in begun.attachments:
            for texels in item.rendered:
                if item.store == Store.DONT_CARE:
                    self.definedness.undefine(texels)

    def run(self, submission: Submission, run: Run) -> None:
        """What a command may write without marking its mirror counts as written, before the command reads it."""
        definedness = self.definedness
        for variant in run.call.variants:
            is_marking = variant.needs is not None and variant.knows_descriptors
            if variant.shader is None or any(run.bound.get(slot) is None for slot in variant.written_slots):
                definedness.define_all()
                continue
            for slot in variant.written_slots:
                if not (is_marking and is_followed(variant.member, slot)) and (bound := run.bound[slot]):
                    for descriptor in filter(None, bound.descriptors):
                        definedness.define(_region_of(descriptor))
            if variant.uses_pointers and not (is_marking and is_followed(variant.member, None)):
                for buffer in self._context.addresses:
                    definedness.define(Bytes(buffer, 0, buffer.size))

    def host_words(self, submission: Submission, run: Run, variant: Variant) -> Mapping[int, int]:
        if (wanted := self._wanted.get(variant)) is None:
            wanted = self._wanted[variant] = _Wanted.of(variant)
        if not wanted.shadows:
            return {}
        bindings = {
            slot: tuple([self._described(submission, item, mirrored) for item in bound.descriptors])
            for slot, mirrored in wanted.slots.items()
            if (bound := run.bound.get(slot))
        }
        buffers = self._context.addresses if wanted.has_pointers else ()
        addressed = tuple([self._buffer(submission, item, 0, item.size, wanted.mirrored_pointers) for item in buffers])
        self.hand_over_jobs(submission)
        groups = sizes_of(run.call)[-3:] if run.call.name in ("vkCmdDispatch", "vkCmdDispatchBase") else None
        generation = self._generations[submission.queue].take(variant.member, groups)
        # Every dispatch has the pool to itself, so only the generation differs between those with the same bindings.
        key = variant, tuple(bindings.items()), addressed, bool(generation)
        if key not in self._placed:
            self._placed[key] = self._place(submission, variant, bindings, addressed, generation)
        stamps = ShadowPlacer([], {}, range(0), (), generation)
        own = {x.offset: host_data.host_word(x, (), stamps, submission.add_words) for x in wanted.generations}
        return self._placed[key] | own

    def hand_over_jobs(self, submission: Submission) -> None:
        """Have the mirrors brought up to date before the command at hand."""
        submission.jobs += self._mirrors.jobs
        self._mirrors.jobs.clear()

    def _place(
        self,
        submission: Submission,
        variant: Variant,
        bindings: host_data.Bindings,
        addressed: Sequence[BoundBuffer],
        generation: int,
    ) -> dict[int, int]:
        pool = submission.region("shadows", submission.records.largest_free // 2, is_zeroed=False) or range(0)
        placer = ShadowPlacer([variant.member], bindings, pool, addressed, generation)
        self._zero(submission, pool, placer.end)
        words = {}
        for item in self._wanted[variant].shadows:
            words[item.offset] = host_data.host_word(item, bindings.get(item.slot, ()), placer, submission.add_words)
            if words[item.offset] == UNKNOWN and item.warning:
                text = f"{item.warning.partition(':')[0]}: {MORE_ROOM}"
                submission.gaps.append(Gap(text, module_name=variant.decoder.name))
        return words

    def _zero(self, submission: Submission, pool: range, end: int) -> None:
        zeroed = self._zeroed[submission.queue]
        if end - pool.start > zeroed:
            self._zeroed[submission.queue] = length = min(len(pool), max(_SMALLEST_POOL, end - pool.start))
            submission.orders[0].append(orders.Fill(4 * (pool.start + zeroed), 4 * (length - zeroed), 0))

    def _described(
        self, submission: Submission, item: Descriptor | None, mirrored: Shadow | None
    ) -> BoundBuffer | None:
        if item is None or item.is_gone or isinstance(item.view, BufferView):
            return None
        if item.buffer:
            return self._buffer(submission, item.buffer, item.offset, item.size, mirrored)
        if (
            not (isinstance(item.view, ImageView) and (texels := regions.viewed(item.view)))
            or texels.image.made.samples > 1
        ):
            return None
        width, height, depth = regions.extent_of(texels.image, texels.levels.start)
        planes = (texels.box[2] if texels.box else range(depth)) if regions.is_volume(texels.image) else texels.layers
        identity, area = (texels.image, texels.levels.start), width * height
        described = BoundBuffer(area * len(planes), identity, offset=area * planes.start, extent=(width, height))
        spans = list(self.definedness.spans(texels)) if mirrored else []
        is_shifted = self._has_shifting_sampler and TYPES[item.type] != "storage_image"
        return self._with_mirror(submission, described, spans, mirrored, is_shifted)

    def _buffer(
        self, submission: Submission, buffer: Buffer, offset: int, size: int, mirrored: Shadow | None
    ) -> BoundBuffer:
        address = buffer.address + offset if buffer.address else None
        described = BoundBuffer(size, buffer.memory or buffer, offset=buffer.memory_offset + offset, address=address)
        span = self.definedness.of_buffer(buffer, offset, size) if mirrored else None
        if span is None or span.contents.state_of(span.bytes) is State.DEFINED:
            return described
        whole = self.definedness.of_buffer(buffer, 0, buffer.size)
        if mirrored and mirrored.is_written and whole and buffer.size <= _WHOLE_BUFFER_BYTES:
            span.contents.make_room(whole.bytes)
        return self._with_mirror(submission, described, [span], mirrored)

    def _with_mirror(
        self,
        submission: Submission,
        described: BoundBuffer,
        spans: Sequence[Span],
        mirrored: Shadow | None,
        is_shifted: bool = False,
    ) -> BoundBuffer:
        """The first of the spans is the one that shaders can follow. An image's other levels come after it."""
        states = {contents.state_of(span) for contents, span in spans}
        if mirrored is None or states <= {State.DEFINED}:
            return described
        contents, span = spans[0]
        if not submission.may_run_late:  # otherwise its writer may not have been submitted yet
            if is_shifted or (contents.state_of(span) is State.UNDEFINED and not mirrored.is_written):
                # With only its small levels loaded, a texture may be sampled under a view's minLod.
                return described._replace(is_undefined=states == {State.UNDEFINED})
            if contents.state_of(span) is State.DEFINED:
                return described
            if submission.has_job_point and span.start % TEXEL == 0 and self._is_ours(submission, contents):
                if address := contents.mirror(span):
                    return described._replace(written=(address - submission.records.address) // 4)
                self.definedness.is_out_of_room = True
        if mirrored.is_written:
            contents.set(span, State.DEFINED)
        return described

    def _is_ours(self, submission: Submission, contents: Contents) -> bool:
        """Whether its mirror is sure to be up to date. Another queue may still have jobs to do for it."""
        user = self._users.get(contents, submission)
        if user.queue is not submission.queue and not user.is_finished:
            return False
        self._users[contents] = submission
        return True

    def end(self, submission: Submission) -> None:
        submission.last_jobs += self._mirrors.jobs
        self._mirrors.jobs.clear()
        self._in_flight[submission], self._mirrors.retired = self._mirrors.retired, []
        if self.definedness.is_out_of_room:
            self.definedness.is_out_of_room = False
            submission.gaps.append(Gap(f"some memory was not checked for reads of what nothing wrote; {MORE_ROOM}"))

    def finished(self, submission: Submission) -> Mapping[Run | None, Report]:
        self._users = {contents: user for contents, user in self._users.items() if not user.is_finished}
        while self._in_flight and (oldest := next(iter(self._in_flight))).is_finished:
            for words in self._in_flight.pop(oldest):
                self._mirrors.free(words)
        return {}


def _region_of(item: Descriptor) -> Bytes | Texels | None:
    if item.buffer:
        return Bytes(item.buffer, item.offset, item.size)
    return regions.viewed(item.view) if isinstance(item.view, ImageView) else None
