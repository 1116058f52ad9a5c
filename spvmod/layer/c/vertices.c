/* The indexes and vertices that draws fetch. */

#include "layer.h"

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state) {
    const VkPipelineDynamicStateCreateInfo *all = info->pDynamicState;
    for (uint32_t i = 0; all && i < all->dynamicStateCount; i++)
        if (all->pDynamicStates[i] == state) return true;
    return false;
}

static uint32_t divisor_of(const VkPipelineVertexInputStateCreateInfo *input, uint32_t binding) {
    const VkPipelineVertexInputDivisorStateCreateInfo *all =
        FIND(input, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO);
    for (uint32_t i = 0; all && i < all->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescription *item = &all->pVertexBindingDivisors[i];
        if (item->binding == binding) return item->divisor;
    }
    return 1;
}

void emit_vertex_input(Stream *stream, const VkGraphicsPipelineCreateInfo *info) {
    bool is_set_later = is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    bool has_dynamic_restart = is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE);
    const VkPipelineVertexInputStateCreateInfo *input = is_set_later ? NULL : info->pVertexInputState;
    for (uint32_t i = 0; input && i < input->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *item = &input->pVertexBindingDescriptions[i];
        EMIT(stream, VertexBinding, item->binding, item->stride, item->inputRate, divisor_of(input, item->binding));
    }
    for (uint32_t i = 0; input && i < input->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *item = &input->pVertexAttributeDescriptions[i];
        EMIT(stream, VertexAttribute, item->location, item->binding, item->format, item->offset);
    }
    const VkPipelineInputAssemblyStateCreateInfo *assembly = info->pInputAssemblyState;
    bool restarts = !has_dynamic_restart && assembly && assembly->primitiveRestartEnable;
    EMIT(stream, VertexInput, restarts, is_set_later, is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE),
         has_dynamic_restart);
}

HOOK(vkCmdSetVertexInputEXT) {
    Recording *recording = recording_of(commandBuffer);
    for (uint32_t i = 0; i < vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription2EXT *item = &pVertexBindingDescriptions[i];
        EMIT(&recording->events, VertexBinding, item->binding, item->stride, item->inputRate, item->divisor);
    }
    for (uint32_t i = 0; i < vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription2EXT *item = &pVertexAttributeDescriptions[i];
        EMIT(&recording->events, VertexAttribute, item->location, item->binding, item->format, item->offset);
    }
    EMIT(&recording->events, VertexInput, 0);
    NEXT(recording->device, vkCmdSetVertexInputEXT);
}

HOOK(vkCmdSetPrimitiveRestartEnable) {
    Recording *recording = recording_of(commandBuffer);
    EMIT(&recording->events, RestartSet, primitiveRestartEnable);
    NEXT(recording->device, vkCmdSetPrimitiveRestartEnable);
}

HOOK(vkCmdBindVertexBuffers) {
    Recording *recording = recording_of(commandBuffer);
    for (uint32_t i = 0; i < bindingCount; i++)
        EMIT(&recording->events, VertexBufferBound, firstBinding + i, pBuffers[i], pOffsets[i], UINT64_MAX);
    NEXT(recording->device, vkCmdBindVertexBuffers);
}

HOOK(vkCmdBindVertexBuffers2) {
    Recording *recording = recording_of(commandBuffer);
    for (uint32_t i = 0; i < bindingCount; i++)
        EMIT(&recording->events, VertexBufferBound, firstBinding + i, pBuffers[i], pOffsets[i],
             pSizes ? pSizes[i] : UINT64_MAX, pStrides ? pStrides[i] : 0, !!pStrides);
    NEXT(recording->device, vkCmdBindVertexBuffers2);
}

HOOK(vkCmdBindIndexBuffer) {
    Recording *recording = recording_of(commandBuffer);
    EMIT(&recording->events, IndexBufferBound, buffer, offset, UINT64_MAX, indexType);
    NEXT(recording->device, vkCmdBindIndexBuffer);
}

HOOK(vkCmdBindIndexBuffer2) {
    Recording *recording = recording_of(commandBuffer);
    EMIT(&recording->events, IndexBufferBound, buffer, offset, size, indexType);
    NEXT(recording->device, vkCmdBindIndexBuffer2);
}

/* Both kinds of item begin with the first vertex or index, and the count. */
void emit_multi_draws(Stream *stream, uint32_t count, const void *items, uint32_t stride, uint32_t instances,
                      uint32_t first_instance, bool is_indexed, const int32_t *vertex_offset) {
    uint32_t *place = EMIT_DATA(stream, MultiDraws, NULL, count * sizeof *place * (4 + is_indexed), );
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *item = (const uint32_t *)((const char *)items + (size_t)i * stride);
        *place++ = item[1], *place++ = instances, *place++ = item[0];
        if (is_indexed) *place++ = vertex_offset ? (uint32_t)*vertex_offset : item[2];
        *place++ = first_instance;
    }
}
