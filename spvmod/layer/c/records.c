/* A device's records: one buffer whose memory the parent maps too, so that they outlive a crash of the program.
 * Where the driver cannot import that memory, a thread copies the records there instead. */

#include "layer.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* As atexit, with an argument. __cxa_finalize runs an owner's handlers early. Every Linux libc has both. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);

static const uint32_t usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
static const uint32_t kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

/* A driver can have the extension for importing memory, and yet import none for a buffer. */
static bool is_importable(Instance *instance, VkPhysicalDevice physical) {
    VkPhysicalDeviceExternalBufferInfo buffer = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, NULL, 0, usage, kind};
    VkExternalBufferProperties found = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    instance->vkGetPhysicalDeviceExternalBufferProperties(physical, &buffer, &found);
    return found.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
}

static bool create_buffer(Device *device, const VkPhysicalDeviceMemoryProperties *memory, bool imports) {
    Records *records = &device->records;
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, kind};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = records->size, .usage = usage};
    if (imports) info.pNext = &external;
    if (device->vkCreateBuffer(device->handle, &info, NULL, &records->buffer)) return false;

    VkMemoryRequirements needs;
    device->vkGetBufferMemoryRequirements(device->handle, records->buffer, &needs);
    if (imports) {
        VkMemoryHostPointerPropertiesEXT host = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
        device->vkGetMemoryHostPointerPropertiesEXT(device->handle, kind, records->shared, &host);
        needs.memoryTypeBits &= needs.size == records->size ? host.memoryTypeBits : 0;
    }
    VkImportMemoryHostPointerInfoEXT import = {
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, kind, records->shared};
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, imports ? &import : NULL,
                                       VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, UINT32_MAX};
    /* The first coherent type will do, but the host reads a cached one much faster. */
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags properties = memory->memoryTypes[i].propertyFlags;
        if (!(needs.memoryTypeBits >> i & 1) || !(properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) continue;
        bool is_cached = properties & VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
        if (is_cached || allocation.memoryTypeIndex == UINT32_MAX) allocation.memoryTypeIndex = i;
        if (is_cached) break;
    }
    void *words = records->shared;
    if (allocation.memoryTypeIndex == UINT32_MAX ||
        device->vkAllocateMemory(device->handle, &allocation, NULL, &records->memory) ||
        device->vkBindBufferMemory(device->handle, records->buffer, records->memory, 0) ||
        (!imports && device->vkMapMemory(device->handle, records->memory, 0, records->size, 0, &words)))
        return false;
    records->words = imports ? words : memset(words, 0, records->size);
    VkBufferDeviceAddressInfo address = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, records->buffer};
    records->address = device->vkGetBufferDeviceAddress(device->handle, &address);
    return true;
}

static void destroy_buffer(Device *device) {
    Records *records = &device->records;
    device->vkDestroyBuffer(device->handle, records->buffer, NULL);
    device->vkFreeMemory(device->handle, records->memory, NULL);
    records->buffer = records->memory = 0;
}

/* The thread that copies. It takes none of the program's signals. */
static void *keep_copying(void *argument) {
    Device *device = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    for (bool goes_on = true; goes_on;) {
        usleep(100 * 1000);
        pthread_mutex_lock(&device->lock);
        goes_on = device->records.copying_process;
        memcpy(device->records.shared, device->records.words, device->records.used);
        pthread_mutex_unlock(&device->lock);
    }
    return NULL;
}

static void make_last_copy(void *argument) {
    Device *device = argument;
    if (device->records.copying_process != getpid()) return; /* A forked child has no such thread. */
    device->records.copying_process = 0;
    pthread_join(device->records.copier, NULL);
    TELL(device, NULL, .kind = LAST_COPY);
}

/* On a software driver, the device address is this mapping's. Checked code has it built in, so the driver's disk cache
 * only helps if it is the same in every run. The kernel picks another place if the one asked for is taken. */
static uint32_t *map_shared(int file, size_t size) {
    static uintptr_t mappings;
    uintptr_t place = ((uintptr_t)0x2000 + __atomic_fetch_add(&mappings, 1, __ATOMIC_RELAXED) % 0x1000) << 32;
    if (ftruncate(file, size)) return NULL;
    void *words = mmap((void *)place, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return words == MAP_FAILED ? NULL : words;
}

void open_records(Device *device, Instance *instance, VkPhysicalDevice physical, const Enabled *enabled) {
    Records *records = &device->records;
    VkPhysicalDeviceMemoryProperties memory;
    instance->vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    int file = syscall(SYS_memfd_create, "spvmod-records", 1 /* MFD_CLOEXEC, which an old libc does not define */);
    const char *setting = getenv("SPVMOD_LAYER_BYTES");
    records->size = setting ? strtoull(setting, NULL, 10) : 0;
    records->shared = enabled->has_addresses ? map_shared(file, records->size) : NULL;
    bool imports = enabled->can_import && is_importable(instance, physical);
    if (records->shared && !(imports && create_buffer(device, &memory, true))) {
        destroy_buffer(device);
        create_buffer(device, &memory, false);
    }
    bool is_copy = records->words && records->words != records->shared;
    Request request = {.kind = DEVICE, .handle = records->address, .detail = is_copy, .size = strlen(enabled->text)};
    tell_with_file(device, request, enabled->text, records->words ? file : -1);
    if (file >= 0) close(file);
    publish_addresses(device);
    records->copying_process = getpid();
    if (is_copy && !pthread_create(&records->copier, NULL, keep_copying, device))
        __cxa_atexit(make_last_copy, device, device); /* Many programs never destroy their device. */
}

void close_records(Device *device) {
    __cxa_finalize(device);
    TELL(device, NULL, .kind = CLOSED);
    destroy_buffer(device);
    if (device->records.shared) munmap(device->records.shared, device->records.size);
}
