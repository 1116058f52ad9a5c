/* Pipelines and shader objects. The passes run when one is made, since only then is a module known to be used, and with
 * which layout and constants. If the driver refuses the checked code, it gets the original.
 *
 * Checked code holds an address that is good for one device only, so it must not reach anything that the program can
 * save. Nor may saved plain code stand in for it. */

#include "layer.h"

static uint32_t end_of(uint32_t count, const VkPushConstantRange *ranges) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++)
        if (end < ranges[i].offset + ranges[i].size) end = ranges[i].offset + ranges[i].size;
    return end;
}

HOOK(vkCreatePipelineLayout) {
    Device *owner = owner_of(device);
    VkPipelineLayoutCreateInfo info = *pCreateInfo;
    uint32_t end = end_of(info.pushConstantRangeCount, info.pPushConstantRanges);
    if (owner->layout) info.pushConstantRangeCount = 1, info.pPushConstantRanges = &owner->push_range;
    VkResult result = owner->vkCreatePipelineLayout(device, &info, pAllocator, pPipelineLayout);
    size_t size = info.setLayoutCount * sizeof *info.pSetLayouts;
    if (!result) TELL_DATA(owner, PipelineLayoutMade, info.pSetLayouts, size, *pPipelineLayout, end);
    return result;
}

HOOK(vkCreateShaderModule) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateShaderModule);
    if (!result) TELL_DATA(owner, ModuleMade, pCreateInfo->pCode, pCreateInfo->codeSize, *pShaderModule);
    return result;
}

/* One call's talk with Python. */
typedef struct {
    Device *device;
    Scratch scratch;
    Channel channel;
    const Message *codes; /* The next one that no stage has taken. */
} Call;

static Call open_call(Device *device) {
    Call call = {.device = device, .channel = {.connection = -1}};
    telling(device);
    ask(&device->channel, &call.scratch); /* Python has to know the modules and layouts before the stages come. */
    if (device->channel.connection >= 0) call.channel.connection = connect_to_python();
    unlock(device->lock);
    EMIT(&call.channel.events, Compiling, device->setup.token);
    return call;
}

static void close_call(Call *call) {
    close_file(call->channel.connection);
    free(call->channel.events.bytes);
    release(&call->scratch);
}

static void emit_constants(Stream *stream, const VkSpecializationInfo *info) {
    for (uint32_t i = 0; info && i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        EMIT_DATA(stream, Constant, (const char *)info->pData + entry->offset, entry->size, entry->constantID);
    }
}

static uint32_t required_size(const void *chain) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required =
        find_struct(chain, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    return required ? required->requiredSubgroupSize : 0;
}

/* Returns the stage's number. It sets `code` and `size` if the driver is to get other code than the original. */
static uint64_t take_code(Call *call, const void **code, size_t *size) {
    const CodeMessage *given = AS(Code, call->codes);
    if (!given) return 0;
    if (call->codes->size) *code = given + 1, *size = call->codes->size;
    call->codes = next_message(call->codes);
    return given->number;
}

static void tell_made(Call *call, PipelineMadeMessage made, const uint64_t *numbers, uint32_t count,
                      const VkPipelineLibraryCreateInfoKHR *libraries, const VkGraphicsPipelineCreateInfo *fetching) {
    Stream *stream = telling(call->device);
    if (fetching) emit_vertex_input(stream, fetching);
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) EMIT(stream, Library, libraries->pLibraries[i]);
    emit(stream, KIND_PipelineMade, &made, sizeof made, numbers, count * sizeof *numbers);
    /* Without Python, nobody can say that the pipeline has room for the layer's words. */
    if (asked(call->device, &call->scratch)->kind != KIND_PushWords)
        map_swap(&call->device->keep_constants, made.pipeline, call->device);
}

#define DESTROYS_CODE(name, handle, type) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        TELL(owner, Destroyed, handle, VK_OBJECT_TYPE_##type); \
        map_swap(&owner->keep_constants, handle, NULL); \
        map_swap(&owner->variants, handle, NULL); \
        NEXT(owner, name); \
    }
DESTROYS_CODE(vkDestroyPipeline, pipeline, PIPELINE)
DESTROYS_CODE(vkDestroyShaderEXT, shader, SHADER_EXT)

/* What all kinds of pipeline have in common. */
typedef struct {
    const VkPipelineShaderStageCreateInfo *originals;
    VkPipelineShaderStageCreateInfo *stages; /* What the driver gets. */
    uint32_t count;
    const VkPipelineLibraryCreateInfoKHR *libraries;
    const VkGraphicsPipelineCreateInfo *fetching; /* Its own, if that says how vertices are fetched. */
    uint64_t *numbers;
    VkShaderModule *modules; /* The layer's own, which last for the call. */
    bool is_changed;
    VkResult refusal;
} Pipeline;

static uint64_t flags_of(const void *chain, uint64_t flags) {
    const VkPipelineCreateFlags2CreateInfo *wide =
        find_struct(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return wide ? wide->flags : flags;
}

static bool is_whole(uint64_t flags, const VkPipelineLibraryCreateInfoKHR *libraries) {
    return !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !(libraries && libraries->libraryCount);
}

static void describe_stages(Call *call, Pipeline *pipeline, uint32_t position, uint64_t flags,
                            VkPipelineLayout layout) {
    Stream *stream = &call->channel.events;
    pipeline->originals = duplicate(&call->scratch, pipeline->stages, pipeline->count * sizeof *pipeline->stages);
    for (uint32_t i = 0; i < pipeline->count; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &pipeline->stages[i];
        const VkShaderModuleCreateInfo *code = stage->module ? NULL : FIND(stage, SHADER_MODULE_CREATE_INFO);
        const VkDebugUtilsObjectNameInfoEXT *name = FIND(stage, DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
        if (code) EMIT_DATA(stream, ModuleMade, code->pCode, code->codeSize, 0);
        if (code && name) EMIT_TEXT(stream, Named, name->pObjectName, 0, VK_OBJECT_TYPE_SHADER_MODULE);
        emit_constants(stream, stage->pSpecializationInfo);
        EMIT_TEXT(stream, Stage, stage->pName, position, stage->module, stage->stage, layout,
                  is_whole(flags, pipeline->libraries), !!(flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT),
                  stage->flags, required_size(stage->pNext));
    }
}

static void restore_stages(Pipeline *pipeline, VkResult refusal) {
    memcpy(pipeline->stages, pipeline->originals, pipeline->count * sizeof *pipeline->stages);
    pipeline->is_changed = false;
    pipeline->refusal = refusal;
}

static void change_stages(Call *call, Pipeline *pipeline) {
    Device *device = call->device;
    VkResult refusal = VK_SUCCESS;
    pipeline->numbers = allocate(&call->scratch, pipeline->count * sizeof *pipeline->numbers);
    pipeline->modules = allocate(&call->scratch, pipeline->count * sizeof *pipeline->modules);
    for (uint32_t i = 0; i < pipeline->count; i++) {
        VkPipelineShaderStageCreateInfo *stage = &pipeline->stages[i];
        VkShaderModuleCreateInfo checked = {TYPE(SHADER_MODULE_CREATE_INFO)};
        const void *code = NULL;
        pipeline->numbers[i] = take_code(call, &code, &checked.codeSize);
        pipeline->is_changed |= !!(checked.pCode = code);
        if (code && stage->module) {
            VkResult result = device->vkCreateShaderModule(device->handle, &checked, NULL, &stage->module);
            if (result) refusal = result;
            else pipeline->modules[i] = stage->module;
        } else if (code) {
            VkShaderModuleCreateInfo *held = OWN(&call->scratch, stage, SHADER_MODULE_CREATE_INFO);
            held->pCode = code, held->codeSize = checked.codeSize;
        }
        /* An identifier could find plain code in the driver's cache. One that finds nothing makes the program send
         * the SPIR-V, as it must be ready to. */
        VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
            OWN(&call->scratch, stage, PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
        if (identifier) identifier->pIdentifier = allocate(&call->scratch, identifier->identifierSize);
    }
    if (refusal) restore_stages(pipeline, refusal);
}

/* Whether the call is to be made again, with the original code for the pipelines that failed. */
static bool falls_back(Device *device, Pipeline *pipelines, uint32_t count, VkResult result, const VkPipeline *made,
                       const VkAllocationCallbacks *allocator) {
    bool is_restored = false;
    for (uint32_t i = 0; result < 0 && i < count; i++)
        if (!made[i] && pipelines[i].is_changed) restore_stages(&pipelines[i], result), is_restored = true;
    for (uint32_t i = 0; is_restored && i < count; i++) device->vkDestroyPipeline(device->handle, made[i], allocator);
    return is_restored;
}

static void finish_pipeline(Call *call, const Pipeline *pipeline, VkPipeline made, VkResult result) {
    for (uint32_t i = 0; i < pipeline->count; i++)
        call->device->vkDestroyShaderModule(call->device->handle, pipeline->modules[i], NULL);
    PipelineMadeMessage fields = {made, VK_OBJECT_TYPE_PIPELINE, result, pipeline->refusal};
    tell_made(call, fields, pipeline->numbers, pipeline->count, pipeline->libraries, pipeline->fetching);
}

/* `described` gives the Pipeline of `info`, a copy of one of the program's structs. The driver gets no pipeline cache,
 * so the program's stays as a plain run left it. */
#define CREATE_PIPELINES(name, described) \
    Call call = open_call(owner_of(device)); \
    __typeof__(((void)0, *pCreateInfos)) *info = \
        duplicate(&call.scratch, pCreateInfos, createInfoCount * sizeof *info); \
    Pipeline *pipelines = allocate(&call.scratch, createInfoCount * sizeof *pipelines); \
    pCreateInfos = info; \
    pipelineCache = 0; \
    for (uint32_t i = 0; i < createInfoCount; i++, info++) { \
        pipelines[i] = described; \
        describe_stages(&call, &pipelines[i], i, flags_of(info->pNext, info->flags), info->layout); \
    } \
    call.codes = ask(&call.channel, &call.scratch); \
    for (uint32_t i = 0; i < createInfoCount; i++) change_stages(&call, &pipelines[i]); \
    VkResult result; \
    do result = NEXT(call.device, name); \
    while (falls_back(call.device, pipelines, createInfoCount, result, pPipelines, pAllocator)); \
    for (uint32_t i = 0; i < createInfoCount; i++) finish_pipeline(&call, &pipelines[i], pPipelines[i], result); \
    close_call(&call);

static Pipeline with_stages(Call *call, const VkPipelineShaderStageCreateInfo **stages, uint32_t count,
                            const VkPipelineLibraryCreateInfoKHR *libraries) {
    Pipeline pipeline = {.count = *stages ? count : 0, .libraries = libraries};
    pipeline.stages = duplicate(&call->scratch, *stages, pipeline.count * sizeof **stages);
    if (pipeline.count) *stages = pipeline.stages;
    return pipeline;
}

/* The members for a part that a pipeline lacks may have any value. */
static Pipeline graphics_pipeline(Call *call, VkGraphicsPipelineCreateInfo *info) {
    const VkGraphicsPipelineLibraryCreateInfoEXT *given = FIND(info, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *libraries = FIND(info, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    uint32_t parts = given ? given->flags : is_whole(flags_of(info->pNext, info->flags), libraries) ? UINT32_MAX : 0;
    const uint32_t shaders = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                             VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    Pipeline pipeline = with_stages(call, &info->pStages, parts & shaders ? info->stageCount : 0, libraries);
    if (parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) pipeline.fetching = info;
    for (uint32_t i = 0; i < pipeline.count; i++)
        if (pipeline.stages[i].stage == VK_SHADER_STAGE_MESH_BIT_EXT) pipeline.fetching = NULL;
    return pipeline;
}

HOOK(vkCreateComputePipelines) {
    CREATE_PIPELINES(vkCreateComputePipelines, ((Pipeline){.stages = &info->stage, .count = 1}))
    return result;
}

HOOK(vkCreateGraphicsPipelines) {
    CREATE_PIPELINES(vkCreateGraphicsPipelines, graphics_pipeline(&call, info))
    return result;
}

HOOK(vkCreateRayTracingPipelinesNV) {
    CREATE_PIPELINES(vkCreateRayTracingPipelinesNV, with_stages(&call, &info->pStages, info->stageCount, NULL))
    return result;
}

/* The copies last only for this call, so the work is never deferred. A driver may decide the same. */
HOOK(vkCreateRayTracingPipelinesKHR) {
    bool was_deferred = deferredOperation;
    deferredOperation = 0;
    CREATE_PIPELINES(vkCreateRayTracingPipelinesKHR,
                     with_stages(&call, &info->pStages, info->stageCount, info->pLibraryInfo))
    return was_deferred && result == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}

/* A shader's binary gets this prefix, so that only the device that it was checked for takes it back, and knows it. */
typedef struct {
    uint64_t token, inverse, variant, padding; /* A binary has to start at a multiple of 16 bytes. */
} Seal;

HOOK(vkGetShaderBinaryDataEXT) {
    Device *owner = owner_of(device);
    Seal seal = {owner->setup.token, ~owner->setup.token, (uintptr_t)map_find(&owner->variants, shader)};
    if (pData && *pDataSize < sizeof seal) {
        *pDataSize = 0;
        return VK_INCOMPLETE;
    }
    if (pData) *pDataSize -= sizeof seal;
    VkResult result =
        owner->vkGetShaderBinaryDataEXT(device, shader, pDataSize, pData ? (char *)pData + sizeof seal : NULL);
    if (result != VK_SUCCESS) return result;
    if (pData) memcpy(pData, &seal, sizeof seal);
    *pDataSize += sizeof seal;
    return result;
}

/* Returns false for a binary that is not this device's. */
static bool describe_object(Call *call, VkShaderCreateInfoEXT *info, uint32_t position) {
    Device *device = call->device;
    Stream *stream = &call->channel.events;
    Seal seal = {device->setup.token, ~device->setup.token};
    bool uses_heaps = info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT;
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT) {
        EMIT_DATA(stream, ModuleMade, info->pCode, info->codeSize, 0);
        emit_constants(stream, info->pSpecializationInfo);
    } else if (info->codeSize > sizeof seal && !memcmp(info->pCode, &seal, offsetof(Seal, variant))) {
        memcpy(&seal, info->pCode, sizeof seal);
        info->pCode = (const char *)info->pCode + sizeof seal;
        info->codeSize -= sizeof seal;
    } else {
        return false;
    }
    bool is_full = info->flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    uint32_t flags = is_full ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0;
    EMIT_DATA(stream, PipelineLayoutMade, info->pSetLayouts, info->setLayoutCount * sizeof *info->pSetLayouts, 0,
              end_of(info->pushConstantRangeCount, info->pPushConstantRanges));
    EMIT_TEXT(stream, Stage, info->pName, position, 0, info->stage, 0, false, uses_heaps, flags,
              required_size(info->pNext), seal.variant);
    if (device->layout && !uses_heaps)
        info->pushConstantRangeCount = 1, info->pPushConstantRanges = &device->push_range;
    return true;
}

HOOK(vkCreateShadersEXT) {
    Call call = open_call(owner_of(device));
    VkShaderCreateInfoEXT *originals = duplicate(&call.scratch, pCreateInfos, createInfoCount * sizeof *originals);
    memset(pShaders, 0, createInfoCount * sizeof *pShaders);
    for (uint32_t i = 0; i < createInfoCount; i++) {
        if (describe_object(&call, &originals[i], i)) continue;
        close_call(&call);
        return VK_INCOMPATIBLE_SHADER_BINARY_EXT;
    }
    VkShaderCreateInfoEXT *infos = duplicate(&call.scratch, originals, createInfoCount * sizeof *infos);
    uint64_t *numbers = allocate(&call.scratch, createInfoCount * sizeof *numbers);
    call.codes = ask(&call.channel, &call.scratch);
    for (uint32_t i = 0; i < createInfoCount; i++) numbers[i] = take_code(&call, &infos[i].pCode, &infos[i].codeSize);
    VkResult refusal = VK_SUCCESS,
             result = call.device->vkCreateShadersEXT(device, createInfoCount, infos, pAllocator, pShaders);
    if (result < 0) {
        for (uint32_t i = 0; i < createInfoCount; i++) call.device->vkDestroyShaderEXT(device, pShaders[i], pAllocator);
        refusal = result;
        result = call.device->vkCreateShadersEXT(device, createInfoCount, originals, pAllocator, pShaders);
    }
    for (uint32_t i = 0; i < createInfoCount; i++) {
        if (pShaders[i] && !refusal) map_swap(&call.device->variants, pShaders[i], (void *)(uintptr_t)numbers[i]);
        tell_made(&call, (PipelineMadeMessage){pShaders[i], VK_OBJECT_TYPE_SHADER_EXT, result, refusal}, &numbers[i], 1,
                  NULL, NULL);
    }
    close_call(&call);
    return result;
}

/* Programs look pipeline binaries up by these keys, which now hold for one device only. */
HOOK(vkGetPipelineKeyKHR) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkGetPipelineKeyKHR);
    for (uint32_t i = 0; !result && i < pPipelineKey->keySize; i++)
        pPipelineKey->key[i] ^= owner->setup.token >> i % 8 * 8;
    return result;
}
