/* A Vulkan layer that makes the driver below it say that no buffer can have imported memory, as SwiftShader does. */

#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_for_instance;
static PFN_vkGetDeviceProcAddr next_for_device;
static VkInstance instance;

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *with, VkInstance *made) {
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function) link = (void *)link->pNext;
    next_for_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_for_instance(NULL, "vkCreateInstance"))(info, with, made);
    instance = *made;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *with, VkDevice *made) {
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function) link = (void *)link->pNext;
    next_for_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateDevice)next_for_instance(instance, "vkCreateDevice"))(physical, info, with, made);
}

static void refuse(VkPhysicalDevice physical, const VkPhysicalDeviceExternalBufferInfo *info,
                   VkExternalBufferProperties *answer) {
    answer->externalMemoryProperties = (VkExternalMemoryProperties){0};
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) { return next_for_device(device, name); }

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance handle, const char *name) {
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)create_instance;
    if (!strcmp(name, "vkCreateDevice")) return (PFN_vkVoidFunction)create_device;
    if (strstr(name, "vkGetPhysicalDeviceExternalBufferProperties")) return (PFN_vkVoidFunction)refuse;
    return next_for_instance ? next_for_instance(handle, name) : NULL;
}
