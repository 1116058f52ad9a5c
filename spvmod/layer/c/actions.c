/* Dispatches, draws and traces. Before each, the layer pushes two words by which its shaders find it: the command
 * buffer's cell, and the command's ordinal. */

#include "layer.h"

/* Python may want images copied for a capture. A job point then copies them on, with the buffers, if it is the one. */
static void offer_capture(Recording *recording, bool is_after) {
    Device *device = recording->device;
    Scratch scratch = {0};
    Stream *stream = telling(device);
    tell_recorded(recording, stream);
    EMIT(stream, Dispatching, (uintptr_t)recording->handle, is_after);
    EACH_ORDER(order, asked(device, &scratch)) record_order(device, recording->handle, order, NULL);
    release(&scratch);
    add_job_point(recording);
}

static void push_identity(Recording *recording, uint32_t point) {
    Device *device = recording->device;
    uint32_t words[] = {recording->cell, recording->ordinals}, size = recording->pushed[point].size;
    if (size && !recording->pushed[point].is_on_device) {
        device->vkCmdPushConstants(recording->handle, device->layout, VK_SHADER_STAGE_ALL, 0, size,
                                   recording->pushed[point].bytes);
        for (uint32_t other = 0; other < POINTS; other++) recording->pushed[other].is_on_device = other == point;
    }
    if (recording->pushed[point].keeps_constants) return;
    device->vkCmdPushConstants(recording->handle, device->layout, VK_SHADER_STAGE_ALL, device->push_offset,
                               sizeof words, words);
    for (uint32_t other = 0; other < POINTS; other++)
        if (recording->pushed[other].size > device->push_offset) recording->pushed[other].is_on_device = false;
}

static void before_action(Recording *recording, uint32_t name, uint32_t point, const uint64_t *arguments, size_t size) {
    Device *device = recording->device;
    if (point == COMPUTE && device->setup.captures) offer_capture(recording, false);
    else if (point != GRAPHICS && device->setup.jobs_before_dispatches) add_job_point(recording);
    if (point != GRAPHICS) set_mark(recording);
    tell_stack(recording);
    if (device->layout) push_identity(recording, point);
    EMIT_DATA(&recording->events, Action, arguments, size, name, point, recording->ordinals++, recording->mark);
}

#define ACTION(name, point, ...) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        const uint64_t arguments[] = {__VA_ARGS__}; \
        before_action(recording, ACTION_##name, point, arguments, sizeof arguments); \
        NEXT(recording->device, name); \
        if (point == COMPUTE && recording->device->setup.captures) offer_capture(recording, true); \
    }

ACTION(vkCmdDispatch, COMPUTE, groupCountX, groupCountY, groupCountZ)
ACTION(vkCmdDispatchBase, COMPUTE, baseGroupX, baseGroupY, baseGroupZ, groupCountX, groupCountY, groupCountZ)
ACTION(vkCmdDispatchIndirect, COMPUTE, buffer, offset)
ACTION(vkCmdDraw, GRAPHICS, vertexCount, instanceCount, firstVertex, firstInstance)
ACTION(vkCmdDrawIndexed, GRAPHICS, indexCount, instanceCount, firstIndex, vertexOffset, firstInstance)
ACTION(vkCmdDrawIndirect, GRAPHICS, buffer, offset, drawCount, stride)
ACTION(vkCmdDrawIndexedIndirect, GRAPHICS, buffer, offset, drawCount, stride)
ACTION(vkCmdDrawIndirectCount, GRAPHICS, buffer, offset, maxDrawCount, stride, countBuffer, countBufferOffset)
ACTION(vkCmdDrawIndexedIndirectCount, GRAPHICS, buffer, offset, maxDrawCount, stride, countBuffer, countBufferOffset)
ACTION(vkCmdDrawIndirectByteCountEXT, GRAPHICS, counterBuffer, counterBufferOffset)
ACTION(vkCmdDrawMeshTasksEXT, GRAPHICS, groupCountX, groupCountY, groupCountZ)
ACTION(vkCmdDrawMeshTasksIndirectEXT, GRAPHICS, buffer, offset, drawCount, stride)
ACTION(vkCmdDrawMeshTasksIndirectCountEXT, GRAPHICS, buffer, offset, maxDrawCount, stride, countBuffer,
       countBufferOffset)
ACTION(vkCmdDrawMeshTasksNV, GRAPHICS, taskCount, firstTask)
ACTION(vkCmdDrawMeshTasksIndirectNV, GRAPHICS, buffer, offset, drawCount, stride)
ACTION(vkCmdDrawMeshTasksIndirectCountNV, GRAPHICS, buffer, offset, maxDrawCount, stride, countBuffer,
       countBufferOffset)
ACTION(vkCmdTraceRaysKHR, RAYS, width, height, depth)
ACTION(vkCmdTraceRaysNV, RAYS, width, height, depth)
ACTION(vkCmdTraceRaysIndirectKHR, RAYS, indirectDeviceAddress)
ACTION(vkCmdTraceRaysIndirect2KHR, RAYS, indirectDeviceAddress)

#define MULTI_DRAW(name, items, is_indexed, vertex_offset) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        const uint64_t arguments[] = {drawCount, instanceCount, firstInstance}; \
        emit_multi_draws(&recording->events, drawCount, items, stride, instanceCount, firstInstance, is_indexed, \
                         vertex_offset); \
        before_action(recording, ACTION_##name, GRAPHICS, arguments, sizeof arguments); \
        NEXT(recording->device, name); \
    }
MULTI_DRAW(vkCmdDrawMultiEXT, pVertexInfo, false, NULL)
MULTI_DRAW(vkCmdDrawMultiIndexedEXT, pIndexInfo, true, pVertexOffset)

/* The device makes up these commands, and may bind other pipelines for them. */
#define GENERATED(name, point) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        if ((point) < POINTS) before_action(recording, ACTION_##name, point, NULL, 0); \
        NEXT(recording->device, name); \
    }
GENERATED(vkCmdExecuteGeneratedCommandsEXT,
          (uint32_t)__builtin_ctz(points_of(pGeneratedCommandsInfo->shaderStages) | 1 << POINTS))
GENERATED(vkCmdExecuteGeneratedCommandsNV, point_of(pGeneratedCommandsInfo->pipelineBindPoint))
