/* The part of Vulkan that the layer uses. Written by tools/generate_layer.py from vk.xml 341. */

#pragma once
#include <stddef.h>
#include <stdint.h>

#define VK_API_VERSION_1_2 (1u << 22 | 2u << 12)
typedef void (*PFN_vkVoidFunction)(void);

typedef struct VkAllocationCallbacks VkAllocationCallbacks;
#define VK_ACCESS_HOST_READ_BIT 8192
#define VK_ACCESS_MEMORY_WRITE_BIT 65536
#define VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT 131072
#define VK_BUFFER_USAGE_STORAGE_BUFFER_BIT 32
#define VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT 2
#define VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT 4
#define VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT 128
#define VK_INCOMPATIBLE_SHADER_BINARY_EXT 1000482000
#define VK_INCOMPLETE 5
#define VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT 2
#define VK_MEMORY_PROPERTY_HOST_CACHED_BIT 8
#define VK_MEMORY_PROPERTY_HOST_COHERENT_BIT 4
#define VK_OBJECT_TYPE_PIPELINE 19
#define VK_OBJECT_TYPE_SHADER_EXT 1000482000
#define VK_OBJECT_TYPE_SHADER_MODULE 15
#define VK_OPERATION_NOT_DEFERRED_KHR 1000268003
#define VK_PIPELINE_STAGE_ALL_COMMANDS_BIT 65536
#define VK_PIPELINE_STAGE_HOST_BIT 16384
#define VK_RENDERING_SUSPENDING_BIT 2
#define VK_SHADER_CODE_TYPE_SPIRV_EXT 1
#define VK_STRUCTURE_TYPE_APPLICATION_INFO 0
#define VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO 12
#define VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO 1000244001
#define VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO 1000470006
#define VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT 1000128000
#define VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES 1000071003
#define VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO 1000072000
#define VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT 1000178000
#define VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO 48
#define VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO 47
#define VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO 1000060000
#define VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO 5
#define VK_STRUCTURE_TYPE_MEMORY_BARRIER 46
#define VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT 1000178001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO 1000071002
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 1000059000
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 1000059001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT 1000462001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT 1000482001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES 51
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES 52
#define VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT 1000462002
#define VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO 16
#define VK_SUCCESS 0
#define VK_TRUE 1
typedef struct VkApplicationInfo VkApplicationInfo;
typedef int32_t VkStructureType;
struct VkApplicationInfo {
    VkStructureType sType;
    const void* pNext;
    const char* pApplicationName;
    uint32_t applicationVersion;
    const char* pEngineName;
    uint32_t engineVersion;
    uint32_t apiVersion;
};
typedef struct VkBaseInStructure VkBaseInStructure;
struct VkBaseInStructure {
    VkStructureType sType;
    const struct VkBaseInStructure* pNext;
};
typedef struct VkBindBufferMemoryInfo VkBindBufferMemoryInfo;
typedef uint64_t VkBuffer;
typedef uint64_t VkDeviceMemory;
typedef uint64_t VkDeviceSize;
struct VkBindBufferMemoryInfo {
    VkStructureType sType;
    const void* pNext;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize memoryOffset;
};
typedef uint32_t VkBool32;
typedef struct VkBufferCreateInfo VkBufferCreateInfo;
typedef uint32_t VkFlags;
typedef VkFlags VkBufferCreateFlags;
typedef VkFlags VkBufferUsageFlags;
typedef int32_t VkSharingMode;
struct VkBufferCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferCreateFlags flags;
    VkDeviceSize size;
    VkBufferUsageFlags usage;
    VkSharingMode sharingMode;
    uint32_t queueFamilyIndexCount;
    const uint32_t* pQueueFamilyIndices;
};
typedef struct VkBufferDeviceAddressInfo VkBufferDeviceAddressInfo;
struct VkBufferDeviceAddressInfo {
    VkStructureType sType;
    const void* pNext;
    VkBuffer buffer;
};
typedef struct VkBufferUsageFlags2CreateInfo VkBufferUsageFlags2CreateInfo;
typedef uint64_t VkFlags64;
typedef VkFlags64 VkBufferUsageFlags2;
struct VkBufferUsageFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferUsageFlags2 usage;
};
typedef void * VkCommandBuffer;
typedef struct VkCommandBufferBeginInfo VkCommandBufferBeginInfo;
typedef VkFlags VkCommandBufferUsageFlags;
typedef struct VkCommandBufferInheritanceInfo VkCommandBufferInheritanceInfo;
struct VkCommandBufferBeginInfo {
    VkStructureType sType;
    const void* pNext;
    VkCommandBufferUsageFlags flags;
    const VkCommandBufferInheritanceInfo* pInheritanceInfo;
};
typedef struct VkComputePipelineCreateInfo VkComputePipelineCreateInfo;
typedef VkFlags VkPipelineCreateFlags;
typedef struct VkPipelineShaderStageCreateInfo VkPipelineShaderStageCreateInfo;
typedef VkFlags VkPipelineShaderStageCreateFlags;
typedef int32_t VkShaderStageFlagBits;
typedef uint64_t VkShaderModule;
typedef struct VkSpecializationInfo VkSpecializationInfo;
struct VkPipelineShaderStageCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineShaderStageCreateFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderModule module;
    const char* pName;
    const VkSpecializationInfo* pSpecializationInfo;
};
typedef uint64_t VkPipelineLayout;
typedef uint64_t VkPipeline;
struct VkComputePipelineCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags flags;
    VkPipelineShaderStageCreateInfo stage;
    VkPipelineLayout layout;
    VkPipeline basePipelineHandle;
    int32_t basePipelineIndex;
};
typedef struct VkDebugUtilsObjectNameInfoEXT VkDebugUtilsObjectNameInfoEXT;
typedef int32_t VkObjectType;
struct VkDebugUtilsObjectNameInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkObjectType objectType;
    uint64_t objectHandle;
    const char* pObjectName;
};
typedef uint64_t VkDeferredOperationKHR;
typedef uint64_t VkDescriptorSetLayout;
typedef struct VkDescriptorSetLayoutBinding VkDescriptorSetLayoutBinding;
typedef int32_t VkDescriptorType;
typedef VkFlags VkShaderStageFlags;
typedef uint64_t VkSampler;
struct VkDescriptorSetLayoutBinding {
    uint32_t binding;
    VkDescriptorType descriptorType;
    uint32_t descriptorCount;
    VkShaderStageFlags stageFlags;
    const VkSampler* pImmutableSamplers;
};
typedef struct VkDescriptorSetLayoutCreateInfo VkDescriptorSetLayoutCreateInfo;
typedef VkFlags VkDescriptorSetLayoutCreateFlags;
struct VkDescriptorSetLayoutCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorSetLayoutCreateFlags flags;
    uint32_t bindingCount;
    const VkDescriptorSetLayoutBinding* pBindings;
};
typedef void * VkDevice;
typedef uint64_t VkDeviceAddress;
typedef struct VkDeviceCreateInfo VkDeviceCreateInfo;
typedef VkFlags VkDeviceCreateFlags;
typedef struct VkDeviceQueueCreateInfo VkDeviceQueueCreateInfo;
typedef struct VkPhysicalDeviceFeatures VkPhysicalDeviceFeatures;
struct VkDeviceCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDeviceCreateFlags flags;
    uint32_t queueCreateInfoCount;
    const VkDeviceQueueCreateInfo* pQueueCreateInfos;
    uint32_t enabledLayerCount;
    const char* const* ppEnabledLayerNames;
    uint32_t enabledExtensionCount;
    const char* const* ppEnabledExtensionNames;
    const VkPhysicalDeviceFeatures* pEnabledFeatures;
};
typedef struct VkExtensionProperties VkExtensionProperties;
#define VK_MAX_EXTENSION_NAME_SIZE 256
struct VkExtensionProperties {
    char extensionName[ VK_MAX_EXTENSION_NAME_SIZE];
    uint32_t specVersion;
};
typedef struct VkExternalBufferProperties VkExternalBufferProperties;
typedef struct VkExternalMemoryProperties VkExternalMemoryProperties;
typedef VkFlags VkExternalMemoryFeatureFlags;
typedef VkFlags VkExternalMemoryHandleTypeFlags;
struct VkExternalMemoryProperties {
    VkExternalMemoryFeatureFlags externalMemoryFeatures;
    VkExternalMemoryHandleTypeFlags exportFromImportedHandleTypes;
    VkExternalMemoryHandleTypeFlags compatibleHandleTypes;
};
struct VkExternalBufferProperties {
    VkStructureType sType;
    void* pNext;
    VkExternalMemoryProperties externalMemoryProperties;
};
typedef struct VkExternalMemoryBufferCreateInfo VkExternalMemoryBufferCreateInfo;
struct VkExternalMemoryBufferCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkExternalMemoryHandleTypeFlags handleTypes;
};
typedef struct VkGraphicsPipelineCreateInfo VkGraphicsPipelineCreateInfo;
typedef struct VkPipelineVertexInputStateCreateInfo VkPipelineVertexInputStateCreateInfo;
typedef struct VkPipelineInputAssemblyStateCreateInfo VkPipelineInputAssemblyStateCreateInfo;
typedef struct VkPipelineTessellationStateCreateInfo VkPipelineTessellationStateCreateInfo;
typedef struct VkPipelineViewportStateCreateInfo VkPipelineViewportStateCreateInfo;
typedef struct VkPipelineRasterizationStateCreateInfo VkPipelineRasterizationStateCreateInfo;
typedef struct VkPipelineMultisampleStateCreateInfo VkPipelineMultisampleStateCreateInfo;
typedef struct VkPipelineDepthStencilStateCreateInfo VkPipelineDepthStencilStateCreateInfo;
typedef struct VkPipelineColorBlendStateCreateInfo VkPipelineColorBlendStateCreateInfo;
typedef struct VkPipelineDynamicStateCreateInfo VkPipelineDynamicStateCreateInfo;
typedef uint64_t VkRenderPass;
struct VkGraphicsPipelineCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags flags;
    uint32_t stageCount;
    const VkPipelineShaderStageCreateInfo* pStages;
    const VkPipelineVertexInputStateCreateInfo* pVertexInputState;
    const VkPipelineInputAssemblyStateCreateInfo* pInputAssemblyState;
    const VkPipelineTessellationStateCreateInfo* pTessellationState;
    const VkPipelineViewportStateCreateInfo* pViewportState;
    const VkPipelineRasterizationStateCreateInfo* pRasterizationState;
    const VkPipelineMultisampleStateCreateInfo* pMultisampleState;
    const VkPipelineDepthStencilStateCreateInfo* pDepthStencilState;
    const VkPipelineColorBlendStateCreateInfo* pColorBlendState;
    const VkPipelineDynamicStateCreateInfo* pDynamicState;
    VkPipelineLayout layout;
    VkRenderPass renderPass;
    uint32_t subpass;
    VkPipeline basePipelineHandle;
    int32_t basePipelineIndex;
};
typedef struct VkImportMemoryHostPointerInfoEXT VkImportMemoryHostPointerInfoEXT;
typedef int32_t VkExternalMemoryHandleTypeFlagBits;
struct VkImportMemoryHostPointerInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkExternalMemoryHandleTypeFlagBits handleType;
    void* pHostPointer;
};
typedef void * VkInstance;
typedef struct VkInstanceCreateInfo VkInstanceCreateInfo;
typedef VkFlags VkInstanceCreateFlags;
struct VkInstanceCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkInstanceCreateFlags flags;
    const VkApplicationInfo* pApplicationInfo;
    uint32_t enabledLayerCount;
    const char* const* ppEnabledLayerNames;
    uint32_t enabledExtensionCount;
    const char* const* ppEnabledExtensionNames;
};
typedef struct VkMemoryAllocateFlagsInfo VkMemoryAllocateFlagsInfo;
typedef VkFlags VkMemoryAllocateFlags;
struct VkMemoryAllocateFlagsInfo {
    VkStructureType sType;
    const void* pNext;
    VkMemoryAllocateFlags flags;
    uint32_t deviceMask;
};
typedef struct VkMemoryAllocateInfo VkMemoryAllocateInfo;
struct VkMemoryAllocateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDeviceSize allocationSize;
    uint32_t memoryTypeIndex;
};
typedef struct VkMemoryBarrier VkMemoryBarrier;
typedef VkFlags VkAccessFlags;
struct VkMemoryBarrier {
    VkStructureType sType;
    const void* pNext;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
};
typedef struct VkMemoryHostPointerPropertiesEXT VkMemoryHostPointerPropertiesEXT;
struct VkMemoryHostPointerPropertiesEXT {
    VkStructureType sType;
    void* pNext;
    uint32_t memoryTypeBits;
};
typedef VkFlags VkMemoryPropertyFlags;
typedef struct VkMemoryRequirements VkMemoryRequirements;
struct VkMemoryRequirements {
    VkDeviceSize size;
    VkDeviceSize alignment;
    uint32_t memoryTypeBits;
};
typedef void * VkPhysicalDevice;
typedef struct VkPhysicalDeviceExternalBufferInfo VkPhysicalDeviceExternalBufferInfo;
struct VkPhysicalDeviceExternalBufferInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferCreateFlags flags;
    VkBufferUsageFlags usage;
    VkExternalMemoryHandleTypeFlagBits handleType;
};
struct VkPhysicalDeviceFeatures {
    VkBool32 robustBufferAccess;
    VkBool32 fullDrawIndexUint32;
    VkBool32 imageCubeArray;
    VkBool32 independentBlend;
    VkBool32 geometryShader;
    VkBool32 tessellationShader;
    VkBool32 sampleRateShading;
    VkBool32 dualSrcBlend;
    VkBool32 logicOp;
    VkBool32 multiDrawIndirect;
    VkBool32 drawIndirectFirstInstance;
    VkBool32 depthClamp;
    VkBool32 depthBiasClamp;
    VkBool32 fillModeNonSolid;
    VkBool32 depthBounds;
    VkBool32 wideLines;
    VkBool32 largePoints;
    VkBool32 alphaToOne;
    VkBool32 multiViewport;
    VkBool32 samplerAnisotropy;
    VkBool32 textureCompressionETC2;
    VkBool32 textureCompressionASTC_LDR;
    VkBool32 textureCompressionBC;
    VkBool32 occlusionQueryPrecise;
    VkBool32 pipelineStatisticsQuery;
    VkBool32 vertexPipelineStoresAndAtomics;
    VkBool32 fragmentStoresAndAtomics;
    VkBool32 shaderTessellationAndGeometryPointSize;
    VkBool32 shaderImageGatherExtended;
    VkBool32 shaderStorageImageExtendedFormats;
    VkBool32 shaderStorageImageMultisample;
    VkBool32 shaderStorageImageReadWithoutFormat;
    VkBool32 shaderStorageImageWriteWithoutFormat;
    VkBool32 shaderUniformBufferArrayDynamicIndexing;
    VkBool32 shaderSampledImageArrayDynamicIndexing;
    VkBool32 shaderStorageBufferArrayDynamicIndexing;
    VkBool32 shaderStorageImageArrayDynamicIndexing;
    VkBool32 shaderClipDistance;
    VkBool32 shaderCullDistance;
    VkBool32 shaderFloat64;
    VkBool32 shaderInt64;
    VkBool32 shaderInt16;
    VkBool32 shaderResourceResidency;
    VkBool32 shaderResourceMinLod;
    VkBool32 sparseBinding;
    VkBool32 sparseResidencyBuffer;
    VkBool32 sparseResidencyImage2D;
    VkBool32 sparseResidencyImage3D;
    VkBool32 sparseResidency2Samples;
    VkBool32 sparseResidency4Samples;
    VkBool32 sparseResidency8Samples;
    VkBool32 sparseResidency16Samples;
    VkBool32 sparseResidencyAliased;
    VkBool32 variableMultisampleRate;
    VkBool32 inheritedQueries;
};
typedef struct VkPhysicalDeviceFeatures2 VkPhysicalDeviceFeatures2;
struct VkPhysicalDeviceFeatures2 {
    VkStructureType sType;
    void* pNext;
    VkPhysicalDeviceFeatures features;
};
typedef struct VkPhysicalDeviceMemoryProperties VkPhysicalDeviceMemoryProperties;
typedef struct VkMemoryType VkMemoryType;
struct VkMemoryType {
    VkMemoryPropertyFlags propertyFlags;
    uint32_t heapIndex;
};
#define VK_MAX_MEMORY_TYPES 32
typedef struct VkMemoryHeap VkMemoryHeap;
typedef VkFlags VkMemoryHeapFlags;
struct VkMemoryHeap {
    VkDeviceSize size;
    VkMemoryHeapFlags flags;
};
#define VK_MAX_MEMORY_HEAPS 16
struct VkPhysicalDeviceMemoryProperties {
    uint32_t memoryTypeCount;
    VkMemoryType memoryTypes[ VK_MAX_MEMORY_TYPES];
    uint32_t memoryHeapCount;
    VkMemoryHeap memoryHeaps[ VK_MAX_MEMORY_HEAPS];
};
typedef struct VkPhysicalDeviceProperties2 VkPhysicalDeviceProperties2;
typedef struct VkPhysicalDeviceProperties VkPhysicalDeviceProperties;
typedef int32_t VkPhysicalDeviceType;
#define VK_MAX_PHYSICAL_DEVICE_NAME_SIZE 256
#define VK_UUID_SIZE 16
typedef struct VkPhysicalDeviceLimits VkPhysicalDeviceLimits;
typedef VkFlags VkSampleCountFlags;
struct VkPhysicalDeviceLimits {
    uint32_t maxImageDimension1D;
    uint32_t maxImageDimension2D;
    uint32_t maxImageDimension3D;
    uint32_t maxImageDimensionCube;
    uint32_t maxImageArrayLayers;
    uint32_t maxTexelBufferElements;
    uint32_t maxUniformBufferRange;
    uint32_t maxStorageBufferRange;
    uint32_t maxPushConstantsSize;
    uint32_t maxMemoryAllocationCount;
    uint32_t maxSamplerAllocationCount;
    VkDeviceSize bufferImageGranularity;
    VkDeviceSize sparseAddressSpaceSize;
    uint32_t maxBoundDescriptorSets;
    uint32_t maxPerStageDescriptorSamplers;
    uint32_t maxPerStageDescriptorUniformBuffers;
    uint32_t maxPerStageDescriptorStorageBuffers;
    uint32_t maxPerStageDescriptorSampledImages;
    uint32_t maxPerStageDescriptorStorageImages;
    uint32_t maxPerStageDescriptorInputAttachments;
    uint32_t maxPerStageResources;
    uint32_t maxDescriptorSetSamplers;
    uint32_t maxDescriptorSetUniformBuffers;
    uint32_t maxDescriptorSetUniformBuffersDynamic;
    uint32_t maxDescriptorSetStorageBuffers;
    uint32_t maxDescriptorSetStorageBuffersDynamic;
    uint32_t maxDescriptorSetSampledImages;
    uint32_t maxDescriptorSetStorageImages;
    uint32_t maxDescriptorSetInputAttachments;
    uint32_t maxVertexInputAttributes;
    uint32_t maxVertexInputBindings;
    uint32_t maxVertexInputAttributeOffset;
    uint32_t maxVertexInputBindingStride;
    uint32_t maxVertexOutputComponents;
    uint32_t maxTessellationGenerationLevel;
    uint32_t maxTessellationPatchSize;
    uint32_t maxTessellationControlPerVertexInputComponents;
    uint32_t maxTessellationControlPerVertexOutputComponents;
    uint32_t maxTessellationControlPerPatchOutputComponents;
    uint32_t maxTessellationControlTotalOutputComponents;
    uint32_t maxTessellationEvaluationInputComponents;
    uint32_t maxTessellationEvaluationOutputComponents;
    uint32_t maxGeometryShaderInvocations;
    uint32_t maxGeometryInputComponents;
    uint32_t maxGeometryOutputComponents;
    uint32_t maxGeometryOutputVertices;
    uint32_t maxGeometryTotalOutputComponents;
    uint32_t maxFragmentInputComponents;
    uint32_t maxFragmentOutputAttachments;
    uint32_t maxFragmentDualSrcAttachments;
    uint32_t maxFragmentCombinedOutputResources;
    uint32_t maxComputeSharedMemorySize;
    uint32_t maxComputeWorkGroupCount[3];
    uint32_t maxComputeWorkGroupInvocations;
    uint32_t maxComputeWorkGroupSize[3];
    uint32_t subPixelPrecisionBits;
    uint32_t subTexelPrecisionBits;
    uint32_t mipmapPrecisionBits;
    uint32_t maxDrawIndexedIndexValue;
    uint32_t maxDrawIndirectCount;
    float maxSamplerLodBias;
    float maxSamplerAnisotropy;
    uint32_t maxViewports;
    uint32_t maxViewportDimensions[2];
    float viewportBoundsRange[2];
    uint32_t viewportSubPixelBits;
    size_t minMemoryMapAlignment;
    VkDeviceSize minTexelBufferOffsetAlignment;
    VkDeviceSize minUniformBufferOffsetAlignment;
    VkDeviceSize minStorageBufferOffsetAlignment;
    int32_t minTexelOffset;
    uint32_t maxTexelOffset;
    int32_t minTexelGatherOffset;
    uint32_t maxTexelGatherOffset;
    float minInterpolationOffset;
    float maxInterpolationOffset;
    uint32_t subPixelInterpolationOffsetBits;
    uint32_t maxFramebufferWidth;
    uint32_t maxFramebufferHeight;
    uint32_t maxFramebufferLayers;
    VkSampleCountFlags framebufferColorSampleCounts;
    VkSampleCountFlags framebufferDepthSampleCounts;
    VkSampleCountFlags framebufferStencilSampleCounts;
    VkSampleCountFlags framebufferNoAttachmentsSampleCounts;
    uint32_t maxColorAttachments;
    VkSampleCountFlags sampledImageColorSampleCounts;
    VkSampleCountFlags sampledImageIntegerSampleCounts;
    VkSampleCountFlags sampledImageDepthSampleCounts;
    VkSampleCountFlags sampledImageStencilSampleCounts;
    VkSampleCountFlags storageImageSampleCounts;
    uint32_t maxSampleMaskWords;
    VkBool32 timestampComputeAndGraphics;
    float timestampPeriod;
    uint32_t maxClipDistances;
    uint32_t maxCullDistances;
    uint32_t maxCombinedClipAndCullDistances;
    uint32_t discreteQueuePriorities;
    float pointSizeRange[2];
    float lineWidthRange[2];
    float pointSizeGranularity;
    float lineWidthGranularity;
    VkBool32 strictLines;
    VkBool32 standardSampleLocations;
    VkDeviceSize optimalBufferCopyOffsetAlignment;
    VkDeviceSize optimalBufferCopyRowPitchAlignment;
    VkDeviceSize nonCoherentAtomSize;
};
typedef struct VkPhysicalDeviceSparseProperties VkPhysicalDeviceSparseProperties;
struct VkPhysicalDeviceSparseProperties {
    VkBool32 residencyStandard2DBlockShape;
    VkBool32 residencyStandard2DMultisampleBlockShape;
    VkBool32 residencyStandard3DBlockShape;
    VkBool32 residencyAlignedMipSize;
    VkBool32 residencyNonResidentStrict;
};
struct VkPhysicalDeviceProperties {
    uint32_t apiVersion;
    uint32_t driverVersion;
    uint32_t vendorID;
    uint32_t deviceID;
    VkPhysicalDeviceType deviceType;
    char deviceName[ VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    uint8_t pipelineCacheUUID[ VK_UUID_SIZE];
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceSparseProperties sparseProperties;
};
struct VkPhysicalDeviceProperties2 {
    VkStructureType sType;
    void* pNext;
    VkPhysicalDeviceProperties properties;
};
typedef struct VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT;
struct VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT {
    VkStructureType sType;
    void* pNext;
    uint8_t shaderModuleIdentifierAlgorithmUUID[ VK_UUID_SIZE];
};
typedef struct VkPhysicalDeviceShaderObjectPropertiesEXT VkPhysicalDeviceShaderObjectPropertiesEXT;
struct VkPhysicalDeviceShaderObjectPropertiesEXT {
    VkStructureType sType;
    void* pNext;
    uint8_t shaderBinaryUUID[ VK_UUID_SIZE];
    uint32_t shaderBinaryVersion;
};
typedef struct VkPhysicalDeviceVulkan12Features VkPhysicalDeviceVulkan12Features;
struct VkPhysicalDeviceVulkan12Features {
    VkStructureType sType;
    void* pNext;
    VkBool32 samplerMirrorClampToEdge;
    VkBool32 drawIndirectCount;
    VkBool32 storageBuffer8BitAccess;
    VkBool32 uniformAndStorageBuffer8BitAccess;
    VkBool32 storagePushConstant8;
    VkBool32 shaderBufferInt64Atomics;
    VkBool32 shaderSharedInt64Atomics;
    VkBool32 shaderFloat16;
    VkBool32 shaderInt8;
    VkBool32 descriptorIndexing;
    VkBool32 shaderInputAttachmentArrayDynamicIndexing;
    VkBool32 shaderUniformTexelBufferArrayDynamicIndexing;
    VkBool32 shaderStorageTexelBufferArrayDynamicIndexing;
    VkBool32 shaderUniformBufferArrayNonUniformIndexing;
    VkBool32 shaderSampledImageArrayNonUniformIndexing;
    VkBool32 shaderStorageBufferArrayNonUniformIndexing;
    VkBool32 shaderStorageImageArrayNonUniformIndexing;
    VkBool32 shaderInputAttachmentArrayNonUniformIndexing;
    VkBool32 shaderUniformTexelBufferArrayNonUniformIndexing;
    VkBool32 shaderStorageTexelBufferArrayNonUniformIndexing;
    VkBool32 descriptorBindingUniformBufferUpdateAfterBind;
    VkBool32 descriptorBindingSampledImageUpdateAfterBind;
    VkBool32 descriptorBindingStorageImageUpdateAfterBind;
    VkBool32 descriptorBindingStorageBufferUpdateAfterBind;
    VkBool32 descriptorBindingUniformTexelBufferUpdateAfterBind;
    VkBool32 descriptorBindingStorageTexelBufferUpdateAfterBind;
    VkBool32 descriptorBindingUpdateUnusedWhilePending;
    VkBool32 descriptorBindingPartiallyBound;
    VkBool32 descriptorBindingVariableDescriptorCount;
    VkBool32 runtimeDescriptorArray;
    VkBool32 samplerFilterMinmax;
    VkBool32 scalarBlockLayout;
    VkBool32 imagelessFramebuffer;
    VkBool32 uniformBufferStandardLayout;
    VkBool32 shaderSubgroupExtendedTypes;
    VkBool32 separateDepthStencilLayouts;
    VkBool32 hostQueryReset;
    VkBool32 timelineSemaphore;
    VkBool32 bufferDeviceAddress;
    VkBool32 bufferDeviceAddressCaptureReplay;
    VkBool32 bufferDeviceAddressMultiDevice;
    VkBool32 vulkanMemoryModel;
    VkBool32 vulkanMemoryModelDeviceScope;
    VkBool32 vulkanMemoryModelAvailabilityVisibilityChains;
    VkBool32 shaderOutputViewportIndex;
    VkBool32 shaderOutputLayer;
    VkBool32 subgroupBroadcastDynamicId;
};
typedef struct VkPhysicalDeviceVulkan12Properties VkPhysicalDeviceVulkan12Properties;
typedef int32_t VkDriverId;
#define VK_MAX_DRIVER_NAME_SIZE 256
#define VK_MAX_DRIVER_INFO_SIZE 256
typedef struct VkConformanceVersion VkConformanceVersion;
struct VkConformanceVersion {
    uint8_t major;
    uint8_t minor;
    uint8_t subminor;
    uint8_t patch;
};
typedef int32_t VkShaderFloatControlsIndependence;
typedef VkFlags VkResolveModeFlags;
struct VkPhysicalDeviceVulkan12Properties {
    VkStructureType sType;
    void* pNext;
    VkDriverId driverID;
    char driverName[ VK_MAX_DRIVER_NAME_SIZE];
    char driverInfo[ VK_MAX_DRIVER_INFO_SIZE];
    VkConformanceVersion conformanceVersion;
    VkShaderFloatControlsIndependence denormBehaviorIndependence;
    VkShaderFloatControlsIndependence roundingModeIndependence;
    VkBool32 shaderSignedZeroInfNanPreserveFloat16;
    VkBool32 shaderSignedZeroInfNanPreserveFloat32;
    VkBool32 shaderSignedZeroInfNanPreserveFloat64;
    VkBool32 shaderDenormPreserveFloat16;
    VkBool32 shaderDenormPreserveFloat32;
    VkBool32 shaderDenormPreserveFloat64;
    VkBool32 shaderDenormFlushToZeroFloat16;
    VkBool32 shaderDenormFlushToZeroFloat32;
    VkBool32 shaderDenormFlushToZeroFloat64;
    VkBool32 shaderRoundingModeRTEFloat16;
    VkBool32 shaderRoundingModeRTEFloat32;
    VkBool32 shaderRoundingModeRTEFloat64;
    VkBool32 shaderRoundingModeRTZFloat16;
    VkBool32 shaderRoundingModeRTZFloat32;
    VkBool32 shaderRoundingModeRTZFloat64;
    uint32_t maxUpdateAfterBindDescriptorsInAllPools;
    VkBool32 shaderUniformBufferArrayNonUniformIndexingNative;
    VkBool32 shaderSampledImageArrayNonUniformIndexingNative;
    VkBool32 shaderStorageBufferArrayNonUniformIndexingNative;
    VkBool32 shaderStorageImageArrayNonUniformIndexingNative;
    VkBool32 shaderInputAttachmentArrayNonUniformIndexingNative;
    VkBool32 robustBufferAccessUpdateAfterBind;
    VkBool32 quadDivergentImplicitLod;
    uint32_t maxPerStageDescriptorUpdateAfterBindSamplers;
    uint32_t maxPerStageDescriptorUpdateAfterBindUniformBuffers;
    uint32_t maxPerStageDescriptorUpdateAfterBindStorageBuffers;
    uint32_t maxPerStageDescriptorUpdateAfterBindSampledImages;
    uint32_t maxPerStageDescriptorUpdateAfterBindStorageImages;
    uint32_t maxPerStageDescriptorUpdateAfterBindInputAttachments;
    uint32_t maxPerStageUpdateAfterBindResources;
    uint32_t maxDescriptorSetUpdateAfterBindSamplers;
    uint32_t maxDescriptorSetUpdateAfterBindUniformBuffers;
    uint32_t maxDescriptorSetUpdateAfterBindUniformBuffersDynamic;
    uint32_t maxDescriptorSetUpdateAfterBindStorageBuffers;
    uint32_t maxDescriptorSetUpdateAfterBindStorageBuffersDynamic;
    uint32_t maxDescriptorSetUpdateAfterBindSampledImages;
    uint32_t maxDescriptorSetUpdateAfterBindStorageImages;
    uint32_t maxDescriptorSetUpdateAfterBindInputAttachments;
    VkResolveModeFlags supportedDepthResolveModes;
    VkResolveModeFlags supportedStencilResolveModes;
    VkBool32 independentResolveNone;
    VkBool32 independentResolve;
    VkBool32 filterMinmaxSingleComponentFormats;
    VkBool32 filterMinmaxImageComponentMapping;
    uint64_t maxTimelineSemaphoreValueDifference;
    VkSampleCountFlags framebufferIntegerColorSampleCounts;
};
typedef struct VkPipelineBinaryKeyKHR VkPipelineBinaryKeyKHR;
#define VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR 32
struct VkPipelineBinaryKeyKHR {
    VkStructureType sType;
    void* pNext;
    uint32_t keySize;
    uint8_t key[ VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR];
};
typedef uint64_t VkPipelineCache;
typedef struct VkPipelineCreateInfoKHR VkPipelineCreateInfoKHR;
struct VkPipelineCreateInfoKHR {
    VkStructureType sType;
    void* pNext;
};
typedef struct VkPipelineLayoutCreateInfo VkPipelineLayoutCreateInfo;
typedef VkFlags VkPipelineLayoutCreateFlags;
typedef struct VkPushConstantRange VkPushConstantRange;
struct VkPipelineLayoutCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineLayoutCreateFlags flags;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout* pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange* pPushConstantRanges;
};
typedef struct VkPipelineShaderStageModuleIdentifierCreateInfoEXT VkPipelineShaderStageModuleIdentifierCreateInfoEXT;
struct VkPipelineShaderStageModuleIdentifierCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t identifierSize;
    const uint8_t* pIdentifier;
};
typedef struct VkRayTracingPipelineCreateInfoKHR VkRayTracingPipelineCreateInfoKHR;
typedef struct VkRayTracingShaderGroupCreateInfoKHR VkRayTracingShaderGroupCreateInfoKHR;
typedef struct VkPipelineLibraryCreateInfoKHR VkPipelineLibraryCreateInfoKHR;
typedef struct VkRayTracingPipelineInterfaceCreateInfoKHR VkRayTracingPipelineInterfaceCreateInfoKHR;
struct VkRayTracingPipelineCreateInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags flags;
    uint32_t stageCount;
    const VkPipelineShaderStageCreateInfo* pStages;
    uint32_t groupCount;
    const VkRayTracingShaderGroupCreateInfoKHR* pGroups;
    uint32_t maxPipelineRayRecursionDepth;
    const VkPipelineLibraryCreateInfoKHR* pLibraryInfo;
    const VkRayTracingPipelineInterfaceCreateInfoKHR* pLibraryInterface;
    const VkPipelineDynamicStateCreateInfo* pDynamicState;
    VkPipelineLayout layout;
    VkPipeline basePipelineHandle;
    int32_t basePipelineIndex;
};
typedef struct VkRayTracingPipelineCreateInfoNV VkRayTracingPipelineCreateInfoNV;
typedef struct VkRayTracingShaderGroupCreateInfoNV VkRayTracingShaderGroupCreateInfoNV;
struct VkRayTracingPipelineCreateInfoNV {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags flags;
    uint32_t stageCount;
    const VkPipelineShaderStageCreateInfo* pStages;
    uint32_t groupCount;
    const VkRayTracingShaderGroupCreateInfoNV* pGroups;
    uint32_t maxRecursionDepth;
    VkPipelineLayout layout;
    VkPipeline basePipelineHandle;
    int32_t basePipelineIndex;
};
typedef struct VkRenderingInfo VkRenderingInfo;
typedef VkFlags VkRenderingFlags;
typedef struct VkRect2D VkRect2D;
typedef struct VkOffset2D VkOffset2D;
struct VkOffset2D {
    int32_t x;
    int32_t y;
};
typedef struct VkExtent2D VkExtent2D;
struct VkExtent2D {
    uint32_t width;
    uint32_t height;
};
struct VkRect2D {
    VkOffset2D offset;
    VkExtent2D extent;
};
typedef struct VkRenderingAttachmentInfo VkRenderingAttachmentInfo;
struct VkRenderingInfo {
    VkStructureType sType;
    const void* pNext;
    VkRenderingFlags flags;
    VkRect2D renderArea;
    uint32_t layerCount;
    uint32_t viewMask;
    uint32_t colorAttachmentCount;
    const VkRenderingAttachmentInfo* pColorAttachments;
    const VkRenderingAttachmentInfo* pDepthAttachment;
    const VkRenderingAttachmentInfo* pStencilAttachment;
};
typedef int32_t VkResult;
typedef struct VkShaderCreateInfoEXT VkShaderCreateInfoEXT;
typedef VkFlags VkShaderCreateFlagsEXT;
typedef int32_t VkShaderCodeTypeEXT;
struct VkShaderCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderCreateFlagsEXT flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    VkShaderCodeTypeEXT codeType;
    size_t codeSize;
    const void* pCode;
    const char* pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout* pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange* pPushConstantRanges;
    const VkSpecializationInfo* pSpecializationInfo;
};
typedef uint64_t VkShaderEXT;
typedef struct VkShaderModuleCreateInfo VkShaderModuleCreateInfo;
typedef VkFlags VkShaderModuleCreateFlags;
struct VkShaderModuleCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkShaderModuleCreateFlags flags;
    size_t codeSize;
    const uint32_t* pCode;
};
typedef VkResult (*PFN_vkAllocateMemory)(VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo, const VkAllocationCallbacks* pAllocator, VkDeviceMemory* pMemory);
typedef VkResult (*PFN_vkBeginCommandBuffer)(VkCommandBuffer commandBuffer, const VkCommandBufferBeginInfo* pBeginInfo);
typedef VkResult (*PFN_vkBindBufferMemory)(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize memoryOffset);
typedef VkResult (*PFN_vkBindBufferMemory2)(VkDevice device, uint32_t bindInfoCount, const VkBindBufferMemoryInfo* pBindInfos);
typedef void (*PFN_vkCmdBeginRendering)(VkCommandBuffer commandBuffer, const VkRenderingInfo* pRenderingInfo);
typedef VkFlags VkPipelineStageFlags;
typedef VkFlags VkDependencyFlags;
typedef struct VkBufferMemoryBarrier VkBufferMemoryBarrier;
typedef struct VkImageMemoryBarrier VkImageMemoryBarrier;
typedef void (*PFN_vkCmdPipelineBarrier)(VkCommandBuffer commandBuffer, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, VkDependencyFlags dependencyFlags, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers);
typedef VkResult (*PFN_vkCreateBuffer)(VkDevice device, const VkBufferCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkBuffer* pBuffer);
typedef VkResult (*PFN_vkCreateComputePipelines)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkComputePipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef VkResult (*PFN_vkCreateDescriptorSetLayout)(VkDevice device, const VkDescriptorSetLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDescriptorSetLayout* pSetLayout);
typedef VkResult (*PFN_vkCreateDevice)(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDevice* pDevice);
typedef VkResult (*PFN_vkCreateGraphicsPipelines)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkGraphicsPipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef VkResult (*PFN_vkCreateInstance)(const VkInstanceCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkInstance* pInstance);
typedef VkResult (*PFN_vkCreatePipelineLayout)(VkDevice device, const VkPipelineLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkPipelineLayout* pPipelineLayout);
typedef VkResult (*PFN_vkCreateRayTracingPipelinesKHR)(VkDevice device, VkDeferredOperationKHR deferredOperation, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoKHR* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef VkResult (*PFN_vkCreateRayTracingPipelinesNV)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoNV* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef VkResult (*PFN_vkCreateShaderModule)(VkDevice device, const VkShaderModuleCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkShaderModule* pShaderModule);
typedef VkResult (*PFN_vkCreateShadersEXT)(VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders);
typedef void (*PFN_vkDestroyBuffer)(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyDevice)(VkDevice device, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyInstance)(VkInstance instance, const VkAllocationCallbacks* pAllocator);
typedef VkResult (*PFN_vkEndCommandBuffer)(VkCommandBuffer commandBuffer);
typedef VkResult (*PFN_vkEnumerateDeviceExtensionProperties)(VkPhysicalDevice physicalDevice, const char* pLayerName, uint32_t* pPropertyCount, VkExtensionProperties* pProperties);
typedef void (*PFN_vkFreeMemory)(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* pAllocator);
typedef VkDeviceAddress (*PFN_vkGetBufferDeviceAddress)(VkDevice device, const VkBufferDeviceAddressInfo* pInfo);
typedef void (*PFN_vkGetBufferMemoryRequirements)(VkDevice device, VkBuffer buffer, VkMemoryRequirements* pMemoryRequirements);
typedef PFN_vkVoidFunction (*PFN_vkGetDeviceProcAddr)(VkDevice device, const char* pName);
typedef PFN_vkVoidFunction (*PFN_vkGetInstanceProcAddr)(VkInstance instance, const char* pName);
typedef VkResult (*PFN_vkGetMemoryHostPointerPropertiesEXT)(VkDevice device, VkExternalMemoryHandleTypeFlagBits handleType, const void* pHostPointer, VkMemoryHostPointerPropertiesEXT* pMemoryHostPointerProperties);
typedef void (*PFN_vkGetPhysicalDeviceExternalBufferProperties)(VkPhysicalDevice physicalDevice, const VkPhysicalDeviceExternalBufferInfo* pExternalBufferInfo, VkExternalBufferProperties* pExternalBufferProperties);
typedef void (*PFN_vkGetPhysicalDeviceFeatures2)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceFeatures2* pFeatures);
typedef void (*PFN_vkGetPhysicalDeviceMemoryProperties)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceMemoryProperties* pMemoryProperties);
typedef void (*PFN_vkGetPhysicalDeviceProperties)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties* pProperties);
typedef void (*PFN_vkGetPhysicalDeviceProperties2)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties2* pProperties);
typedef VkResult (*PFN_vkGetPipelineKeyKHR)(VkDevice device, const VkPipelineCreateInfoKHR* pPipelineCreateInfo, VkPipelineBinaryKeyKHR* pPipelineKey);
typedef VkResult (*PFN_vkGetShaderBinaryDataEXT)(VkDevice device, VkShaderEXT shader, size_t* pDataSize, void* pData);
typedef VkFlags VkMemoryMapFlags;
typedef VkResult (*PFN_vkMapMemory)(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void** ppData);
typedef VkResult (*PFN_vkSetDebugUtilsObjectNameEXT)(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* pNameInfo);
typedef struct VkPhysicalDeviceBufferDeviceAddressFeatures VkPhysicalDeviceBufferDeviceAddressFeatures;
struct VkPhysicalDeviceBufferDeviceAddressFeatures {
    VkStructureType sType;
    void* pNext;
    VkBool32 bufferDeviceAddress;
    VkBool32 bufferDeviceAddressCaptureReplay;
    VkBool32 bufferDeviceAddressMultiDevice;
};
typedef struct VkPhysicalDeviceVulkanMemoryModelFeatures VkPhysicalDeviceVulkanMemoryModelFeatures;
struct VkPhysicalDeviceVulkanMemoryModelFeatures {
    VkStructureType sType;
    void* pNext;
    VkBool32 vulkanMemoryModel;
    VkBool32 vulkanMemoryModelDeviceScope;
    VkBool32 vulkanMemoryModelAvailabilityVisibilityChains;
};
typedef struct VkPhysicalDeviceShaderFloat16Int8Features VkPhysicalDeviceShaderFloat16Int8Features;
struct VkPhysicalDeviceShaderFloat16Int8Features {
    VkStructureType sType;
    void* pNext;
    VkBool32 shaderFloat16;
    VkBool32 shaderInt8;
};
typedef struct VkPhysicalDeviceShaderAtomicInt64Features VkPhysicalDeviceShaderAtomicInt64Features;
struct VkPhysicalDeviceShaderAtomicInt64Features {
    VkStructureType sType;
    void* pNext;
    VkBool32 shaderBufferInt64Atomics;
    VkBool32 shaderSharedInt64Atomics;
};
typedef struct VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures;
struct VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures {
    VkStructureType sType;
    void* pNext;
    VkBool32 shaderSubgroupExtendedTypes;
};

/* The loader's interface to layers, which vk.xml does not describe. */
typedef struct LoaderLink {
    struct LoaderLink *next;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr; /* Only in the chain of vkCreateDevice. */
} LoaderLink;
typedef struct {
    VkStructureType sType;
    const void *pNext;
    uint32_t function; /* 0 where this struct holds the link. */
    LoaderLink *link;
} LoaderInfo;
typedef struct {
    uint32_t sType;
    void *pNext;
    uint32_t version;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
    PFN_vkVoidFunction get_physical_device_function;
} LoaderInterface;

static const struct {
    VkStructureType type;
    size_t size;
} struct_sizes[] = {
    {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, sizeof(LoaderInfo)},
    {16, 40}, /* VkShaderModuleCreateInfo */
    {1000435000, 40}, /* VkApplicationParametersEXT */
    {1000374004, 24}, /* VkPhysicalDeviceExternalMemorySciBufFeaturesNV */
    {1000277007, 24}, /* VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV */
    {1000580001, 24}, /* VkPhysicalDevicePushConstantBankFeaturesNV */
    {1000428000, 32}, /* VkPhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV */
    {1000295001, 24}, /* VkDevicePrivateDataCreateInfo */
    {1000295000, 24}, /* VkPhysicalDevicePrivateDataFeatures */
    {1000569000, 24}, /* VkPhysicalDeviceClusterAccelerationStructureFeaturesNV */
    {1000059000, 240}, /* VkPhysicalDeviceFeatures2 */
    {1000120000, 24}, /* VkPhysicalDeviceVariablePointersFeatures */
    {1000373007, 32}, /* VkPhysicalDeviceExternalSciSyncFeaturesNV */
    {1000489002, 32}, /* VkPhysicalDeviceExternalSciSync2FeaturesNV */
    {1000489003, 24}, /* VkDeviceSemaphoreSciSyncPoolReservationCreateInfoNV */
    {1000053001, 32}, /* VkPhysicalDeviceMultiviewFeatures */
    {1000070001, 32}, /* VkDeviceGroupDeviceCreateInfo */
    {1000294001, 24}, /* VkPhysicalDevicePresentIdFeaturesKHR */
    {1000479002, 24}, /* VkPhysicalDevicePresentId2FeaturesKHR */
    {1000248000, 24}, /* VkPhysicalDevicePresentWaitFeaturesKHR */
    {1000480001, 24}, /* VkPhysicalDevicePresentWait2FeaturesKHR */
    {1000208000, 32}, /* VkPhysicalDevicePresentTimingFeaturesEXT */
    {1000083000, 32}, /* VkPhysicalDevice16BitStorageFeatures */
    {1000175000, 24}, /* VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures */
    {1000156004, 24}, /* VkPhysicalDeviceSamplerYcbcrConversionFeatures */
    {1000145001, 24}, /* VkPhysicalDeviceProtectedMemoryFeatures */
    {1000148000, 24}, /* VkPhysicalDeviceBlendOperationAdvancedFeaturesEXT */
    {1000392000, 24}, /* VkPhysicalDeviceMultiDrawFeaturesEXT */
    {1000138000, 24}, /* VkPhysicalDeviceInlineUniformBlockFeatures */
    {1000160001, 24}, /* VkShaderModuleValidationCacheCreateInfoEXT */
    {1000413000, 24}, /* VkPhysicalDeviceMaintenance4Features */
    {1000470000, 24}, /* VkPhysicalDeviceMaintenance5Features */
    {1000545000, 24}, /* VkPhysicalDeviceMaintenance6Features */
    {1000562000, 24}, /* VkPhysicalDeviceMaintenance7FeaturesKHR */
    {1000574000, 24}, /* VkPhysicalDeviceMaintenance8FeaturesKHR */
    {1000584000, 24}, /* VkPhysicalDeviceMaintenance9FeaturesKHR */
    {1000630000, 24}, /* VkPhysicalDeviceMaintenance10FeaturesKHR */
    {1000063000, 24}, /* VkPhysicalDeviceShaderDrawParametersFeatures */
    {1000082000, 24}, /* VkPhysicalDeviceShaderFloat16Int8Features */
    {1000261000, 24}, /* VkPhysicalDeviceHostQueryResetFeatures */
    {1000388000, 24}, /* VkPhysicalDeviceGlobalPriorityQueryFeatures */
    {1000128000, 40}, /* VkDebugUtilsObjectNameInfoEXT */
    {1000284000, 24}, /* VkPhysicalDeviceDeviceMemoryReportFeaturesEXT */
    {1000284001, 40}, /* VkDeviceDeviceMemoryReportCreateInfoEXT */
    {1000161001, 96}, /* VkPhysicalDeviceDescriptorIndexingFeatures */
    {1000207000, 24}, /* VkPhysicalDeviceTimelineSemaphoreFeatures */
    {1000177000, 32}, /* VkPhysicalDevice8BitStorageFeatures */
    {1000081001, 24}, /* VkPhysicalDeviceConditionalRenderingFeaturesEXT */
    {1000211000, 32}, /* VkPhysicalDeviceVulkanMemoryModelFeatures */
    {1000180000, 24}, /* VkPhysicalDeviceShaderAtomicInt64Features */
    {1000260000, 64}, /* VkPhysicalDeviceShaderAtomicFloatFeaturesEXT */
    {1000273000, 64}, /* VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT */
    {1000190002, 24}, /* VkPhysicalDeviceVertexAttributeDivisorFeatures */
    {1000067001, 24}, /* VkPhysicalDeviceASTCDecodeFeaturesEXT */
    {1000028000, 24}, /* VkPhysicalDeviceTransformFeedbackFeaturesEXT */
    {1000166000, 24}, /* VkPhysicalDeviceRepresentativeFragmentTestFeaturesNV */
    {1000205002, 24}, /* VkPhysicalDeviceExclusiveScissorFeaturesNV */
    {1000050000, 24}, /* VkPhysicalDeviceCornerSampledImageFeaturesNV */
    {1000201000, 24}, /* VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR */
    {1000204000, 24}, /* VkPhysicalDeviceShaderImageFootprintFeaturesNV */
    {1000240000, 24}, /* VkPhysicalDeviceDedicatedAllocationImageAliasingFeaturesNV */
    {1000549000, 24}, /* VkPhysicalDeviceCopyMemoryIndirectFeaturesKHR */
    {1000426000, 24}, /* VkPhysicalDeviceCopyMemoryIndirectFeaturesNV */
    {1000427000, 24}, /* VkPhysicalDeviceMemoryDecompressionFeaturesEXT */
    {1000164001, 24}, /* VkPhysicalDeviceShadingRateImageFeaturesNV */
    {1000370000, 24}, /* VkPhysicalDeviceInvocationMaskFeaturesHUAWEI */
    {1000202000, 24}, /* VkPhysicalDeviceMeshShaderFeaturesNV */
    {1000328000, 40}, /* VkPhysicalDeviceMeshShaderFeaturesEXT */
    {1000150013, 40}, /* VkPhysicalDeviceAccelerationStructureFeaturesKHR */
    {1000347000, 40}, /* VkPhysicalDeviceRayTracingPipelineFeaturesKHR */
    {1000348013, 24}, /* VkPhysicalDeviceRayQueryFeaturesKHR */
    {1000386000, 24}, /* VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR */
    {1000189000, 24}, /* VkDeviceMemoryOverallocationCreateInfoAMD */
    {1000218000, 32}, /* VkPhysicalDeviceFragmentDensityMapFeaturesEXT */
    {1000332000, 24}, /* VkPhysicalDeviceFragmentDensityMap2FeaturesEXT */
    {1000425000, 24}, /* VkPhysicalDeviceFragmentDensityMapOffsetFeaturesEXT */
    {1000221000, 24}, /* VkPhysicalDeviceScalarBlockLayoutFeatures */
    {1000253000, 24}, /* VkPhysicalDeviceUniformBufferStandardLayoutFeatures */
    {1000102000, 24}, /* VkPhysicalDeviceDepthClipEnableFeaturesEXT */
    {1000238000, 24}, /* VkPhysicalDeviceMemoryPriorityFeaturesEXT */
    {1000412000, 24}, /* VkPhysicalDevicePageableDeviceLocalMemoryFeaturesEXT */
    {1000257000, 32}, /* VkPhysicalDeviceBufferDeviceAddressFeatures */
    {1000244000, 32}, /* VkPhysicalDeviceBufferDeviceAddressFeaturesEXT */
    {1000108000, 24}, /* VkPhysicalDeviceImagelessFramebufferFeatures */
    {1000066000, 24}, /* VkPhysicalDeviceTextureCompressionASTCHDRFeatures */
    {1000249000, 24}, /* VkPhysicalDeviceCooperativeMatrixFeaturesNV */
    {1000252000, 24}, /* VkPhysicalDeviceYcbcrImageArraysFeaturesEXT */
    {1000292000, 24}, /* VkPhysicalDevicePresentBarrierFeaturesNV */
    {1000116000, 24}, /* VkPhysicalDevicePerformanceQueryFeaturesKHR */
    {1000116007, 24}, /* VkPerformanceQueryReservationInfoKHR */
    {1000250000, 24}, /* VkPhysicalDeviceCoverageReductionModeFeaturesNV */
    {1000209000, 24}, /* VkPhysicalDeviceShaderIntegerFunctions2FeaturesINTEL */
    {1000181000, 24}, /* VkPhysicalDeviceShaderClockFeaturesKHR */
    {1000265000, 24}, /* VkPhysicalDeviceIndexTypeUint8Features */
    {1000154000, 24}, /* VkPhysicalDeviceShaderSMBuiltinsFeaturesNV */
    {1000251000, 32}, /* VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT */
    {1000241000, 24}, /* VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures */
    {1000356000, 24}, /* VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT */
    {1000269000, 24}, /* VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR */
    {1000276000, 24}, /* VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures */
    {1000281000, 24}, /* VkPhysicalDeviceTexelBufferAlignmentFeaturesEXT */
    {1000225002, 24}, /* VkPhysicalDeviceSubgroupSizeControlFeatures */
    {1000225001, 24}, /* VkPipelineShaderStageRequiredSubgroupSizeCreateInfo */
    {1000259000, 40}, /* VkPhysicalDeviceLineRasterizationFeatures */
    {1000297000, 24}, /* VkPhysicalDevicePipelineCreationCacheControlFeatures */
    {49, 64}, /* VkPhysicalDeviceVulkan11Features */
    {51, 208}, /* VkPhysicalDeviceVulkan12Features */
    {53, 80}, /* VkPhysicalDeviceVulkan13Features */
    {55, 104}, /* VkPhysicalDeviceVulkan14Features */
    {1000229000, 24}, /* VkPhysicalDeviceCoherentMemoryFeaturesAMD */
    {1000298008, 40}, /* VkFaultCallbackInfo */
    {1000287002, 24}, /* VkPhysicalDeviceCustomBorderColorFeaturesEXT */
    {1000411000, 24}, /* VkPhysicalDeviceBorderColorSwizzleFeaturesEXT */
    {1000267000, 24}, /* VkPhysicalDeviceExtendedDynamicStateFeaturesEXT */
    {1000377000, 32}, /* VkPhysicalDeviceExtendedDynamicState2FeaturesEXT */
    {1000455000, 144}, /* VkPhysicalDeviceExtendedDynamicState3FeaturesEXT */
    {1000570000, 24}, /* VkPhysicalDevicePartitionedAccelerationStructureFeaturesNV */
    {1000300000, 24}, /* VkPhysicalDeviceDiagnosticsConfigFeaturesNV */
    {1000300001, 24}, /* VkDeviceDiagnosticsConfigCreateInfoNV */
    {1000325000, 24}, /* VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures */
    {1000323000, 24}, /* VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR */
    {1000286000, 32}, /* VkPhysicalDeviceRobustness2FeaturesKHR */
    {1000335000, 24}, /* VkPhysicalDeviceImageRobustnessFeatures */
    {1000336000, 32}, /* VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR */
    {1000163000, 80}, /* VkPhysicalDevicePortabilitySubsetFeaturesKHR */
    {1000340000, 24}, /* VkPhysicalDevice4444FormatsFeaturesEXT */
    {1000369001, 24}, /* VkPhysicalDeviceSubpassShadingFeaturesHUAWEI */
    {1000404000, 24}, /* VkPhysicalDeviceClusterCullingShaderFeaturesHUAWEI */
    {1000234000, 24}, /* VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT */
    {1000226003, 32}, /* VkPhysicalDeviceFragmentShadingRateFeaturesKHR */
    {1000215000, 24}, /* VkPhysicalDeviceShaderTerminateInvocationFeatures */
    {1000326001, 32}, /* VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV */
    {1000393000, 24}, /* VkPhysicalDeviceImage2DViewOf3DFeaturesEXT */
    {1000418000, 24}, /* VkPhysicalDeviceImageSlicedViewOf3DFeaturesEXT */
    {1000524000, 24}, /* VkPhysicalDeviceAttachmentFeedbackLoopDynamicStateFeaturesEXT */
    {1000495000, 24}, /* VkPhysicalDeviceLegacyVertexAttributesFeaturesEXT */
    {1000351000, 24}, /* VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT */
    {1000355000, 24}, /* VkPhysicalDeviceDepthClipControlFeaturesEXT */
    {1000620000, 24}, /* VkPhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT */
    {1000628000, 24}, /* VkPhysicalDeviceCustomResolveFeaturesEXT */
    {1000572000, 24}, /* VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT */
    {1000582000, 24}, /* VkPhysicalDeviceDepthClampControlFeaturesEXT */
    {1000352000, 24}, /* VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT */
    {1000371001, 24}, /* VkPhysicalDeviceExternalMemoryRDMAFeaturesNV */
    {1000558000, 24}, /* VkPhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR */
    {1000381000, 24}, /* VkPhysicalDeviceColorWriteEnableFeaturesEXT */
    {1000314007, 24}, /* VkPhysicalDeviceSynchronization2Features */
    {1000527000, 24}, /* VkPhysicalDeviceUnifiedImageLayoutsFeaturesKHR */
    {1000270000, 24}, /* VkPhysicalDeviceHostImageCopyFeatures */
    {1000298002, 200}, /* VkDeviceObjectReservationCreateInfo */
    {1000298000, 24}, /* VkPhysicalDeviceVulkanSC10Features */
    {1000382000, 32}, /* VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT */
    {1000465000, 24}, /* VkPhysicalDeviceLegacyDitheringFeaturesEXT */
    {1000376000, 24}, /* VkPhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT */
    {1000466000, 24}, /* VkPhysicalDevicePipelineProtectedAccessFeatures */
    {1000515000, 24}, /* VkPhysicalDeviceVideoMaintenance1FeaturesKHR */
    {1000586000, 24}, /* VkPhysicalDeviceVideoMaintenance2FeaturesKHR */
    {1000514000, 24}, /* VkPhysicalDeviceVideoDecodeVP9FeaturesKHR */
    {1000553009, 24}, /* VkPhysicalDeviceVideoEncodeQuantizationMapFeaturesKHR */
    {1000513004, 24}, /* VkPhysicalDeviceVideoEncodeAV1FeaturesKHR */
    {1000278000, 24}, /* VkPhysicalDeviceInheritedViewportScissorFeaturesNV */
    {1000330000, 24}, /* VkPhysicalDeviceYcbcr2Plane444FormatsFeaturesEXT */
    {1000254000, 24}, /* VkPhysicalDeviceProvokingVertexFeaturesEXT */
    {1000552004, 24}, /* VkPhysicalDeviceVideoEncodeIntraRefreshFeaturesKHR */
    {1000316002, 32}, /* VkPhysicalDeviceDescriptorBufferFeaturesEXT */
    {1000280000, 24}, /* VkPhysicalDeviceShaderIntegerDotProductFeatures */
    {1000203000, 24}, /* VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR */
    {1000579000, 32}, /* VkPhysicalDeviceShaderFmaFeaturesKHR */
    {1000327001, 24}, /* VkPhysicalDeviceRayTracingMotionBlurFeaturesNV */
    {1000568000, 24}, /* VkPhysicalDeviceRayTracingValidationFeaturesNV */
    {1000429008, 24}, /* VkPhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV */
    {1000344000, 24}, /* VkPhysicalDeviceRGBA10X6FormatsFeaturesEXT */
    {1000044003, 24}, /* VkPhysicalDeviceDynamicRenderingFeatures */
    {1000391000, 24}, /* VkPhysicalDeviceImageViewMinLodFeaturesEXT */
    {1000342000, 32}, /* VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT */
    {1000430000, 24}, /* VkPhysicalDeviceLinearColorAttachmentFeaturesNV */
    {1000320000, 24}, /* VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT */
    {1000483000, 24}, /* VkPhysicalDevicePipelineBinaryFeaturesKHR */
    {1000483008, 24}, /* VkDevicePipelineBinaryInternalCacheControlKHR */
    {1000420000, 24}, /* VkPhysicalDeviceDescriptorSetHostMappingFeaturesVALVE */
    {1000451000, 32}, /* VkPhysicalDeviceNestedCommandBufferFeaturesEXT */
    {1000462000, 24}, /* VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT */
    {1000462002, 32}, /* VkPipelineShaderStageModuleIdentifierCreateInfoEXT */
    {1000338000, 24}, /* VkPhysicalDeviceImageCompressionControlFeaturesEXT */
    {1000437000, 24}, /* VkPhysicalDeviceImageCompressionControlSwapchainFeaturesEXT */
    {1000458000, 24}, /* VkPhysicalDeviceSubpassMergeFeedbackFeaturesEXT */
    {1000396005, 32}, /* VkPhysicalDeviceOpacityMicromapFeaturesEXT */
    {1000397000, 24}, /* VkPhysicalDeviceDisplacementMicromapFeaturesNV */
    {1000372001, 24}, /* VkPhysicalDevicePipelinePropertiesFeaturesEXT */
    {1000321000, 24}, /* VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD */
    {1000422000, 24}, /* VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT */
    {1000068001, 24}, /* VkPhysicalDevicePipelineRobustnessFeatures */
    {1000068000, 32}, /* VkPipelineRobustnessCreateInfo */
    {1000440000, 32}, /* VkPhysicalDeviceImageProcessingFeaturesQCOM */
    {1000484000, 24}, /* VkPhysicalDeviceTilePropertiesFeaturesQCOM */
    {1000485000, 24}, /* VkPhysicalDeviceAmigoProfilingFeaturesSEC */
    {1000339000, 24}, /* VkPhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT */
    {1000354000, 24}, /* VkPhysicalDeviceAddressBindingReportFeaturesEXT */
    {1000464000, 24}, /* VkPhysicalDeviceOpticalFlowFeaturesNV */
    {1000341000, 24}, /* VkPhysicalDeviceFaultFeaturesEXT */
    {1000498000, 24}, /* VkPhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT */
    {1000497000, 24}, /* VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM */
    {1000375000, 24}, /* VkPhysicalDeviceFrameBoundaryFeaturesEXT */
    {1000499000, 24}, /* VkPhysicalDeviceDynamicRenderingUnusedAttachmentsFeaturesEXT */
    {1000504000, 24}, /* VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR */
    {1000275000, 24}, /* VkPhysicalDeviceSwapchainMaintenance1FeaturesKHR */
    {1000283000, 32}, /* VkPhysicalDeviceDepthBiasControlFeaturesEXT */
    {1000581000, 24}, /* VkPhysicalDeviceRayTracingInvocationReorderFeaturesEXT */
    {1000490000, 24}, /* VkPhysicalDeviceRayTracingInvocationReorderFeaturesNV */
    {1000492000, 24}, /* VkPhysicalDeviceExtendedSparseAddressSpaceFeaturesNV */
    {1000488000, 24}, /* VkPhysicalDeviceMultiviewPerViewViewportsFeaturesQCOM */
    {1000481000, 24}, /* VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR */
    {1000510000, 24}, /* VkPhysicalDeviceMultiviewPerViewRenderAreasFeaturesQCOM */
    {1000482000, 24}, /* VkPhysicalDeviceShaderObjectFeaturesEXT */
    {1000395000, 32}, /* VkPhysicalDeviceShaderTileImageFeaturesEXT */
    {1000529004, 24}, /* VkPhysicalDeviceExternalMemoryScreenBufferFeaturesQNX */
    {1000506000, 24}, /* VkPhysicalDeviceCooperativeMatrixFeaturesKHR */
    {1000134000, 24}, /* VkPhysicalDeviceShaderEnqueueFeaturesAMDX */
    {1000134004, 32}, /* VkPipelineShaderStageNodeCreateInfoAMDX */
    {1000476000, 24}, /* VkPhysicalDeviceAntiLagFeaturesAMD */
    {1000547000, 24}, /* VkPhysicalDeviceTileMemoryHeapFeaturesQCOM */
    {1000521000, 24}, /* VkPhysicalDeviceCubicClampFeaturesQCOM */
    {1000520000, 24}, /* VkPhysicalDeviceYcbcrDegammaFeaturesQCOM */
    {1000519001, 24}, /* VkPhysicalDeviceCubicWeightsFeaturesQCOM */
    {1000518000, 24}, /* VkPhysicalDeviceImageProcessing2FeaturesQCOM */
    {1000546000, 24}, /* VkPhysicalDeviceDescriptorPoolOverallocationFeaturesNV */
    {1000516000, 24}, /* VkPhysicalDevicePerStageDescriptorSetFeaturesNV */
    {1000468000, 24}, /* VkPhysicalDeviceExternalFormatResolveFeaturesANDROID */
    {1000307003, 24}, /* VkPhysicalDeviceCudaKernelLaunchFeaturesNV */
    {1000417000, 24}, /* VkDeviceQueueShaderCoreControlCreateInfoARM */
    {1000417001, 24}, /* VkPhysicalDeviceSchedulingControlsFeaturesARM */
    {1000110000, 24}, /* VkPhysicalDeviceRelaxedLineRasterizationFeaturesIMG */
    {1000424000, 24}, /* VkPhysicalDeviceRenderPassStripedFeaturesARM */
    {1000596000, 24}, /* VkPhysicalDevicePipelineOpacityMicromapFeaturesARM */
    {1000434000, 24}, /* VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR */
    {1000416000, 24}, /* VkPhysicalDeviceShaderSubgroupRotateFeatures */
    {1000544000, 24}, /* VkPhysicalDeviceShaderExpectAssumeFeatures */
    {1000528000, 24}, /* VkPhysicalDeviceShaderFloatControls2Features */
    {1000232000, 24}, /* VkPhysicalDeviceDynamicRenderingLocalReadFeatures */
    {1000235000, 24}, /* VkPhysicalDeviceShaderQuadControlFeaturesKHR */
    {1000563000, 24}, /* VkPhysicalDeviceShaderAtomicFloat16VectorFeaturesNV */
    {1000272000, 32}, /* VkPhysicalDeviceMapMemoryPlacedFeaturesEXT */
    {1000141000, 32}, /* VkPhysicalDeviceShaderBfloat16FeaturesKHR */
    {1000555000, 24}, /* VkPhysicalDeviceRawAccessChainsFeaturesNV */
    {1000559000, 24}, /* VkPhysicalDeviceCommandBufferInheritanceFeaturesNV */
    {1000575000, 24}, /* VkPhysicalDeviceImageAlignmentControlFeaturesMESA */
    {1000564000, 24}, /* VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT */
    {1000361000, 24}, /* VkPhysicalDevicePresentModeFifoLatestReadyFeaturesKHR */
    {1000593000, 48}, /* VkPhysicalDeviceCooperativeMatrix2FeaturesNV */
    {1000590000, 24}, /* VkPhysicalDeviceHdrVividFeaturesHUAWEI */
    {1000608000, 24}, /* VkPhysicalDeviceVertexAttributeRobustnessFeaturesEXT */
    {1000478000, 24}, /* VkPhysicalDeviceDenseGeometryFormatFeaturesAMDX */
    {1000421000, 24}, /* VkPhysicalDeviceDepthClampZeroOneFeaturesKHR */
    {1000491000, 24}, /* VkPhysicalDeviceCooperativeVectorFeaturesNV */
    {1000309000, 72}, /* VkPhysicalDeviceTileShadingFeaturesQCOM */
    {1000611000, 24}, /* VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE */
    {1000613001, 24}, /* VkPhysicalDevicePresentMeteringFeaturesNV */
    {1000556000, 24}, /* VkExternalComputeQueueDeviceCreateInfoNV */
    {1000642000, 24}, /* VkPhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT */
    {1000609000, 24}, /* VkPhysicalDeviceFormatPackFeaturesARM */
    {1000460009, 40}, /* VkPhysicalDeviceTensorFeaturesARM */
    {1000460018, 24}, /* VkPhysicalDeviceDescriptorBufferTensorFeaturesARM */
    {1000567000, 24}, /* VkPhysicalDeviceShaderFloat8FeaturesEXT */
    {1000507006, 40}, /* VkPhysicalDeviceDataGraphFeaturesARM */
    {1000637000, 24}, /* VkPhysicalDevicePipelineCacheIncrementalModeFeaturesSEC */
    {1000629000, 24}, /* VkPhysicalDeviceDataGraphModelFeaturesQCOM */
    {1000387000, 24}, /* VkPhysicalDeviceShaderUntypedPointersFeaturesKHR */
    {1000390000, 24}, /* VkPhysicalDeviceVideoEncodeRgbConversionFeaturesVALVE */
    {1000627000, 24}, /* VkPhysicalDeviceShader64BitIndexingFeaturesEXT */
    {1000605000, 24}, /* VkPhysicalDevicePerformanceCountersByRegionFeaturesARM */
    {1000645001, 24}, /* VkPhysicalDeviceComputeOccupancyPriorityFeaturesNV */
    {1000635000, 24}, /* VkPhysicalDeviceShaderLongVectorFeaturesEXT */
    {1000288000, 24}, /* VkPhysicalDeviceTextureCompressionASTC3DFeaturesEXT */
    {1000662000, 24}, /* VkPhysicalDeviceShaderSubgroupPartitionedFeaturesEXT */
    {1000135006, 32}, /* VkShaderDescriptorSetAndBindingMappingInfoEXT */
    {1000135009, 24}, /* VkPhysicalDeviceDescriptorHeapFeaturesEXT */
};

typedef struct {
    const char *name;
    size_t offset; /* In VkPhysicalDeviceFeatures, or else in VkPhysicalDeviceVulkan12Features. */
    VkStructureType type; /* Of the smaller struct that also holds a feature of Vulkan 1.2, or else 0. */
    size_t size, own_offset; /* That struct's size, and the feature's offset in it. */
} Feature;
static const Feature wanted_features[] = {
    {"bufferDeviceAddress", offsetof(VkPhysicalDeviceVulkan12Features, bufferDeviceAddress), 1000257000,
     sizeof(VkPhysicalDeviceBufferDeviceAddressFeatures), offsetof(VkPhysicalDeviceBufferDeviceAddressFeatures, bufferDeviceAddress)},
    {"vertexPipelineStoresAndAtomics", offsetof(VkPhysicalDeviceFeatures, vertexPipelineStoresAndAtomics), 0, 0, 0},
    {"fragmentStoresAndAtomics", offsetof(VkPhysicalDeviceFeatures, fragmentStoresAndAtomics), 0, 0, 0},
    {"vulkanMemoryModelDeviceScope", offsetof(VkPhysicalDeviceVulkan12Features, vulkanMemoryModelDeviceScope), 1000211000,
     sizeof(VkPhysicalDeviceVulkanMemoryModelFeatures), offsetof(VkPhysicalDeviceVulkanMemoryModelFeatures, vulkanMemoryModelDeviceScope)},
    {"shaderInt8", offsetof(VkPhysicalDeviceVulkan12Features, shaderInt8), 1000082000,
     sizeof(VkPhysicalDeviceShaderFloat16Int8Features), offsetof(VkPhysicalDeviceShaderFloat16Int8Features, shaderInt8)},
    {"shaderInt16", offsetof(VkPhysicalDeviceFeatures, shaderInt16), 0, 0, 0},
    {"shaderInt64", offsetof(VkPhysicalDeviceFeatures, shaderInt64), 0, 0, 0},
    {"shaderFloat16", offsetof(VkPhysicalDeviceVulkan12Features, shaderFloat16), 1000082000,
     sizeof(VkPhysicalDeviceShaderFloat16Int8Features), offsetof(VkPhysicalDeviceShaderFloat16Int8Features, shaderFloat16)},
    {"shaderFloat64", offsetof(VkPhysicalDeviceFeatures, shaderFloat64), 0, 0, 0},
    {"shaderBufferInt64Atomics", offsetof(VkPhysicalDeviceVulkan12Features, shaderBufferInt64Atomics), 1000180000,
     sizeof(VkPhysicalDeviceShaderAtomicInt64Features), offsetof(VkPhysicalDeviceShaderAtomicInt64Features, shaderBufferInt64Atomics)},
    {"shaderSubgroupExtendedTypes", offsetof(VkPhysicalDeviceVulkan12Features, shaderSubgroupExtendedTypes), 1000175000,
     sizeof(VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures), offsetof(VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures, shaderSubgroupExtendedTypes)},
    {"shaderUniformBufferArrayDynamicIndexing", offsetof(VkPhysicalDeviceFeatures, shaderUniformBufferArrayDynamicIndexing), 0, 0, 0},
    {"shaderStorageBufferArrayDynamicIndexing", offsetof(VkPhysicalDeviceFeatures, shaderStorageBufferArrayDynamicIndexing), 0, 0, 0},
    {"shaderSampledImageArrayDynamicIndexing", offsetof(VkPhysicalDeviceFeatures, shaderSampledImageArrayDynamicIndexing), 0, 0, 0},
    {"shaderStorageImageArrayDynamicIndexing", offsetof(VkPhysicalDeviceFeatures, shaderStorageImageArrayDynamicIndexing), 0, 0, 0},
    {NULL, 0, 0, 0, 0},
};
