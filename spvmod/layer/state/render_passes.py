"""Render passes, and the steps that begin and end them. Dynamic rendering becomes a render pass of one subpass."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import attrs

from spvmod.layer.channel import render_passes as events
from spvmod.layer.channel.messages import words_of
from spvmod.layer.state import regions
from spvmod.layer.state.objects import ImageView, Objects
from spvmod.layer.state.recording import Recording
from spvmod.layer.state.regions import COLOR, DEPTH, STENCIL, Texels

EXTERNAL = 0xFFFFFFFF
"""In place of a subpass."""
_SUSPENDING, _RESUMING = 2, 4


class Load(IntEnum):
    LOAD = 0
    CLEAR = 1
    DONT_CARE = 2
    NONE = 1000400000


class Store(IntEnum):
    STORE = 0
    DONT_CARE = 1
    NONE = 1000301000


class Role(IntEnum):
    RESOLVE = 0x2
    COLOR = 0x10
    DEPTH_STENCIL = 0x20
    INPUT = 0x80


class Use(NamedTuple):
    subpass: int
    role: int
    layout: int


@attrs.frozen
class Attachment:
    """One aspect of an attachment that some subpass uses."""

    viewed: Texels
    """All of its view, which is what changes its layout."""
    rendered: Sequence[Texels]
    """The render area, in the layers that are rendered to."""
    load: int
    store: int
    initial_layout: int
    final_layout: int
    uses: Sequence[Use]
    """In the order of their subpasses."""


@attrs.define(eq=False)
class BeginPass:
    name: str
    attachments: Sequence[Attachment]
    dependencies: Sequence[events.SubpassDependency] = ()
    is_resuming: bool = False
    """Then it loads nothing."""
    is_suspending: bool = False
    """Then its end stores and resolves nothing."""


class EndPass(NamedTuple):
    begun: BeginPass


@attrs.define
class _RenderPass:
    attachments: list[events.AttachmentDescribed] = attrs.Factory(list)
    subpasses: list[list[events.AttachmentUsed]] = attrs.Factory(list)
    dependencies: list[events.SubpassDependency] = attrs.Factory(list)
    view_mask: int = 0
    """Of all its subpasses."""

    def uses(self, number: int, aspect: int) -> Iterator[Use]:
        for subpass, used in enumerate(self.subpasses):
            for item in used:
                if item.attachment == number and (item.aspects or aspect) & aspect:
                    layout = item.stencil_layout if aspect == STENCIL else item.layout
                    yield Use(subpass, item.usage, layout)


@attrs.frozen
class _Area:
    begun: events.PassBegun
    layers: int
    view_mask: int

    def attachment(self, view: ImageView | None, aspect: int, uses: Sequence[Use], *rest: int) -> list[Attachment]:
        """None, if the image is not known or lacks the aspect. `rest` is the operations and then the layouts."""
        whole = view and regions.viewed(view)
        if not (view and whole and uses and aspect & regions.aspects_of(whole.image)):
            return []
        runs = [range(*run.span()) for run in re.finditer("1+", f"{self.view_mask:b}"[::-1])] or [range(self.layers)]
        begun, rendered = self.begun, []
        for part in filter(None, (regions.viewed(view, run) for run in runs)):
            slices = part.box[2] if part.box else range(part.image.made.depth)
            box = range(begun.x, begun.x + begun.width), range(begun.y, begun.y + begun.height), slices
            rendered.append(regions.within(attrs.evolve(part, aspects=aspect), box))
        load, store, initial, final = rest
        return [Attachment(attrs.evolve(whole, aspects=aspect), rendered, load, store, initial, final, uses)]


class RenderPasses:
    """Adds a BeginPass and an EndPass to the recording for each, and the NextSubpass events as they are."""

    def __init__(self, objects: Objects) -> None:
        self._views = objects.image_views
        self._passes: dict[int, _RenderPass] = {}
        self._framebuffers: dict[int, events.FramebufferMade] = {}
        self._next = _RenderPass()
        self._rendering: list[events.RenderingAttachment] = []

    def on_attachment_described(self, event: events.AttachmentDescribed) -> None:
        self._next.attachments.append(event)

    def on_subpass_described(self, event: events.SubpassDescribed) -> None:
        self._next.subpasses.append([])
        self._next.view_mask |= event.view_mask

    def on_attachment_used(self, event: events.AttachmentUsed) -> None:
        if event.attachment < len(self._next.attachments):
            self._next.subpasses[-1].append(event)

    def on_subpass_dependency(self, event: events.SubpassDependency) -> None:
        self._next.dependencies.append(event)

    def on_render_pass_made(self, event: events.RenderPassMade) -> None:
        self._passes[event.render_pass], self._next = self._next, _RenderPass()

    def on_render_pass_destroyed(self, event: events.RenderPassDestroyed) -> None:
        self._passes.pop(event.render_pass, None)

    def on_framebuffer_made(self, event: events.FramebufferMade) -> None:
        self._framebuffers[event.framebuffer] = event

    def on_framebuffer_destroyed(self, event: events.FramebufferDestroyed) -> None:
        self._framebuffers.pop(event.framebuffer, None)

    def in_rendering_attachment(self, recording: Recording, event: events.RenderingAttachment) -> None:
        self._rendering.append(event)

    def in_pass_begun(self, recording: Recording, event: events.PassBegun) -> None:
        recording.state[BeginPass] = self._begin_pass(event) if event.render_pass else self._begin_rendering(event)
        recording.steps.append(recording.state[BeginPass])

    def in_next_subpass(self, recording: Recording, event: events.NextSubpass) -> None:
        recording.steps.append(event)

    def in_pass_ended(self, recording: Recording, event: events.PassEnded) -> None:
        recording.steps.append(EndPass(recording.state.pop(BeginPass)))

    def _begin_pass(self, event: events.PassBegun) -> BeginPass:
        made, framebuffer = self._passes.get(event.render_pass), self._framebuffers.get(event.framebuffer)
        if not (made and framebuffer):
            return BeginPass("vkCmdBeginRenderPass", [])
        area, attachments = _Area(event, framebuffer.layers, made.view_mask), []
        views = map(self._views.get, words_of(framebuffer.data or event.data))
        for number, (item, view) in enumerate(zip(made.attachments, views, strict=False)):
            main = item.load, item.store, item.initial_layout, item.final_layout
            stencil = item.stencil_load, item.stencil_store, item.stencil_initial_layout, item.stencil_final_layout
            for aspect, rest in (COLOR, main), (DEPTH, main), (STENCIL, stencil):
                attachments += area.attachment(view, aspect, list(made.uses(number, aspect)), *rest)
        return BeginPass("vkCmdBeginRenderPass", attachments, made.dependencies)

    def _begin_rendering(self, event: events.PassBegun) -> BeginPass:
        area, attachments = _Area(event, event.layers, event.view_mask), []
        for item in self._rendering:
            use = Use(0, Role.COLOR if item.aspect == COLOR else Role.DEPTH_STENCIL, item.layout)
            view, layout = self._views.get(item.view), item.layout
            attachments += area.attachment(view, item.aspect, [use], item.load, item.store, layout, layout)
            view, layout = self._views.get(item.resolve_view), item.resolve_layout
            use = Use(0, Role.RESOLVE, layout)
            attachments += area.attachment(view, item.aspect, [use], Load.NONE, Store.NONE, layout, layout)
        self._rendering = []
        return BeginPass(
            "vkCmdBeginRendering",
            attachments,
            is_resuming=bool(event.flags & _RESUMING),
            is_suspending=bool(event.flags & _SUSPENDING),
        )
