/* Recording the layer's own commands. They go straight to the next layer, so Python never takes them for the program's.
 */

#include "layer.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

void record_barrier(Device *device, VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT, ANY_ACCESS};
    device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                                 &barrier, 0, NULL, 0, NULL);
}

/* The shader finds its list as a checked one finds its command. With the cell CELLS, the ordinal is the list's place.
 */
void record_jobs(Device *device, VkCommandBuffer commands, uint32_t cell, uint32_t ordinal) {
    uint32_t words[] = {cell, ordinal};
    device->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->jobs);
    device->vkCmdPushConstants(commands, device->layout, VK_SHADER_STAGE_ALL, 0, sizeof words, words);
    device->vkCmdDispatch(commands, 1, 1, 1);
}

static void record_write(Device *device, VkCommandBuffer commands, uint64_t offset, const void *data, size_t size) {
    const size_t most = 65536;
    for (size_t done = 0; done < size; done += most)
        device->vkCmdUpdateBuffer(commands, device->records.buffer, offset + done,
                                  size - done < most ? size - done : most, (const char *)data + done);
}

static void change_layout(Device *device, VkCommandBuffer commands, const CopyImageMessage *copy, VkImageLayout from,
                          VkImageLayout to) {
    VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT, ANY_ACCESS, from, to,
                                    UINT32_MAX, UINT32_MAX, copy->image,
                                    {copy->aspects, copy->level, 1, copy->layer, copy->layers}};
    device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                                 NULL, 0, NULL, 1, &barrier);
}

static void record_image_copy(Device *device, VkCommandBuffer commands, const CopyImageMessage *copy) {
    bool is_general = copy->layout == VK_IMAGE_LAYOUT_GENERAL;
    VkImageLayout layout = is_general ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy region = {.bufferOffset = copy->offset,
                                .imageSubresource = {copy->aspect, copy->level, copy->layer, copy->layers},
                                .imageExtent = {copy->width, copy->height, copy->depth}};
    if (!is_general) change_layout(device, commands, copy, copy->layout, layout);
    device->vkCmdCopyImageToBuffer(commands, copy->image, layout, device->records.buffer, 1, &region);
    if (!is_general) change_layout(device, commands, copy, layout, copy->layout);
}

/* An order that is no command is passed over. */
void record_order(Device *device, VkCommandBuffer commands, const Message *order, const Block *outbox) {
    const FillMessage *fill = AS(Fill, order);
    const WriteMessage *write = AS(Write, order);
    const WriteOutboxAddressMessage *address = AS(WriteOutboxAddress, order);
    const RunJobsMessage *jobs = AS(RunJobs, order);
    const CopyImageMessage *copy = AS(CopyImage, order);
    if (order->kind == KIND_Barrier) record_barrier(device, commands);
    if (fill) device->vkCmdFillBuffer(commands, device->records.buffer, fill->offset, fill->size, fill->word);
    if (write) record_write(device, commands, write->offset, write + 1, order->size);
    if (address) record_write(device, commands, address->offset, &outbox->address, sizeof outbox->address);
    if (jobs) record_jobs(device, commands, CELLS, jobs->word);
    if (copy) record_image_copy(device, commands, copy);
}
