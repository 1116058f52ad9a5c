/* The program's pipeline barriers and events. */

#include "layer.h"

/* The two forms differ in where the stages stand. */
#define EMIT_BARRIERS(stream, source, target, memory, memory_count, buffers, buffer_count, images, image_count) \
    for (__auto_type item = memory; item != memory + memory_count; item++) \
        EMIT(stream, MemoryBarrier, source, item->srcAccessMask, target, item->dstAccessMask); \
    for (__auto_type item = buffers; item != buffers + buffer_count; item++) \
        EMIT(stream, BufferBarrier, source, item->srcAccessMask, target, item->dstAccessMask, \
             item->srcQueueFamilyIndex, item->dstQueueFamilyIndex, item->buffer, item->offset, item->size); \
    for (__auto_type item = images; item != images + image_count; item++) \
    EMIT_DATA(stream, ImageBarrier, &item->subresourceRange, sizeof item->subresourceRange, source, \
              item->srcAccessMask, target, item->dstAccessMask, item->srcQueueFamilyIndex, item->dstQueueFamilyIndex, \
              item->image, item->oldLayout, item->newLayout)

/* The first form orders its stages even without any barrier. */
#define EMIT_FIRST_FORM(stream) \
    if (!memoryBarrierCount) EMIT(stream, MemoryBarrier, srcStageMask, 0, dstStageMask, 0); \
    EMIT_BARRIERS(stream, srcStageMask, dstStageMask, pMemoryBarriers, memoryBarrierCount, pBufferMemoryBarriers, \
                  bufferMemoryBarrierCount, pImageMemoryBarriers, imageMemoryBarrierCount)

static void emit_second_form(Stream *stream, const VkDependencyInfo *info) {
    const VkMemoryBarrier2 *memory = info->pMemoryBarriers;
    const VkBufferMemoryBarrier2 *buffers = info->pBufferMemoryBarriers;
    const VkImageMemoryBarrier2 *images = info->pImageMemoryBarriers;
    EMIT_BARRIERS(stream, item->srcStageMask, item->dstStageMask, memory, info->memoryBarrierCount, buffers,
                  info->bufferMemoryBarrierCount, images, info->imageMemoryBarrierCount);
}

HOOK(vkCmdPipelineBarrier) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    EMIT_FIRST_FORM(&recording->events);
    EMIT(&recording->events, PipelineBarrier, false);
    NEXT(recording->device, vkCmdPipelineBarrier);
}

HOOK(vkCmdPipelineBarrier2) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    emit_second_form(&recording->events, pDependencyInfo);
    EMIT(&recording->events, PipelineBarrier, true);
    NEXT(recording->device, vkCmdPipelineBarrier2);
}

HOOK(vkCmdWaitEvents) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    EMIT_FIRST_FORM(&recording->events);
    EMIT_DATA(&recording->events, EventsWaited, pEvents, eventCount * sizeof *pEvents, false);
    NEXT(recording->device, vkCmdWaitEvents);
}

HOOK(vkCmdWaitEvents2) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    for (uint32_t i = 0; i < eventCount; i++) {
        emit_second_form(&recording->events, &pDependencyInfos[i]);
        EMIT_DATA(&recording->events, EventsWaited, &pEvents[i], sizeof *pEvents, true);
    }
    NEXT(recording->device, vkCmdWaitEvents2);
}

static uint64_t source_stages(const VkDependencyInfo *info) {
    uint64_t stages = 0;
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++) stages |= info->pMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) stages |= info->pBufferMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) stages |= info->pImageMemoryBarriers[i].srcStageMask;
    return stages;
}

#define RECORDS(name, ...) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        EMIT(&recording->events, __VA_ARGS__); \
        NEXT(recording->device, name); \
    }
RECORDS(vkCmdSetEvent, EventSet, event, stageMask)
RECORDS(vkCmdSetEvent2, EventSet, event, source_stages(pDependencyInfo))
RECORDS(vkCmdResetEvent, EventReset, event)
RECORDS(vkCmdResetEvent2, EventReset, event)

TELLS(vkSetEvent, EventSet, event, VK_PIPELINE_STAGE_HOST_BIT)
TELLS(vkResetEvent, EventReset, event)
TELLS(vkDestroyEvent, EventReset, event)

HOOK(vkGetEventStatus) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkGetEventStatus);
    if (result == VK_EVENT_SET) TELL(owner, EventSeen, event);
    return result;
}
