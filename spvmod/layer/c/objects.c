/* Memory, buffers, images, views and samplers. Python hears of an object after it is made and before it is destroyed,
 * so the events of two objects that have one handle in turn never cross. */

#include "layer.h"

#define DESTROYS(name, handle, type) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        TELL(owner, Destroyed, handle, VK_OBJECT_TYPE_##type); \
        NEXT(owner, name); \
    }
DESTROYS(vkDestroyBufferView, bufferView, BUFFER_VIEW)
DESTROYS(vkDestroyImage, image, IMAGE)
DESTROYS(vkDestroyImageView, imageView, IMAGE_VIEW)
DESTROYS(vkDestroySampler, sampler, SAMPLER)
DESTROYS(vkDestroyShaderModule, shaderModule, SHADER_MODULE)
DESTROYS(vkDestroyDescriptorSetLayout, descriptorSetLayout, DESCRIPTOR_SET_LAYOUT)
DESTROYS(vkDestroyPipelineLayout, pipelineLayout, PIPELINE_LAYOUT)

/* Python holds freed memory back for a while, so that a stale pointer does not lead into a new buffer. */
static bool free_as_ordered(Device *owner, const Message *orders, const VkAllocationCallbacks *allocator) {
    EACH_ORDER(order, orders) owner->vkFreeMemory(owner->handle, AS(Free, order)->memory, allocator);
    return orders->kind;
}

bool free_held_memory(Device *owner) {
    Scratch scratch = {0};
    EMIT(telling(owner), MemoryShort, );
    bool has_freed = free_as_ordered(owner, asked(owner, &scratch), NULL);
    release(&scratch);
    return has_freed;
}

HOOK(vkFreeMemory) {
    Device *owner = owner_of(device);
    Scratch scratch = {0};
    EMIT(telling(owner), MemoryFreed, memory, !pAllocator);
    const Message *orders = ask(&owner->channel, &scratch);
    bool is_alone = owner->channel.connection < 0;
    unlock(owner->lock);
    if (is_alone) NEXT(owner, vkFreeMemory);
    free_as_ordered(owner, orders, pAllocator);
    release(&scratch);
}

/* Whether anything in the chain may import or export the memory. */
static bool is_external(const VkBaseInStructure *item) {
    for (; item; item = item->pNext)
        if (item->sType != VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO &&
            item->sType != VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO &&
            item->sType != VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT)
            return true;
    return false;
}

HOOK(vkAllocateMemory) {
    Device *owner = owner_of(device);
    Scratch scratch = {0};
    VkMemoryAllocateInfo info = *pAllocateInfo;
    VkMemoryAllocateFlagsInfo added = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), info.pNext, 0, 0};
    VkMemoryAllocateFlagsInfo *flags = OWN(&scratch, &info, MEMORY_ALLOCATE_FLAGS_INFO);
    if (owner->setup.addressed_usage) {
        if (!flags) info.pNext = flags = &added;
        flags->flags |= owner->allocate_flags;
    }
    VkResult result = owner->vkAllocateMemory(device, &info, pAllocator, pMemory);
    if (result && free_held_memory(owner)) result = owner->vkAllocateMemory(device, &info, pAllocator, pMemory);
    if (!result)
        TELL(owner, MemoryMade, *pMemory, info.allocationSize,
             owner->memory.memoryTypes[info.memoryTypeIndex].propertyFlags, flags ? flags->flags : 0,
             is_external(info.pNext));
    release(&scratch);
    return result;
}

HOOK(vkMapMemory) {
    Device *owner = owner_of(device);
    TELL(owner, MemoryMapped, memory, offset, size);
    return NEXT(owner, vkMapMemory);
}

HOOK(vkMapMemory2) {
    Device *owner = owner_of(device);
    TELL(owner, MemoryMapped, pMemoryMapInfo->memory, pMemoryMapInfo->offset, pMemoryMapInfo->size);
    return NEXT(owner, vkMapMemory2);
}

/* Returns the usage that the program gave. */
static uint64_t add_buffer_usage(Device *owner, Scratch *scratch, VkBufferCreateInfo *info) {
    VkBufferUsageFlags2CreateInfo *wide = OWN(scratch, info, BUFFER_USAGE_FLAGS_2_CREATE_INFO);
    uint64_t usage = wide ? wide->usage : info->usage;
    uint32_t added = usage & owner->setup.addressed_usage ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0;
    if (wide) wide->usage |= added;
    else info->usage |= added;
    return usage;
}

HOOK(vkCreateBuffer) {
    Device *owner = owner_of(device);
    Scratch scratch = {0};
    VkBufferCreateInfo info = *pCreateInfo;
    uint64_t usage = add_buffer_usage(owner, &scratch, &info);
    VkResult result = owner->vkCreateBuffer(device, &info, pAllocator, pBuffer);
    if (!result) TELL(owner, BufferMade, *pBuffer, info.size, usage, info.flags);
    if (!result && usage & owner->setup.addressed_usage) map_swap(&owner->addressed, *pBuffer, owner);
    release(&scratch);
    return result;
}

HOOK(vkGetDeviceBufferMemoryRequirements) {
    Device *owner = owner_of(device);
    Scratch scratch = {0};
    VkBufferCreateInfo buffer = *pInfo->pCreateInfo;
    VkDeviceBufferMemoryRequirements info = {pInfo->sType, pInfo->pNext, &buffer};
    add_buffer_usage(owner, &scratch, &buffer);
    owner->vkGetDeviceBufferMemoryRequirements(device, &info, pMemoryRequirements);
    release(&scratch);
}

HOOK(vkDestroyBuffer) {
    Device *owner = owner_of(device);
    TELL(owner, Destroyed, buffer, VK_OBJECT_TYPE_BUFFER);
    map_swap(&owner->addressed, buffer, NULL);
    NEXT(owner, vkDestroyBuffer);
}

static void tell_buffer_bound(Device *owner, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    TELL(owner, MemoryBound, buffer, VK_OBJECT_TYPE_BUFFER, memory, offset);
    if (!map_swap(&owner->addressed, buffer, NULL)) return;
    VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, buffer};
    VkDeviceAddress address = owner->vkGetBufferDeviceAddress(owner->handle, &info);
    TELL(owner, BufferAddress, buffer, address, false);
}

HOOK(vkBindBufferMemory) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkBindBufferMemory);
    if (!result) tell_buffer_bound(owner, buffer, memory, memoryOffset);
    return result;
}

HOOK(vkBindBufferMemory2) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkBindBufferMemory2);
    for (const VkBindBufferMemoryInfo *info = pBindInfos; !result && info < pBindInfos + bindInfoCount; info++)
        tell_buffer_bound(owner, info->buffer, info->memory, info->memoryOffset);
    return result;
}

HOOK(vkGetBufferDeviceAddress) {
    Device *owner = owner_of(device);
    VkDeviceAddress address = NEXT(owner, vkGetBufferDeviceAddress);
    TELL(owner, BufferAddress, pInfo->buffer, address, true);
    return address;
}

/* A capture has to copy the images that shaders can reach. */
static VkImageCreateInfo with_image_usage(Device *owner, VkImageCreateInfo info) {
    if (owner->setup.captures && info.usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT) &&
        !FIND(&info, EXTERNAL_MEMORY_IMAGE_CREATE_INFO) && !FIND(&info, IMAGE_SWAPCHAIN_CREATE_INFO_KHR))
        info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return info;
}

HOOK(vkCreateImage) {
    Device *owner = owner_of(device);
    VkImageCreateInfo info = with_image_usage(owner, *pCreateInfo);
    VkResult result = owner->vkCreateImage(device, &info, pAllocator, pImage);
    if (result) return result;
    VkMemoryRequirements needs = {0};
    if (!(info.flags & VK_IMAGE_CREATE_DISJOINT_BIT) && !FIND(&info, EXTERNAL_MEMORY_IMAGE_CREATE_INFO))
        owner->vkGetImageMemoryRequirements(device, *pImage, &needs);
    TELL(owner, ImageMade, *pImage, info.imageType, info.format, info.extent.width, info.extent.height,
         info.extent.depth, info.mipLevels, info.arrayLayers, info.samples, info.usage, info.flags, info.tiling,
         info.initialLayout, needs.size);
    return result;
}

HOOK(vkGetDeviceImageMemoryRequirements) {
    Device *owner = owner_of(device);
    VkImageCreateInfo image = with_image_usage(owner, *pInfo->pCreateInfo);
    VkDeviceImageMemoryRequirements info = {pInfo->sType, pInfo->pNext, &image, pInfo->planeAspect};
    owner->vkGetDeviceImageMemoryRequirements(device, &info, pMemoryRequirements);
}

HOOK(vkBindImageMemory) {
    Device *owner = owner_of(device);
    TELL(owner, MemoryBound, image, VK_OBJECT_TYPE_IMAGE, memory, memoryOffset);
    return NEXT(owner, vkBindImageMemory);
}

HOOK(vkBindImageMemory2) {
    Device *owner = owner_of(device);
    for (const VkBindImageMemoryInfo *info = pBindInfos; info < pBindInfos + bindInfoCount; info++)
        TELL(owner, MemoryBound, info->image, VK_OBJECT_TYPE_IMAGE, info->memory, info->memoryOffset);
    return NEXT(owner, vkBindImageMemory2);
}

HOOK(vkCreateBufferView) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateBufferView);
    const VkBufferViewCreateInfo *info = pCreateInfo;
    if (!result) TELL(owner, BufferViewMade, *pView, info->buffer, info->format, info->offset, info->range);
    return result;
}

HOOK(vkCreateImageView) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateImageView);
    const VkImageViewCreateInfo *info = pCreateInfo;
    const VkImageSubresourceRange *range = &info->subresourceRange;
    if (!result)
        TELL_DATA(owner, ImageViewMade, &info->components, sizeof info->components, *pView, info->image, info->viewType,
                  info->format, range->aspectMask, range->baseMipLevel, range->levelCount, range->baseArrayLayer,
                  range->layerCount);
    return result;
}

HOOK(vkCreateSampler) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateSampler);
    const size_t size = sizeof *pCreateInfo - offsetof(VkSamplerCreateInfo, flags);
    const VkSamplerReductionModeCreateInfo *reduces = FIND(pCreateInfo, SAMPLER_REDUCTION_MODE_CREATE_INFO);
    if (!result)
        TELL_DATA(owner, SamplerMade, &pCreateInfo->flags, size, *pSampler, reduces ? reduces->reductionMode : 0);
    return result;
}
