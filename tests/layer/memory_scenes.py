"""Faults between the host and its shaders, other than missing barriers. Scenes that begin with `ok` are correct."""

import numpy
import vk_kernels as kernels
import vulkan as vk
from numpy import float32, uint32
from vk_host import GENERAL, Host, play

N = 256
BYTES, GROUPS = 4 * N, N // 64
RAMP = numpy.arange(1, N + 1, dtype="float32")
LAYER = vk.VkImageSubresourceLayers(vk.VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1)
host = Host()
ramp = host.buffer("ramp", RAMP)
scale, paint = host.pipeline("scale.comp", kernels.SCALE, "ss"), host.pipeline("paint.comp", kernels.PAINT, "is")


def read_all(name, source):
    """By a shader of the scene's own."""
    reader, target = host.pipeline(f"{name}.comp", kernels.SCALE, "ss"), host.buffer("target", BYTES)
    with host.commands() as commands:
        commands.barrier()
        commands.dispatch(reader, [source, target], GROUPS, float32(1))
    return target


def partly_written(groups):
    buffer = host.buffer("computed", BYTES)
    with host.commands() as commands:
        commands.dispatch(scale, [ramp, buffer], groups, float32(2))
    return buffer


def ok_every_way_to_write():
    whole = host.buffer("whole", BYTES)
    with host.commands() as commands:
        commands.fill(whole.part(0, 256), 0x3F800000)
        commands.update(whole.part(256, 256), RAMP[:64])
        commands.copy(ramp.part(0, 255), whole.part(512, 255))
        commands.copy(ramp.part(255, 1), whole.part(767, 1))
        commands.dispatch(scale, [ramp, whole.part(768, 256)], 1, float32(2))
    return read_all("every_way", whole)


def tail_unwritten():
    read_all("tail", partly_written(GROUPS - 1))


def undefined_through_a_copy():
    source, copied = partly_written(GROUPS - 2), host.buffer("copied", RAMP.nbytes + 64)
    with host.commands() as commands:
        commands.fill(copied, 0)
        commands.barrier()
        commands.copy(source.part(0, BYTES - 64), copied.part(64, BYTES - 64))
    read_all("copy", copied.part(0, BYTES))


def alias_of(buffer, name):
    info = vk.VkBufferCreateInfo(size=BYTES, usage=vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
    handle = vk.vkCreateBuffer(host.device, info, None)
    vk.vkBindBufferMemory(host.device, handle, buffer.memory, 0)
    host.name(vk.VK_OBJECT_TYPE_BUFFER, handle, name)
    return buffer._replace(handle=handle)


def undefined_through_an_alias():
    read_all("alias", alias_of(partly_written(1), "alias"))


def painted(groups, then=lambda commands, image: None):
    image = host.image("sky", 16, 16)
    with host.commands() as commands:
        commands.dispatch(paint, [image, ramp], groups, uint32(16))
        commands.barrier()
        then(commands, image)
    return image


def measure(name, image):
    reader, target = host.pipeline(f"{name}.comp", kernels.MEASURE, "is"), host.buffer("target", BYTES)
    with host.commands() as commands:
        commands.barrier()
        commands.dispatch(reader, [image, target], GROUPS, uint32(16))
    return target


def ok_image_painted():
    return measure("painted", painted(GROUPS))


def image_partly_painted():
    measure("partly", painted(GROUPS - 1))


def sample_the_corner(name, **sampling):
    """Of an image whose last rows are unwritten, at (0.9, 0.9)."""
    source = """layout(binding = 0) uniform sampler2D picture; layout(binding = 1) buffer Values { float values[]; };
    void main() { values[gl_GlobalInvocationID.x] = 2.0 * textureLod(picture, vec2(0.9), 0).x; }"""
    clamped = vk.VkSamplerCreateInfo(addressModeU=2, addressModeV=2, **sampling)
    image = painted(GROUPS - 1)._replace(sampler=vk.vkCreateSampler(host.device, clamped, None))
    reader, target = host.pipeline(f"{name}.comp", kernels.HEAD + source, "cs"), host.buffer("target", BYTES)
    with host.commands() as commands:
        commands.dispatch(reader, [image, target], GROUPS)
    return target


def unpainted_texel_sampled():
    sample_the_corner("normalized")


def ok_sampled_by_unnormalized_coordinates():
    return sample_the_corner("unnormalized", unnormalizedCoordinates=1)


def image_discarded():
    def discard(commands, image):
        whole = vk.VkImageSubresourceRange(1, 0, 1, 0, 1)
        change = vk.VkImageMemoryBarrier(newLayout=GENERAL, image=image.handle, subresourceRange=whole)
        vk.vkCmdPipelineBarrier(commands.handle, 1 << 16, 1 << 16, 0, 0, None, 0, None, 1, [change])

    measure("discarded", painted(GROUPS, discard))


def undefined_from_an_image_to_a_buffer():
    """Of the last four rows, only the first two were painted."""
    texels = host.buffer("texels", BYTES)
    region = vk.VkBufferImageCopy(0, 0, 0, LAYER, vk.VkOffset3D(0, 10, 0), vk.VkExtent3D(16, 4, 1))
    painted(
        3,
        lambda commands, image: vk.vkCmdCopyImageToBuffer(
            commands.handle, image.handle, GENERAL, texels.handle, 1, [region]
        ),
    )
    read_all("texels", texels)


def workgroups_collide():
    scatter, bins = host.pipeline("scatter.comp", kernels.SCATTER, "ss"), host.buffer("bins", BYTES)
    with host.commands() as commands:
        for count in N, N // 2:
            with commands.label(f"count {count}"):
                commands.barrier()
                commands.dispatch(scatter, [ramp, bins], GROUPS, uint32(count))


def bindings_overlap():
    shift, arena = host.pipeline("shift.comp", kernels.SCALE, "ss"), host.buffer("arena", numpy.tile(RAMP, 2))
    with host.commands() as commands:
        commands.dispatch(shift, [arena.part(0, BYTES), arena.part(256, BYTES)], GROUPS, float32(2))


def pointers_collide():
    step, bins = host.pipeline("collide.comp", kernels.BY_ADDRESS, "s"), host.buffer("bins", BYTES)
    with host.commands() as commands:
        commands.dispatch(step, [], GROUPS, host.address(ramp), host.address(bins), uint32(N // 2))


def freed_and_replaced():
    step = host.pipeline("freed.comp", kernels.BY_ADDRESS, "s")
    target, old = host.buffer("target", RAMP), host.buffer("old", RAMP)
    stale = host.address(old)
    host.free(old)
    host.address(host.buffer("new", RAMP))
    with host.commands() as commands:
        commands.dispatch(step, [], GROUPS, stale, host.address(target), uint32(N))


def pick_from(name, table, material):
    pick = host.pipeline(f"{name}.comp", kernels.PICK, "st")
    with host.commands() as commands:
        commands.dispatch(pick, [target := host.buffer("target", BYTES), table], GROUPS, uint32(material))
    return target


def ok_table_with_holes():
    return pick_from("holes", [None, ramp, None], 1)


def hole_in_table():
    pick_from("hole", [ramp, None, ramp], 1)


def past_variable_count():
    pick_from("count", [ramp] * 3, 3)


def short_uniform():
    tint, settings = host.pipeline("tint.comp", kernels.TINT, "ssu"), host.buffer("settings", numpy.ones(20, "float32"))
    with host.commands() as commands:
        commands.dispatch(tint, [ramp, host.buffer("target", BYTES), settings.part(0, 64)], GROUPS)


FETCH = """#version 460
layout(location = 0) in vec2 corner;
layout(location = 1) in float depth;
void main() { gl_Position = vec4(corner, depth, 1); }"""
PLAIN = "#version 460\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }"


def drawn(name, draw, indexes=(0, 1, 2), restarts=False):
    """There are 3 vertices and 2 instances. The third attribute lies past its buffer, but is not used."""
    bindings = [vk.VkVertexInputBindingDescription(0, 8, 0), vk.VkVertexInputBindingDescription(1, 4, 1)]
    pair, one = vk.VK_FORMAT_R32G32_SFLOAT, vk.VK_FORMAT_R32_SFLOAT
    attributes = [
        vk.VkVertexInputAttributeDescription(*item) for item in ((0, 0, pair, 0), (1, 1, one, 0), (2, 1, one, 64))
    ]
    state = vk.VkPipelineVertexInputStateCreateInfo(
        pVertexBindingDescriptions=bindings, pVertexAttributeDescriptions=attributes
    )
    strips = vk.VkPipelineInputAssemblyStateCreateInfo(topology=4, primitiveRestartEnable=restarts)
    pipeline = host.pipeline(
        f"{name}.frag", PLAIN, "s", vertex=f"{FETCH} // {name}", pVertexInputState=state, pInputAssemblyState=strips
    )
    buffers = [host.buffer("corners", RAMP[:6]).handle, host.buffer("depths", RAMP[:2]).handle]
    with host.commands() as commands, commands.rendering(2, 2):
        commands.bind(pipeline, [], [])
        vk.vkCmdBindVertexBuffers(commands.handle, 0, 2, buffers, [0, 0])
        vk.vkCmdBindIndexBuffer(commands.handle, host.buffer("indexes", numpy.uint16([9, *indexes])).handle, 2, 0)
        draw(commands.handle)


def indirectly(arguments, count):
    buffers = host.buffer("draws", uint32(arguments)).handle, 0, host.buffer("count", uint32([count])).handle, 0
    return lambda commands: vk.lib.vkCmdDrawIndexedIndirectCount(commands, *buffers, len(arguments), 20)


def ok_draws():
    def draw(commands):
        vk.vkCmdDraw(commands, 3, 2, 0, 0)
        vk.vkCmdDrawIndexed(commands, 5, 1, 0, 0, 1)
        indirectly([[3, 2, 0, 0, 0], [3, 0, 0, 7, 0], [3, 9, 0, 0, 0]], 2)(commands)

    drawn("ok", draw, [0, 1, 2, 0xFFFF, 1], restarts=True)


def too_many_vertices():
    drawn("vertices", lambda commands: vk.vkCmdDraw(commands, 5, 1, 0, 0))


def index_too_large():
    drawn("index", lambda commands: vk.vkCmdDrawIndexed(commands, 5, 1, 0, 1, 0), [0, 1, 2, 1, 7])


def too_many_indirect_instances():
    drawn("instances", indirectly([[3, 2, 0, 0, 0], [3, 2, 0, 0, 1]], 2))


SCENES = [
    *(ok_every_way_to_write, tail_unwritten, undefined_through_a_copy, undefined_through_an_alias, ok_image_painted),
    *(image_partly_painted, image_discarded, undefined_from_an_image_to_a_buffer, workgroups_collide, bindings_overlap),
    *(pointers_collide, freed_and_replaced, ok_table_with_holes, hole_in_table, past_variable_count, short_uniform),
    *(unpainted_texel_sampled, ok_sampled_by_unnormalized_coordinates),
    *(ok_draws, too_many_vertices, index_too_large, too_many_indirect_instances),
]
play(host, {scene.__name__: scene for scene in SCENES})
