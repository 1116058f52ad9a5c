"""The images of swapchains, which the program does not make itself."""

from spvmod.layer.channel import swapchains as events
from spvmod.layer.channel.events import ImageMade
from spvmod.layer.channel.messages import words_of
from spvmod.layer.state.objects import Image, Objects

_IMAGE_2D = 1


class Swapchains:
    """Adds them to the device's images. They have no memory and no usage, so the layer never copies one."""

    def __init__(self, objects: Objects) -> None:
        self._images = objects.images
        self._swapchains: dict[int, tuple[events.SwapchainMade, dict[int, Image]]] = {}

    def on_swapchain_made(self, event: events.SwapchainMade) -> None:
        self._swapchains[event.swapchain] = event, {}

    def on_swapchain_images(self, event: events.SwapchainImages) -> None:
        made, images = self._swapchains.get(event.swapchain, (None, {}))
        for handle in words_of(event.data):
            if made and handle not in images:
                shape = _IMAGE_2D, made.format, made.width, made.height, 1, 1, made.layers, 1
                described = ImageMade(handle, *shape, usage=0, flags=0, tiling=0, layout=0, size=0)
                self._images[handle] = images[handle] = Image(described)

    def on_swapchain_destroyed(self, event: events.SwapchainDestroyed) -> None:
        _, images = self._swapchains.pop(event.swapchain, (None, {}))
        for handle, image in images.items():
            if self._images.get(handle) is image:  # its successor may have taken the handle over
                del self._images[handle]
