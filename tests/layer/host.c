/* A Vulkan program for what wgpu cannot reach. Its arguments are steps, each VERB or VERB=VALUE; see `step`.
 *
 * Shaders get a buffer of 16 words at binding 0, and the push constants {uint index; pointer}. A file's name gives its
 * stage. As real programs do, it polls its fence, and destroys nothing unless a step says so. */

#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define EXTENSION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))
#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        VkResult result = (call);                                                                                      \
        if (result) exit(printf("%s gave %d\n", #call, result) > 0 ? 3 : 4);                                           \
    } while (0)

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *words;
    VkDeviceAddress address;
} Buffer;

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static VkPipelineCache cache;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;
static VkDescriptorPool descriptor_pool;
static VkDescriptorSet set;
static VkPipeline pipeline;
static VkPipelineBindPoint bind_point;
static VkShaderEXT object;
static VkShaderStageFlags stages_used;
static Buffer data, pointee, ray_table;
static struct {
    uint32_t index;
    VkDeviceAddress pointer;
} push;
static const VkPushConstantRange push_range = {VK_SHADER_STAGE_ALL, 0, sizeof push};

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    void *bytes = malloc(1 << 20);
    *size = fread(bytes, 1, 1 << 20, file);
    fclose(file);
    return bytes;
}

static Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
    Buffer made = {0};
    bool has_address = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    CHECK(vkCreateBuffer(device, &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = size, .usage = usage}, NULL,
                         &made.buffer));
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = has_address ? &flags : NULL,
                                 .allocationSize = 4096};
    CHECK(vkAllocateMemory(device, &info, NULL, &made.memory));
    CHECK(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    CHECK(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, (void **)&made.words));
    for (uint32_t i = 0; i < 1024; i++) made.words[i] = 100 + i;
    if (has_address)
        made.address = vkGetBufferDeviceAddress(
            device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = made.buffer});
    return made;
}

static void free_buffer(Buffer *buffer) {
    vkDestroyBuffer(device, buffer->buffer, NULL);
    vkFreeMemory(device, buffer->memory, NULL);
    *buffer = (Buffer){0};
}

static void make_layouts(uint32_t count) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count, VK_SHADER_STAGE_ALL, NULL};
    CHECK(vkCreateDescriptorSetLayout(device,
                                      &(VkDescriptorSetLayoutCreateInfo){TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                                         .bindingCount = 1, .pBindings = &binding},
                                      NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device,
                                 &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                                               .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                                               .pPushConstantRanges = &push_range},
                                 NULL, &layout));
    CHECK(vkAllocateDescriptorSets(device,
                                   &(VkDescriptorSetAllocateInfo){TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                                                  .descriptorPool = descriptor_pool,
                                                                  .descriptorSetCount = 1, .pSetLayouts = &set_layout},
                                   &set));
    for (uint32_t i = 0; i < count; i++) {
        VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                      .dstSet = set,
                                      .dstArrayElement = i,
                                      .descriptorCount = 1,
                                      .descriptorType = binding.descriptorType,
                                      .pBufferInfo = &(VkDescriptorBufferInfo){data.buffer, 0, 64}};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
}

/* All of these are in read-only memory, so a layer that wrote to one would crash. */
static const VkPhysicalDeviceFeatures core = {.geometryShader = VK_TRUE};
static const VkPhysicalDeviceBufferDeviceAddressFeatures no_addresses = {
    TYPE(PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES)};
static const VkPhysicalDeviceMultiviewFeatures multiview = {TYPE(PHYSICAL_DEVICE_MULTIVIEW_FEATURES),
                                                            (void *)&no_addresses};
static const VkPhysicalDeviceFeatures2 separate = {TYPE(PHYSICAL_DEVICE_FEATURES_2), (void *)&multiview};
static const VkPhysicalDeviceFeatures2 all_core = {TYPE(PHYSICAL_DEVICE_FEATURES_2),
                                                   .features = {.geometryShader = VK_TRUE,
                                                                .tessellationShader = VK_TRUE,
                                                                .shaderStorageBufferArrayDynamicIndexing = VK_TRUE}};
static const VkPhysicalDeviceShaderObjectFeaturesEXT objects = {TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT),
                                                                (void *)&all_core, VK_TRUE};
static const VkPhysicalDeviceMeshShaderFeaturesEXT meshes = {TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT),
                                                             (void *)&objects, VK_TRUE, VK_TRUE};
static const VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = {
    TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR), (void *)&meshes, VK_TRUE};
static const VkPhysicalDeviceVulkan12Features vulkan12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), (void *)&rays,
                                                          .bufferDeviceAddress = VK_TRUE,
                                                          .runtimeDescriptorArray = VK_TRUE};
static const VkPhysicalDeviceVulkan13Features vulkan13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), (void *)&vulkan12,
                                                          .dynamicRendering = VK_TRUE, .maintenance4 = VK_TRUE};
static const VkPhysicalDeviceMaintenance5Features everything = {TYPE(PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES),
                                                                (void *)&vulkan13, VK_TRUE};
static const char *const extensions[] = {
    "VK_KHR_maintenance5",         "VK_EXT_shader_object",          "VK_EXT_mesh_shader",
    "VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"};

/* A struct from a later Vulkan, at the very end of the memory that can be read. */
static const void *unknown_struct(const void *next) {
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VkBaseInStructure *item = (VkBaseInStructure *)(pages + 4096 - 24);
    *item = (VkBaseInStructure){1000999000, next};
    mprotect(pages, 4096, PROT_READ);
    mprotect(pages + 4096, 4096, PROT_NONE);
    return item;
}

/* `kind` is bare or 1.0 (Vulkan 1.0 without and with features), 1.1, unknown, older-addresses,
 * protected, or empty for everything. */
static void make_device(const char *kind) {
    uint32_t one = 1;
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = !strcmp(kind, "1.0") ? VK_API_VERSION_1_0
                                                                           : *kind              ? VK_API_VERSION_1_1
                                                                                                : VK_API_VERSION_1_3};
    const char *debug_utils = "VK_EXT_debug_utils";
    CHECK(vkCreateInstance(&(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO),
                                                   .pApplicationInfo = strcmp(kind, "bare") ? &application : NULL,
                                                   .enabledExtensionCount = !*kind,
                                                   .ppEnabledExtensionNames = &debug_utils},
                           NULL, &instance));
    vkEnumeratePhysicalDevices(instance, &one, &physical);
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){
                                   TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}}};
    if (!strcmp(kind, "1.0")) info.pEnabledFeatures = &core;
    if (!strcmp(kind, "1.1")) info.pNext = &separate;
    if (!strcmp(kind, "unknown")) info.pNext = unknown_struct(&separate);
    const char *older = "VK_EXT_buffer_device_address";
    if (!strcmp(kind, "older-addresses")) info.enabledExtensionCount = 1, info.ppEnabledExtensionNames = &older;
    if (!strcmp(kind, "protected"))
        ((VkDeviceQueueCreateInfo *)info.pQueueCreateInfos)->flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT;
    if (!*kind) info.pNext = &everything, info.enabledExtensionCount = 6, info.ppEnabledExtensionNames = extensions;
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    CHECK(vkCreatePipelineCache(device, &(VkPipelineCacheCreateInfo){TYPE(PIPELINE_CACHE_CREATE_INFO)}, NULL, &cache));
    CHECK(vkCreateDescriptorPool(
        device,
        &(VkDescriptorPoolCreateInfo){TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 8, .poolSizeCount = 1,
                                      .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 64}},
        NULL, &descriptor_pool));
    data = make_buffer(64, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    make_layouts(1);
    pipeline = VK_NULL_HANDLE, object = VK_NULL_HANDLE;
}

static void destroy_device(void) {
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineCache(device, cache, NULL);
    vkDestroyDescriptorPool(device, descriptor_pool, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    free_buffer(&data);
    free_buffer(&pointee);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

static VkShaderStageFlagBits stage_of(const char *path) {
    const char *suffixes[] = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".task", ".mesh", ".rgen"};
    for (int bit = 0; bit < 9; bit++)
        if (strstr(path, suffixes[bit])) return 1 << bit;
    exit(2);
}

/* One pipeline from files that commas separate. */
static VkPipeline make_pipeline(char *paths, bool is_inline) {
    VkShaderModuleCreateInfo codes[5];
    VkPipelineShaderStageCreateInfo stages[5];
    VkShaderStageFlags flags = 0;
    uint32_t count = 0;
    for (char *path; (path = strsep(&paths, ",")); count++) {
        codes[count] = (VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO)};
        codes[count].pCode = read_file(path, &codes[count].codeSize);
        stages[count] =
            (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), is_inline ? &codes[count] : NULL,
                                              .stage = stage_of(path), .pName = "main"};
        flags |= stages[count].stage;
        if (!is_inline) CHECK(vkCreateShaderModule(device, &codes[count], NULL, &stages[count].module));
    }
    VkPipeline made;
    if (flags == VK_SHADER_STAGE_COMPUTE_BIT) {
        CHECK(vkCreateComputePipelines(
            device, cache, 1,
            &(VkComputePipelineCreateInfo){TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stages[0], .layout = layout},
            NULL, &made));
    } else if (flags == VK_SHADER_STAGE_RAYGEN_BIT_KHR) {
        VkDeferredOperationKHR deferred;
        CHECK(EXTENSION(vkCreateDeferredOperationKHR)(device, NULL, &deferred));
        VkRayTracingShaderGroupCreateInfoKHR group = {TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR),
                                                      .closestHitShader = ~0u, .anyHitShader = ~0u,
                                                      .intersectionShader = ~0u};
        VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                                  .stageCount = 1,
                                                  .pStages = stages,
                                                  .groupCount = 1,
                                                  .pGroups = &group,
                                                  .layout = layout};
        CHECK(EXTENSION(vkCreateRayTracingPipelinesKHR)(device, deferred, cache, 1, &info, NULL, &made) -
              VK_OPERATION_NOT_DEFERRED_KHR);
        ray_table =
            make_buffer(64, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
        CHECK(EXTENSION(vkGetRayTracingShaderGroupHandlesKHR)(device, made, 0, 1, 32, ray_table.words));
    } else {
        VkPrimitiveTopology topology = flags & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT
                                           ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                           : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        VkGraphicsPipelineCreateInfo info = {
            TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
            .stageCount = count,
            .pStages = stages,
            .layout = layout,
            .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
            .pInputAssemblyState =
                &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                                                          .topology = topology},
            .pTessellationState =
                &(VkPipelineTessellationStateCreateInfo){TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                         .patchControlPoints = 3},
            .pRasterizationState =
                &(VkPipelineRasterizationStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                          .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1},
            .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                                         .rasterizationSamples = 1}};
        CHECK(vkCreateGraphicsPipelines(device, cache, 1, &info, NULL, &made));
    }
    for (uint32_t i = 0; i < count; i++)
        vkDestroyShaderModule(device, stages[i].module, NULL), free((void *)codes[i].pCode);
    __atomic_store_n(&stages_used, flags, __ATOMIC_RELAXED);
    return made;
}

static void *make_pipeline_in_thread(void *path) { return make_pipeline(path, false); }

static void make_object(const char *path, VkShaderCodeTypeEXT type) {
    VkShaderCreateInfoEXT info = {TYPE(SHADER_CREATE_INFO_EXT),
                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .codeType = type,
                                  .pName = "main",
                                  .setLayoutCount = 1,
                                  .pSetLayouts = &set_layout,
                                  .pushConstantRangeCount = 1,
                                  .pPushConstantRanges = &push_range};
    info.pCode = read_file(path, &info.codeSize);
    if (EXTENSION(vkCreateShadersEXT)(device, 1, &info, NULL, &object)) puts("refused");
    free((void *)info.pCode);
    pipeline = VK_NULL_HANDLE, stages_used = VK_SHADER_STAGE_COMPUTE_BIT;
}

static void record_work(VkCommandBuffer commands) {
    bind_point = stages_used == VK_SHADER_STAGE_COMPUTE_BIT      ? VK_PIPELINE_BIND_POINT_COMPUTE
                 : stages_used == VK_SHADER_STAGE_RAYGEN_BIT_KHR ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                                                                 : VK_PIPELINE_BIND_POINT_GRAPHICS;
    if (pipeline) vkCmdBindPipeline(commands, bind_point, pipeline);
    else EXTENSION(vkCmdBindShadersEXT)(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &object);
    vkCmdBindDescriptorSets(commands, bind_point, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof push, &push);
    VkStridedDeviceAddressRegionKHR table = {ray_table.address, 32, 32}, none = {0};
    if (bind_point == VK_PIPELINE_BIND_POINT_COMPUTE) vkCmdDispatch(commands, 1, 1, 1);
    else if (bind_point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        EXTENSION(vkCmdTraceRaysKHR)(commands, &table, &none, &none, &none, 1, 1, 1);
    else if (stages_used & VK_SHADER_STAGE_MESH_BIT_EXT) EXTENSION(vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    else vkCmdDraw(commands, 3, 1, 0, 0);
}

/* A draw is recorded in a secondary command buffer, or with `how` "suspended" in a render pass that spans two primary
 * ones. With "churn", buffers with addresses come and go while the work runs. */
static void run(const char *how) {
    VkCommandPool pool;
    VkCommandBuffer commands[2], secondary;
    VkQueue queue;
    VkFence fence;
    CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)}, NULL, &pool));
    CHECK(vkAllocateCommandBuffers(device,
                                   &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL, pool,
                                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 2},
                                   commands));
    for (int i = 0; i < 2; i++)
        CHECK(vkBeginCommandBuffer(commands[i], &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea = {{0, 0}, {1, 1}}, .layerCount = 1};
    if (stages_used & (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR)) {
        record_work(commands[0]);
    } else if (*how) {
        for (int i = 0; i < 2; i++) {
            rendering.flags = i ? VK_RENDERING_RESUMING_BIT : VK_RENDERING_SUSPENDING_BIT;
            vkCmdBeginRendering(commands[i], &rendering);
            if (!i) record_work(commands[i]);
            vkCmdEndRendering(commands[i]);
        }
    } else {
        VkCommandBufferInheritanceRenderingInfo inherited = {TYPE(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO),
                                                             .rasterizationSamples = 1};
        VkCommandBufferInheritanceInfo inheritance = {TYPE(COMMAND_BUFFER_INHERITANCE_INFO), &inherited};
        VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL, pool,
                                            VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
        VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO), NULL,
                                          VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inheritance};
        CHECK(vkAllocateCommandBuffers(device, &info, &secondary));
        CHECK(vkBeginCommandBuffer(secondary, &begin));
        record_work(secondary);
        CHECK(vkEndCommandBuffer(secondary));
        rendering.flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
        vkCmdBeginRendering(commands[0], &rendering);
        vkCmdExecuteCommands(commands[0], 1, &secondary);
        vkCmdEndRendering(commands[0]);
    }
    for (int i = 0; i < 2; i++) CHECK(vkEndCommandBuffer(commands[i]));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkCreateFence(device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence));
    CHECK(vkQueueSubmit(
        queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 2, .pCommandBuffers = commands}, fence));
    Buffer extra[7] = {0};
    for (unsigned turn = 0; vkGetFenceStatus(device, fence) == VK_NOT_READY; turn++) {
        Buffer *buffer = &extra[turn * turn / 3 % 7];
        if (strcmp(how, "churn")) usleep(500);
        else if (buffer->buffer) free_buffer(buffer);
        else *buffer = make_buffer(64, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    }
    vkDestroyFence(device, fence, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    printf("result %u\n", data.words[0]);
}

/* Many small buffers with addresses. The pointer then leads to the last. */
static void add_addresses(int count) {
    Buffer all = make_buffer(256 * (VkDeviceSize)count, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    vkDestroyBuffer(device, all.buffer, NULL);
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = 64,
                               .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    for (int i = 0; i < count; i++) {
        VkBufferDeviceAddressInfo which = {TYPE(BUFFER_DEVICE_ADDRESS_INFO)};
        CHECK(vkCreateBuffer(device, &info, NULL, &which.buffer));
        CHECK(vkBindBufferMemory(device, which.buffer, all.memory, 256 * (VkDeviceSize)i));
        push.pointer = vkGetBufferDeviceAddress(device, &which);
    }
}

static void step(const char *verb, char *value) {
#define IS(name) !strcmp(verb, name)
    if (IS("device")) make_device(value);
    else if (IS("destroy")) destroy_device();
    else if (IS("descriptors")) make_layouts(atoi(value));
    else if (IS("module") || IS("inline")) pipeline = make_pipeline(value, IS("inline"));
    else if (IS("object")) make_object(value, VK_SHADER_CODE_TYPE_SPIRV_EXT);
    else if (IS("binary")) make_object(value, VK_SHADER_CODE_TYPE_BINARY_EXT);
    else if (IS("index")) push.index = atoi(value);
    else if (IS("pointer"))
        push.pointer = (pointee = make_buffer(64, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)).address;
    else if (IS("addresses")) add_addresses(atoi(value));
    else if (IS("free-buffer")) vkDestroyBuffer(device, pointee.buffer, NULL);
    else if (IS("free-memory")) vkFreeMemory(device, pointee.memory, NULL);
    else if (IS("free-cache")) vkDestroyPipelineCache(device, cache, NULL);
    else if (IS("run")) run(value);
    else if (IS("signal")) raise(atoi(value));
    else if (IS("exit")) exit(atoi(value));
    else if (IS("pause")) puts("paused"), getchar();
    else if (IS("fork")) { /* The child takes the remaining steps first, and then the parent does. */
        if (fork()) wait(NULL);
    } else if (IS("name")) {
        VkDebugUtilsObjectNameInfoEXT name = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL, VK_OBJECT_TYPE_PIPELINE,
                                              (uint64_t)pipeline, value};
        if (!pipeline) name.objectType = VK_OBJECT_TYPE_SHADER_EXT, name.objectHandle = (uint64_t)object;
        CHECK(((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(instance, "vkSetDebugUtilsObjectNameEXT"))(
            device, &name));
    } else if (IS("threads")) { /* Each makes a pipeline from one of the files, and then all of those run. */
        pthread_t threads[16];
        int count = 0;
        for (char *path; (path = strsep(&value, ","));)
            pthread_create(&threads[count++], NULL, make_pipeline_in_thread, path);
        VkPipeline made[16];
        for (int i = 0; i < count; i++) pthread_join(threads[i], (void **)&made[i]);
        for (int i = 0; i < count; i++) pipeline = made[i], run("");
    } else if (IS("save")) {
        size_t size;
        CHECK(EXTENSION(vkGetShaderBinaryDataEXT)(device, object, &size, NULL));
        void *bytes = malloc(size);
        CHECK(EXTENSION(vkGetShaderBinaryDataEXT)(device, object, &size, bytes));
        FILE *file = fopen(value, "wb");
        fwrite(bytes, 1, size, file);
        fclose(file);
        free(bytes);
    } else if (IS("uuid")) {
        VkPhysicalDeviceShaderObjectPropertiesEXT binaries = {TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT)};
        vkGetPhysicalDeviceProperties2(physical,
                                       &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &binaries});
        printf("uuid %02x%02x\n", binaries.shaderBinaryUUID[0], binaries.shaderBinaryUUID[1]);
    } else {
        exit(2);
    }
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < count; i++) {
        char *value = arguments[i], *verb = strsep(&value, "=");
        step(verb, value ? value : "");
    }
}
