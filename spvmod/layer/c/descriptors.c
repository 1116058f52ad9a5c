/* Descriptor sets, their layouts, and every way to write and bind them. */

#include "layer.h"

static bool has_sampler(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

HOOK(vkCreateDescriptorSetLayout) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateDescriptorSetLayout);
    if (result) return result;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        FIND(pCreateInfo, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < pCreateInfo->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *item = &pCreateInfo->pBindings[i];
        const VkSampler *samplers = has_sampler(item->descriptorType) ? item->pImmutableSamplers : NULL;
        EMIT_DATA(stream, LayoutBinding, samplers, samplers ? item->descriptorCount * sizeof *samplers : 0,
                  item->binding, item->descriptorType, item->descriptorCount,
                  flags && flags->bindingCount ? flags->pBindingFlags[i] : 0);
    }
    EMIT(stream, SetLayoutMade, *pSetLayout, pCreateInfo->flags);
    told(owner);
    return result;
}

HOOK(vkAllocateDescriptorSets) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkAllocateDescriptorSets);
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *counts =
        FIND(pAllocateInfo, DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    for (uint32_t i = 0; !result && i < pAllocateInfo->descriptorSetCount; i++)
        TELL(owner, SetMade, pDescriptorSets[i], pAllocateInfo->descriptorPool, pAllocateInfo->pSetLayouts[i],
             counts && counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0);
    return result;
}

HOOK(vkFreeDescriptorSets) {
    Device *owner = owner_of(device);
    for (uint32_t i = 0; i < descriptorSetCount; i++)
        TELL(owner, Destroyed, pDescriptorSets[i], VK_OBJECT_TYPE_DESCRIPTOR_SET);
    return NEXT(owner, vkFreeDescriptorSets);
}

#define EMPTIES_POOL(name) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        TELL(owner, PoolReset, descriptorPool); \
        return NEXT(owner, name); \
    }
EMPTIES_POOL(vkResetDescriptorPool)
EMPTIES_POOL(vkDestroyDescriptorPool)

static bool is_buffer(VkDescriptorType type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static bool is_texel_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static bool is_image(VkDescriptorType type) {
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

/* A write has the form of a template's entry. Of a type that the layer does not know, it tells only the count. */
static void emit_entry(Stream *stream, VkDescriptorSet set, const VkDescriptorUpdateTemplateEntry *entry,
                       const void *base) {
    VkDescriptorType type = entry->descriptorType;
    bool is_inline = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    size_t each = is_inline ? 1 : 3 * sizeof(uint64_t);
    size_t read = is_inline ? 1 : is_buffer(type) ? 24 : is_image(type) ? 20 : is_texel_buffer(type) ? 8 : 0;
    char *place = EMIT_DATA(stream, DescriptorsWritten, NULL, entry->descriptorCount * each, set, entry->dstBinding,
                            entry->dstArrayElement, type);
    for (size_t i = 0; read && i < entry->descriptorCount; i++)
        memcpy(place + i * each, (const char *)base + entry->offset + i * (is_inline ? 1 : entry->stride), read);
}

static void emit_writes(Stream *stream, bool is_pushed, uint32_t count, const VkWriteDescriptorSet *writes) {
    for (const VkWriteDescriptorSet *write = writes; write != writes + count; write++) {
        VkDescriptorType type = write->descriptorType;
        const VkWriteDescriptorSetInlineUniformBlock *block = FIND(write, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        VkDescriptorUpdateTemplateEntry entry = {
            write->dstBinding, write->dstArrayElement, write->descriptorCount, type, 0, is_texel_buffer(type) ? 8 : 24};
        const void *base = is_buffer(type) ? (const void *)write->pBufferInfo
                           : is_image(type) ? (const void *)write->pImageInfo
                           : is_texel_buffer(type) ? (const void *)write->pTexelBufferView
                           : block ? block->pData : NULL;
        emit_entry(stream, is_pushed ? 0 : write->dstSet, &entry, base);
    }
}

HOOK(vkUpdateDescriptorSets) {
    Device *owner = owner_of(device);
    Stream *stream = telling(owner);
    emit_writes(stream, false, descriptorWriteCount, pDescriptorWrites);
    for (uint32_t i = 0; i < descriptorCopyCount; i++) {
        const VkCopyDescriptorSet *copy = &pDescriptorCopies[i];
        EMIT(stream, DescriptorsCopied, copy->srcSet, copy->srcBinding, copy->srcArrayElement, copy->dstSet,
             copy->dstBinding, copy->dstArrayElement, copy->descriptorCount);
    }
    told(owner);
    NEXT(owner, vkUpdateDescriptorSets);
}

typedef struct {
    VkPipelineBindPoint point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} Template;

HOOK(vkCreateDescriptorUpdateTemplate) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateDescriptorUpdateTemplate);
    if (result) return result;
    size_t size = pCreateInfo->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    Template *made = resize(NULL, sizeof *made + size);
    *made = (Template){pCreateInfo->pipelineBindPoint, pCreateInfo->descriptorUpdateEntryCount};
    if (size) memcpy(made->entries, pCreateInfo->pDescriptorUpdateEntries, size);
    map_swap(&owner->templates, *pDescriptorUpdateTemplate, made);
    return result;
}

HOOK(vkDestroyDescriptorUpdateTemplate) {
    Device *owner = owner_of(device);
    free(map_swap(&owner->templates, descriptorUpdateTemplate, NULL));
    NEXT(owner, vkDestroyDescriptorUpdateTemplate);
}

static void emit_template(Stream *stream, VkDescriptorSet set, const Template *template, const void *data) {
    for (uint32_t i = 0; i < template->count; i++) emit_entry(stream, set, &template->entries[i], data);
}

HOOK(vkUpdateDescriptorSetWithTemplate) {
    Device *owner = owner_of(device);
    const Template *template = map_find(&owner->templates, descriptorUpdateTemplate);
    emit_template(telling(owner), descriptorSet, template, pData);
    told(owner);
    NEXT(owner, vkUpdateDescriptorSetWithTemplate);
}

/* Without `sets`, they lie in descriptor buffers. */
static Device *bind_sets(VkCommandBuffer commands, uint32_t points, uint32_t first, uint32_t count,
                         const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets) {
    Recording *recording = recording_of(commands);
    size_t size = count * sizeof *sets, offsets_size = offset_count * sizeof *offsets;
    char *place = EMIT_DATA(&recording->events, SetsBound, NULL, size + offsets_size, points, first, count);
    if (sets) memcpy(place, sets, size);
    if (offset_count) memcpy(place + size, offsets, offsets_size);
    return recording->device;
}

HOOK(vkCmdBindDescriptorSets) {
    NEXT(bind_sets(commandBuffer, 1 << point_of(pipelineBindPoint), firstSet, descriptorSetCount, pDescriptorSets,
                   dynamicOffsetCount, pDynamicOffsets), vkCmdBindDescriptorSets);
}

HOOK(vkCmdBindDescriptorSets2) {
    const VkBindDescriptorSetsInfo *info = pBindDescriptorSetsInfo;
    NEXT(bind_sets(commandBuffer, points_of(info->stageFlags), info->firstSet, info->descriptorSetCount,
                   info->pDescriptorSets, info->dynamicOffsetCount, info->pDynamicOffsets), vkCmdBindDescriptorSets2);
}

HOOK(vkCmdSetDescriptorBufferOffsetsEXT) {
    NEXT(bind_sets(commandBuffer, 1 << point_of(pipelineBindPoint), firstSet, setCount, NULL, 0, NULL),
         vkCmdSetDescriptorBufferOffsetsEXT);
}

HOOK(vkCmdSetDescriptorBufferOffsets2EXT) {
    const VkSetDescriptorBufferOffsetsInfoEXT *info = pSetDescriptorBufferOffsetsInfo;
    NEXT(bind_sets(commandBuffer, points_of(info->stageFlags), info->firstSet, info->setCount, NULL, 0, NULL),
         vkCmdSetDescriptorBufferOffsets2EXT);
}

static Device *push_writes(VkCommandBuffer commands, uint32_t points, VkPipelineLayout layout, uint32_t set,
                           uint32_t count, const VkWriteDescriptorSet *writes) {
    Recording *recording = recording_of(commands);
    EMIT(&recording->events, SetPushed, points, layout, set);
    emit_writes(&recording->events, true, count, writes);
    return recording->device;
}

HOOK(vkCmdPushDescriptorSet) {
    NEXT(push_writes(commandBuffer, 1 << point_of(pipelineBindPoint), layout, set, descriptorWriteCount,
                     pDescriptorWrites),
         vkCmdPushDescriptorSet);
}

HOOK(vkCmdPushDescriptorSet2) {
    const VkPushDescriptorSetInfo *info = pPushDescriptorSetInfo;
    NEXT(push_writes(commandBuffer, points_of(info->stageFlags), info->layout, info->set, info->descriptorWriteCount,
                     info->pDescriptorWrites), vkCmdPushDescriptorSet2);
}

static Device *push_template(VkCommandBuffer commands, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                             uint32_t set, const void *data) {
    Recording *recording = recording_of(commands);
    const Template *template = map_find(&recording->device->templates, handle);
    EMIT(&recording->events, SetPushed, 1 << point_of(template->point), layout, set);
    emit_template(&recording->events, 0, template, data);
    return recording->device;
}

HOOK(vkCmdPushDescriptorSetWithTemplate) {
    NEXT(push_template(commandBuffer, descriptorUpdateTemplate, layout, set, pData),
         vkCmdPushDescriptorSetWithTemplate);
}

HOOK(vkCmdPushDescriptorSetWithTemplate2) {
    const VkPushDescriptorSetWithTemplateInfo *info = pPushDescriptorSetWithTemplateInfo;
    NEXT(push_template(commandBuffer, info->descriptorUpdateTemplate, info->layout, info->set, info->pData),
         vkCmdPushDescriptorSetWithTemplate2);
}
