/* Joining the loader's chain: instances, devices, and the look-up of functions. */

#include "layer.h"

/* This layer's link. The loader expects each layer to advance it for the next. */
static LoaderLink *take_link(const void *chain, VkStructureType type) {
    LoaderInfo *info = (LoaderInfo *)find_struct(chain, type);
    while (info->function) info = (LoaderInfo *)find_struct(info->pNext, type);
    LoaderLink *link = info->link;
    info->link = link->next;
    return link;
}

/* A function that was promoted to the core may be there only under its extension's name. */
#define LOAD(owner, look_up, name) \
    owner->name = (PFN_##name)owner->look_up(owner->handle, #name); \
    if (!owner->name) owner->name = (PFN_##name)owner->look_up(owner->handle, #name "KHR"); \
    if (!owner->name) owner->name = (PFN_##name)owner->look_up(owner->handle, #name "EXT"); \
    if (!owner->name) owner->name = (PFN_##name)owner->look_up(owner->handle, #name "AMD");
#define LOAD_FOR_INSTANCE(name) LOAD(instance, vkGetInstanceProcAddr, name)
#define LOAD_FOR_DEVICE(name) LOAD(device, vkGetDeviceProcAddr, name)

/* An older program is raised to Vulkan 1.2, whose core has device addresses. All that it relies on stays valid. */
static VkResult on_vkCreateInstance(const VkInstanceCreateInfo *original, const VkAllocationCallbacks *allocator,
                                    VkInstance *handle) {
    LoaderLink *link = take_link(original->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    VkInstanceCreateInfo info = *original;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (info.pApplicationInfo) application = *info.pApplicationInfo;
    if (application.apiVersion < VK_API_VERSION_1_2) application.apiVersion = VK_API_VERSION_1_2;
    info.pApplicationInfo = &application;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)link->vkGetInstanceProcAddr(NULL, "vkCreateInstance");
    VkResult result = create(&info, allocator, handle);
    if (result != VK_SUCCESS) return result;
    Instance *instance = resize(NULL, sizeof *instance);
    *instance = (Instance){.handle = *handle, .vkGetInstanceProcAddr = link->vkGetInstanceProcAddr};
    INSTANCE_CALLS(LOAD_FOR_INSTANCE)
    swap_owner(*handle, instance);
    return result;
}

HOOK(vkDestroyInstance) {
    if (!instance) return;
    Instance *owner = swap_owner(instance, NULL);
    NEXT(owner, vkDestroyInstance);
    free(owner);
}

/* The program sees other UUIDs than in a plain run, so it does not mix what it saves in the two. */
HOOK(vkGetPhysicalDeviceProperties2) {
    NEXT((Instance *)owner_of(physicalDevice), vkGetPhysicalDeviceProperties2);
    VkPhysicalDeviceShaderObjectPropertiesEXT *binaries =
        (void *)FIND(pProperties, PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT);
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT *identifiers =
        (void *)FIND(pProperties, PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT);
    if (binaries) binaries->shaderBinaryUUID[0] ^= 0xFF;
    if (identifiers) identifiers->shaderModuleIdentifierAlgorithmUUID[0] ^= 0xFF;
}

static void add_device(VkDevice handle, const LoaderLink *link, Instance *instance, VkPhysicalDevice physical,
                       const VkDeviceCreateInfo *original, Enabled *enabled) {
    Device *device = resize(NULL, sizeof *device);
    *device = (Device){.handle = handle, .vkGetDeviceProcAddr = link->vkGetDeviceProcAddr};
    DEVICE_CALLS(LOAD_FOR_DEVICE)
    if (!device->vkCmdEndRendering2KHR)
        device->vkCmdEndRendering2KHR =
            (PFN_vkCmdEndRendering2KHR)device->vkGetDeviceProcAddr(handle, "vkCmdEndRendering2EXT");
    /* With the older extension for addresses, only its own function may be called. */
    if (enabled->has_addresses && !enabled->allocate_flags)
        device->vkGetBufferDeviceAddress =
            (PFN_vkGetBufferDeviceAddress)device->vkGetDeviceProcAddr(handle, "vkGetBufferDeviceAddressEXT");
    open_device(device, instance, physical, original, enabled);
    swap_owner(handle, device);
}

static VkResult on_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *original,
                                  const VkAllocationCallbacks *allocator, VkDevice *handle) {
    Instance *instance = owner_of(physical);
    LoaderLink *link = take_link(original->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    Scratch scratch = {0};
    VkDeviceCreateInfo info = *original;
    Enabled enabled = enable_features(&scratch, instance, physical, &info);
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->vkGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    VkResult result = create(physical, &info, allocator, handle);
    if (result == VK_SUCCESS) add_device(*handle, link, instance, physical, original, &enabled);
    release(&scratch);
    return result;
}

HOOK(vkDestroyDevice) {
    if (!device) return;
    Device *owner = swap_owner(device, NULL);
    close_device(owner);
    NEXT(owner, vkDestroyDevice);
    free(owner);
}

static PFN_vkVoidFunction on_vkGetDeviceProcAddr(VkDevice handle, const char *name);

/* Our hook for a function that the next layer has, under the core's name or an extension's. */
static PFN_vkVoidFunction hooked(const char *name, PFN_vkVoidFunction next) {
#define ROW(name) {#name, (PFN_vkVoidFunction)on_##name},
    static const struct { const char *name; PFN_vkVoidFunction function; } hooks[] = {
        HOOKS(ROW) ROW(vkGetDeviceProcAddr) {"vkCmdEndRendering2", (PFN_vkVoidFunction)on_vkCmdEndRendering2KHR}};
    for (size_t i = 0; next && i < LENGTH(hooks); i++) {
        size_t length = strlen(hooks[i].name);
        if (strncmp(name, hooks[i].name, length)) continue;
        const char *suffix = name + length;
        if (!*suffix || !strcmp(suffix, "KHR") || !strcmp(suffix, "EXT") || !strcmp(suffix, "AMD"))
            return hooks[i].function;
    }
    return next;
}

static PFN_vkVoidFunction on_vkGetDeviceProcAddr(VkDevice handle, const char *name) {
    return hooked(name, ((Device *)owner_of(handle))->vkGetDeviceProcAddr(handle, name));
}

static PFN_vkVoidFunction on_vkGetInstanceProcAddr(VkInstance handle, const char *name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)on_vkGetInstanceProcAddr;
    if (!strcmp(name, "vkCreateInstance")) return (PFN_vkVoidFunction)on_vkCreateInstance;
    if (!strcmp(name, "vkCreateDevice")) return (PFN_vkVoidFunction)on_vkCreateDevice;
    Instance *instance = handle ? owner_of(handle) : NULL;
    return instance ? hooked(name, instance->vkGetInstanceProcAddr(handle, name)) : NULL;
}

__attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(LoaderInterface *interface) {
    interface->version = 2;
    interface->vkGetInstanceProcAddr = on_vkGetInstanceProcAddr;
    interface->vkGetDeviceProcAddr = on_vkGetDeviceProcAddr;
    interface->get_physical_device_function = NULL;
    return VK_SUCCESS;
}
