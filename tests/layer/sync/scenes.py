"""Programs with and without missing barriers. Each scene runs under a label of its name, and then waits.

A scene whose name begins with `ok` is correct. The others have one fault, on the resource that has the scene's name.
"""

import sys
from contextlib import contextmanager
from functools import cache

import numpy
import vulkan as vk
from layer.vk_host import COLOR, GENERAL, MEMORY, PICTURE, Host, Image
from numpy import uint32

COMPUTE, TRANSFER = vk.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, vk.VK_PIPELINE_STAGE_TRANSFER_BIT
FRAGMENT, OUTPUT = vk.VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, vk.VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT
EVERY_STAGE = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
HEAD = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#define I gl_WorkGroupID.x
"""
PAIR = "layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer B { uint b[]; };\n"
PLACES = "layout(push_constant) uniform P { uint from, from_stride, to, to_stride; };\n"
SOURCES = {
    "move": ("ss", PAIR + PLACES + "void main() { b[to + I * to_stride] = a[from + I * from_stride]; }"),
    "count": ("ss", PAIR + "void main() { atomicAdd(b[0], 1); }"),
    "fields": ("ss", PAIR + "void main() {\n b[2 * I] = a[2 * I];\n b[2 * I + 1] = a[2 * I + 1]; }"),
    "branches": (
        "ss",
        PAIR + "void main() { uint v = a[0]; for (int k = 0; k < 2; k++) {"
        " if (k == 0) v += a[k + 1]; else v -= a[k + 3]; v *= a[k + 6]; } b[0] = v; }",
    ),
    "vector": ("ss", PAIR.replace("uint a", "uvec4 a") + "void main() { uvec3 v = a[0].xyz; b[0] = v.x + v.y + v.z; }"),
    "flushed": ("ss", PAIR.replace("buffer", "coherent buffer") + "void main() { b[I] = a[I]; }"),
    "uniform": ("us", PAIR.replace("buffer A { uint a[]", "uniform A { uint a") + "void main() { b[I] = a; }"),
    "pick": ("st", PAIR.replace("b[]; }", "b[]; } all[]") + PLACES + "void main() { a[I] = all[from].b[I]; }"),
    "point": (
        "s",
        "layout(buffer_reference, buffer_reference_align = 4) buffer W { uint at[]; };\n"
        "layout(push_constant) uniform P { W a, b; }; void main() { b.at[I] = a.at[I]; }",
    ),
    "paint": (
        "i",
        "layout(binding = 0, rgba32f) uniform image2DArray picture;\n"
        "layout(push_constant) uniform P { uint row, layer; };\n"
        "void main() { imageStore(picture, ivec3(I, row, layer), vec4(1)); }",
    ),
    "sample": (
        "cs",
        "layout(binding = 0) uniform sampler2DArray picture; layout(binding = 1) buffer B { vec4 b; };\n"
        "layout(push_constant) uniform P { uint level, layer; };\n"
        "void main() { b = textureLod(picture, vec3(0, 0, layer), level); }",
    ),
    "shade": ("ss", PAIR + "layout(location = 0) out vec4 color; void main() { color = vec4(a[0]); }"),
}


class Scene:
    def __init__(self, host, name):
        self.host, self.name = host, name
        self.shared, self.first, self.second = (self.buffer(x) for x in (name, "first", "second"))

    def buffer(self, name, words=64):
        return self.host.buffer(name, numpy.ones(words, "uint32"))

    def pipeline(self, kind, route="set", *, is_faulty=False):
        """Findings of one line are added up, so each fault gets a module of its own."""
        return _pipeline(self.host, self.name if is_faulty else kind, kind, route)

    @contextmanager
    def batch(self, waits=(), signals=(), values=None):
        """Is submitted without a wait."""
        with self.host.commands(submissions=0) as commands, commands.label(self.name):
            yield commands
        info = vk.VkSubmitInfo(
            pNext=values,
            pCommandBuffers=[commands.handle],
            pWaitSemaphores=[semaphore for semaphore, _ in waits] or None,
            pWaitDstStageMask=[stage for _, stage in waits] or None,
            pSignalSemaphores=list(signals) or None,
        )
        vk.vkQueueSubmit(self.host.queue, 1, [info], None)

    def move(self, commands, source, target, places=(0, 1, 0, 1), count=8, **how):
        commands.dispatch(self.pipeline("move", **how), [source, target], count, *map(uint32, places))

    def write(self, commands, start=0, stride=1, **how):
        self.move(commands, self.first, self.shared, (0, 1, start, stride), **how)

    def read(self, commands, start=0, stride=1, **how):
        self.move(commands, self.shared, self.second, (start, stride, 0, 1), **how)

    def image(self, name=None, memory=None):
        """Of 8 by 8 texels, with two levels and three layers, in the general layout."""
        device, whole = self.host.device, subresources(range(2), range(3))
        info = vk.VkImageCreateInfo(
            imageType=vk.VK_IMAGE_TYPE_2D,
            format=PICTURE,
            extent=vk.VkExtent3D(8, 8, 1),
            mipLevels=2,
            arrayLayers=3,
            samples=1,
            usage=0x1F,
        )
        handle = vk.vkCreateImage(device, info, None)
        self.memory = memory or self.host.allocate(vk.vkGetImageMemoryRequirements(device, handle), 0)
        vk.vkBindImageMemory(device, handle, self.memory, 0)
        self.host.name(vk.VK_OBJECT_TYPE_IMAGE, handle, name or self.name)
        with self.host.commands() as commands:
            discard(commands, handle, EVERY_STAGE, EVERY_STAGE, whole)
        return handle

    def view(self, image, levels=range(1), layers=range(3)):
        part = subresources(levels, layers)
        info = vk.VkImageViewCreateInfo(
            image=image, viewType=vk.VK_IMAGE_VIEW_TYPE_2D_ARRAY, format=PICTURE, subresourceRange=part
        )
        return Image(image, vk.vkCreateImageView(self.host.device, info, None))

    def sample(self, commands, image, level, layer, **how):
        device, pipeline = self.host.device, self.pipeline("sample", "push", **how)
        sampler = vk.vkCreateSampler(device, vk.VkSamplerCreateInfo(maxLod=4), None)
        texture = vk.VkDescriptorImageInfo(sampler, self.view(image, range(2)).view, GENERAL)
        target = vk.VkDescriptorBufferInfo(self.buffer("sampled").handle, 0, 16)
        writes = [
            vk.VkWriteDescriptorSet(dstBinding=0, descriptorType=1, pImageInfo=[texture]),
            vk.VkWriteDescriptorSet(dstBinding=1, descriptorType=7, pBufferInfo=[target]),
        ]
        self.host.call("vkCmdPushDescriptorSetKHR", commands.handle, pipeline.point, pipeline.layout, 0, 2, writes)
        commands.dispatch(pipeline, [], 1, uint32(level), uint32(layer))

    def render(self, commands, image, dependencies):
        """A render pass of the old kind, which discards the image, clears it, and leaves it in the general layout."""
        device, layout = self.host.device, vk.VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
        subpass = vk.VkSubpassDescription(pColorAttachments=[vk.VkAttachmentReference(0, layout)])  # it owns its list
        info = vk.VkRenderPassCreateInfo(
            pAttachments=[vk.VkAttachmentDescription(format=PICTURE, samples=1, loadOp=1, finalLayout=GENERAL)],
            pSubpasses=[subpass],
            pDependencies=dependencies or None,
        )
        self.run_pass(commands, vk.vkCreateRenderPass(device, info, None), self.view(image, layers=range(1)).view)

    def run_pass(self, commands, made, view):
        info = vk.VkFramebufferCreateInfo(renderPass=made, pAttachments=[view], width=8, height=8, layers=1)
        begin = vk.VkRenderPassBeginInfo(
            renderPass=made,
            framebuffer=vk.vkCreateFramebuffer(self.host.device, info, None),
            renderArea=vk.VkRect2D(extent=vk.VkExtent2D(8, 8)),
            pClearValues=[vk.VkClearValue()],
        )
        vk.vkCmdBeginRenderPass(commands.handle, begin, 0)
        vk.vkCmdEndRenderPass(commands.handle)


@cache
def _pipeline(host, name, kind, route):
    kinds, source = SOURCES[kind]
    return host.pipeline(f"{name}.{'frag' if kind == 'shade' else 'comp'}", HEAD + source, kinds, route)


def subresources(levels, layers):
    return vk.VkImageSubresourceRange(1, levels.start, len(levels), layers.start, len(layers))


def discard(commands, image, source, target, part=COLOR):
    change = vk.VkImageMemoryBarrier(dstAccessMask=MEMORY, newLayout=GENERAL, image=image, subresourceRange=part)
    vk.vkCmdPipelineBarrier(commands.handle, source, target, 0, 0, None, 0, None, 1, [change])


def clear(commands, image, level, layer):
    part = subresources(range(level, level + 1), range(layer, layer + 1))
    vk.vkCmdClearColorImage(commands.handle, image, GENERAL, vk.VkClearColorValue(float32=[1] * 4), 1, [part])


# Each of these is the correct scene or the faulty one, as `bad` says.


def interleaved(scene, commands, bad):
    scene.write(commands, 0, 2)
    scene.read(commands, 1, 3 if bad else 2, is_faulty=bad)


def one_field(scene, commands, bad):
    scene.write(commands, 1 if bad else 17, 2)
    commands.dispatch(scene.pipeline("fields", is_faulty=bad), [scene.shared, scene.second], 8)


def branch_not_taken(scene, commands, bad):
    """The accesses share one loop that records. Those in the branches read the words 1 and 4, and not 2 and 3."""
    scene.write(commands, 4 if bad else 2, count=1 if bad else 2)
    commands.dispatch(scene.pipeline("branches", is_faulty=bad), [scene.shared, scene.second], 1)


def unused_component(scene, commands, bad):
    scene.write(commands, 2 if bad else 3, count=1)
    commands.dispatch(scene.pipeline("vector", is_faulty=bad), [scene.shared, scene.second], 1)


def large_buffer(scene, commands, bad):
    """It is too large for bitmaps."""
    scene.shared = scene.host.buffer(scene.name, 120 << 20)
    scene.write(commands)
    scene.read(commands, 7 if bad else 8, is_faulty=bad)


def coherent(scene, commands, bad):
    commands.dispatch(scene.pipeline("flushed"), [scene.first, scene.shared], 8)
    vk.vkCmdPipelineBarrier(commands.handle, COMPUTE, COMPUTE, 0, 0, None, 0, None, 0, None)
    commands.dispatch(
        scene.pipeline("move" if bad else "flushed", is_faulty=bad), [scene.shared, scene.second], 8, *[uint32(0)] * 4
    )


def write_after_read(scene, commands, bad):
    scene.read(commands)
    vk.vkCmdPipelineBarrier(commands.handle, TRANSFER if bad else COMPUTE, TRANSFER, 0, 0, None, 0, None, 0, None)
    commands.fill(scene.shared, 0)


def barrier_range(scene, commands, bad):
    scene.write(commands)
    commands.barrier(scene.shared.part(0, 28 if bad else 32))
    scene.read(commands, route="push", is_faulty=bad)


def access_mask(scene, commands, bad):
    scene.write(commands)
    commands.barrier(to_access=vk.VK_ACCESS_SHADER_READ_BIT if bad else vk.VK_ACCESS_UNIFORM_READ_BIT)
    commands.dispatch(scene.pipeline("uniform", is_faulty=bad), [scene.shared, scene.second], 1)


def dynamic_offset(scene, commands, bad):
    commands.fill(scene.shared.part(64, 64), 0)
    scene.move(commands, scene.shared.part(64 if bad else 128, 64), scene.second, route="dynamic", is_faulty=bad)


def secondary(scene, commands, bad):
    with scene.host.commands(secondary=True) as inner:
        if not bad:
            inner.barrier()
        scene.read(inner, is_faulty=bad)
    scene.write(commands)
    commands.execute(inner)


def indirect(scene, commands, bad):
    scene.write(commands)
    commands.barrier(to_stage=COMPUTE if bad else vk.VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT)
    scene.move(commands, scene.first, scene.second, count=scene.shared)


def atomics(scene, commands, bad):
    for _ in range(3):
        commands.dispatch(scene.pipeline("count"), [scene.first, scene.shared], 8)
    scene.read(commands, 0 if bad else 1, is_faulty=bad)


def descriptor_array(scene, commands, bad):
    commands.copy(scene.first, scene.shared)
    table = [scene.first, None, scene.shared]
    commands.dispatch(scene.pipeline("pick", is_faulty=bad), [scene.second, table], 8, uint32(2 if bad else 0))


def pointers(scene, commands, bad):
    address = scene.host.address
    commands.dispatch(scene.pipeline("point"), [], 8, address(scene.first), address(scene.shared.part(32, 32)))
    commands.copy(scene.shared.part(60 if bad else 64, 16), scene.second)


def aliased_buffers(scene, commands, bad):
    device = scene.host.device
    handle = vk.vkCreateBuffer(device, vk.VkBufferCreateInfo(size=64, usage=vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT), None)
    vk.vkBindBufferMemory(device, handle, scene.shared.memory, 0 if bad else 64)
    vk.vkCmdFillBuffer(commands.handle, handle, 0, vk.ffi.cast("uint64_t", -1), 0)
    scene.read(commands, is_faulty=bad)


def aliased_images(scene, commands, bad):
    earlier, later = scene.image("earlier"), scene.image(memory=scene.memory)
    clear(commands, earlier, 0, 0)
    if not bad:
        commands.barrier(from_stage=TRANSFER)
    discard(commands, later, TRANSFER, TRANSFER, subresources(range(2), range(3)))


def event(scene, commands, bad):
    made = vk.vkCreateEvent(scene.host.device, vk.VkEventCreateInfo(), None)
    steps = [lambda: scene.write(commands), lambda: vk.vkCmdSetEvent(commands.handle, made, COMPUTE)]
    for step in reversed(steps) if bad else steps:
        step()
    barrier = vk.VkMemoryBarrier(srcAccessMask=MEMORY, dstAccessMask=MEMORY)
    vk.vkCmdWaitEvents(commands.handle, 1, [made], COMPUTE, COMPUTE, 1, [barrier], 0, None, 0, None)
    scene.read(commands, is_faulty=bad)


def submissions(scene, commands, bad):
    with scene.batch() as earlier:
        scene.write(earlier, 0, 2)
    scene.read(commands, 2 if bad else 1, 2, is_faulty=bad)


def wrong_mask_before_a_submission(scene, commands, bad):
    """As slangpy uploads a buffer."""
    with scene.batch() as earlier:
        scene.write(earlier)
        earlier.barrier(to_access=vk.VK_ACCESS_UNIFORM_READ_BIT if bad else vk.VK_ACCESS_SHADER_READ_BIT)
    scene.read(commands, is_faulty=bad)


def many_buffers(scene, commands, bad):
    """Pointers can reach hundreds of buffers."""
    address = scene.host.address
    others = [address(scene.buffer("other", 8)) for _ in range(260)]
    scene.write(commands)
    for other in others[:3]:
        commands.dispatch(scene.pipeline("point"), [], 8, address(scene.first), other)
    source = address(scene.shared.part(0 if bad else 32, 32))
    commands.dispatch(scene.pipeline("point", is_faulty=bad), [], 8, source, others[-1])


def fence(scene, commands, bad):
    device = scene.host.device
    made = vk.vkCreateFence(device, vk.VkFenceCreateInfo(), None)
    for is_fence in (True, False) if bad else (False, True):
        if is_fence:
            vk.vkQueueSubmit(scene.host.queue, 0, None, made)
        else:
            with scene.batch() as earlier:
                scene.write(earlier)
    vk.vkWaitForFences(device, 1, [made], True, 1 << 40)
    scene.read(commands, is_faulty=bad)


def semaphore(scene, commands, bad):
    made = vk.vkCreateSemaphore(scene.host.device, vk.VkSemaphoreCreateInfo(), None)
    with scene.batch(signals=[made]) as earlier:
        scene.write(earlier)
    with scene.batch(waits=[(made, TRANSFER if bad else COMPUTE)]) as later:
        scene.read(later, is_faulty=bad)


def timeline(scene, commands, bad):
    """The host waits for the second value, or for only the first."""
    device, kind = scene.host.device, vk.VkSemaphoreTypeCreateInfo(semaphoreType=1)
    made = vk.vkCreateSemaphore(device, vk.VkSemaphoreCreateInfo(pNext=kind), None)
    for value in 1, 2:
        values = vk.VkTimelineSemaphoreSubmitInfo(pSignalSemaphoreValues=[value])
        with scene.batch(signals=[made], values=values) as earlier:
            scene.write(earlier, 8 * value)
    vk.vkWaitSemaphores(device, vk.VkSemaphoreWaitInfo(pSemaphores=[made], pValues=[1 if bad else 2]), 1 << 40)
    scene.read(commands, 12, is_faulty=bad)


def wait_before_signal(scene, commands, bad):
    """The batch is judged only when the host has let it go."""
    device, kind = scene.host.device, vk.VkSemaphoreTypeCreateInfo(semaphoreType=1)
    made = vk.vkCreateSemaphore(device, vk.VkSemaphoreCreateInfo(pNext=kind), None)
    with scene.batch() as earlier:
        scene.write(earlier)
    values = vk.VkTimelineSemaphoreSubmitInfo(pWaitSemaphoreValues=[1])
    with scene.batch(waits=[(made, EVERY_STAGE)], values=values) as later:
        scene.read(later, 4 if bad else 8, is_faulty=bad)
    vk.vkSignalSemaphore(device, vk.VkSemaphoreSignalInfo(semaphore=made, value=1))


def image_copies(scene, commands, bad):
    """A blit makes level 1 of layer 0, a copy takes level 0 to layer 1, and one layer's level 1 is read back."""
    image = scene.image()
    base, small, beside = (vk.VkImageSubresourceLayers(1, *place, 1) for place in ((0, 0), (1, 0), (0, 1)))
    blit = vk.VkImageBlit(base, [[0, 0, 0], [8, 8, 1]], small, [[4, 4, 0], [0, 0, 1]])
    vk.vkCmdBlitImage(commands.handle, image, GENERAL, image, GENERAL, 1, [blit], 0)
    copy = vk.VkImageCopy(srcSubresource=base, dstSubresource=beside, extent=vk.VkExtent3D(8, 8, 1))
    vk.vkCmdCopyImage(commands.handle, image, GENERAL, image, GENERAL, 1, [copy])
    place = vk.VkImageSubresourceLayers(1, 1, 0 if bad else 1, 1)
    region = vk.VkBufferImageCopy(imageSubresource=place, imageExtent=vk.VkExtent3D(2, 2, 1))
    vk.vkCmdCopyImageToBuffer(commands.handle, image, GENERAL, scene.second.handle, 1, [region])


def swapchain(scene, commands, bad):
    host = scene.host

    def call(name, *arguments):
        return vk.vkGetInstanceProcAddr(host.instance, name)(*arguments)

    surface = call("vkCreateHeadlessSurfaceEXT", host.instance, vk.VkHeadlessSurfaceCreateInfoEXT(), None)
    info = vk.VkSwapchainCreateInfoKHR(
        surface=surface,
        minImageCount=call("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", host.physical, surface).minImageCount,
        imageFormat=vk.VK_FORMAT_B8G8R8A8_UNORM,
        imageExtent=vk.VkExtent2D(2, 2),
        imageArrayLayers=1,
        imageUsage=vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        preTransform=1,
        compositeAlpha=1,
        presentMode=vk.VK_PRESENT_MODE_FIFO_KHR,
    )
    made = call("vkCreateSwapchainKHR", host.device, info, None)
    images, acquired = (
        call("vkGetSwapchainImagesKHR", host.device, made),
        vk.vkCreateFence(host.device, vk.VkFenceCreateInfo(), None),
    )
    image = images[call("vkAcquireNextImageKHR", host.device, made, 1 << 40, None, acquired)]
    vk.vkWaitForFences(host.device, 1, [acquired], True, 1 << 40)
    host.name(vk.VK_OBJECT_TYPE_IMAGE, image, scene.name)
    discard(commands, image, TRANSFER, COMPUTE if bad else TRANSFER)
    clear(commands, image, 0, 0)


def texels(scene, commands, bad):
    view = scene.view(scene.image())
    for row, layer in (0, 0), (1, 0), (0, 1):
        commands.dispatch(scene.pipeline("paint"), [view], 8, uint32(row), uint32(layer))
    commands.dispatch(scene.pipeline("paint", is_faulty=bad), [view], 8, uint32(0 if bad else 1), uint32(1))


def sampled(scene, commands, bad):
    clear(commands, image := scene.image(), 1, 2)
    scene.sample(commands, image, 0, 2)
    scene.sample(commands, image, 1, 2 if bad else 1, is_faulty=bad)


def upload(scene, commands, bad):
    view, place = scene.view(scene.image()), vk.VkImageSubresourceLayers(1, 0, 1, 1)
    commands.dispatch(scene.pipeline("paint"), [view], 8, uint32(3), uint32(1))
    region = vk.VkBufferImageCopy2(
        imageSubresource=place, imageOffset=vk.VkOffset3D(0, 2, 0), imageExtent=vk.VkExtent3D(4, 2 if bad else 1, 1)
    )
    info = vk.VkCopyBufferToImageInfo2(
        srcBuffer=scene.first.handle, dstImage=view.handle, dstImageLayout=GENERAL, pRegions=[region]
    )
    vk.vkCmdCopyBufferToImage2(commands.handle, info)


def transition(scene, commands, bad):
    scene.sample(commands, image := scene.image(), 0, 0)
    discard(commands, image, TRANSFER if bad else COMPUTE, TRANSFER)
    clear(commands, image, 0, 0)


def draw(scene, commands, bad):
    scene.write(commands)
    commands.barrier(to_stage=OUTPUT if bad else vk.VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | FRAGMENT)
    with commands.rendering(2, 2):
        for _ in range(2):
            commands.draw(scene.pipeline("shade", is_faulty=bad), [scene.shared, scene.second])


def indexes(scene, commands, bad):
    commands.fill(scene.shared.part(8 if bad else 12, 4), 0)
    vk.vkCmdBindIndexBuffer(commands.handle, scene.shared.handle, 0, vk.VK_INDEX_TYPE_UINT32)
    with commands.rendering(2, 2):
        commands.draw(scene.pipeline("shade"), [scene.first, scene.second])
        vk.vkCmdDrawIndexed(commands.handle, 3, 1, 0, 0, 0)


def vertices(scene, commands, bad):
    """The attribute takes the first 8 of every 16 bytes."""
    binding = vk.VkVertexInputBindingDescription(0, 16, 0)
    attribute = vk.VkVertexInputAttributeDescription(0, 0, vk.VK_FORMAT_R32G32_SFLOAT, 0)
    state = vk.VkPipelineVertexInputStateCreateInfo(
        pVertexBindingDescriptions=[binding], pVertexAttributeDescriptions=[attribute]
    )
    vertex = "#version 460\nlayout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }"
    pipeline = scene.host.pipeline(
        "shade.frag", HEAD + SOURCES["shade"][1], "ss", vertex=vertex, pVertexInputState=state
    )
    commands.fill(scene.shared.part(16 if bad else 8, 8), 0)
    vk.vkCmdBindVertexBuffers(commands.handle, 0, 1, [scene.shared.handle], [0])
    with commands.rendering(2, 2):
        commands.draw(pipeline, [scene.first, scene.second])


def attachment(scene, commands, bad):
    view = scene.view(image := scene.image())
    target = vk.VkRenderingAttachmentInfo(
        imageView=view.view, imageLayout=GENERAL, loadOp=vk.VK_ATTACHMENT_LOAD_OP_CLEAR
    )
    area = vk.VkRect2D(extent=vk.VkExtent2D(8, 8))
    vk.vkCmdBeginRendering(
        commands.handle, vk.VkRenderingInfo(renderArea=area, layerCount=2, pColorAttachments=[target])
    )
    vk.vkCmdEndRendering(commands.handle)
    scene.sample(commands, image, 0, 1 if bad else 2, is_faulty=bad)


def _leaving(stage):
    return vk.VkSubpassDependency(0, 0xFFFFFFFF, OUTPUT, stage, vk.VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, MEMORY)


def after_render_pass(scene, commands, bad):
    scene.render(commands, image := scene.image(), [] if bad else [_leaving(COMPUTE)])
    scene.sample(commands, image, 0, 0, is_faulty=bad)


def before_render_pass(scene, commands, bad):
    scene.sample(commands, image := scene.image(), 0, 0)
    entering = vk.VkSubpassDependency(0xFFFFFFFF, 0, OUTPUT if bad else COMPUTE, OUTPUT, 0, MEMORY)
    scene.render(commands, image, [entering])


def depth_again(scene, commands, bad):
    """Two frames share a depth buffer, and the dependency forgets that the first stores it in the late tests."""
    host, device, depth, layout = scene.host, scene.host.device, vk.VK_FORMAT_D32_SFLOAT, 3
    info = vk.VkImageCreateInfo(
        imageType=1, format=depth, extent=vk.VkExtent3D(8, 8, 1), mipLevels=1, arrayLayers=1, samples=1, usage=0x20
    )
    image = vk.vkCreateImage(device, info, None)
    vk.vkBindImageMemory(device, image, host.allocate(vk.vkGetImageMemoryRequirements(device, image), 0), 0)
    host.name(vk.VK_OBJECT_TYPE_IMAGE, image, scene.name)
    part = vk.VkImageSubresourceRange(vk.VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1)
    view = vk.vkCreateImageView(
        device, vk.VkImageViewCreateInfo(image=image, viewType=1, format=depth, subresourceRange=part), None
    )
    early, late = vk.VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT, vk.VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT
    dependency = vk.VkSubpassDependency2(
        srcSubpass=0xFFFFFFFF,
        srcStageMask=early if bad else late,
        dstStageMask=early,
        srcAccessMask=MEMORY,
        dstAccessMask=MEMORY,
    )
    use = vk.VkAttachmentReference2(attachment=0, layout=layout)
    subpass = vk.VkSubpassDescription2(pDepthStencilAttachment=use)
    described = vk.VkAttachmentDescription2(format=depth, samples=1, loadOp=1, finalLayout=layout)
    info = vk.VkRenderPassCreateInfo2(pAttachments=[described], pSubpasses=[subpass], pDependencies=[dependency])
    made = vk.vkCreateRenderPass2(device, info, None)
    for _ in range(2):
        scene.run_pass(commands, made, view)


def condition(scene, commands, bad):
    """It is played only by name."""
    begin = vk.VkConditionalRenderingBeginInfoEXT(buffer=scene.first.handle)
    scene.host.call("vkCmdBeginConditionalRenderingEXT", commands.handle, begin)
    scene.write(commands)
    scene.host.call("vkCmdEndConditionalRenderingEXT", commands.handle)


SCENES = [
    *(interleaved, one_field, write_after_read, barrier_range, access_mask, dynamic_offset, secondary, indirect),
    *(atomics, descriptor_array, pointers, aliased_buffers, event, submissions, fence, semaphore),
    *(unused_component, large_buffer, coherent, aliased_images, indexes, vertices, attachment),
    *(texels, sampled, upload, transition, draw, after_render_pass, before_render_pass),
    *(wait_before_signal, image_copies, timeline, swapchain, depth_again, many_buffers, wrong_mask_before_a_submission),
    branch_not_taken,
]


def main(names):
    host = Host()
    for play in [play for play in (*SCENES, condition) if play.__name__ in names] or SCENES:
        for bad in False, True:
            scene = Scene(host, "ok " * (not bad) + play.__name__)
            with scene.batch() as commands:
                play(scene, commands, bad)
            vk.vkQueueWaitIdle(host.queue)


if __name__ == "__main__":
    main(sys.argv[1:])
