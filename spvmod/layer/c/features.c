/* Enabling what checked code may need, as far as the device has it. tools/generate_layer.py lists the features. Python
 * leaves a module unchanged if its checks need more. */

#include "layer.h"

static VkBool32 *member(void *holder, size_t offset) { return (VkBool32 *)((char *)holder + offset); }

/* The chain's struct of this type, writable. It is added if it is not there. */
static void *chained(Scratch *scratch, VkDeviceCreateInfo *info, VkStructureType type, size_t size) {
    VkBaseInStructure *holder = own_struct(scratch, &info->pNext, type);
    if (holder) return holder;
    holder = allocate(scratch, size);
    *holder = (VkBaseInStructure){type, info->pNext};
    info->pNext = holder;
    return holder;
}

/* Where to enable a feature. Vulkan forbids giving one in two places, so the program's choice of struct decides. */
static VkBool32 *switch_for(Scratch *scratch, VkDeviceCreateInfo *info, const Feature *feature) {
    if (!feature->type) {
        VkPhysicalDeviceFeatures2 *outer = OWN(scratch, info, PHYSICAL_DEVICE_FEATURES_2);
        if (outer) return member(&outer->features, feature->offset);
        VkPhysicalDeviceFeatures *core = allocate(scratch, sizeof *core);
        if (info->pEnabledFeatures) *core = *info->pEnabledFeatures;
        info->pEnabledFeatures = core;
        return member(core, feature->offset);
    }
    void *promoted = OWN(scratch, info, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (promoted) return member(promoted, feature->offset);
    return member(chained(scratch, info, feature->type, feature->size), feature->own_offset);
}

static bool is_enabled(const VkDeviceCreateInfo *info, const char *extension) {
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (!strcmp(info->ppEnabledExtensionNames[i], extension)) return true;
    return false;
}

static bool enable_extension(Scratch *scratch, Instance *instance, VkPhysicalDevice physical, VkDeviceCreateInfo *info,
                             const char *name) {
    if (is_enabled(info, name)) return true;
    uint32_t count = 0;
    instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *supported = allocate(scratch, count * sizeof *supported);
    instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, supported);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(supported[i].extensionName, name)) continue;
        const char **names = allocate(scratch, (info->enabledExtensionCount + 1) * sizeof *names);
        for (uint32_t j = 0; j < info->enabledExtensionCount; j++) names[j] = info->ppEnabledExtensionNames[j];
        names[info->enabledExtensionCount++] = name;
        info->ppEnabledExtensionNames = names;
        return true;
    }
    return false;
}

static void list(Enabled *enabled, const char *name) { strcat(strcat(enabled->text, name), " "); }

static void enable_clocks(Scratch *scratch, Instance *instance, VkPhysicalDevice physical, VkDeviceCreateInfo *info,
                          Enabled *enabled) {
    if (!enable_extension(scratch, instance, physical, info, "VK_KHR_shader_clock")) return;
    VkPhysicalDeviceShaderClockFeaturesKHR has = {TYPE(PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR)};
    VkPhysicalDeviceFeatures2 outer = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &has};
    instance->vkGetPhysicalDeviceFeatures2(physical, &outer);
    VkPhysicalDeviceShaderClockFeaturesKHR *clocks = chained(scratch, info, has.sType, sizeof has);
    if ((clocks->shaderSubgroupClock = has.shaderSubgroupClock)) list(enabled, "shaderSubgroupClock");
    if ((clocks->shaderDeviceClock = has.shaderDeviceClock)) list(enabled, "shaderDeviceClock");
}

/* On a software driver the device's memory is the host's, so Python can map it too, and read it after a crash. */
static bool can_share(Scratch *scratch, Instance *instance, VkPhysicalDevice physical, VkDeviceCreateInfo *info) {
    if (getenv("SPVMOD_LAYER_COPY")) return false;
    if (!enable_extension(scratch, instance, physical, info, "VK_EXT_external_memory_host")) return false;
    VkPhysicalDeviceExternalBufferInfo buffer = {TYPE(PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO), .usage = BLOCK_USAGE,
                                                 .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT};
    VkExternalBufferProperties found = {TYPE(EXTERNAL_BUFFER_PROPERTIES)};
    instance->vkGetPhysicalDeviceExternalBufferProperties(physical, &buffer, &found);
    return found.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
}

/* Why Vulkan does not let shaders on this device write to a buffer of the layer's, or NULL. */
static const char *obstacle(const VkDeviceCreateInfo *info, bool has_addresses) {
    const VkDeviceGroupDeviceCreateInfo *group = FIND(info, DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1) return "it is a group of several GPUs";
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        if (info->pQueueCreateInfos[i].flags & VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT) return "it has a protected queue";
    return has_addresses ? NULL : "it lacks Vulkan 1.2 or bufferDeviceAddress";
}

Enabled enable_features(Scratch *scratch, Instance *instance, VkPhysicalDevice physical, VkDeviceCreateInfo *info) {
    Enabled enabled = {.text = allocate(scratch, 4096 + VK_MAX_EXTENSION_NAME_SIZE * info->enabledExtensionCount)};
    VkPhysicalDeviceVulkan11Properties older = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)};
    VkPhysicalDeviceVulkan12Properties has = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES), .pNext = &older};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &has};
    VkPhysicalDeviceVulkan12Features promoted = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)};
    VkPhysicalDeviceFeatures2 core = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &promoted};
    instance->vkGetPhysicalDeviceProperties(physical, &all.properties);
    if (all.properties.apiVersion >= VK_API_VERSION_1_2) {
        instance->vkGetPhysicalDeviceProperties2(physical, &all);
        instance->vkGetPhysicalDeviceFeatures2(physical, &core);
    }
    enabled.push_size = all.properties.limits.maxPushConstantsSize;
    const VkPhysicalDeviceFeatures2 *outer = FIND(info, PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *asked_for = outer ? &outer->features : info->pEnabledFeatures;
    enabled.facts = (DeviceMadeMessage){
        .is_robust = asked_for && asked_for->robustBufferAccess,
        .push_offset = (enabled.push_size < 264 ? enabled.push_size : 264) - 8,
        .shared_memory = all.properties.limits.maxComputeSharedMemorySize, .subgroup_size = older.subgroupSize,
        .subgroup_stages = older.subgroupSupportedStages, .subgroup_operations = older.subgroupSupportedOperations};
    strcat(strcat(strcat(strcpy(enabled.text, all.properties.deviceName), "\n"), has.driverInfo), "\n");
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) list(&enabled, info->ppEnabledExtensionNames[i]);
#define LIST(name) if (has.name) list(&enabled, #name);
    LIST(shaderSignedZeroInfNanPreserveFloat16) LIST(shaderSignedZeroInfNanPreserveFloat32)
    LIST(shaderSignedZeroInfNanPreserveFloat64)
    const char *reason = obstacle(info, promoted.bufferDeviceAddress);
    if (reason) {
        strcat(strcat(enabled.text, "\n"), reason);
        return enabled;
    }
    /* The older extension for addresses excludes the core's feature, and has a struct of its own. */
    bool has_older = is_enabled(info, "VK_EXT_buffer_device_address");
    for (const Feature *feature = wanted_features; feature->name; feature++) {
        if (!*member(feature->type ? (void *)&promoted : &core.features, feature->offset)) continue;
        if (has_older && !strcmp(feature->name, "bufferDeviceAddress")) {
            VkPhysicalDeviceBufferDeviceAddressFeaturesEXT *addresses = chained(
                scratch, info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES_EXT, sizeof *addresses);
            addresses->bufferDeviceAddress = VK_TRUE;
        } else {
            *switch_for(scratch, info, feature) = VK_TRUE;
        }
        list(&enabled, feature->name);
    }
    enable_clocks(scratch, instance, physical, info, &enabled);
    strcat(enabled.text, "\n");
    enabled.has_addresses = true;
    enabled.allocate_flags = has_older ? 0 : VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    enabled.can_share =
        all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && can_share(scratch, instance, physical, info);
    return enabled;
}
