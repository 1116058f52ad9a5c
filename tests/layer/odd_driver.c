/* A Vulkan layer that makes the driver below it behave as the variable ODD_DRIVER says:
 *
 *   imports-nothing  no buffer can have imported memory, as on SwiftShader and AMD's driver
 *   refuses          a compute pipeline fails the first time that it is tried
 *   lacks-features   shaders outside compute cannot write to buffers
 *   older-addresses  it has VK_EXT_buffer_device_address, as Mesa 22.3 has, and takes protected queues
 *   loses-device     the device stops at a dispatch of 7 groups, and is lost when the program waits for it */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_for_instance;
static PFN_vkGetDeviceProcAddr next_for_device;
static PFN_vkGetPhysicalDeviceFeatures2 next_features;
static VkInstance instance;

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *with, VkInstance *made) {
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function) link = (void *)link->pNext;
    next_for_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_for_instance(NULL, "vkCreateInstance"))(info, with, made);
    instance = *made;
    next_features = (PFN_vkGetPhysicalDeviceFeatures2)next_for_instance(instance, "vkGetPhysicalDeviceFeatures2");
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *with, VkDevice *made) {
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function) link = (void *)link->pNext;
    next_for_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkDeviceCreateInfo given = *info;
    const char *kept[info->enabledExtensionCount + 1];
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    if (!strcmp(getenv("ODD_DRIVER"), "older-addresses")) {
        queue.flags = 0, given.pQueueCreateInfos = &queue;
        given.enabledExtensionCount = 0, given.ppEnabledExtensionNames = kept;
        for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
            if (strcmp(info->ppEnabledExtensionNames[i], "VK_EXT_buffer_device_address"))
                kept[given.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
        for (const VkBaseInStructure *item = info->pNext; item; item = item->pNext)
            if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES) puts("core addresses");
            else if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES_EXT)
                puts("older addresses");
    }
    return ((PFN_vkCreateDevice)next_for_instance(instance, "vkCreateDevice"))(physical, &given, with, made);
}

static void refuse(VkPhysicalDevice physical, const VkPhysicalDeviceExternalBufferInfo *info,
                   VkExternalBufferProperties *answer) {
    answer->externalMemoryProperties = (VkExternalMemoryProperties){0};
}

static void hide_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *found) {
    next_features(physical, found);
    found->features.vertexPipelineStoresAndAtomics = found->features.fragmentStoresAndAtomics = VK_FALSE;
}

#define NEXT(name) ((PFN_##name)next_for_device(device, #name))
static VkDevice device;
static int pipelines, is_stopped;

static VkResult create_pipelines(VkDevice on, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *with,
                                 VkPipeline *made) {
    if (++pipelines != 2)
        return NEXT(vkCreateComputePipelines)(on, cache, count, infos, with, made); /* 1 is spvmod's */
    *made = VK_NULL_HANDLE;
    return VK_ERROR_UNKNOWN;
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    VkEvent never;
    if (x == 7 &&
        !NEXT(vkCreateEvent)(device, &(VkEventCreateInfo){VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL, &never)) {
        NEXT(vkCmdWaitEvents)(commands, 1, &never, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                              NULL, 0, NULL, 0, NULL);
        is_stopped = 1;
    }
    NEXT(vkCmdDispatch)(commands, x, y, z);
}

static VkResult wait_idle(VkQueue queue) {
    if (!is_stopped) return NEXT(vkQueueWaitIdle)(queue);
    sleep(2); /* for the commands before the one that stops it */
    return VK_ERROR_DEVICE_LOST;
}

#define REPLACE(mode, called, by) \
    if (!strcmp(getenv("ODD_DRIVER"), mode) && strstr(name, called)) return (PFN_vkVoidFunction)by;

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice handle, const char *name) {
    device = handle;
    REPLACE("older-addresses", "vkGetBufferDeviceAddressEXT", NEXT(vkGetBufferDeviceAddress))
    REPLACE("refuses", "vkCreateComputePipelines", create_pipelines)
    REPLACE("loses-device", "vkQueueWaitIdle", wait_idle)
    if (!strcmp(name, "vkCmdDispatch")) REPLACE("loses-device", "vkCmdDispatch", dispatch)
    return next_for_device(handle, name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance handle, const char *name) {
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)create_instance;
    if (!strcmp(name, "vkCreateDevice")) return (PFN_vkVoidFunction)create_device;
    REPLACE("imports-nothing", "vkGetPhysicalDeviceExternalBufferProperties", refuse)
    REPLACE("lacks-features", "vkGetPhysicalDeviceFeatures2", hide_features)
    return next_for_instance ? next_for_instance(handle, name) : NULL;
}
