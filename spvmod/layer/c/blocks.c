/* The layer's own buffers. */

#include "layer.h"

/* How well a type of memory suits, from 1 to 3. 0 is for one that cannot be used. */
static int rank(VkMemoryPropertyFlags flags, bool host_reads) {
    const VkMemoryPropertyFlags usual = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    bool is_local = flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (flags & ~usual) return 0;
    /* The part of a GPU's memory that the host can see may be small, so the rest comes first. */
    if (!host_reads) return !is_local ? 1 : flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT ? 2 : 3;
    if (!(flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) return 0;
    return flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT ? 3 : is_local ? 1 : 2;
}

/* Tries every type that suits, the best first, since a heap may be full. */
static bool allocate_block(Device *device, Block *block, bool host_reads, void *imported) {
    const uint32_t kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    VkMemoryRequirements needs;
    device->vkGetBufferMemoryRequirements(device->handle, block->buffer, &needs);
    if (imported) {
        VkMemoryHostPointerPropertiesEXT host = {TYPE(MEMORY_HOST_POINTER_PROPERTIES_EXT)};
        device->vkGetMemoryHostPointerPropertiesEXT(device->handle, kind, imported, &host);
        needs.memoryTypeBits &= needs.size == block->size ? host.memoryTypeBits : 0;
    }
    VkImportMemoryHostPointerInfoEXT import = {TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT), NULL, kind, imported};
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), imported ? &import : NULL,
                                       device->allocate_flags, 0};
    for (int wanted = 3; wanted; wanted--) {
        for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
            const VkMemoryType *type = &device->memory.memoryTypes[i];
            VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), &flags, needs.size, i};
            if (!(needs.memoryTypeBits >> i & 1) || rank(type->propertyFlags, host_reads) != wanted) continue;
            if (device->memory.memoryHeaps[type->heapIndex].size < needs.size) continue;
            if (!device->vkAllocateMemory(device->handle, &info, NULL, &block->memory)) return true;
        }
    }
    block->memory = 0;
    return false;
}

bool create_block(Device *device, Block *block, size_t size, bool host_reads, void *imported) {
    VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), NULL,
                                                 VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), imported ? &external : NULL, 0, size, BLOCK_USAGE,
                               device->used_family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
                               device->used_family_count, device->used_families};
    *block = (Block){.size = size};
    if (device->vkCreateBuffer(device->handle, &info, NULL, &block->buffer)) block->buffer = 0;
    if (!block->buffer || !allocate_block(device, block, host_reads, imported) ||
        device->vkBindBufferMemory(device->handle, block->buffer, block->memory, 0) ||
        (host_reads && device->vkMapMemory(device->handle, block->memory, 0, size, 0, (void **)&block->words))) {
        destroy_block(device, block);
        return false;
    }
    VkBufferDeviceAddressInfo address = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), NULL, block->buffer};
    block->address = device->vkGetBufferDeviceAddress(device->handle, &address);
    return true;
}

void destroy_block(Device *device, Block *block) {
    device->vkDestroyBuffer(device->handle, block->buffer, NULL);
    device->vkFreeMemory(device->handle, block->memory, NULL);
    *block = (Block){0};
}
