"""The ways in which work and resources reach a device. Each scene has a shader and a fault of its own."""

import os
import sys

import numpy
import vk_kernels as kernels
import vulkan as vk
from numpy import float32, uint32
from vk_host import ALL, Host, play

N = 256
BYTES, GROUPS = 4 * N, N // 64
RAMP = numpy.arange(1, N + 1, dtype="float32")
host = Host()
# It reads where `source[0]` says, and then moves that on.
ADVANCE = (
    kernels.HEAD
    + kernels.PAIR.replace("readonly ", "")
    + """void main() {
    if (gl_GlobalInvocationID.x == 0) target[0] = target[uint(source[0]++)];
}"""
)
LOOK_UP = """#version 460
layout(binding = 0) readonly buffer Table { float table[]; };
layout(push_constant) uniform Push { uint index; };
layout(location = 0) out vec4 color;
void main() { color = vec4(table[index]); }"""


def short_range():
    scale = host.pipeline("scale.comp", kernels.SCALE, "ss")
    weights, activations = host.buffer("weights", RAMP), host.buffer("activations", BYTES)
    for layer in range(20):
        with host.commands() as commands, commands.label(f"layer {layer}"):
            for head in range(10):
                source = weights.part(0, BYTES - 16) if (layer, head) == (13, 6) else weights
                with commands.label(f"head {head}"):
                    commands.barrier()
                    commands.dispatch(scale, [source, activations], GROUPS, float32(head))
    return activations


def by_route(route):
    scale = host.pipeline(f"{route}.comp", kernels.SCALE, "ss", route)
    arena, target = host.buffer("arena", numpy.tile(RAMP, 3)), host.buffer("target", BYTES)
    with host.commands() as commands:
        for part, size in enumerate((BYTES, BYTES - 32, BYTES)):
            with commands.label(f"part {part}"):
                commands.barrier()
                commands.dispatch(scale, [arena.part(part * BYTES, size), target], GROUPS, float32(2))
    return target


def updated_after_bind():
    scale = host.pipeline("late.comp", kernels.SCALE, "ss", "late")
    whole, short, target = host.buffer("whole", RAMP), host.buffer("short", RAMP[:-8]), host.buffer("target", BYTES)
    with host.commands() as commands:
        commands.barrier()
        commands.dispatch(scale, [whole, target], GROUPS, float32(2))
    info = vk.VkDescriptorBufferInfo(short.handle, 0, vk.VK_WHOLE_SIZE % (1 << 64))
    write = vk.VkWriteDescriptorSet(dstSet=commands.last_set, descriptorType=7, pBufferInfo=[info])
    vk.vkUpdateDescriptorSets(host.device, 1, [write], 0, None)
    host.submit(commands.handle)


def advancing(name, **options):
    """A recording whose third run is the first to fail."""
    advance = host.pipeline(f"{name}.comp", ADVANCE, "ss")
    with host.commands(**options) as commands:
        commands.barrier()
        commands.dispatch(advance, [host.buffer("cursor", float32([0])), host.buffer("pair", RAMP[:2])], 1)
    return commands


def submitted_again():
    advancing("again", submissions=4)


def twice_in_one_batch():
    handle = advancing("batch", submissions=0).handle
    infos = [vk.VkCommandBufferSubmitInfo(commandBuffer=handle)] * 4
    vk.vkQueueSubmit2(host.queue, 1, [vk.VkSubmitInfo2(pCommandBufferInfos=infos)], None)
    vk.vkQueueWaitIdle(host.queue)


def secondary_many_times():
    secondary = advancing("secondary", secondary=True)
    with host.commands() as commands:
        for turn in range(4):
            with commands.label(f"turn {turn}"):
                commands.execute(secondary)


def indirect():
    scale = host.pipeline("indirect.comp", kernels.SCALE, "ss")
    buffers, groups = (
        [host.buffer("ramp", RAMP), host.buffer("twice", 2 * BYTES)],
        host.buffer("groups", uint32([5, 1, 1])),
    )
    with host.commands() as commands:
        commands.dispatch(scale, buffers, groups, float32(2))


def draws(name, **graphics):
    look_up, table = host.pipeline(f"{name}.frag", LOOK_UP, "s", **graphics), host.buffer("table", RAMP[:8])
    with host.commands() as commands, commands.rendering(2, 2):
        for light in range(12):
            with commands.label(f"light {light}"):
                commands.draw(look_up, [table], uint32(8 if light in (5, 9) else light % 8))


def constants_of_two_bind_points():
    """Each bind point has a layout of its own, and its constants are pushed before the other's."""
    scale, target = host.pipeline("apart.comp", kernels.SCALE, "ss"), host.buffer("target", BYTES)
    ranges = [vk.VkPushConstantRange(vk.VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4)]
    other = vk.vkCreatePipelineLayout(host.device, vk.VkPipelineLayoutCreateInfo(pPushConstantRanges=ranges), None)
    with host.commands() as commands:
        commands.bind(scale, [host.buffer("ramp", RAMP), target], [float32(3)])
        vk.vkCmdPushConstants(commands.handle, other, ranges[0].stageFlags, 0, 4, vk.ffi.new("float *", 100))
        vk.vkCmdDispatch(commands.handle, GROUPS, 1, 1)
    return target


def crowded(name, offset):
    """The layout has all the push constants, and the shader reads the one at `offset`."""
    source = kernels.SCALE.replace("float factor;", f"layout(offset = {offset}) float factor;")
    scale, target = host.pipeline(f"{name}.comp", source, "ss", push_size=256), host.buffer("target", BYTES)
    with host.commands() as commands:
        commands.bind(scale, [host.buffer("short", RAMP[:-1]), target], [])
        vk.vkCmdPushConstants(commands.handle, scale.layout, ALL, 0, 256, vk.ffi.from_buffer(RAMP))
        vk.vkCmdDispatch(commands.handle, GROUPS, 1, 1)
    return target


def labels_across_buffers():
    scale = host.pipeline("across.comp", kernels.SCALE, "ss")
    with host.commands() as commands:
        host.call("vkCmdBeginDebugUtilsLabelEXT", commands.handle, vk.VkDebugUtilsLabelEXT(pLabelName="earlier"))
    with host.commands() as commands:
        commands.dispatch(scale, [host.buffer("short", RAMP[:-1]), host.buffer("target", BYTES)], GROUPS, float32(1))
        host.call("vkCmdEndDebugUtilsLabelEXT", commands.handle)


def printing():
    head = "#version 460\n#extension GL_EXT_debug_printf : enable\nlayout(push_constant) uniform Push { uint turn; };\n"
    talk = host.pipeline("talk.comp", head + 'void main() { debugPrintfEXT("turn %u", turn); }', "s")
    with host.commands() as commands:
        for turn in range(3):
            with commands.label(f"turn {turn}"):
                commands.dispatch(talk, [], 1, uint32(turn))


def third_frame():
    def call(name, *arguments):
        return vk.vkGetInstanceProcAddr(host.instance, name)(*arguments)

    surface = call("vkCreateHeadlessSurfaceEXT", host.instance, vk.VkHeadlessSurfaceCreateInfoEXT(), None)
    info = vk.VkSwapchainCreateInfoKHR(
        surface=surface,
        minImageCount=call("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", host.physical, surface).minImageCount,
        imageFormat=vk.VK_FORMAT_B8G8R8A8_UNORM,
        imageExtent=vk.VkExtent2D(2, 2),
        imageArrayLayers=1,
        imageUsage=vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        preTransform=1,
        compositeAlpha=1,
        presentMode=vk.VK_PRESENT_MODE_FIFO_KHR,
    )
    swapchain = call("vkCreateSwapchainKHR", host.device, info, None)
    images, scale = (
        call("vkGetSwapchainImagesKHR", host.device, swapchain),
        host.pipeline("frames.comp", kernels.SCALE, "ss"),
    )
    ramp, target = host.buffer("ramp", RAMP), host.buffer("target", BYTES)
    for frame in range(3):
        fence = vk.vkCreateFence(host.device, vk.VkFenceCreateInfo(), None)
        index = call("vkAcquireNextImageKHR", host.device, swapchain, 10**10, None, fence)
        vk.vkWaitForFences(host.device, 1, [fence], 1, 10**10)
        whole = vk.VkImageSubresourceRange(1, 0, 1, 0, 1)
        change = vk.VkImageMemoryBarrier(
            newLayout=vk.VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, image=images[index], subresourceRange=whole
        )
        with host.commands() as commands:
            vk.vkCmdPipelineBarrier(commands.handle, 1, 1 << 16, 0, 0, None, 0, None, 1, [change])
            commands.dispatch(scale, [ramp.part(0, BYTES - 4 * (frame == 2)), target], GROUPS, float32(1))
        call("vkQueuePresentKHR", host.queue, vk.VkPresentInfoKHR(pSwapchains=[swapchain], pImageIndices=[index]))


def unused_module():
    host._stage("unused.comp", kernels.GATHER, vk.VK_SHADER_STAGE_COMPUTE_BIT)


def flood():
    """Sixteen thousand lines of 148 bytes, in twenty submissions."""
    head = "#version 460\n#extension GL_EXT_debug_printf : enable\nlayout(local_size_x = 100) in;\n"
    line = f'debugPrintfEXT("line{" %v4u" * 8}"{", gl_GlobalInvocationID.xxxx" * 8});'
    talk = host.pipeline("flood.comp", f"{head}void main() {{ {line} }}", "s")
    with host.commands(submissions=20) as commands:
        commands.dispatch(talk, [], 8)


def frames():
    """Each makes its buffers, sets and commands anew, and has a fault."""
    scale = host.pipeline("frames.comp", kernels.SCALE, "ss")
    for frame in range(400):
        source, target = host.buffer("source", RAMP), host.buffer("target", BYTES)
        with host.commands() as commands, commands.label(f"frame {frame}"):
            for turn in range(10):
                commands.barrier()
                commands.dispatch(scale, [source.part(0, BYTES - 4 * (turn == 3)), target], GROUPS, float32(1))
        vk.vkFreeCommandBuffers(host.device, host.command_pool, 1, [commands.handle])
        vk.vkResetDescriptorPool(host.device, host.pool, 0)
        host.free(source)
        host.free(target)


def stuck():
    """odd_driver.c stops at the third dispatch."""
    scale = host.pipeline("stuck.comp", kernels.SCALE, "ss")
    ramp, target = host.buffer("ramp", RAMP), host.buffer("target", 2 * BYTES)
    with host.commands() as commands:
        commands.dispatch(scale, [ramp.part(0, BYTES - 4), target], GROUPS, float32(1))
    try:
        with host.commands() as commands:
            for groups in GROUPS, 7, GROUPS:
                with commands.label(f"{groups} groups"):
                    commands.barrier()
                    commands.dispatch(scale, [target, target], groups, float32(1))
    finally:
        os._exit(3)


SCENES = {
    "short_range": short_range,
    **{route: lambda route=route: by_route(route) for route in ("push", "dynamic", "template", "copy")},
    **{
        scene.__name__: scene
        for scene in (updated_after_bind, submitted_again, twice_in_one_batch, secondary_many_times)
    },
    "draws": lambda: draws("draws"),
    "library": lambda: draws("library", linked=True),
    "roomy": lambda: crowded("roomy", 4),
    "crowded": lambda: crowded("crowded", 252),
    **{scene.__name__: scene for scene in (indirect, constants_of_two_bind_points, labels_across_buffers, printing)},
    **{scene.__name__: scene for scene in (third_frame, unused_module)},
}
play(host, SCENES | {"flood": flood, "frames": frames, "stuck": stuck} if sys.argv[1:] else SCENES)
