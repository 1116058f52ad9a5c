"""The events of swapchains."""

from spvmod.layer.channel.messages import message


@message
class SwapchainMade:
    swapchain: int
    format: int
    width: int
    height: int
    layers: int


@message
class SwapchainImages:
    swapchain: int
    data: bytes


@message
class SwapchainDestroyed:
    swapchain: int
