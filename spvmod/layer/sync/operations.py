"""What transfers, barriers and render passes do, as operations on a History."""

from collections.abc import Iterator, Sequence

import attrs

from spvmod.layer.channel.render_passes import SubpassDependency
from spvmod.layer.state.barriers import Barrier, Dependency, Masks
from spvmod.layer.state.regions import COLOR, DEPTH, STENCIL, Bytes, Texels
from spvmod.layer.state.render_passes import EXTERNAL, Attachment, BeginPass, Load, Role, Store, Use
from spvmod.layer.state.transfers import Transfer
from spvmod.layer.sync.footprints import Access, Unnumbered, fixed_access
from spvmod.layer.sync.history import Operation, Ordering, Touching, Transition
from spvmod.layer.sync.pieces import Span
from spvmod.layer.sync.places import Aliases, subresource_spans
from spvmod.layer.sync.scopes import ALL_COMMANDS, Scope, accesses, execution_of, scope_of, stages
from spvmod.layer.sync.states import kind_of, transition_on

_ANY_FAMILY = 0xFFFFFFFF
_TRANSFER_READ, _TRANSFER_WRITE, _ANY_WRITE = map(accesses, ["TRANSFER_READ", "TRANSFER_WRITE", "MEMORY_WRITE"])
_OUTPUT, _EARLY, _LATE = map(stages, ["COLOR_ATTACHMENT_OUTPUT", "EARLY_FRAGMENT_TESTS", "LATE_FRAGMENT_TESTS"])
_COLOR_READ, _COLOR_WRITE = accesses("COLOR_ATTACHMENT_READ"), accesses("COLOR_ATTACHMENT_WRITE")
_DEPTH_READ, _DEPTH_WRITE = accesses("DEPTH_STENCIL_ATTACHMENT_READ"), accesses("DEPTH_STENCIL_ATTACHMENT_WRITE")
_ATTACHMENT_ACCESSES = accesses("INPUT_ATTACHMENT_READ") | _COLOR_READ | _COLOR_WRITE | _DEPTH_READ | _DEPTH_WRITE
# The dependencies that Vulkan adds where a render pass has none with the outside.
_IMPLICIT_FIRST = scope_of(Masks(0, 0, ALL_COMMANDS, _ATTACHMENT_ACCESSES))
_IMPLICIT_LAST = scope_of(Masks(ALL_COMMANDS, _COLOR_WRITE | _DEPTH_WRITE, 0, 0))
_READ_ONLY_ASPECTS = {
    **dict.fromkeys((4, 1000314000), DEPTH | STENCIL),
    **dict.fromkeys((1000117000, 1000241001), DEPTH),
    **dict.fromkeys((1000117001, 1000241003), STENCIL),
}
"""By VkImageLayout."""


def _changes_owner(item: Dependency) -> bool:
    return item.source_family != item.target_family and _ANY_FAMILY not in (item.source_family, item.target_family)


def _scope(item: SubpassDependency) -> Scope:
    return scope_of(Masks(item.source_stages, item.source_accesses, item.target_stages, item.target_accesses))


def _writes(attachment: Attachment, use: Use) -> bool:
    """Only for certain, since the state of the draws is not followed."""
    if _READ_ONLY_ASPECTS.get(use.layout, 0) & attachment.viewed.aspects:
        return False
    is_loaded = attachment.load in (Load.LOAD, Load.NONE)
    return use.role == Role.RESOLVE or attachment.store != Store.NONE or not is_loaded


@attrs.frozen
class Operations:
    """Of one command."""

    queue: int
    command: Unnumbered
    aliases: Aliases

    def _access(self, stage: int, read: int, write: int, regions: Sequence[Bytes | Texels | None]) -> Access:
        kind = kind_of(self.queue, stage, read, write)
        return fixed_access(kind, self.command, list(filter(None, regions)), self.aliases)

    def _transition(self, texels: Texels, scopes: Sequence[Scope]) -> Transition:
        access = fixed_access(transition_on(self.queue), self.command, [texels], self.aliases)
        return Transition(access, list(subresource_spans(texels)), tuple(dict.fromkeys(scopes)))

    def of_transfer(self, step: Transfer) -> Touching:
        both = [
            self._access(step.stage, _TRANSFER_READ, 0, [move.source for move in step.moves]),
            self._access(step.stage, 0, _TRANSFER_WRITE, [move.target for move in step.moves]),
        ]
        return Touching(both, both)

    def of_barrier(self, step: Barrier) -> Ordering:
        scopes: dict[Scope, None] = {}
        ranged: dict[Scope, list[Span]] = {}
        changes = []
        for item in step.dependencies:
            masks = item.masks
            if _changes_owner(item):
                # The semaphore between a release and its acquire does the ordering, and the transition lies in there.
                masks = masks._replace(source_stages=ALL_COMMANDS, source_accesses=_ANY_WRITE)
            elif item.changes_layout and isinstance(item.region, Texels):
                changes.append((item.region, scope_of(masks)))
            scopes[execution_of(masks) if item.region else scope_of(masks)] = None
            if item.region:
                ranged.setdefault(scope_of(masks), []).extend(self.aliases.spans(item.region))
        shared = [scope_of(item.masks) for item in step.dependencies if item.region is None] if changes else []
        transitions = [self._transition(texels, [own, *shared]) for texels, own in changes]
        return Ordering(self.queue, tuple(scopes), ranged, transitions)

    def _attachment_access(self, attachment: Attachment, use: Use, depth_stage: int, reads: bool) -> list[Access]:
        is_color = attachment.viewed.aspects == COLOR or use.role == Role.RESOLVE
        stage, read, write = (
            (_OUTPUT, _COLOR_READ, _COLOR_WRITE) if is_color else (depth_stage, _DEPTH_READ, _DEPTH_WRITE)
        )
        read, write = read * reads, write * _writes(attachment, use)
        return [self._access(stage, read, write, attachment.rendered)] if read or write else []

    def at_subpass_start(self, step: BeginPass, subpass: int) -> Iterator[Operation]:
        """A subpass dependency counts as a barrier for all commands, which orders somewhat more than it does."""
        entering = [item for item in step.dependencies if item.target == subpass != item.source]
        transitions, loads = [], []
        for attachment in step.attachments:
            earlier = [use for use in attachment.uses if use.subpass < subpass]
            if not (uses := [use for use in attachment.uses if use.subpass == subpass]):
                continue
            if uses[0].layout != (earlier[-1].layout if earlier else attachment.initial_layout):
                is_implicit = not earlier and all(item.source != EXTERNAL for item in entering)
                users = {use.subpass for use in attachment.uses if use.subpass >= subpass}
                scopes = [_scope(x) for x in step.dependencies if x.target in users and x.source not in users]
                transitions.append(self._transition(attachment.viewed, scopes + [_IMPLICIT_FIRST] * is_implicit))
            # Later uses follow in rasterization order. An input attachment is read through its descriptor.
            if not (earlier or step.is_resuming or uses[-1].role == Role.INPUT):
                reads = attachment.load == Load.LOAD and uses[-1].role != Role.RESOLVE
                stage = _LATE if attachment.load == Load.NONE else _EARLY
                loads += self._attachment_access(attachment, uses[-1], stage, reads)
        if entering or transitions:
            yield Ordering(self.queue, tuple(map(_scope, entering)), transitions=transitions)
        yield Touching(loads, ())

    def at_subpass_end(self, step: BeginPass, subpass: int) -> Iterator[Operation]:
        stores = []
        for attachment in () if step.is_suspending else step.attachments:
            for use in attachment.uses:
                if use.subpass == subpass and use.role != Role.INPUT:
                    reads = attachment.load == Load.LOAD and not _writes(attachment, use)
                    stores += self._attachment_access(attachment, use, _LATE, reads)
        yield Touching((), stores)

    def at_pass_end(self, step: BeginPass) -> Iterator[Operation]:
        leaving = [item for item in step.dependencies if item.target == EXTERNAL]
        transitions = []
        for attachment in step.attachments:
            last, users = attachment.uses[-1], {use.subpass for use in attachment.uses}
            if last.layout != attachment.final_layout:
                is_implicit = all(item.source != last.subpass for item in leaving)
                scopes = [_scope(item) for item in leaving if item.source in users or item.source > last.subpass]
                transitions.append(self._transition(attachment.viewed, scopes + [_IMPLICIT_LAST] * is_implicit))
        if leaving or transitions:
            yield Ordering(self.queue, tuple(map(_scope, leaving)), transitions=transitions)
