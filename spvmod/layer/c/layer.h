/* The Vulkan layer behind `spvmod exec`. It knows no SPIR-V: it sends each module to the parent process, and gives
 * the driver what comes back. Checked code finds its records by device address, so no layout of the program changes.
 *
 * It links libc alone, because the loader silently skips a layer whose libraries clash with the program's. It never
 * writes to the program's structs, which may be in read-only memory. */

#pragma once
#define _GNU_SOURCE

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../generated/vulkan.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* The functions that the layer intercepts. The hook for vkName is on_vkName. */
#define INSTANCE_HOOKS(X) X(vkDestroyInstance) X(vkGetPhysicalDeviceProperties2)
#define DEVICE_HOOKS(X) \
    X(vkDestroyDevice) X(vkBeginCommandBuffer) X(vkCmdBeginRendering) X(vkEndCommandBuffer) \
    X(vkCreateBuffer) X(vkBindBufferMemory) X(vkBindBufferMemory2) X(vkGetBufferDeviceAddress) X(vkDestroyBuffer) \
    X(vkFreeMemory) X(vkCreateShaderModule) X(vkCreateShadersEXT) X(vkGetShaderBinaryDataEXT) X(vkGetPipelineKeyKHR) \
    X(vkCreateComputePipelines) X(vkCreateGraphicsPipelines) X(vkCreateRayTracingPipelinesKHR) \
    X(vkCreateRayTracingPipelinesNV) X(vkCreateDescriptorSetLayout) X(vkCreatePipelineLayout) \
    X(vkSetDebugUtilsObjectNameEXT)

/* The functions that it calls in the next layer or the driver. */
#define INSTANCE_CALLS(X) INSTANCE_HOOKS(X) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceExternalBufferProperties) X(vkEnumerateDeviceExtensionProperties)
#define DEVICE_CALLS(X) \
    DEVICE_HOOKS(X) X(vkGetBufferMemoryRequirements) X(vkGetMemoryHostPointerPropertiesEXT) X(vkAllocateMemory) \
    X(vkMapMemory) X(vkCmdPipelineBarrier)

#define DECLARE_HOOK(name) __typeof__(*(PFN_##name)NULL) on_##name;
#define DECLARE_CALL(name) PFN_##name name;
INSTANCE_HOOKS(DECLARE_HOOK)
DEVICE_HOOKS(DECLARE_HOOK)

/* An entry of the registry. The key is the loader's dispatch table, which an object shares with its children. */
typedef struct Entry {
    struct Entry *next;
    void *key;
} Entry;

typedef struct {
    Entry entry;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    INSTANCE_CALLS(DECLARE_CALL)
} Instance;

/* The memory that checked shaders record into. */
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    size_t size, used;
    uint32_t *words;  /* What the device sees. */
    uint32_t *shared; /* What the parent sees: the same words, or a copy if the driver cannot import them. */
    pthread_t copier;
    _Atomic pid_t copying_process; /* 0 tells the copier to end. */
} Records;

typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address; /* 0 until the program asks for it. */
    VkDeviceSize size;
} Buffer;

typedef struct {
    Entry entry;
    VkDevice handle;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
    DEVICE_CALLS(DECLARE_CALL)
    uint64_t token; /* The parent's random name for this device, or 0 if there was no parent. */
    pthread_mutex_t lock; /* Guards all that follows. */
    Records records;
    uint32_t table_offset, table_capacity;
    Buffer *buffers; /* In order of address. */
    VkCommandBuffer *continuing; /* Those being recorded that continue a render pass. */
    size_t buffer_count, continuing_count;
    _Atomic bool suspends_rendering;
} Device;

void *owner_of(const void *handle); /* The Instance or Device that a dispatchable handle belongs to. */

/* structs.c: memory that lasts for one call, and pNext chains. */
typedef struct Scratch {
    struct Scratch *next;
} Scratch;
void *resize(void *memory, size_t size);
void *allocate(Scratch *scratch, size_t size);
void *duplicate(Scratch *scratch, const void *source, size_t size);
void release(Scratch *scratch);
const void *find_struct(const void *chain, VkStructureType type);
void *own_struct(Scratch *scratch, const void **chain, VkStructureType type);

/* features.c, records.c and addresses.c */
typedef struct {
    bool has_addresses, can_import;
    char text[2048]; /* The device's name on one line, and then its features and properties. */
} Enabled;
Enabled enable_features(Scratch *scratch, Instance *instance, VkPhysicalDevice physical, VkDeviceCreateInfo *info);
void open_records(Device *device, Instance *instance, VkPhysicalDevice physical, const Enabled *enabled);
void close_records(Device *device);
void publish_addresses(Device *device);

/* parent.c. protocol.py describes the messages. */
enum { DEVICE, MODULE, SHADER_MODULE, SHADER_OBJECT, SET_LAYOUT, PIPELINE_LAYOUT, PIPELINE, NAME, REFUSED, TABLE_FULL,
       LAST_COPY, CLOSED };
typedef struct {
    uint64_t kind, token, handle, detail, size;
} Request;
uint64_t exchange_code(Device *device, Scratch *scratch, const void **code, size_t *size);
void tell_with_file(Device *device, Request request, const void *payload, int file);
#define TELL(device, payload, ...) tell_with_file(device, (Request){__VA_ARGS__}, payload, -1)
