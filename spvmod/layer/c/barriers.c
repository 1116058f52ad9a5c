/* Vulkan shows a shader's writes to the host only after a barrier, so each command buffer gets one at its end. None is
 * allowed in a command buffer that continues a render pass, or while one is suspended. */

#include "layer.h"

/* Notes whether a command buffer continues a render pass, and returns what was noted before. */
static bool set_continuing(Device *device, VkCommandBuffer commands, bool continues) {
    pthread_mutex_lock(&device->lock);
    size_t at = 0;
    while (at < device->continuing_count && device->continuing[at] != commands) at++;
    bool continued = at < device->continuing_count;
    if (continued) device->continuing[at] = device->continuing[--device->continuing_count];
    if (continues) {
        device->continuing = resize(device->continuing, (device->continuing_count + 1) * sizeof commands);
        device->continuing[device->continuing_count++] = commands;
    }
    pthread_mutex_unlock(&device->lock);
    return continued;
}

VkResult on_vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    Device *device = owner_of(commands);
    set_continuing(device, commands, info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    return device->vkBeginCommandBuffer(commands, info);
}

/* A suspension can span command buffers in an order that only the submission shows, so the first ends the barriers. */
void on_vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    Device *device = owner_of(commands);
    if (info->flags & VK_RENDERING_SUSPENDING_BIT) device->suspends_rendering = true;
    device->vkCmdBeginRendering(commands, info);
}

VkResult on_vkEndCommandBuffer(VkCommandBuffer commands) {
    Device *device = owner_of(commands);
    bool continues = set_continuing(device, commands, false);
    VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    if (!continues && !device->suspends_rendering)
        device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                     &barrier, 0, NULL, 0, NULL);
    return device->vkEndCommandBuffer(commands);
}
