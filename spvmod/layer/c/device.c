/* Setting a device up for checked shaders, and taking that down again. */

#include "layer.h"

enum { LEAST_BYTES = 8 << 20 };

/* Python gives the bytes that it would like, and how many times as large the device's own memory has to be. */
static size_t records_size(const Device *device) {
    char *rest = getenv("SPVMOD_LAYER_BYTES");
    size_t size = rest ? strtoull(rest, &rest, 10) : 0, factor = rest ? strtoull(rest, NULL, 10) : 0, largest = 0;
    for (const VkMemoryHeap *heap = device->memory.memoryHeaps;
         heap < device->memory.memoryHeaps + device->memory.memoryHeapCount; heap++)
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT && heap->size > largest) largest = heap->size;
    size_t file = largest_file(); /* lavapipe keeps its memory in a file, and SIGXFSZ would end the program. */
    while (factor && size > LEAST_BYTES && (size * factor > largest || size > file / 2)) size /= 2;
    return size < LEAST_BYTES ? LEAST_BYTES : size;
}

/* Both lie in one file where Python can map it. Otherwise the records get less room if the device has less to give. */
static bool create_records(Device *device, size_t size, bool can_share) {
    const size_t marks = 4 * MARKS;
    char *shared = can_share ? map_shared(size + marks, &device->shared_file) : NULL;
    if (shared && create_block(device, &device->records, size, false, shared) &&
        create_block(device, &device->marks, marks, true, shared + size)) {
        device->shared = shared;
        return true;
    }
    destroy_block(device, &device->records);
    if (shared) unmap_shared(shared, size + marks, device->shared_file);
    while (!create_block(device, &device->records, size, false, NULL))
        if ((size /= 2) < LEAST_BYTES) return false;
    if (create_block(device, &device->marks, marks, true, NULL)) memset(device->marks.words, 0, marks);
    return true;
}

static void create_jobs(Device *device, const void *code, size_t size) {
    VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &device->push_range};
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code};
    VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    if (device->vkCreatePipelineLayout(device->handle, &layout, NULL, &info.layout) ||
        device->vkCreateShaderModule(device->handle, &module, NULL, &info.stage.module) ||
        device->vkCreateComputePipelines(device->handle, 0, 1, &info, NULL, &device->jobs))
        give_up("memory for its own pipeline");
    device->vkDestroyShaderModule(device->handle, info.stage.module, NULL);
    device->layout = info.layout;
}

/* Returns a queue that can run shaders, or NULL. */
static const VkDeviceQueueCreateInfo *note_families(Device *device, Instance *instance, VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info) {
    uint32_t count = 0;
    instance->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    device->families = allocate(&device->lasting, count * sizeof *device->families);
    instance->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, device->families);
    device->used_families = allocate(&device->lasting, count * sizeof *device->used_families);
    const VkDeviceQueueCreateInfo *found = NULL;
    for (uint32_t family = 0; family < count; family++) {
        for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
            if (info->pQueueCreateInfos[i].queueFamilyIndex != family) continue;
            if (device->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) found = &info->pQueueCreateInfos[i];
            device->used_families[device->used_family_count++] = family;
            break;
        }
    }
    return found;
}

void open_device(Device *device, Instance *instance, VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                 Enabled *enabled) {
    const VkDeviceQueueCreateInfo *queue = note_families(device, instance, physical, info);
    instance->vkGetPhysicalDeviceMemoryProperties(physical, &device->memory);
    device->lock = new_lock();
    device->channel.connection = connect_to_python();
    device->allocate_flags = enabled->allocate_flags;
    device->push_range = (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, enabled->push_size};
    device->push_offset = enabled->facts.push_offset;
    if (enabled->has_addresses && !queue) strcat(enabled->text, "it has no queue for compute shaders");
    else if (enabled->has_addresses && !create_records(device, records_size(device), enabled->can_share))
        strcat(enabled->text, "its memory is full");
    DeviceMadeMessage facts = enabled->facts;
    facts.address = device->records.address;
    facts.size = device->records.size;
    facts.shared_file = device->shared ? device->shared_file : 0;
    emit(&device->channel.events, KIND_DeviceMade, &facts, sizeof facts, enabled->text, strlen(enabled->text));
    const Message *orders = ask(&device->channel, &device->lasting);
    const SetupMessage *setup = AS(Setup, orders);
    if (setup) device->setup = *setup;
    if (setup && orders->size) {
        create_jobs(device, setup + 1, orders->size);
        device->reset = next_message(orders);
        submit_reset(device, queue);
        device->free_cells = allocate(&device->lasting, CELLS * sizeof *device->free_cells);
        for (uint32_t cell = CELLS - 1; cell; cell--) device->free_cells[device->free_cell_count++] = cell;
    }
    start_delivering(device);
}

void close_device(Device *device) {
    stop_ticker(device->ticker);
    free_held_memory(device);
    close_file(device->channel.connection);
    free(device->channel.events.bytes);
    map_clear(&device->queues, dispose_queue);
    map_clear(&device->recordings, dispose_recording);
    map_clear(&device->templates, free);
    map_clear(&device->pools, NULL);
    map_clear(&device->addressed, NULL);
    map_clear(&device->keep_constants, NULL);
    map_clear(&device->variants, NULL);
    device->vkDestroyPipeline(device->handle, device->jobs, NULL);
    device->vkDestroyPipelineLayout(device->handle, device->layout, NULL);
    size_t size = device->records.size + device->marks.size;
    destroy_block(device, &device->records);
    destroy_block(device, &device->marks);
    if (device->shared) unmap_shared(device->shared, size, device->shared_file);
    release(&device->lasting);
    free(device->lock);
}
