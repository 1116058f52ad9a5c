"""The accesses of shaders, as far as their bindings tell before they run."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from spvmod.instrument.format.touches import RoomForm, Touch, room_forms
from spvmod.layer.commands.submission import Run
from spvmod.layer.state import regions
from spvmod.layer.state.descriptors import TYPES, Bound, Descriptor
from spvmod.layer.state.objects import Buffer, ImageView, Memory
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.state.regions import Bytes, Texels
from spvmod.layer.sync.footprints import Access
from spvmod.layer.sync.pieces import Anywhere, Piece, Span
from spvmod.layer.sync.places import Aliases
from spvmod.layer.sync.scopes import STAGE_BITS, accesses, stages
from spvmod.layer.sync.states import Kind, kind_of

_MOST_LISTED = 16  # descriptors of an array that get pieces of their own
_WRITE, STORAGE_READ = accesses("SHADER_STORAGE_WRITE"), accesses("SHADER_STORAGE_READ")
_READS = {
    "uniform_buffer": accesses("UNIFORM_READ"),
    "input_attachment": accesses("INPUT_ATTACHMENT_READ"),
    **dict.fromkeys(
        ("combined_image_sampler", "sampled_image", "uniform_texel_buffer"), accesses("SHADER_SAMPLED_READ")
    ),
}


class Target(NamedTuple):
    """What one descriptor, or the pointers into one buffer, can reach."""

    region: Bytes | Texels
    spans: Sequence[Span]
    element: int = 0
    descriptor: Descriptor | None = None


@attrs.frozen(eq=False)
class Reach:
    """What a binding can reach."""

    targets: Sequence[Target]
    spans: Sequence[Span]
    read: int
    """The access type of a read."""
    anywhere: Anywhere | None = None
    """The space of its one span, if it has many targets."""
    alias_changes: int = 0


@attrs.define(eq=False)
class Binding:
    """One form of one module in one command."""

    run: Run
    variant: Variant
    form: RoomForm
    reach: Reach
    accesses: dict[Kind, Access] = attrs.Factory(dict)
    place: int = 0
    """Of its two words in the submission's tables, or 0 if its shader has none to read."""
    is_recorded: bool | None = None
    """Whether its shader records all that it touches. None until it is submitted."""

    def kind_of(self, touch: Touch, queue: int) -> Kind:
        return _kind(self.variant.stage, touch, self.reach.read, queue)


def _kind(stage: str, touch: Touch, read: int, queue: int) -> Kind:
    name = f"{stage.upper()}_SHADER"
    in_stage = stages(name if name in STAGE_BITS else "RAY_TRACING_SHADER")
    return kind_of(queue, in_stage, read * touch.reads, _WRITE * touch.writes, touch.is_atomic, touch.is_coherent)


@lru_cache(1 << 14)
def _kinds(stage: str, form: RoomForm, read: int, queue: int) -> list[Kind]:
    """Reads come first."""
    touches = sorted(form.touches, key=lambda touch: touch.writes)
    return list(dict.fromkeys(_kind(stage, touch, read, queue) for touch in touches))


@lru_cache(1 << 12)
def forms_of(variant: Variant) -> list[RoomForm]:
    return room_forms(variant.member)


def _region(descriptor: Descriptor | None) -> Bytes | Texels | None:
    if descriptor is None or descriptor.is_gone:
        return None
    if descriptor.buffer:
        return Bytes(descriptor.buffer, descriptor.offset, descriptor.size)
    return regions.viewed(descriptor.view) if isinstance(descriptor.view, ImageView) else None


def reach_of(bound: Bound, aliases: Aliases) -> Reach:
    if isinstance(known := bound.memo.get(Reach), Reach) and known.alias_changes == aliases.changes:
        return known
    listed = ((at, item, _region(item)) for at, item in enumerate(bound.descriptors))
    targets = [Target(region, aliases.spans(region), at, item) for at, item, region in listed if region]
    spans, anywhere = [span for target in targets for span in target.spans], None
    first = targets[0].descriptor if targets else None
    if len(targets) > _MOST_LISTED:
        anywhere = Anywhere({span.space for span in spans}.__contains__, isinstance(targets[0].region, Texels))
        spans = [Span(anywhere, 0, 1)]
    read = _READS.get(TYPES.get(first.type, "") if first else "", STORAGE_READ)
    bound.memo[Reach] = reach = Reach(targets, spans, read, anywhere, aliases.changes)
    return reach


def _has_pointers(space: Hashable) -> bool:
    return isinstance(space, Memory | Buffer) and space.has_pointers


def pointer_reach() -> Reach:
    """It has no targets of its own, since they are whichever buffers are alive."""
    anywhere = Anywhere(_has_pointers, has_images=False)
    return Reach((), [Span(anywhere, 0, 1)], STORAGE_READ, anywhere)


def bindings_of(run: Run, variant: Variant, queue: int, aliases: Aliases, pointers: Reach) -> Iterator[Binding]:
    for form in forms_of(variant):
        if form.slot is None:
            reach = pointers
        elif (bound := run.bound.get(form.slot)) and (variant.accesses is None or form.slot in variant.accesses):
            reach = reach_of(bound, aliases)
        else:
            continue
        if reach.spans:
            binding = Binding(run, variant, form, reach)
            for kind in _kinds(variant.stage, form, reach.read, queue):
                binding.accesses[kind] = access = Access(kind, run, shader=binding)
                access.pieces = [Piece(space, start, stop, access) for space, start, stop in reach.spans]
            yield binding
