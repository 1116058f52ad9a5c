"""What the layer tells Python. A field that is named after a Vulkan object holds its handle.

The layer sends events in blocks. A block that ends with `Ask` gets a block of orders in reply.
"""

from spvmod.layer.channel.messages import message

# The commands that get a number. Each has the count of its sizes, which are its first arguments.
ACTIONS = {
    "vkCmdDispatch": 3,
    "vkCmdDispatchBase": 6,
    "vkCmdDispatchIndirect": 0,
    "vkCmdDraw": 4,
    "vkCmdDrawIndexed": 5,
    "vkCmdDrawIndirect": 0,
    "vkCmdDrawIndexedIndirect": 0,
    "vkCmdDrawIndirectCount": 0,
    "vkCmdDrawIndexedIndirectCount": 0,
    "vkCmdDrawIndirectByteCountEXT": 0,
    "vkCmdDrawMultiEXT": 3,
    "vkCmdDrawMultiIndexedEXT": 3,
    "vkCmdDrawMeshTasksEXT": 3,
    "vkCmdDrawMeshTasksIndirectEXT": 0,
    "vkCmdDrawMeshTasksIndirectCountEXT": 0,
    "vkCmdDrawMeshTasksNV": 2,
    "vkCmdDrawMeshTasksIndirectNV": 0,
    "vkCmdDrawMeshTasksIndirectCountNV": 0,
    "vkCmdTraceRaysKHR": 3,
    "vkCmdTraceRaysNV": 3,
    "vkCmdTraceRaysIndirectKHR": 0,
    "vkCmdTraceRaysIndirect2KHR": 0,
    "vkCmdExecuteGeneratedCommandsEXT": 0,
    "vkCmdExecuteGeneratedCommandsNV": 0,
}
GRAPHICS, COMPUTE, RAYS = range(3)
"""The bind points. A field `points` has a bit for each."""


@message
class Ask:
    pass


# The first event of a connection


@message
class DeviceMade:
    address: int
    """Of the record buffer, or 0 if there is none."""
    size: int
    shared_file: int
    """The program's descriptor of a file that holds the record buffer and then the marks, or 0."""
    push_offset: int
    """Where the layer's two words stand among the push constants."""
    shared_memory: int
    is_robust: int
    """Whether robustBufferAccess is on."""
    subgroup_size: int
    subgroup_stages: int
    subgroup_operations: int
    data: bytes
    """Four lines: its name, its driver's version, its extensions and features, and why it has no record buffer."""


@message
class Compiling:
    """Opens a connection of its own for some `Stage`s, so that other threads need not wait for the passes."""

    token: int


# Objects


@message
class Named:
    object: int
    type: int
    data: bytes


@message
class Destroyed:
    object: int
    type: int


@message
class MemoryMade:
    memory: int
    size: int
    properties: int
    flags: int
    is_external: int
    """Whether something other than this device's commands may reach it."""


@message
class MemoryMapped:
    memory: int
    offset: int
    size: int


@message
class MemoryFreed:
    """Asks. The layer frees it only when a `Free` says so."""

    memory: int
    may_hold: int


@message
class MemoryShort:
    """Asks, after an allocation has failed, and before the device is destroyed."""


@message
class BufferMade:
    buffer: int
    size: int
    usage: int
    flags: int


@message
class ImageMade:
    image: int
    type: int
    format: int
    width: int
    height: int
    depth: int
    levels: int
    layers: int
    samples: int
    usage: int
    flags: int
    tiling: int
    layout: int
    size: int
    """Of its memory, in bytes."""


@message
class MemoryBound:
    object: int
    type: int
    memory: int
    offset: int


@message
class BufferAddress:
    buffer: int
    address: int
    is_programs: int
    """Whether the program asked for it, and so may have pointers to the buffer."""


@message
class BufferViewMade:
    view: int
    buffer: int
    format: int
    offset: int
    size: int


@message
class ImageViewMade:
    view: int
    image: int
    type: int
    format: int
    aspects: int
    level: int
    levels: int
    layer: int
    layers: int
    data: bytes
    """Its VkComponentMapping."""


@message
class SamplerMade:
    sampler: int
    reduction_mode: int
    data: bytes
    """Its VkSamplerCreateInfo, from `flags` on."""


# Descriptors


@message
class LayoutBinding:
    """Comes before its `SetLayoutMade`."""

    binding: int
    type: int
    count: int
    flags: int
    data: bytes
    """Its immutable samplers."""


@message
class SetLayoutMade:
    layout: int
    flags: int


@message
class PipelineLayoutMade:
    layout: int
    push_end: int
    data: bytes
    """Its set layouts."""


@message
class SetMade:
    set: int
    pool: int
    layout: int
    variable_count: int


@message
class PoolReset:
    pool: int


@message
class DescriptorsWritten:
    set: int
    """In a recording, where the descriptors are pushed, it is 0."""
    binding: int
    element: int
    type: int
    data: bytes
    """Three numbers for each: a buffer, offset and size; a sampler, view and layout; or a handle and two zeros. For an
    inline uniform block, its bytes."""


@message
class DescriptorsCopied:
    source: int
    source_binding: int
    source_element: int
    set: int
    binding: int
    element: int
    count: int


# Pipelines


@message
class ModuleMade:
    module: int
    """0 for code that the next `Stage` holds itself. A `Named` of object 0 may follow."""
    data: bytes


@message
class Constant:
    """A specialization constant of the next `Stage`."""

    id: int
    data: bytes


@message
class Stage:
    """Gets a `Code` in reply."""

    pipeline: int
    """Its position among those that the call makes."""
    module: int
    stage: int
    layout: int
    """0 for a shader object, whose `PipelineLayoutMade` comes just before."""
    is_whole: int
    """Whether the call has all the stages that this one will run with."""
    uses_heaps: int
    flags: int
    """Those of a VkPipelineShaderStageCreateInfo."""
    subgroup_size: int
    """The one that it requires, or 0."""
    variant: int
    """For a shader object's binary: the number that its `Code` had when the driver compiled it. Otherwise 0."""
    data: bytes
    """The entry point's name."""


@message
class Library:
    """Comes before the `PipelineMade` of the pipeline that links it."""

    pipeline: int


@message
class PipelineMade:
    """Asks. It is for a shader object too."""

    pipeline: int
    type: int
    result: int
    refusal: int
    """The VkResult with which the driver refused the checked code, so that it got the original. Otherwise 0."""
    data: bytes
    """The number of each of its stages, from `Code`."""


# In a recording


@message
class Recorded:
    """Events of a command buffer. They come when it ends, or before, if Python has a say in what is recorded."""

    commands: int
    cell: int
    """Which of the record buffer's cells leads its shaders to their commands. 0 if none does."""
    is_first: int
    is_in_pass: int
    data: bytes


@message
class PipelineBound:
    point: int
    pipeline: int


@message
class ShaderBound:
    point: int
    stage: int
    shader: int


@message
class SetsBound:
    points: int
    first: int
    count: int
    data: bytes
    """The sets, and then the dynamic offsets, which have 32 bits. A set of 0 lies in a descriptor buffer."""


@message
class SetPushed:
    """The `DescriptorsWritten` that follow are for this set."""

    points: int
    layout: int
    set: int


@message
class ConstantsPushed:
    points: int
    offset: int
    data: bytes


@message
class LabelOpened:
    queue: int
    """0 in a recording."""
    data: bytes


@message
class LabelClosed:
    queue: int


@message
class Stack:
    """The return addresses of the call that records the next `Action`."""

    data: bytes


@message
class Action:
    name: int
    """Its position in ACTIONS."""
    point: int
    ordinal: int
    """Its entry in the recording's table."""
    mark: int
    """The mark that is set just before it or its render pass, or 0."""
    data: bytes
    """Its arguments, as far as they are numbers and handles."""


@message
class JobPoint:
    """A place at which the device does the jobs that Python gives it for each run, between two full barriers."""

    ordinal: int
    is_missing: int
    """Whether the command buffer cannot have one here after all."""


@message
class Executed:
    commands: int


@message
class Dispatching:
    """Asks, outside the recording, for commands to record before the dispatch that comes next or after the last."""

    commands: int
    is_after: int


# Queues


@message
class Batch:
    """Asks, together with the other batches of its call."""

    queue: int
    flags: int
    """Of the queue's family."""
    data: bytes
    """Its command buffers."""


@message
class Presented:
    queue: int


@message
class Returned:
    """A part of the outbox, in the order of the `Return` orders."""

    data: bytes


@message
class Finished:
    submission: int


@message
class Late:
    """A submission has not finished for a while, or never will."""

    submission: int
    result: int
    """The VkResult of the call that failed, or 0."""
    data: bytes
    """The marks."""
