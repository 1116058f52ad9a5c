/* Command buffers: their lives, what they have bound, and the places where the layer adds commands of its own.
 *
 * The program lets only one thread at a time use a command buffer, so a Recording needs no lock.
 *
 * Every pipeline layout gets one range of push constants, which covers them all in every stage. The layer can then
 * push with a layout of its own. Vulkan keeps the constants of each stage apart, so the layer keeps a copy for each
 * bind point, and pushes that again when something else has taken its place. */

#include "layer.h"

Recording *recording_of(VkCommandBuffer commands) {
    return map_find(&((Device *)owner_of(commands))->recordings, (uintptr_t)commands);
}

uint32_t point_of(VkPipelineBindPoint point) {
    if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) return RAYS;
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS  ? GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE ? COMPUTE
                                                     : POINTS;
}

uint32_t points_of(VkShaderStageFlags stages) {
    const uint32_t graphics =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    const uint32_t rays = 2 * VK_SHADER_STAGE_CALLABLE_BIT_KHR - VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    return !!(stages & graphics) << GRAPHICS | !!(stages & VK_SHADER_STAGE_COMPUTE_BIT) << COMPUTE |
           !!(stages & rays) << RAYS;
}

HOOK(vkCreateCommandPool) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateCommandPool);
    if (!result) map_swap(&owner->pools, *pCommandPool, &owner->families[pCreateInfo->queueFamilyIndex]);
    return result;
}

HOOK(vkAllocateCommandBuffers) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkAllocateCommandBuffers);
    const VkQueueFamilyProperties *family = map_find(&owner->pools, pAllocateInfo->commandPool);
    bool can_compute = family->queueFlags & VK_QUEUE_COMPUTE_BIT && owner->jobs;
    for (uint32_t i = 0; !result && i < pAllocateInfo->commandBufferCount; i++) {
        Recording *made = resize(NULL, sizeof *made + POINTS * owner->push_range.size);
        *made = (Recording){owner, pCommandBuffers[i], pAllocateInfo->commandPool, .can_compute = can_compute,
                            .is_secondary = pAllocateInfo->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY};
        for (uint32_t point = 0; point < POINTS; point++)
            made->pushed[point].bytes =
                memset((char *)(made + 1) + point * owner->push_range.size, 0, owner->push_range.size);
        lock(owner->lock);
        if (owner->free_cell_count) made->cell = owner->free_cells[--owner->free_cell_count];
        unlock(owner->lock);
        map_swap(&owner->recordings, (uintptr_t)made->handle, made);
    }
    return result;
}

void dispose_recording(void *recording) {
    free(((Recording *)recording)->events.bytes);
    free(recording);
}

static void forget(Device *owner, VkCommandBuffer commands) {
    Recording *recording = map_swap(&owner->recordings, (uintptr_t)commands, NULL);
    if (!recording) return;
    EMIT(telling(owner), Destroyed, (uintptr_t)commands, VK_OBJECT_TYPE_COMMAND_BUFFER);
    if (recording->cell) owner->free_cells[owner->free_cell_count++] = recording->cell;
    told(owner);
    dispose_recording(recording);
}

HOOK(vkFreeCommandBuffers) {
    Device *owner = owner_of(device);
    for (uint32_t i = 0; i < commandBufferCount; i++) forget(owner, pCommandBuffers[i]);
    NEXT(owner, vkFreeCommandBuffers);
}

HOOK(vkDestroyCommandPool) {
    Device *owner = owner_of(device);
    Scratch scratch = {0};
    /* `forget` frees a Recording only after it has had this lock, so those of other pools stay readable. */
    lock(owner->lock);
    void **all = map_values(&owner->recordings, &scratch), **next = all;
    for (void **item = all; *item; item++)
        if (((Recording *)*item)->pool == commandPool) *next++ = ((Recording *)*item)->handle;
    unlock(owner->lock);
    while (all != next) forget(owner, *all++);
    release(&scratch);
    map_swap(&owner->pools, commandPool, NULL);
    NEXT(owner, vkDestroyCommandPool);
}

HOOK(vkBeginCommandBuffer) {
    Recording *recording = recording_of(commandBuffer);
    recording->events.size = recording->ordinals = recording->mark = 0;
    recording->compute_pipeline = recording->compute_shader = 0;
    recording->has_told = recording->has_pass = recording->is_suspending = false;
    recording->owes_job_point = recording->uses_heaps = false;
    recording->is_simultaneous = pBeginInfo->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    recording->is_in_pass =
        recording->is_secondary && pBeginInfo->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    for (uint32_t point = 0; point < POINTS; point++)
        recording->pushed[point].size = recording->pushed[point].keeps_constants = 0;
    return NEXT(recording->device, vkBeginCommandBuffer);
}

void tell_recorded(Recording *recording, Stream *stream) {
    EMIT_DATA(stream, Recorded, recording->events.bytes, recording->events.size, (uintptr_t)recording->handle,
              recording->cell, !recording->has_told, recording->is_in_pass);
    recording->events.size = 0;
    recording->has_told = true;
}

void tell_stack(Recording *recording) {
    if (!recording->device->setup.takes_stacks) return;
    void *addresses[48];
    size_t count = call_stack(addresses, LENGTH(addresses));
    EMIT_DATA(&recording->events, Stack, addresses, count * sizeof *addresses, );
}

HOOK(vkEndCommandBuffer) {
    Recording *recording = recording_of(commandBuffer);
    tell_recorded(recording, telling(recording->device));
    told(recording->device);
    return NEXT(recording->device, vkEndCommandBuffer);
}

HOOK(vkCmdBindPipeline) {
    Recording *recording = recording_of(commandBuffer);
    uint32_t point = point_of(pipelineBindPoint);
    if (point < POINTS) {
        EMIT(&recording->events, PipelineBound, point, pipeline);
        recording->pushed[point].keeps_constants = map_find(&recording->device->keep_constants, pipeline);
    }
    if (point == COMPUTE) recording->compute_pipeline = pipeline, recording->compute_shader = 0;
    NEXT(recording->device, vkCmdBindPipeline);
}

HOOK(vkCmdBindShadersEXT) {
    Recording *recording = recording_of(commandBuffer);
    for (uint32_t i = 0; i < stageCount; i++) {
        VkShaderEXT shader = pShaders ? pShaders[i] : 0;
        uint32_t point = pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT ? COMPUTE : GRAPHICS;
        EMIT(&recording->events, ShaderBound, point, pStages[i], shader);
        if (shader) recording->pushed[point].keeps_constants = map_find(&recording->device->keep_constants, shader);
        if (point == COMPUTE) recording->compute_pipeline = 0, recording->compute_shader = shader;
    }
    NEXT(recording->device, vkCmdBindShadersEXT);
}

/* Returns whether it has passed the constants on. */
static bool push(Recording *recording, VkShaderStageFlags stages, uint32_t offset, uint32_t size, const void *values) {
    Device *device = recording->device;
    uint32_t points = points_of(stages);
    EMIT_DATA(&recording->events, ConstantsPushed, values, size, points, offset);
    if (!device->layout) return false;
    for (uint32_t point = 0; point < POINTS; point++) {
        if (points >> point & 1) {
            memcpy(recording->pushed[point].bytes + offset, values, size);
            if (!recording->pushed[point].size) recording->pushed[point].is_on_device = true;
            if (recording->pushed[point].size < offset + size) recording->pushed[point].size = offset + size;
        } else {
            recording->pushed[point].is_on_device = false;
        }
    }
    device->vkCmdPushConstants(recording->handle, device->layout, VK_SHADER_STAGE_ALL, offset, size, values);
    return true;
}

HOOK(vkCmdPushConstants) {
    Recording *recording = recording_of(commandBuffer);
    if (!push(recording, stageFlags, offset, size, pValues)) NEXT(recording->device, vkCmdPushConstants);
}

HOOK(vkCmdPushConstants2) {
    Recording *recording = recording_of(commandBuffer);
    const VkPushConstantsInfo *info = pPushConstantsInfo;
    if (!push(recording, info->stageFlags, info->offset, info->size, info->pValues))
        NEXT(recording->device, vkCmdPushConstants2);
}

/* Pushing a constant would make the command buffer forget its heaps and their data. */
#define USES_HEAPS(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        recording->uses_heaps = true; \
        NEXT(recording->device, name); \
    }
USES_HEAPS(vkCmdBindResourceHeapEXT)
USES_HEAPS(vkCmdBindSamplerHeapEXT)
USES_HEAPS(vkCmdPushDataEXT)

void add_job_point(Recording *recording) {
    Device *device = recording->device;
    recording->owes_job_point = recording->is_in_pass;
    if (recording->is_in_pass) return;
    bool is_missing = !recording->can_compute || !recording->cell || recording->uses_heaps;
    EMIT(&recording->events, JobPoint, recording->ordinals, is_missing);
    if (is_missing) return;
    record_barrier(device, recording->handle);
    record_jobs(device, recording->handle, recording->cell, recording->ordinals++);
    record_barrier(device, recording->handle);
    for (uint32_t point = 0; point < POINTS; point++) recording->pushed[point].is_on_device = false;
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    if (recording->compute_shader)
        device->vkCmdBindShadersEXT(recording->handle, 1, &stage, &recording->compute_shader);
    if (recording->compute_pipeline)
        device->vkCmdBindPipeline(recording->handle, VK_PIPELINE_BIND_POINT_COMPUTE, recording->compute_pipeline);
}

/* Each has a word of its own, so that no barrier is needed between them. */
void set_mark(Recording *recording) {
    Device *device = recording->device;
    if (!device->marks.buffer || !recording->cell || recording->is_in_pass) return;
    recording->mark = 1 + device->marks_used++ % (MARKS - 1);
    VkBufferCopy word = {8 * recording->cell + 4, 4 * recording->mark, 4};
    device->vkCmdCopyBuffer(recording->handle, device->records.buffer, device->marks.buffer, 1, &word);
}

/* No command may stand between a suspended render pass and the one that resumes it, so that counts as inside. */
void before_pass(Recording *recording, VkRenderingFlags flags) {
    recording->is_in_pass = flags & VK_RENDERING_RESUMING_BIT;
    if (!recording->is_in_pass && recording->device->setup.jobs_before_passes) add_job_point(recording);
    set_mark(recording);
    recording->has_pass = recording->is_in_pass = true;
    recording->is_suspending = flags & VK_RENDERING_SUSPENDING_BIT;
}

void after_pass(Recording *recording) {
    recording->is_in_pass = recording->is_suspending;
    if (recording->owes_job_point) add_job_point(recording);
}

/* A secondary command buffer that may run again has a job point after each run, where its cell is pointed at the next.
 */
HOOK(vkCmdExecuteCommands) {
    Recording *recording = recording_of(commandBuffer);
    for (uint32_t i = 0; i < commandBufferCount; i++) {
        const Recording *secondary = recording_of(pCommandBuffers[i]);
        EMIT(&recording->events, Executed, (uintptr_t)pCommandBuffers[i]);
        recording->device->vkCmdExecuteCommands(commandBuffer, 1, &pCommandBuffers[i]);
        recording->compute_pipeline = recording->compute_shader = 0;
        if (secondary->has_pass) recording->is_in_pass = recording->is_suspending = secondary->is_suspending;
        if (secondary->is_simultaneous) add_job_point(recording);
    }
    for (uint32_t point = 0; point < POINTS; point++) recording->pushed[point].size = 0;
}
