"""The events of render passes, framebuffers and dynamic rendering."""

from spvmod.layer.channel.messages import message


@message
class AttachmentDescribed:
    """It, `SubpassDescribed`, `AttachmentUsed` and `SubpassDependency` come before their `RenderPassMade`."""

    load: int
    store: int
    initial_layout: int
    final_layout: int
    stencil_load: int
    stencil_store: int
    stencil_initial_layout: int
    stencil_final_layout: int


@message
class SubpassDescribed:
    view_mask: int


@message
class AttachmentUsed:
    """By the subpass that was last described."""

    attachment: int
    usage: int
    """The VkImageUsageFlagBits of its kind of attachment, and TRANSFER_DST for a resolve."""
    aspects: int
    """0 for all."""
    layout: int
    stencil_layout: int


@message
class SubpassDependency:
    source: int
    target: int
    source_stages: int
    source_accesses: int
    target_stages: int
    target_accesses: int


@message
class RenderPassMade:
    render_pass: int


@message
class FramebufferMade:
    framebuffer: int
    layers: int
    data: bytes
    """Its views. An imageless one has none."""


@message
class RenderPassDestroyed:
    render_pass: int


@message
class FramebufferDestroyed:
    framebuffer: int


# In a recording


@message
class RenderingAttachment:
    """Comes before its `PassBegun`."""

    aspect: int
    view: int
    layout: int
    load: int
    store: int
    resolve_view: int
    resolve_layout: int


@message
class PassBegun:
    render_pass: int
    """0 for dynamic rendering."""
    framebuffer: int
    x: int
    y: int
    width: int
    height: int
    flags: int
    """It, `layers` and `view_mask` are those of dynamic rendering."""
    layers: int
    view_mask: int
    data: bytes
    """The views for an imageless framebuffer."""


@message
class NextSubpass:
    pass


@message
class PassEnded:
    pass
