/* The part of Vulkan that the layer uses. Written by tools/generate_layer.py from vk.xml 341. */

#pragma once
#include <stddef.h>
#include <stdint.h>

#define VK_API_VERSION_1_2 (1u << 22 | 2u << 12)
typedef void (*PFN_vkVoidFunction)(void);

typedef struct VkAllocationCallbacks VkAllocationCallbacks;
#define VK_ACCESS_HOST_READ_BIT 8192
#define VK_ACCESS_MEMORY_READ_BIT 32768
#define VK_ACCESS_MEMORY_WRITE_BIT 65536
#define VK_ACCESS_TRANSFER_WRITE_BIT 4096
#define VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT 131072
#define VK_BUFFER_USAGE_STORAGE_BUFFER_BIT 32
#define VK_BUFFER_USAGE_TRANSFER_DST_BIT 2
#define VK_BUFFER_USAGE_TRANSFER_SRC_BIT 1
#define VK_COMMAND_BUFFER_LEVEL_SECONDARY 1
#define VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT 1
#define VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT 2
#define VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT 4
#define VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER 1
#define VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK 1000138000
#define VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT 10
#define VK_DESCRIPTOR_TYPE_SAMPLER 0
#define VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC 9
#define VK_DESCRIPTOR_TYPE_STORAGE_IMAGE 3
#define VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER 5
#define VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER 6
#define VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER 4
#define VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT 1
#define VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE 1000377004
#define VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE 1000267005
#define VK_DYNAMIC_STATE_VERTEX_INPUT_EXT 1000352000
#define VK_ERROR_DEVICE_LOST -4
#define VK_EVENT_SET 3
#define VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT 4
#define VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT 128
#define VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT 1
#define VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT 4
#define VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT 2
#define VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT 1
#define VK_IMAGE_ASPECT_COLOR_BIT 1
#define VK_IMAGE_ASPECT_DEPTH_BIT 2
#define VK_IMAGE_ASPECT_STENCIL_BIT 4
#define VK_IMAGE_CREATE_DISJOINT_BIT 512
#define VK_IMAGE_LAYOUT_GENERAL 1
#define VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL 6
#define VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT 16
#define VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT 32
#define VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT 128
#define VK_IMAGE_USAGE_SAMPLED_BIT 4
#define VK_IMAGE_USAGE_STORAGE_BIT 8
#define VK_IMAGE_USAGE_TRANSFER_DST_BIT 2
#define VK_IMAGE_USAGE_TRANSFER_SRC_BIT 1
#define VK_INCOMPATIBLE_SHADER_BINARY_EXT 1000482000
#define VK_INCOMPLETE 5
#define VK_MAX_EXTENSION_NAME_SIZE 256
#define VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT 2
#define VK_MEMORY_HEAP_DEVICE_LOCAL_BIT 1
#define VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT 1
#define VK_MEMORY_PROPERTY_HOST_CACHED_BIT 8
#define VK_MEMORY_PROPERTY_HOST_COHERENT_BIT 4
#define VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT 2
#define VK_OBJECT_TYPE_BUFFER 9
#define VK_OBJECT_TYPE_BUFFER_VIEW 13
#define VK_OBJECT_TYPE_COMMAND_BUFFER 6
#define VK_OBJECT_TYPE_DESCRIPTOR_SET 23
#define VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT 20
#define VK_OBJECT_TYPE_IMAGE 10
#define VK_OBJECT_TYPE_IMAGE_VIEW 14
#define VK_OBJECT_TYPE_PIPELINE 19
#define VK_OBJECT_TYPE_PIPELINE_LAYOUT 17
#define VK_OBJECT_TYPE_SAMPLER 21
#define VK_OBJECT_TYPE_SHADER_EXT 1000482000
#define VK_OBJECT_TYPE_SHADER_MODULE 15
#define VK_OPERATION_NOT_DEFERRED_KHR 1000268003
#define VK_PHYSICAL_DEVICE_TYPE_CPU 4
#define VK_PIPELINE_BIND_POINT_COMPUTE 1
#define VK_PIPELINE_BIND_POINT_GRAPHICS 0
#define VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR 1000165000
#define VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT 68719476736
#define VK_PIPELINE_CREATE_LIBRARY_BIT_KHR 2048
#define VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT 2
#define VK_PIPELINE_STAGE_2_CLEAR_BIT 34359738368
#define VK_PIPELINE_STAGE_ALL_COMMANDS_BIT 65536
#define VK_PIPELINE_STAGE_HOST_BIT 16384
#define VK_PIPELINE_STAGE_TRANSFER_BIT 4096
#define VK_QUEUE_COMPUTE_BIT 2
#define VK_QUEUE_GRAPHICS_BIT 1
#define VK_RENDERING_RESUMING_BIT 4
#define VK_RENDERING_SUSPENDING_BIT 2
#define VK_SEMAPHORE_TYPE_TIMELINE 1
#define VK_SEMAPHORE_WAIT_ANY_BIT 1
#define VK_SHADER_CODE_TYPE_SPIRV_EXT 1
#define VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT 1024
#define VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT 4
#define VK_SHADER_STAGE_ALL 2147483647
#define VK_SHADER_STAGE_ALL_GRAPHICS 31
#define VK_SHADER_STAGE_CALLABLE_BIT_KHR 8192
#define VK_SHADER_STAGE_COMPUTE_BIT 32
#define VK_SHADER_STAGE_MESH_BIT_EXT 128
#define VK_SHADER_STAGE_RAYGEN_BIT_KHR 256
#define VK_SHADER_STAGE_TASK_BIT_EXT 64
#define VK_SHARING_MODE_CONCURRENT 1
#define VK_SHARING_MODE_EXCLUSIVE 0
#define VK_STRUCTURE_TYPE_APPLICATION_INFO 0
#define VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT 1000241002
#define VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT 1000241001
#define VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO 12
#define VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO 1000244001
#define VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO 1000470006
#define VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO 40
#define VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO 42
#define VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO 1000314006
#define VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO 39
#define VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO 29
#define VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT 1000128000
#define VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO 1000161000
#define VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO 1000161003
#define VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO 1000070001
#define VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO 1000060005
#define VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2 1000145003
#define VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES 1000071003
#define VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO 1000072000
#define VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO 1000072001
#define VK_STRUCTURE_TYPE_FENCE_CREATE_INFO 8
#define VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT 1000320002
#define VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER 45
#define VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR 1000060008
#define VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT 1000178000
#define VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO 48
#define VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO 47
#define VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO 1000060000
#define VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO 5
#define VK_STRUCTURE_TYPE_MEMORY_BARRIER 46
#define VK_STRUCTURE_TYPE_MEMORY_BARRIER_2 1000314000
#define VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO 1000127001
#define VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT 1000178001
#define VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT 1000238001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES_EXT 1000244000
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO 1000071002
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 1000059000
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 1000059001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR 1000181000
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT 1000462001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT 1000482001
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES 50
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES 51
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES 52
#define VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO 1000470005
#define VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO 30
#define VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR 1000290000
#define VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO 18
#define VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT 1000462002
#define VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO 1000225001
#define VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO 1000190001
#define VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO 1000108003
#define VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO 1000053000
#define VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO 1000130001
#define VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO 1000207002
#define VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO 16
#define VK_STRUCTURE_TYPE_SUBMIT_INFO 4
#define VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE 1000199001
#define VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_KHR 1000275001
#define VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO 1000207003
#define VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK 1000138002
#define VK_SUBOPTIMAL_KHR 1000001003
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
typedef struct VkAttachmentDescription VkAttachmentDescription;
typedef uint32_t VkFlags;
typedef VkFlags VkAttachmentDescriptionFlags;
typedef int32_t VkFormat;
typedef int32_t VkSampleCountFlagBits;
typedef int32_t VkAttachmentLoadOp;
typedef int32_t VkAttachmentStoreOp;
typedef int32_t VkImageLayout;
struct VkAttachmentDescription {
    VkAttachmentDescriptionFlags flags;
    VkFormat format;
    VkSampleCountFlagBits samples;
    VkAttachmentLoadOp loadOp;
    VkAttachmentStoreOp storeOp;
    VkAttachmentLoadOp stencilLoadOp;
    VkAttachmentStoreOp stencilStoreOp;
    VkImageLayout initialLayout;
    VkImageLayout finalLayout;
};
typedef struct VkAttachmentDescription2 VkAttachmentDescription2;
struct VkAttachmentDescription2 {
    VkStructureType sType;
    const void* pNext;
    VkAttachmentDescriptionFlags flags;
    VkFormat format;
    VkSampleCountFlagBits samples;
    VkAttachmentLoadOp loadOp;
    VkAttachmentStoreOp storeOp;
    VkAttachmentLoadOp stencilLoadOp;
    VkAttachmentStoreOp stencilStoreOp;
    VkImageLayout initialLayout;
    VkImageLayout finalLayout;
};
typedef struct VkAttachmentDescriptionStencilLayout VkAttachmentDescriptionStencilLayout;
struct VkAttachmentDescriptionStencilLayout {
    VkStructureType sType;
    void* pNext;
    VkImageLayout stencilInitialLayout;
    VkImageLayout stencilFinalLayout;
};
typedef struct VkAttachmentReference VkAttachmentReference;
struct VkAttachmentReference {
    uint32_t attachment;
    VkImageLayout layout;
};
typedef struct VkAttachmentReference2 VkAttachmentReference2;
typedef VkFlags VkImageAspectFlags;
struct VkAttachmentReference2 {
    VkStructureType sType;
    const void* pNext;
    uint32_t attachment;
    VkImageLayout layout;
    VkImageAspectFlags aspectMask;
};
typedef struct VkAttachmentReferenceStencilLayout VkAttachmentReferenceStencilLayout;
struct VkAttachmentReferenceStencilLayout {
    VkStructureType sType;
    void* pNext;
    VkImageLayout stencilLayout;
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
typedef struct VkBindDescriptorSetsInfo VkBindDescriptorSetsInfo;
typedef VkFlags VkShaderStageFlags;
typedef uint64_t VkPipelineLayout;
typedef uint64_t VkDescriptorSet;
struct VkBindDescriptorSetsInfo {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet;
    uint32_t descriptorSetCount;
    const VkDescriptorSet* pDescriptorSets;
    uint32_t dynamicOffsetCount;
    const uint32_t* pDynamicOffsets;
};
typedef struct VkBindImageMemoryInfo VkBindImageMemoryInfo;
typedef uint64_t VkImage;
struct VkBindImageMemoryInfo {
    VkStructureType sType;
    const void* pNext;
    VkImage image;
    VkDeviceMemory memory;
    VkDeviceSize memoryOffset;
};
typedef uint32_t VkBool32;
typedef struct VkBufferCopy VkBufferCopy;
struct VkBufferCopy {
    VkDeviceSize srcOffset;
    VkDeviceSize dstOffset;
    VkDeviceSize size;
};
typedef struct VkBufferCopy2 VkBufferCopy2;
struct VkBufferCopy2 {
    VkStructureType sType;
    const void* pNext;
    VkDeviceSize srcOffset;
    VkDeviceSize dstOffset;
    VkDeviceSize size;
};
typedef struct VkBufferCreateInfo VkBufferCreateInfo;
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
typedef struct VkBufferImageCopy VkBufferImageCopy;
typedef struct VkImageSubresourceLayers VkImageSubresourceLayers;
struct VkImageSubresourceLayers {
    VkImageAspectFlags aspectMask;
    uint32_t mipLevel;
    uint32_t baseArrayLayer;
    uint32_t layerCount;
};
typedef struct VkOffset3D VkOffset3D;
struct VkOffset3D {
    int32_t x;
    int32_t y;
    int32_t z;
};
typedef struct VkExtent3D VkExtent3D;
struct VkExtent3D {
    uint32_t width;
    uint32_t height;
    uint32_t depth;
};
struct VkBufferImageCopy {
    VkDeviceSize bufferOffset;
    uint32_t bufferRowLength;
    uint32_t bufferImageHeight;
    VkImageSubresourceLayers imageSubresource;
    VkOffset3D imageOffset;
    VkExtent3D imageExtent;
};
typedef struct VkBufferImageCopy2 VkBufferImageCopy2;
struct VkBufferImageCopy2 {
    VkStructureType sType;
    const void* pNext;
    VkDeviceSize bufferOffset;
    uint32_t bufferRowLength;
    uint32_t bufferImageHeight;
    VkImageSubresourceLayers imageSubresource;
    VkOffset3D imageOffset;
    VkExtent3D imageExtent;
};
typedef struct VkBufferMemoryBarrier2 VkBufferMemoryBarrier2;
typedef uint64_t VkFlags64;
typedef VkFlags64 VkPipelineStageFlags2;
typedef VkFlags64 VkAccessFlags2;
struct VkBufferMemoryBarrier2 {
    VkStructureType sType;
    const void* pNext;
    VkPipelineStageFlags2 srcStageMask;
    VkAccessFlags2 srcAccessMask;
    VkPipelineStageFlags2 dstStageMask;
    VkAccessFlags2 dstAccessMask;
    uint32_t srcQueueFamilyIndex;
    uint32_t dstQueueFamilyIndex;
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceSize size;
};
typedef struct VkBufferUsageFlags2CreateInfo VkBufferUsageFlags2CreateInfo;
typedef VkFlags64 VkBufferUsageFlags2;
struct VkBufferUsageFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferUsageFlags2 usage;
};
typedef struct VkBufferViewCreateInfo VkBufferViewCreateInfo;
typedef VkFlags VkBufferViewCreateFlags;
struct VkBufferViewCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferViewCreateFlags flags;
    VkBuffer buffer;
    VkFormat format;
    VkDeviceSize offset;
    VkDeviceSize range;
};
typedef void * VkCommandBuffer;
typedef struct VkCommandBufferAllocateInfo VkCommandBufferAllocateInfo;
typedef uint64_t VkCommandPool;
typedef int32_t VkCommandBufferLevel;
struct VkCommandBufferAllocateInfo {
    VkStructureType sType;
    const void* pNext;
    VkCommandPool commandPool;
    VkCommandBufferLevel level;
    uint32_t commandBufferCount;
};
typedef struct VkCommandBufferBeginInfo VkCommandBufferBeginInfo;
typedef VkFlags VkCommandBufferUsageFlags;
typedef struct VkCommandBufferInheritanceInfo VkCommandBufferInheritanceInfo;
struct VkCommandBufferBeginInfo {
    VkStructureType sType;
    const void* pNext;
    VkCommandBufferUsageFlags flags;
    const VkCommandBufferInheritanceInfo* pInheritanceInfo;
};
typedef struct VkCommandBufferSubmitInfo VkCommandBufferSubmitInfo;
struct VkCommandBufferSubmitInfo {
    VkStructureType sType;
    const void* pNext;
    VkCommandBuffer commandBuffer;
    uint32_t deviceMask;
};
typedef struct VkCommandPoolCreateInfo VkCommandPoolCreateInfo;
typedef VkFlags VkCommandPoolCreateFlags;
struct VkCommandPoolCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkCommandPoolCreateFlags flags;
    uint32_t queueFamilyIndex;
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
typedef struct VkCopyDescriptorSet VkCopyDescriptorSet;
struct VkCopyDescriptorSet {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorSet srcSet;
    uint32_t srcBinding;
    uint32_t srcArrayElement;
    VkDescriptorSet dstSet;
    uint32_t dstBinding;
    uint32_t dstArrayElement;
    uint32_t descriptorCount;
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
typedef struct VkDependencyInfo VkDependencyInfo;
typedef VkFlags VkDependencyFlags;
typedef struct VkMemoryBarrier2 VkMemoryBarrier2;
typedef struct VkImageMemoryBarrier2 VkImageMemoryBarrier2;
struct VkDependencyInfo {
    VkStructureType sType;
    const void* pNext;
    VkDependencyFlags dependencyFlags;
    uint32_t memoryBarrierCount;
    const VkMemoryBarrier2* pMemoryBarriers;
    uint32_t bufferMemoryBarrierCount;
    const VkBufferMemoryBarrier2* pBufferMemoryBarriers;
    uint32_t imageMemoryBarrierCount;
    const VkImageMemoryBarrier2* pImageMemoryBarriers;
};
typedef struct VkDescriptorSetLayoutBinding VkDescriptorSetLayoutBinding;
typedef int32_t VkDescriptorType;
typedef uint64_t VkSampler;
struct VkDescriptorSetLayoutBinding {
    uint32_t binding;
    VkDescriptorType descriptorType;
    uint32_t descriptorCount;
    VkShaderStageFlags stageFlags;
    const VkSampler* pImmutableSamplers;
};
typedef struct VkDescriptorSetLayoutBindingFlagsCreateInfo VkDescriptorSetLayoutBindingFlagsCreateInfo;
typedef VkFlags VkDescriptorBindingFlags;
struct VkDescriptorSetLayoutBindingFlagsCreateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t bindingCount;
    const VkDescriptorBindingFlags* pBindingFlags;
};
typedef struct VkDescriptorSetVariableDescriptorCountAllocateInfo VkDescriptorSetVariableDescriptorCountAllocateInfo;
struct VkDescriptorSetVariableDescriptorCountAllocateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t descriptorSetCount;
    const uint32_t* pDescriptorCounts;
};
typedef uint64_t VkDescriptorUpdateTemplate;
typedef struct VkDescriptorUpdateTemplateEntry VkDescriptorUpdateTemplateEntry;
struct VkDescriptorUpdateTemplateEntry {
    uint32_t dstBinding;
    uint32_t dstArrayElement;
    uint32_t descriptorCount;
    VkDescriptorType descriptorType;
    size_t offset;
    size_t stride;
};
typedef void * VkDevice;
typedef uint64_t VkDeviceAddress;
typedef struct VkDeviceBufferMemoryRequirements VkDeviceBufferMemoryRequirements;
struct VkDeviceBufferMemoryRequirements {
    VkStructureType sType;
    const void* pNext;
    const VkBufferCreateInfo* pCreateInfo;
};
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
typedef struct VkDeviceGroupDeviceCreateInfo VkDeviceGroupDeviceCreateInfo;
typedef void * VkPhysicalDevice;
struct VkDeviceGroupDeviceCreateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t physicalDeviceCount;
    const VkPhysicalDevice* pPhysicalDevices;
};
typedef struct VkDeviceGroupSubmitInfo VkDeviceGroupSubmitInfo;
struct VkDeviceGroupSubmitInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t waitSemaphoreCount;
    const uint32_t* pWaitSemaphoreDeviceIndices;
    uint32_t commandBufferCount;
    const uint32_t* pCommandBufferDeviceMasks;
    uint32_t signalSemaphoreCount;
    const uint32_t* pSignalSemaphoreDeviceIndices;
};
typedef struct VkDeviceImageMemoryRequirements VkDeviceImageMemoryRequirements;
typedef struct VkImageCreateInfo VkImageCreateInfo;
typedef int32_t VkImageAspectFlagBits;
struct VkDeviceImageMemoryRequirements {
    VkStructureType sType;
    const void* pNext;
    const VkImageCreateInfo* pCreateInfo;
    VkImageAspectFlagBits planeAspect;
};
typedef VkFlags VkDeviceQueueCreateFlags;
struct VkDeviceQueueCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDeviceQueueCreateFlags flags;
    uint32_t queueFamilyIndex;
    uint32_t queueCount;
    const float* pQueuePriorities;
};
typedef struct VkDeviceQueueInfo2 VkDeviceQueueInfo2;
struct VkDeviceQueueInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkDeviceQueueCreateFlags flags;
    uint32_t queueFamilyIndex;
    uint32_t queueIndex;
};
typedef int32_t VkDynamicState;
typedef struct VkExtensionProperties VkExtensionProperties;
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
typedef uint64_t VkFence;
typedef struct VkFenceCreateInfo VkFenceCreateInfo;
typedef VkFlags VkFenceCreateFlags;
struct VkFenceCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkFenceCreateFlags flags;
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
typedef struct VkGraphicsPipelineLibraryCreateInfoEXT VkGraphicsPipelineLibraryCreateInfoEXT;
typedef VkFlags VkGraphicsPipelineLibraryFlagsEXT;
struct VkGraphicsPipelineLibraryCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkGraphicsPipelineLibraryFlagsEXT flags;
};
typedef struct VkImageBlit VkImageBlit;
struct VkImageBlit {
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffsets[2];
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffsets[2];
};
typedef struct VkImageBlit2 VkImageBlit2;
struct VkImageBlit2 {
    VkStructureType sType;
    const void* pNext;
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffsets[2];
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffsets[2];
};
typedef struct VkImageCopy VkImageCopy;
struct VkImageCopy {
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffset;
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffset;
    VkExtent3D extent;
};
typedef struct VkImageCopy2 VkImageCopy2;
struct VkImageCopy2 {
    VkStructureType sType;
    const void* pNext;
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffset;
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffset;
    VkExtent3D extent;
};
typedef VkFlags VkImageCreateFlags;
typedef int32_t VkImageType;
typedef int32_t VkImageTiling;
typedef VkFlags VkImageUsageFlags;
struct VkImageCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkImageCreateFlags flags;
    VkImageType imageType;
    VkFormat format;
    VkExtent3D extent;
    uint32_t mipLevels;
    uint32_t arrayLayers;
    VkSampleCountFlagBits samples;
    VkImageTiling tiling;
    VkImageUsageFlags usage;
    VkSharingMode sharingMode;
    uint32_t queueFamilyIndexCount;
    const uint32_t* pQueueFamilyIndices;
    VkImageLayout initialLayout;
};
typedef struct VkImageMemoryBarrier VkImageMemoryBarrier;
typedef VkFlags VkAccessFlags;
typedef struct VkImageSubresourceRange VkImageSubresourceRange;
struct VkImageSubresourceRange {
    VkImageAspectFlags aspectMask;
    uint32_t baseMipLevel;
    uint32_t levelCount;
    uint32_t baseArrayLayer;
    uint32_t layerCount;
};
struct VkImageMemoryBarrier {
    VkStructureType sType;
    const void* pNext;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
    VkImageLayout oldLayout;
    VkImageLayout newLayout;
    uint32_t srcQueueFamilyIndex;
    uint32_t dstQueueFamilyIndex;
    VkImage image;
    VkImageSubresourceRange subresourceRange;
};
struct VkImageMemoryBarrier2 {
    VkStructureType sType;
    const void* pNext;
    VkPipelineStageFlags2 srcStageMask;
    VkAccessFlags2 srcAccessMask;
    VkPipelineStageFlags2 dstStageMask;
    VkAccessFlags2 dstAccessMask;
    VkImageLayout oldLayout;
    VkImageLayout newLayout;
    uint32_t srcQueueFamilyIndex;
    uint32_t dstQueueFamilyIndex;
    VkImage image;
    VkImageSubresourceRange subresourceRange;
};
typedef struct VkImageResolve VkImageResolve;
struct VkImageResolve {
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffset;
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffset;
    VkExtent3D extent;
};
typedef struct VkImageResolve2 VkImageResolve2;
struct VkImageResolve2 {
    VkStructureType sType;
    const void* pNext;
    VkImageSubresourceLayers srcSubresource;
    VkOffset3D srcOffset;
    VkImageSubresourceLayers dstSubresource;
    VkOffset3D dstOffset;
    VkExtent3D extent;
};
typedef uint64_t VkImageView;
typedef struct VkImageViewCreateInfo VkImageViewCreateInfo;
typedef VkFlags VkImageViewCreateFlags;
typedef int32_t VkImageViewType;
typedef struct VkComponentMapping VkComponentMapping;
typedef int32_t VkComponentSwizzle;
struct VkComponentMapping {
    VkComponentSwizzle r;
    VkComponentSwizzle g;
    VkComponentSwizzle b;
    VkComponentSwizzle a;
};
struct VkImageViewCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkImageViewCreateFlags flags;
    VkImage image;
    VkImageViewType viewType;
    VkFormat format;
    VkComponentMapping components;
    VkImageSubresourceRange subresourceRange;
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
struct VkMemoryBarrier {
    VkStructureType sType;
    const void* pNext;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
};
struct VkMemoryBarrier2 {
    VkStructureType sType;
    const void* pNext;
    VkPipelineStageFlags2 srcStageMask;
    VkAccessFlags2 srcAccessMask;
    VkPipelineStageFlags2 dstStageMask;
    VkAccessFlags2 dstAccessMask;
};
typedef struct VkMemoryHeap VkMemoryHeap;
typedef VkFlags VkMemoryHeapFlags;
struct VkMemoryHeap {
    VkDeviceSize size;
    VkMemoryHeapFlags flags;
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
typedef struct VkMemoryToImageCopy VkMemoryToImageCopy;
struct VkMemoryToImageCopy {
    VkStructureType sType;
    const void* pNext;
    const void* pHostPointer;
    uint32_t memoryRowLength;
    uint32_t memoryImageHeight;
    VkImageSubresourceLayers imageSubresource;
    VkOffset3D imageOffset;
    VkExtent3D imageExtent;
};
typedef struct VkMemoryType VkMemoryType;
struct VkMemoryType {
    VkMemoryPropertyFlags propertyFlags;
    uint32_t heapIndex;
};
typedef struct VkPhysicalDeviceBufferDeviceAddressFeaturesEXT VkPhysicalDeviceBufferDeviceAddressFeaturesEXT;
struct VkPhysicalDeviceBufferDeviceAddressFeaturesEXT {
    VkStructureType sType;
    void* pNext;
    VkBool32 bufferDeviceAddress;
    VkBool32 bufferDeviceAddressCaptureReplay;
    VkBool32 bufferDeviceAddressMultiDevice;
};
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
#define VK_MAX_MEMORY_TYPES 32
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
typedef struct VkPhysicalDeviceShaderClockFeaturesKHR VkPhysicalDeviceShaderClockFeaturesKHR;
struct VkPhysicalDeviceShaderClockFeaturesKHR {
    VkStructureType sType;
    void* pNext;
    VkBool32 shaderSubgroupClock;
    VkBool32 shaderDeviceClock;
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
typedef struct VkPhysicalDeviceVulkan11Properties VkPhysicalDeviceVulkan11Properties;
#define VK_LUID_SIZE 8
typedef VkFlags VkSubgroupFeatureFlags;
typedef int32_t VkPointClippingBehavior;
struct VkPhysicalDeviceVulkan11Properties {
    VkStructureType sType;
    void* pNext;
    uint8_t deviceUUID[ VK_UUID_SIZE];
    uint8_t driverUUID[ VK_UUID_SIZE];
    uint8_t deviceLUID[ VK_LUID_SIZE];
    uint32_t deviceNodeMask;
    VkBool32 deviceLUIDValid;
    uint32_t subgroupSize;
    VkShaderStageFlags subgroupSupportedStages;
    VkSubgroupFeatureFlags subgroupSupportedOperations;
    VkBool32 subgroupQuadOperationsInAllStages;
    VkPointClippingBehavior pointClippingBehavior;
    uint32_t maxMultiviewViewCount;
    uint32_t maxMultiviewInstanceIndex;
    VkBool32 protectedNoFault;
    uint32_t maxPerSetDescriptors;
    VkDeviceSize maxMemoryAllocationSize;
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
typedef int32_t VkPipelineBindPoint;
typedef struct VkPipelineCreateFlags2CreateInfo VkPipelineCreateFlags2CreateInfo;
typedef VkFlags64 VkPipelineCreateFlags2;
struct VkPipelineCreateFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags2 flags;
};
typedef VkFlags VkPipelineDynamicStateCreateFlags;
struct VkPipelineDynamicStateCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineDynamicStateCreateFlags flags;
    uint32_t dynamicStateCount;
    const VkDynamicState* pDynamicStates;
};
typedef VkFlags VkPipelineInputAssemblyStateCreateFlags;
typedef int32_t VkPrimitiveTopology;
struct VkPipelineInputAssemblyStateCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineInputAssemblyStateCreateFlags flags;
    VkPrimitiveTopology topology;
    VkBool32 primitiveRestartEnable;
};
typedef struct VkPipelineLayoutCreateInfo VkPipelineLayoutCreateInfo;
typedef VkFlags VkPipelineLayoutCreateFlags;
typedef uint64_t VkDescriptorSetLayout;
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
typedef struct VkPipelineLibraryCreateInfoKHR VkPipelineLibraryCreateInfoKHR;
struct VkPipelineLibraryCreateInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t libraryCount;
    const VkPipeline* pLibraries;
};
typedef struct VkPipelineShaderStageModuleIdentifierCreateInfoEXT VkPipelineShaderStageModuleIdentifierCreateInfoEXT;
struct VkPipelineShaderStageModuleIdentifierCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t identifierSize;
    const uint8_t* pIdentifier;
};
typedef struct VkPipelineShaderStageRequiredSubgroupSizeCreateInfo VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;
struct VkPipelineShaderStageRequiredSubgroupSizeCreateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t requiredSubgroupSize;
};
typedef struct VkPipelineVertexInputDivisorStateCreateInfo VkPipelineVertexInputDivisorStateCreateInfo;
typedef struct VkVertexInputBindingDivisorDescription VkVertexInputBindingDivisorDescription;
struct VkPipelineVertexInputDivisorStateCreateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t vertexBindingDivisorCount;
    const VkVertexInputBindingDivisorDescription* pVertexBindingDivisors;
};
typedef VkFlags VkPipelineVertexInputStateCreateFlags;
typedef struct VkVertexInputBindingDescription VkVertexInputBindingDescription;
typedef struct VkVertexInputAttributeDescription VkVertexInputAttributeDescription;
struct VkPipelineVertexInputStateCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineVertexInputStateCreateFlags flags;
    uint32_t vertexBindingDescriptionCount;
    const VkVertexInputBindingDescription* pVertexBindingDescriptions;
    uint32_t vertexAttributeDescriptionCount;
    const VkVertexInputAttributeDescription* pVertexAttributeDescriptions;
};
struct VkPushConstantRange {
    VkShaderStageFlags stageFlags;
    uint32_t offset;
    uint32_t size;
};
typedef struct VkPushConstantsInfo VkPushConstantsInfo;
struct VkPushConstantsInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    uint32_t offset;
    uint32_t size;
    const void* pValues;
};
typedef struct VkPushDescriptorSetInfo VkPushDescriptorSetInfo;
typedef struct VkWriteDescriptorSet VkWriteDescriptorSet;
struct VkPushDescriptorSetInfo {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t set;
    uint32_t descriptorWriteCount;
    const VkWriteDescriptorSet* pDescriptorWrites;
};
typedef struct VkPushDescriptorSetWithTemplateInfo VkPushDescriptorSetWithTemplateInfo;
struct VkPushDescriptorSetWithTemplateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorUpdateTemplate descriptorUpdateTemplate;
    VkPipelineLayout layout;
    uint32_t set;
    const void* pData;
};
typedef void * VkQueue;
typedef struct VkQueueFamilyProperties VkQueueFamilyProperties;
typedef VkFlags VkQueueFlags;
struct VkQueueFamilyProperties {
    VkQueueFlags queueFlags;
    uint32_t queueCount;
    uint32_t timestampValidBits;
    VkExtent3D minImageTransferGranularity;
};
typedef struct VkRenderPassAttachmentBeginInfo VkRenderPassAttachmentBeginInfo;
struct VkRenderPassAttachmentBeginInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t attachmentCount;
    const VkImageView* pAttachments;
};
typedef struct VkRenderPassMultiviewCreateInfo VkRenderPassMultiviewCreateInfo;
struct VkRenderPassMultiviewCreateInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t subpassCount;
    const uint32_t* pViewMasks;
    uint32_t dependencyCount;
    const int32_t* pViewOffsets;
    uint32_t correlationMaskCount;
    const uint32_t* pCorrelationMasks;
};
typedef struct VkRenderingAttachmentInfo VkRenderingAttachmentInfo;
typedef int32_t VkResolveModeFlagBits;
typedef union VkClearValue VkClearValue;
typedef union VkClearColorValue VkClearColorValue;
union VkClearColorValue {
    float float32[4];
    int32_t int32[4];
    uint32_t uint32[4];
};
typedef struct VkClearDepthStencilValue VkClearDepthStencilValue;
struct VkClearDepthStencilValue {
    float depth;
    uint32_t stencil;
};
union VkClearValue {
    VkClearColorValue color;
    VkClearDepthStencilValue depthStencil;
};
struct VkRenderingAttachmentInfo {
    VkStructureType sType;
    const void* pNext;
    VkImageView imageView;
    VkImageLayout imageLayout;
    VkResolveModeFlagBits resolveMode;
    VkImageView resolveImageView;
    VkImageLayout resolveImageLayout;
    VkAttachmentLoadOp loadOp;
    VkAttachmentStoreOp storeOp;
    VkClearValue clearValue;
};
typedef VkFlags VkRenderingFlags;
typedef struct VkRenderingInfo VkRenderingInfo;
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
typedef struct VkSamplerCreateInfo VkSamplerCreateInfo;
typedef VkFlags VkSamplerCreateFlags;
typedef int32_t VkFilter;
typedef int32_t VkSamplerMipmapMode;
typedef int32_t VkSamplerAddressMode;
typedef int32_t VkCompareOp;
typedef int32_t VkBorderColor;
struct VkSamplerCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkSamplerCreateFlags flags;
    VkFilter magFilter;
    VkFilter minFilter;
    VkSamplerMipmapMode mipmapMode;
    VkSamplerAddressMode addressModeU;
    VkSamplerAddressMode addressModeV;
    VkSamplerAddressMode addressModeW;
    float mipLodBias;
    VkBool32 anisotropyEnable;
    float maxAnisotropy;
    VkBool32 compareEnable;
    VkCompareOp compareOp;
    float minLod;
    float maxLod;
    VkBorderColor borderColor;
    VkBool32 unnormalizedCoordinates;
};
typedef struct VkSamplerReductionModeCreateInfo VkSamplerReductionModeCreateInfo;
typedef int32_t VkSamplerReductionMode;
struct VkSamplerReductionModeCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkSamplerReductionMode reductionMode;
};
typedef uint64_t VkSemaphore;
typedef struct VkSemaphoreSubmitInfo VkSemaphoreSubmitInfo;
struct VkSemaphoreSubmitInfo {
    VkStructureType sType;
    const void* pNext;
    VkSemaphore semaphore;
    uint64_t value;
    VkPipelineStageFlags2 stageMask;
    uint32_t deviceIndex;
};
typedef struct VkSemaphoreTypeCreateInfo VkSemaphoreTypeCreateInfo;
typedef int32_t VkSemaphoreType;
struct VkSemaphoreTypeCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkSemaphoreType semaphoreType;
    uint64_t initialValue;
};
typedef struct VkSetDescriptorBufferOffsetsInfoEXT VkSetDescriptorBufferOffsetsInfoEXT;
struct VkSetDescriptorBufferOffsetsInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet;
    uint32_t setCount;
    const uint32_t* pBufferIndices;
    const VkDeviceSize* pOffsets;
};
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
typedef struct VkSpecializationMapEntry VkSpecializationMapEntry;
struct VkSpecializationInfo {
    uint32_t mapEntryCount;
    const VkSpecializationMapEntry* pMapEntries;
    size_t dataSize;
    const void* pData;
};
struct VkSpecializationMapEntry {
    uint32_t constantID;
    uint32_t offset;
    size_t size;
};
typedef struct VkSubmitInfo VkSubmitInfo;
typedef VkFlags VkPipelineStageFlags;
struct VkSubmitInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t waitSemaphoreCount;
    const VkSemaphore* pWaitSemaphores;
    const VkPipelineStageFlags* pWaitDstStageMask;
    uint32_t commandBufferCount;
    const VkCommandBuffer* pCommandBuffers;
    uint32_t signalSemaphoreCount;
    const VkSemaphore* pSignalSemaphores;
};
typedef struct VkSubmitInfo2 VkSubmitInfo2;
typedef VkFlags VkSubmitFlags;
struct VkSubmitInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkSubmitFlags flags;
    uint32_t waitSemaphoreInfoCount;
    const VkSemaphoreSubmitInfo* pWaitSemaphoreInfos;
    uint32_t commandBufferInfoCount;
    const VkCommandBufferSubmitInfo* pCommandBufferInfos;
    uint32_t signalSemaphoreInfoCount;
    const VkSemaphoreSubmitInfo* pSignalSemaphoreInfos;
};
typedef struct VkSubpassDependency VkSubpassDependency;
struct VkSubpassDependency {
    uint32_t srcSubpass;
    uint32_t dstSubpass;
    VkPipelineStageFlags srcStageMask;
    VkPipelineStageFlags dstStageMask;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
    VkDependencyFlags dependencyFlags;
};
typedef struct VkSubpassDependency2 VkSubpassDependency2;
struct VkSubpassDependency2 {
    VkStructureType sType;
    const void* pNext;
    uint32_t srcSubpass;
    uint32_t dstSubpass;
    VkPipelineStageFlags srcStageMask;
    VkPipelineStageFlags dstStageMask;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
    VkDependencyFlags dependencyFlags;
    int32_t viewOffset;
};
typedef struct VkSubpassDescription VkSubpassDescription;
typedef VkFlags VkSubpassDescriptionFlags;
struct VkSubpassDescription {
    VkSubpassDescriptionFlags flags;
    VkPipelineBindPoint pipelineBindPoint;
    uint32_t inputAttachmentCount;
    const VkAttachmentReference* pInputAttachments;
    uint32_t colorAttachmentCount;
    const VkAttachmentReference* pColorAttachments;
    const VkAttachmentReference* pResolveAttachments;
    const VkAttachmentReference* pDepthStencilAttachment;
    uint32_t preserveAttachmentCount;
    const uint32_t* pPreserveAttachments;
};
typedef struct VkSubpassDescription2 VkSubpassDescription2;
struct VkSubpassDescription2 {
    VkStructureType sType;
    const void* pNext;
    VkSubpassDescriptionFlags flags;
    VkPipelineBindPoint pipelineBindPoint;
    uint32_t viewMask;
    uint32_t inputAttachmentCount;
    const VkAttachmentReference2* pInputAttachments;
    uint32_t colorAttachmentCount;
    const VkAttachmentReference2* pColorAttachments;
    const VkAttachmentReference2* pResolveAttachments;
    const VkAttachmentReference2* pDepthStencilAttachment;
    uint32_t preserveAttachmentCount;
    const uint32_t* pPreserveAttachments;
};
typedef struct VkSubpassDescriptionDepthStencilResolve VkSubpassDescriptionDepthStencilResolve;
struct VkSubpassDescriptionDepthStencilResolve {
    VkStructureType sType;
    const void* pNext;
    VkResolveModeFlagBits depthResolveMode;
    VkResolveModeFlagBits stencilResolveMode;
    const VkAttachmentReference2* pDepthStencilResolveAttachment;
};
typedef struct VkSwapchainCreateInfoKHR VkSwapchainCreateInfoKHR;
typedef VkFlags VkSwapchainCreateFlagsKHR;
typedef uint64_t VkSurfaceKHR;
typedef int32_t VkColorSpaceKHR;
typedef int32_t VkSurfaceTransformFlagBitsKHR;
typedef int32_t VkCompositeAlphaFlagBitsKHR;
typedef int32_t VkPresentModeKHR;
typedef uint64_t VkSwapchainKHR;
struct VkSwapchainCreateInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkSwapchainCreateFlagsKHR flags;
    VkSurfaceKHR surface;
    uint32_t minImageCount;
    VkFormat imageFormat;
    VkColorSpaceKHR imageColorSpace;
    VkExtent2D imageExtent;
    uint32_t imageArrayLayers;
    VkImageUsageFlags imageUsage;
    VkSharingMode imageSharingMode;
    uint32_t queueFamilyIndexCount;
    const uint32_t* pQueueFamilyIndices;
    VkSurfaceTransformFlagBitsKHR preTransform;
    VkCompositeAlphaFlagBitsKHR compositeAlpha;
    VkPresentModeKHR presentMode;
    VkBool32 clipped;
    VkSwapchainKHR oldSwapchain;
};
typedef struct VkSwapchainPresentFenceInfoKHR VkSwapchainPresentFenceInfoKHR;
struct VkSwapchainPresentFenceInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t swapchainCount;
    const VkFence* pFences;
};
typedef struct VkTimelineSemaphoreSubmitInfo VkTimelineSemaphoreSubmitInfo;
struct VkTimelineSemaphoreSubmitInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t waitSemaphoreValueCount;
    const uint64_t* pWaitSemaphoreValues;
    uint32_t signalSemaphoreValueCount;
    const uint64_t* pSignalSemaphoreValues;
};
struct VkVertexInputAttributeDescription {
    uint32_t location;
    uint32_t binding;
    VkFormat format;
    uint32_t offset;
};
typedef struct VkVertexInputAttributeDescription2EXT VkVertexInputAttributeDescription2EXT;
struct VkVertexInputAttributeDescription2EXT {
    VkStructureType sType;
    void* pNext;
    uint32_t location;
    uint32_t binding;
    VkFormat format;
    uint32_t offset;
};
typedef int32_t VkVertexInputRate;
struct VkVertexInputBindingDescription {
    uint32_t binding;
    uint32_t stride;
    VkVertexInputRate inputRate;
};
typedef struct VkVertexInputBindingDescription2EXT VkVertexInputBindingDescription2EXT;
struct VkVertexInputBindingDescription2EXT {
    VkStructureType sType;
    void* pNext;
    uint32_t binding;
    uint32_t stride;
    VkVertexInputRate inputRate;
    uint32_t divisor;
};
struct VkVertexInputBindingDivisorDescription {
    uint32_t binding;
    uint32_t divisor;
};
typedef struct VkDescriptorImageInfo VkDescriptorImageInfo;
typedef struct VkDescriptorBufferInfo VkDescriptorBufferInfo;
typedef uint64_t VkBufferView;
struct VkWriteDescriptorSet {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorSet dstSet;
    uint32_t dstBinding;
    uint32_t dstArrayElement;
    uint32_t descriptorCount;
    VkDescriptorType descriptorType;
    const VkDescriptorImageInfo* pImageInfo;
    const VkDescriptorBufferInfo* pBufferInfo;
    const VkBufferView* pTexelBufferView;
};
typedef struct VkWriteDescriptorSetInlineUniformBlock VkWriteDescriptorSetInlineUniformBlock;
struct VkWriteDescriptorSetInlineUniformBlock {
    VkStructureType sType;
    const void* pNext;
    uint32_t dataSize;
    const void* pData;
};
typedef struct VkAcquireNextImageInfoKHR VkAcquireNextImageInfoKHR;
typedef VkResult (*PFN_vkAcquireNextImage2KHR)(VkDevice device, const VkAcquireNextImageInfoKHR* pAcquireInfo, uint32_t* pImageIndex);
typedef VkResult (*PFN_vkAcquireNextImageKHR)(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t* pImageIndex);
typedef VkResult (*PFN_vkAllocateCommandBuffers)(VkDevice device, const VkCommandBufferAllocateInfo* pAllocateInfo, VkCommandBuffer* pCommandBuffers);
typedef struct VkDescriptorSetAllocateInfo VkDescriptorSetAllocateInfo;
typedef VkResult (*PFN_vkAllocateDescriptorSets)(VkDevice device, const VkDescriptorSetAllocateInfo* pAllocateInfo, VkDescriptorSet* pDescriptorSets);
typedef VkResult (*PFN_vkAllocateMemory)(VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo, const VkAllocationCallbacks* pAllocator, VkDeviceMemory* pMemory);
typedef VkResult (*PFN_vkBeginCommandBuffer)(VkCommandBuffer commandBuffer, const VkCommandBufferBeginInfo* pBeginInfo);
typedef VkResult (*PFN_vkBindBufferMemory)(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize memoryOffset);
typedef VkResult (*PFN_vkBindBufferMemory2)(VkDevice device, uint32_t bindInfoCount, const VkBindBufferMemoryInfo* pBindInfos);
typedef VkResult (*PFN_vkBindImageMemory)(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize memoryOffset);
typedef VkResult (*PFN_vkBindImageMemory2)(VkDevice device, uint32_t bindInfoCount, const VkBindImageMemoryInfo* pBindInfos);
typedef struct VkConditionalRenderingBeginInfoEXT VkConditionalRenderingBeginInfoEXT;
typedef void (*PFN_vkCmdBeginConditionalRenderingEXT)(VkCommandBuffer commandBuffer, const VkConditionalRenderingBeginInfoEXT* pConditionalRenderingBegin);
typedef struct VkDebugUtilsLabelEXT VkDebugUtilsLabelEXT;
typedef void (*PFN_vkCmdBeginDebugUtilsLabelEXT)(VkCommandBuffer commandBuffer, const VkDebugUtilsLabelEXT* pLabelInfo);
typedef struct VkRenderPassBeginInfo VkRenderPassBeginInfo;
typedef int32_t VkSubpassContents;
typedef void (*PFN_vkCmdBeginRenderPass)(VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, VkSubpassContents contents);
typedef struct VkSubpassBeginInfo VkSubpassBeginInfo;
typedef void (*PFN_vkCmdBeginRenderPass2)(VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, const VkSubpassBeginInfo* pSubpassBeginInfo);
typedef void (*PFN_vkCmdBeginRendering)(VkCommandBuffer commandBuffer, const VkRenderingInfo* pRenderingInfo);
typedef void (*PFN_vkCmdBeginTransformFeedbackEXT)(VkCommandBuffer commandBuffer, uint32_t firstCounterBuffer, uint32_t counterBufferCount, const VkBuffer* pCounterBuffers, const VkDeviceSize* pCounterBufferOffsets);
typedef void (*PFN_vkCmdBindDescriptorSets)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t descriptorSetCount, const VkDescriptorSet* pDescriptorSets, uint32_t dynamicOffsetCount, const uint32_t* pDynamicOffsets);
typedef void (*PFN_vkCmdBindDescriptorSets2)(VkCommandBuffer commandBuffer, const VkBindDescriptorSetsInfo* pBindDescriptorSetsInfo);
typedef int32_t VkIndexType;
typedef void (*PFN_vkCmdBindIndexBuffer)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkIndexType indexType);
typedef void (*PFN_vkCmdBindIndexBuffer2)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, VkIndexType indexType);
typedef void (*PFN_vkCmdBindPipeline)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipeline pipeline);
typedef struct VkBindHeapInfoEXT VkBindHeapInfoEXT;
typedef void (*PFN_vkCmdBindResourceHeapEXT)(VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo);
typedef void (*PFN_vkCmdBindSamplerHeapEXT)(VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo);
typedef void (*PFN_vkCmdBindShadersEXT)(VkCommandBuffer commandBuffer, uint32_t stageCount, const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders);
typedef void (*PFN_vkCmdBindVertexBuffers)(VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets);
typedef void (*PFN_vkCmdBindVertexBuffers2)(VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets, const VkDeviceSize* pSizes, const VkDeviceSize* pStrides);
typedef void (*PFN_vkCmdBlitImage)(VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageBlit* pRegions, VkFilter filter);
typedef struct VkBlitImageInfo2 VkBlitImageInfo2;
typedef void (*PFN_vkCmdBlitImage2)(VkCommandBuffer commandBuffer, const VkBlitImageInfo2* pBlitImageInfo);
typedef struct VkAccelerationStructureBuildGeometryInfoKHR VkAccelerationStructureBuildGeometryInfoKHR;
typedef void (*PFN_vkCmdBuildAccelerationStructuresIndirectKHR)(VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkDeviceAddress* pIndirectDeviceAddresses, const uint32_t* pIndirectStrides, const uint32_t* const* ppMaxPrimitiveCounts);
typedef struct VkAccelerationStructureBuildRangeInfoKHR VkAccelerationStructureBuildRangeInfoKHR;
typedef void (*PFN_vkCmdBuildAccelerationStructuresKHR)(VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkAccelerationStructureBuildRangeInfoKHR* const* ppBuildRangeInfos);
typedef void (*PFN_vkCmdClearColorImage)(VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearColorValue* pColor, uint32_t rangeCount, const VkImageSubresourceRange* pRanges);
typedef void (*PFN_vkCmdClearDepthStencilImage)(VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearDepthStencilValue* pDepthStencil, uint32_t rangeCount, const VkImageSubresourceRange* pRanges);
typedef struct VkConvertCooperativeVectorMatrixInfoNV VkConvertCooperativeVectorMatrixInfoNV;
typedef void (*PFN_vkCmdConvertCooperativeVectorMatrixNV)(VkCommandBuffer commandBuffer, uint32_t infoCount, const VkConvertCooperativeVectorMatrixInfoNV* pInfos);
typedef struct VkCopyAccelerationStructureInfoKHR VkCopyAccelerationStructureInfoKHR;
typedef void (*PFN_vkCmdCopyAccelerationStructureKHR)(VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureInfoKHR* pInfo);
typedef struct VkCopyAccelerationStructureToMemoryInfoKHR VkCopyAccelerationStructureToMemoryInfoKHR;
typedef void (*PFN_vkCmdCopyAccelerationStructureToMemoryKHR)(VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureToMemoryInfoKHR* pInfo);
typedef void (*PFN_vkCmdCopyBuffer)(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferCopy* pRegions);
typedef struct VkCopyBufferInfo2 VkCopyBufferInfo2;
typedef void (*PFN_vkCmdCopyBuffer2)(VkCommandBuffer commandBuffer, const VkCopyBufferInfo2* pCopyBufferInfo);
typedef void (*PFN_vkCmdCopyBufferToImage)(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkBufferImageCopy* pRegions);
typedef struct VkCopyBufferToImageInfo2 VkCopyBufferToImageInfo2;
typedef void (*PFN_vkCmdCopyBufferToImage2)(VkCommandBuffer commandBuffer, const VkCopyBufferToImageInfo2* pCopyBufferToImageInfo);
typedef void (*PFN_vkCmdCopyImage)(VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageCopy* pRegions);
typedef struct VkCopyImageInfo2 VkCopyImageInfo2;
typedef void (*PFN_vkCmdCopyImage2)(VkCommandBuffer commandBuffer, const VkCopyImageInfo2* pCopyImageInfo);
typedef void (*PFN_vkCmdCopyImageToBuffer)(VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferImageCopy* pRegions);
typedef struct VkCopyImageToBufferInfo2 VkCopyImageToBufferInfo2;
typedef void (*PFN_vkCmdCopyImageToBuffer2)(VkCommandBuffer commandBuffer, const VkCopyImageToBufferInfo2* pCopyImageToBufferInfo);
typedef struct VkCopyMemoryIndirectInfoKHR VkCopyMemoryIndirectInfoKHR;
typedef void (*PFN_vkCmdCopyMemoryIndirectKHR)(VkCommandBuffer commandBuffer, const VkCopyMemoryIndirectInfoKHR* pCopyMemoryIndirectInfo);
typedef void (*PFN_vkCmdCopyMemoryIndirectNV)(VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride);
typedef struct VkCopyMemoryToAccelerationStructureInfoKHR VkCopyMemoryToAccelerationStructureInfoKHR;
typedef void (*PFN_vkCmdCopyMemoryToAccelerationStructureKHR)(VkCommandBuffer commandBuffer, const VkCopyMemoryToAccelerationStructureInfoKHR* pInfo);
typedef struct VkCopyMemoryToImageIndirectInfoKHR VkCopyMemoryToImageIndirectInfoKHR;
typedef void (*PFN_vkCmdCopyMemoryToImageIndirectKHR)(VkCommandBuffer commandBuffer, const VkCopyMemoryToImageIndirectInfoKHR* pCopyMemoryToImageIndirectInfo);
typedef void (*PFN_vkCmdCopyMemoryToImageIndirectNV)(VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride, VkImage dstImage, VkImageLayout dstImageLayout, const VkImageSubresourceLayers* pImageSubresources);
typedef struct VkCopyMicromapToMemoryInfoEXT VkCopyMicromapToMemoryInfoEXT;
typedef void (*PFN_vkCmdCopyMicromapToMemoryEXT)(VkCommandBuffer commandBuffer, const VkCopyMicromapToMemoryInfoEXT* pInfo);
typedef uint64_t VkQueryPool;
typedef VkFlags VkQueryResultFlags;
typedef void (*PFN_vkCmdCopyQueryPoolResults)(VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize stride, VkQueryResultFlags flags);
typedef struct VkDebugMarkerMarkerInfoEXT VkDebugMarkerMarkerInfoEXT;
typedef void (*PFN_vkCmdDebugMarkerBeginEXT)(VkCommandBuffer commandBuffer, const VkDebugMarkerMarkerInfoEXT* pMarkerInfo);
typedef void (*PFN_vkCmdDebugMarkerEndEXT)(VkCommandBuffer commandBuffer);
typedef struct VkVideoDecodeInfoKHR VkVideoDecodeInfoKHR;
typedef void (*PFN_vkCmdDecodeVideoKHR)(VkCommandBuffer commandBuffer, const VkVideoDecodeInfoKHR* pDecodeInfo);
typedef struct VkDecompressMemoryInfoEXT VkDecompressMemoryInfoEXT;
typedef void (*PFN_vkCmdDecompressMemoryEXT)(VkCommandBuffer commandBuffer, const VkDecompressMemoryInfoEXT* pDecompressMemoryInfoEXT);
typedef VkFlags64 VkMemoryDecompressionMethodFlagsEXT;
typedef void (*PFN_vkCmdDecompressMemoryIndirectCountEXT)(VkCommandBuffer commandBuffer, VkMemoryDecompressionMethodFlagsEXT decompressionMethod, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t maxDecompressionCount, uint32_t stride);
typedef void (*PFN_vkCmdDecompressMemoryIndirectCountNV)(VkCommandBuffer commandBuffer, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t stride);
typedef struct VkDecompressMemoryRegionNV VkDecompressMemoryRegionNV;
typedef void (*PFN_vkCmdDecompressMemoryNV)(VkCommandBuffer commandBuffer, uint32_t decompressRegionCount, const VkDecompressMemoryRegionNV* pDecompressMemoryRegions);
typedef void (*PFN_vkCmdDispatch)(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ);
typedef void (*PFN_vkCmdDispatchBase)(VkCommandBuffer commandBuffer, uint32_t baseGroupX, uint32_t baseGroupY, uint32_t baseGroupZ, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ);
typedef void (*PFN_vkCmdDispatchIndirect)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset);
typedef void (*PFN_vkCmdDraw)(VkCommandBuffer commandBuffer, uint32_t vertexCount, uint32_t instanceCount, uint32_t firstVertex, uint32_t firstInstance);
typedef void (*PFN_vkCmdDrawIndexed)(VkCommandBuffer commandBuffer, uint32_t indexCount, uint32_t instanceCount, uint32_t firstIndex, int32_t vertexOffset, uint32_t firstInstance);
typedef void (*PFN_vkCmdDrawIndexedIndirect)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawIndexedIndirectCount)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawIndirect)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawIndirectByteCountEXT)(VkCommandBuffer commandBuffer, uint32_t instanceCount, uint32_t firstInstance, VkBuffer counterBuffer, VkDeviceSize counterBufferOffset, uint32_t counterOffset, uint32_t vertexStride);
typedef void (*PFN_vkCmdDrawIndirectCount)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawMeshTasksEXT)(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ);
typedef void (*PFN_vkCmdDrawMeshTasksIndirectCountEXT)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawMeshTasksIndirectCountNV)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawMeshTasksIndirectEXT)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawMeshTasksIndirectNV)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride);
typedef void (*PFN_vkCmdDrawMeshTasksNV)(VkCommandBuffer commandBuffer, uint32_t taskCount, uint32_t firstTask);
typedef struct VkMultiDrawInfoEXT VkMultiDrawInfoEXT;
typedef void (*PFN_vkCmdDrawMultiEXT)(VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawInfoEXT* pVertexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride);
typedef struct VkMultiDrawIndexedInfoEXT VkMultiDrawIndexedInfoEXT;
typedef void (*PFN_vkCmdDrawMultiIndexedEXT)(VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawIndexedInfoEXT* pIndexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride, const int32_t* pVertexOffset);
typedef struct VkVideoEncodeInfoKHR VkVideoEncodeInfoKHR;
typedef void (*PFN_vkCmdEncodeVideoKHR)(VkCommandBuffer commandBuffer, const VkVideoEncodeInfoKHR* pEncodeInfo);
typedef void (*PFN_vkCmdEndDebugUtilsLabelEXT)(VkCommandBuffer commandBuffer);
typedef void (*PFN_vkCmdEndRenderPass)(VkCommandBuffer commandBuffer);
typedef struct VkSubpassEndInfo VkSubpassEndInfo;
typedef void (*PFN_vkCmdEndRenderPass2)(VkCommandBuffer commandBuffer, const VkSubpassEndInfo* pSubpassEndInfo);
typedef void (*PFN_vkCmdEndRendering)(VkCommandBuffer commandBuffer);
typedef struct VkRenderingEndInfoKHR VkRenderingEndInfoKHR;
typedef void (*PFN_vkCmdEndRendering2KHR)(VkCommandBuffer commandBuffer, const VkRenderingEndInfoKHR* pRenderingEndInfo);
typedef void (*PFN_vkCmdExecuteCommands)(VkCommandBuffer commandBuffer, uint32_t commandBufferCount, const VkCommandBuffer* pCommandBuffers);
typedef struct VkGeneratedCommandsInfoEXT VkGeneratedCommandsInfoEXT;
typedef void (*PFN_vkCmdExecuteGeneratedCommandsEXT)(VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo);
typedef struct VkGeneratedCommandsInfoNV VkGeneratedCommandsInfoNV;
typedef void (*PFN_vkCmdExecuteGeneratedCommandsNV)(VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoNV* pGeneratedCommandsInfo);
typedef void (*PFN_vkCmdFillBuffer)(VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize size, uint32_t data);
typedef void (*PFN_vkCmdNextSubpass)(VkCommandBuffer commandBuffer, VkSubpassContents contents);
typedef void (*PFN_vkCmdNextSubpass2)(VkCommandBuffer commandBuffer, const VkSubpassBeginInfo* pSubpassBeginInfo, const VkSubpassEndInfo* pSubpassEndInfo);
typedef struct VkBufferMemoryBarrier VkBufferMemoryBarrier;
typedef void (*PFN_vkCmdPipelineBarrier)(VkCommandBuffer commandBuffer, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, VkDependencyFlags dependencyFlags, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers);
typedef void (*PFN_vkCmdPipelineBarrier2)(VkCommandBuffer commandBuffer, const VkDependencyInfo* pDependencyInfo);
typedef void (*PFN_vkCmdPushConstants)(VkCommandBuffer commandBuffer, VkPipelineLayout layout, VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size, const void* pValues);
typedef void (*PFN_vkCmdPushConstants2)(VkCommandBuffer commandBuffer, const VkPushConstantsInfo* pPushConstantsInfo);
typedef struct VkPushDataInfoEXT VkPushDataInfoEXT;
typedef void (*PFN_vkCmdPushDataEXT)(VkCommandBuffer commandBuffer, const VkPushDataInfoEXT* pPushDataInfo);
typedef void (*PFN_vkCmdPushDescriptorSet)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t set, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites);
typedef void (*PFN_vkCmdPushDescriptorSet2)(VkCommandBuffer commandBuffer, const VkPushDescriptorSetInfo* pPushDescriptorSetInfo);
typedef void (*PFN_vkCmdPushDescriptorSetWithTemplate)(VkCommandBuffer commandBuffer, VkDescriptorUpdateTemplate descriptorUpdateTemplate, VkPipelineLayout layout, uint32_t set, const void* pData);
typedef void (*PFN_vkCmdPushDescriptorSetWithTemplate2)(VkCommandBuffer commandBuffer, const VkPushDescriptorSetWithTemplateInfo* pPushDescriptorSetWithTemplateInfo);
typedef uint64_t VkEvent;
typedef void (*PFN_vkCmdResetEvent)(VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags stageMask);
typedef void (*PFN_vkCmdResetEvent2)(VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags2 stageMask);
typedef void (*PFN_vkCmdResolveImage)(VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageResolve* pRegions);
typedef struct VkResolveImageInfo2 VkResolveImageInfo2;
typedef void (*PFN_vkCmdResolveImage2)(VkCommandBuffer commandBuffer, const VkResolveImageInfo2* pResolveImageInfo);
typedef void (*PFN_vkCmdSetDescriptorBufferOffsets2EXT)(VkCommandBuffer commandBuffer, const VkSetDescriptorBufferOffsetsInfoEXT* pSetDescriptorBufferOffsetsInfo);
typedef void (*PFN_vkCmdSetDescriptorBufferOffsetsEXT)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t setCount, const uint32_t* pBufferIndices, const VkDeviceSize* pOffsets);
typedef void (*PFN_vkCmdSetEvent)(VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags stageMask);
typedef void (*PFN_vkCmdSetEvent2)(VkCommandBuffer commandBuffer, VkEvent event, const VkDependencyInfo* pDependencyInfo);
typedef void (*PFN_vkCmdSetPrimitiveRestartEnable)(VkCommandBuffer commandBuffer, VkBool32 primitiveRestartEnable);
typedef void (*PFN_vkCmdSetVertexInputEXT)(VkCommandBuffer commandBuffer, uint32_t vertexBindingDescriptionCount, const VkVertexInputBindingDescription2EXT* pVertexBindingDescriptions, uint32_t vertexAttributeDescriptionCount, const VkVertexInputAttributeDescription2EXT* pVertexAttributeDescriptions);
typedef void (*PFN_vkCmdTraceRaysIndirect2KHR)(VkCommandBuffer commandBuffer, VkDeviceAddress indirectDeviceAddress);
typedef struct VkStridedDeviceAddressRegionKHR VkStridedDeviceAddressRegionKHR;
typedef void (*PFN_vkCmdTraceRaysIndirectKHR)(VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, VkDeviceAddress indirectDeviceAddress);
typedef void (*PFN_vkCmdTraceRaysKHR)(VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, uint32_t width, uint32_t height, uint32_t depth);
typedef void (*PFN_vkCmdTraceRaysNV)(VkCommandBuffer commandBuffer, VkBuffer raygenShaderBindingTableBuffer, VkDeviceSize raygenShaderBindingOffset, VkBuffer missShaderBindingTableBuffer, VkDeviceSize missShaderBindingOffset, VkDeviceSize missShaderBindingStride, VkBuffer hitShaderBindingTableBuffer, VkDeviceSize hitShaderBindingOffset, VkDeviceSize hitShaderBindingStride, VkBuffer callableShaderBindingTableBuffer, VkDeviceSize callableShaderBindingOffset, VkDeviceSize callableShaderBindingStride, uint32_t width, uint32_t height, uint32_t depth);
typedef void (*PFN_vkCmdUpdateBuffer)(VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize dataSize, const void* pData);
typedef void (*PFN_vkCmdWaitEvents)(VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers);
typedef void (*PFN_vkCmdWaitEvents2)(VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, const VkDependencyInfo* pDependencyInfos);
typedef void (*PFN_vkCmdWriteBufferMarker2AMD)(VkCommandBuffer commandBuffer, VkPipelineStageFlags2 stage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker);
typedef int32_t VkPipelineStageFlagBits;
typedef void (*PFN_vkCmdWriteBufferMarkerAMD)(VkCommandBuffer commandBuffer, VkPipelineStageFlagBits pipelineStage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker);
typedef struct VkCopyImageToImageInfo VkCopyImageToImageInfo;
typedef VkResult (*PFN_vkCopyImageToImage)(VkDevice device, const VkCopyImageToImageInfo* pCopyImageToImageInfo);
typedef struct VkCopyMemoryToImageInfo VkCopyMemoryToImageInfo;
typedef VkResult (*PFN_vkCopyMemoryToImage)(VkDevice device, const VkCopyMemoryToImageInfo* pCopyMemoryToImageInfo);
typedef VkResult (*PFN_vkCreateBuffer)(VkDevice device, const VkBufferCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkBuffer* pBuffer);
typedef VkResult (*PFN_vkCreateBufferView)(VkDevice device, const VkBufferViewCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkBufferView* pView);
typedef VkResult (*PFN_vkCreateCommandPool)(VkDevice device, const VkCommandPoolCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkCommandPool* pCommandPool);
typedef uint64_t VkPipelineCache;
typedef VkResult (*PFN_vkCreateComputePipelines)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkComputePipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef struct VkDescriptorSetLayoutCreateInfo VkDescriptorSetLayoutCreateInfo;
typedef VkResult (*PFN_vkCreateDescriptorSetLayout)(VkDevice device, const VkDescriptorSetLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDescriptorSetLayout* pSetLayout);
typedef struct VkDescriptorUpdateTemplateCreateInfo VkDescriptorUpdateTemplateCreateInfo;
typedef VkResult (*PFN_vkCreateDescriptorUpdateTemplate)(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDescriptorUpdateTemplate* pDescriptorUpdateTemplate);
typedef VkResult (*PFN_vkCreateDevice)(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDevice* pDevice);
typedef VkResult (*PFN_vkCreateFence)(VkDevice device, const VkFenceCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkFence* pFence);
typedef struct VkFramebufferCreateInfo VkFramebufferCreateInfo;
typedef uint64_t VkFramebuffer;
typedef VkResult (*PFN_vkCreateFramebuffer)(VkDevice device, const VkFramebufferCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkFramebuffer* pFramebuffer);
typedef VkResult (*PFN_vkCreateGraphicsPipelines)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkGraphicsPipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef VkResult (*PFN_vkCreateImage)(VkDevice device, const VkImageCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkImage* pImage);
typedef VkResult (*PFN_vkCreateImageView)(VkDevice device, const VkImageViewCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkImageView* pView);
typedef VkResult (*PFN_vkCreateInstance)(const VkInstanceCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkInstance* pInstance);
typedef VkResult (*PFN_vkCreatePipelineLayout)(VkDevice device, const VkPipelineLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkPipelineLayout* pPipelineLayout);
typedef uint64_t VkDeferredOperationKHR;
typedef struct VkRayTracingPipelineCreateInfoKHR VkRayTracingPipelineCreateInfoKHR;
typedef VkResult (*PFN_vkCreateRayTracingPipelinesKHR)(VkDevice device, VkDeferredOperationKHR deferredOperation, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoKHR* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef struct VkRayTracingPipelineCreateInfoNV VkRayTracingPipelineCreateInfoNV;
typedef VkResult (*PFN_vkCreateRayTracingPipelinesNV)(VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoNV* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines);
typedef struct VkRenderPassCreateInfo VkRenderPassCreateInfo;
typedef VkResult (*PFN_vkCreateRenderPass)(VkDevice device, const VkRenderPassCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkRenderPass* pRenderPass);
typedef struct VkRenderPassCreateInfo2 VkRenderPassCreateInfo2;
typedef VkResult (*PFN_vkCreateRenderPass2)(VkDevice device, const VkRenderPassCreateInfo2* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkRenderPass* pRenderPass);
typedef VkResult (*PFN_vkCreateSampler)(VkDevice device, const VkSamplerCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSampler* pSampler);
typedef struct VkSemaphoreCreateInfo VkSemaphoreCreateInfo;
typedef VkResult (*PFN_vkCreateSemaphore)(VkDevice device, const VkSemaphoreCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSemaphore* pSemaphore);
typedef VkResult (*PFN_vkCreateShaderModule)(VkDevice device, const VkShaderModuleCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkShaderModule* pShaderModule);
typedef VkResult (*PFN_vkCreateShadersEXT)(VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders);
typedef VkResult (*PFN_vkCreateSwapchainKHR)(VkDevice device, const VkSwapchainCreateInfoKHR* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSwapchainKHR* pSwapchain);
typedef struct VkDebugMarkerObjectNameInfoEXT VkDebugMarkerObjectNameInfoEXT;
typedef VkResult (*PFN_vkDebugMarkerSetObjectNameEXT)(VkDevice device, const VkDebugMarkerObjectNameInfoEXT* pNameInfo);
typedef void (*PFN_vkDestroyBuffer)(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyBufferView)(VkDevice device, VkBufferView bufferView, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyCommandPool)(VkDevice device, VkCommandPool commandPool, const VkAllocationCallbacks* pAllocator);
typedef uint64_t VkDescriptorPool;
typedef void (*PFN_vkDestroyDescriptorPool)(VkDevice device, VkDescriptorPool descriptorPool, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyDescriptorSetLayout)(VkDevice device, VkDescriptorSetLayout descriptorSetLayout, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyDescriptorUpdateTemplate)(VkDevice device, VkDescriptorUpdateTemplate descriptorUpdateTemplate, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyDevice)(VkDevice device, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyEvent)(VkDevice device, VkEvent event, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyFence)(VkDevice device, VkFence fence, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyFramebuffer)(VkDevice device, VkFramebuffer framebuffer, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyImage)(VkDevice device, VkImage image, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyImageView)(VkDevice device, VkImageView imageView, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyInstance)(VkInstance instance, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyPipeline)(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyPipelineLayout)(VkDevice device, VkPipelineLayout pipelineLayout, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyRenderPass)(VkDevice device, VkRenderPass renderPass, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroySampler)(VkDevice device, VkSampler sampler, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroySemaphore)(VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyShaderEXT)(VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroyShaderModule)(VkDevice device, VkShaderModule shaderModule, const VkAllocationCallbacks* pAllocator);
typedef void (*PFN_vkDestroySwapchainKHR)(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks* pAllocator);
typedef VkResult (*PFN_vkDeviceWaitIdle)(VkDevice device);
typedef VkResult (*PFN_vkEndCommandBuffer)(VkCommandBuffer commandBuffer);
typedef VkResult (*PFN_vkEnumerateDeviceExtensionProperties)(VkPhysicalDevice physicalDevice, const char* pLayerName, uint32_t* pPropertyCount, VkExtensionProperties* pProperties);
typedef void (*PFN_vkFreeCommandBuffers)(VkDevice device, VkCommandPool commandPool, uint32_t commandBufferCount, const VkCommandBuffer* pCommandBuffers);
typedef VkResult (*PFN_vkFreeDescriptorSets)(VkDevice device, VkDescriptorPool descriptorPool, uint32_t descriptorSetCount, const VkDescriptorSet* pDescriptorSets);
typedef void (*PFN_vkFreeMemory)(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* pAllocator);
typedef VkDeviceAddress (*PFN_vkGetBufferDeviceAddress)(VkDevice device, const VkBufferDeviceAddressInfo* pInfo);
typedef void (*PFN_vkGetBufferMemoryRequirements)(VkDevice device, VkBuffer buffer, VkMemoryRequirements* pMemoryRequirements);
typedef struct VkMemoryRequirements2 VkMemoryRequirements2;
typedef void (*PFN_vkGetDeviceBufferMemoryRequirements)(VkDevice device, const VkDeviceBufferMemoryRequirements* pInfo, VkMemoryRequirements2* pMemoryRequirements);
typedef void (*PFN_vkGetDeviceImageMemoryRequirements)(VkDevice device, const VkDeviceImageMemoryRequirements* pInfo, VkMemoryRequirements2* pMemoryRequirements);
typedef PFN_vkVoidFunction (*PFN_vkGetDeviceProcAddr)(VkDevice device, const char* pName);
typedef void (*PFN_vkGetDeviceQueue)(VkDevice device, uint32_t queueFamilyIndex, uint32_t queueIndex, VkQueue* pQueue);
typedef void (*PFN_vkGetDeviceQueue2)(VkDevice device, const VkDeviceQueueInfo2* pQueueInfo, VkQueue* pQueue);
typedef VkResult (*PFN_vkGetEventStatus)(VkDevice device, VkEvent event);
typedef struct VkFenceGetFdInfoKHR VkFenceGetFdInfoKHR;
typedef VkResult (*PFN_vkGetFenceFdKHR)(VkDevice device, const VkFenceGetFdInfoKHR* pGetFdInfo, int* pFd);
typedef VkResult (*PFN_vkGetFenceStatus)(VkDevice device, VkFence fence);
typedef void (*PFN_vkGetImageMemoryRequirements)(VkDevice device, VkImage image, VkMemoryRequirements* pMemoryRequirements);
typedef PFN_vkVoidFunction (*PFN_vkGetInstanceProcAddr)(VkInstance instance, const char* pName);
typedef VkResult (*PFN_vkGetMemoryHostPointerPropertiesEXT)(VkDevice device, VkExternalMemoryHandleTypeFlagBits handleType, const void* pHostPointer, VkMemoryHostPointerPropertiesEXT* pMemoryHostPointerProperties);
typedef void (*PFN_vkGetPhysicalDeviceExternalBufferProperties)(VkPhysicalDevice physicalDevice, const VkPhysicalDeviceExternalBufferInfo* pExternalBufferInfo, VkExternalBufferProperties* pExternalBufferProperties);
typedef void (*PFN_vkGetPhysicalDeviceFeatures2)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceFeatures2* pFeatures);
typedef void (*PFN_vkGetPhysicalDeviceMemoryProperties)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceMemoryProperties* pMemoryProperties);
typedef void (*PFN_vkGetPhysicalDeviceProperties)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties* pProperties);
typedef void (*PFN_vkGetPhysicalDeviceProperties2)(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties2* pProperties);
typedef void (*PFN_vkGetPhysicalDeviceQueueFamilyProperties)(VkPhysicalDevice physicalDevice, uint32_t* pQueueFamilyPropertyCount, VkQueueFamilyProperties* pQueueFamilyProperties);
typedef struct VkPipelineCreateInfoKHR VkPipelineCreateInfoKHR;
typedef struct VkPipelineBinaryKeyKHR VkPipelineBinaryKeyKHR;
typedef VkResult (*PFN_vkGetPipelineKeyKHR)(VkDevice device, const VkPipelineCreateInfoKHR* pPipelineCreateInfo, VkPipelineBinaryKeyKHR* pPipelineKey);
typedef VkResult (*PFN_vkGetSemaphoreCounterValue)(VkDevice device, VkSemaphore semaphore, uint64_t* pValue);
typedef struct VkSemaphoreGetFdInfoKHR VkSemaphoreGetFdInfoKHR;
typedef VkResult (*PFN_vkGetSemaphoreFdKHR)(VkDevice device, const VkSemaphoreGetFdInfoKHR* pGetFdInfo, int* pFd);
typedef VkResult (*PFN_vkGetShaderBinaryDataEXT)(VkDevice device, VkShaderEXT shader, size_t* pDataSize, void* pData);
typedef VkResult (*PFN_vkGetSwapchainImagesKHR)(VkDevice device, VkSwapchainKHR swapchain, uint32_t* pSwapchainImageCount, VkImage* pSwapchainImages);
typedef struct VkImportSemaphoreFdInfoKHR VkImportSemaphoreFdInfoKHR;
typedef VkResult (*PFN_vkImportSemaphoreFdKHR)(VkDevice device, const VkImportSemaphoreFdInfoKHR* pImportSemaphoreFdInfo);
typedef VkFlags VkMemoryMapFlags;
typedef VkResult (*PFN_vkMapMemory)(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void** ppData);
typedef struct VkMemoryMapInfo VkMemoryMapInfo;
typedef VkResult (*PFN_vkMapMemory2)(VkDevice device, const VkMemoryMapInfo* pMemoryMapInfo, void** ppData);
typedef void (*PFN_vkQueueBeginDebugUtilsLabelEXT)(VkQueue queue, const VkDebugUtilsLabelEXT* pLabelInfo);
typedef struct VkBindSparseInfo VkBindSparseInfo;
typedef VkResult (*PFN_vkQueueBindSparse)(VkQueue queue, uint32_t bindInfoCount, const VkBindSparseInfo* pBindInfo, VkFence fence);
typedef void (*PFN_vkQueueEndDebugUtilsLabelEXT)(VkQueue queue);
typedef struct VkPresentInfoKHR VkPresentInfoKHR;
typedef VkResult (*PFN_vkQueuePresentKHR)(VkQueue queue, const VkPresentInfoKHR* pPresentInfo);
typedef VkResult (*PFN_vkQueueSubmit)(VkQueue queue, uint32_t submitCount, const VkSubmitInfo* pSubmits, VkFence fence);
typedef VkResult (*PFN_vkQueueSubmit2)(VkQueue queue, uint32_t submitCount, const VkSubmitInfo2* pSubmits, VkFence fence);
typedef VkResult (*PFN_vkQueueWaitIdle)(VkQueue queue);
typedef VkFlags VkCommandPoolResetFlags;
typedef VkResult (*PFN_vkResetCommandPool)(VkDevice device, VkCommandPool commandPool, VkCommandPoolResetFlags flags);
typedef VkFlags VkDescriptorPoolResetFlags;
typedef VkResult (*PFN_vkResetDescriptorPool)(VkDevice device, VkDescriptorPool descriptorPool, VkDescriptorPoolResetFlags flags);
typedef VkResult (*PFN_vkResetEvent)(VkDevice device, VkEvent event);
typedef VkResult (*PFN_vkResetFences)(VkDevice device, uint32_t fenceCount, const VkFence* pFences);
typedef VkResult (*PFN_vkSetDebugUtilsObjectNameEXT)(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* pNameInfo);
typedef VkResult (*PFN_vkSetEvent)(VkDevice device, VkEvent event);
typedef struct VkSemaphoreSignalInfo VkSemaphoreSignalInfo;
typedef VkResult (*PFN_vkSignalSemaphore)(VkDevice device, const VkSemaphoreSignalInfo* pSignalInfo);
typedef void (*PFN_vkUpdateDescriptorSetWithTemplate)(VkDevice device, VkDescriptorSet descriptorSet, VkDescriptorUpdateTemplate descriptorUpdateTemplate, const void* pData);
typedef void (*PFN_vkUpdateDescriptorSets)(VkDevice device, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites, uint32_t descriptorCopyCount, const VkCopyDescriptorSet* pDescriptorCopies);
typedef VkResult (*PFN_vkWaitForFences)(VkDevice device, uint32_t fenceCount, const VkFence* pFences, VkBool32 waitAll, uint64_t timeout);
typedef struct VkSemaphoreWaitInfo VkSemaphoreWaitInfo;
typedef VkResult (*PFN_vkWaitSemaphores)(VkDevice device, const VkSemaphoreWaitInfo* pWaitInfo, uint64_t timeout);
struct VkAcquireNextImageInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkSwapchainKHR swapchain;
    uint64_t timeout;
    VkSemaphore semaphore;
    VkFence fence;
    uint32_t deviceMask;
};
struct VkDescriptorSetAllocateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorPool descriptorPool;
    uint32_t descriptorSetCount;
    const VkDescriptorSetLayout* pSetLayouts;
};
typedef VkFlags VkConditionalRenderingFlagsEXT;
struct VkConditionalRenderingBeginInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkBuffer buffer;
    VkDeviceSize offset;
    VkConditionalRenderingFlagsEXT flags;
};
struct VkDebugUtilsLabelEXT {
    VkStructureType sType;
    const void* pNext;
    const char* pLabelName;
    float color[4];
};
struct VkRenderPassBeginInfo {
    VkStructureType sType;
    const void* pNext;
    VkRenderPass renderPass;
    VkFramebuffer framebuffer;
    VkRect2D renderArea;
    uint32_t clearValueCount;
    const VkClearValue* pClearValues;
};
struct VkSubpassBeginInfo {
    VkStructureType sType;
    const void* pNext;
    VkSubpassContents contents;
};
typedef struct VkDeviceAddressRangeEXT VkDeviceAddressRangeEXT;
struct VkDeviceAddressRangeEXT {
    VkDeviceAddress address;
    VkDeviceSize size;
};
struct VkBindHeapInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeEXT heapRange;
    VkDeviceSize reservedRangeOffset;
    VkDeviceSize reservedRangeSize;
};
struct VkBlitImageInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkImage srcImage;
    VkImageLayout srcImageLayout;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkImageBlit2* pRegions;
    VkFilter filter;
};
typedef int32_t VkAccelerationStructureTypeKHR;
typedef VkFlags VkBuildAccelerationStructureFlagsKHR;
typedef int32_t VkBuildAccelerationStructureModeKHR;
typedef uint64_t VkAccelerationStructureKHR;
typedef struct VkAccelerationStructureGeometryKHR VkAccelerationStructureGeometryKHR;
typedef union VkDeviceOrHostAddressKHR VkDeviceOrHostAddressKHR;
union VkDeviceOrHostAddressKHR {
    VkDeviceAddress deviceAddress;
    void* hostAddress;
};
struct VkAccelerationStructureBuildGeometryInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAccelerationStructureTypeKHR type;
    VkBuildAccelerationStructureFlagsKHR flags;
    VkBuildAccelerationStructureModeKHR mode;
    VkAccelerationStructureKHR srcAccelerationStructure;
    VkAccelerationStructureKHR dstAccelerationStructure;
    uint32_t geometryCount;
    const VkAccelerationStructureGeometryKHR* pGeometries;
    const VkAccelerationStructureGeometryKHR* const* ppGeometries;
    VkDeviceOrHostAddressKHR scratchData;
};
struct VkAccelerationStructureBuildRangeInfoKHR {
    uint32_t primitiveCount;
    uint32_t primitiveOffset;
    uint32_t firstVertex;
    uint32_t transformOffset;
};
typedef union VkDeviceOrHostAddressConstKHR VkDeviceOrHostAddressConstKHR;
union VkDeviceOrHostAddressConstKHR {
    VkDeviceAddress deviceAddress;
    const void* hostAddress;
};
typedef int32_t VkComponentTypeKHR;
typedef int32_t VkCooperativeVectorMatrixLayoutNV;
struct VkConvertCooperativeVectorMatrixInfoNV {
    VkStructureType sType;
    const void* pNext;
    size_t srcSize;
    VkDeviceOrHostAddressConstKHR srcData;
    size_t* pDstSize;
    VkDeviceOrHostAddressKHR dstData;
    VkComponentTypeKHR srcComponentType;
    VkComponentTypeKHR dstComponentType;
    uint32_t numRows;
    uint32_t numColumns;
    VkCooperativeVectorMatrixLayoutNV srcLayout;
    size_t srcStride;
    VkCooperativeVectorMatrixLayoutNV dstLayout;
    size_t dstStride;
};
typedef int32_t VkCopyAccelerationStructureModeKHR;
struct VkCopyAccelerationStructureInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAccelerationStructureKHR src;
    VkAccelerationStructureKHR dst;
    VkCopyAccelerationStructureModeKHR mode;
};
struct VkCopyAccelerationStructureToMemoryInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAccelerationStructureKHR src;
    VkDeviceOrHostAddressKHR dst;
    VkCopyAccelerationStructureModeKHR mode;
};
struct VkCopyBufferInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkBuffer srcBuffer;
    VkBuffer dstBuffer;
    uint32_t regionCount;
    const VkBufferCopy2* pRegions;
};
struct VkCopyBufferToImageInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkBuffer srcBuffer;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkBufferImageCopy2* pRegions;
};
struct VkCopyImageInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkImage srcImage;
    VkImageLayout srcImageLayout;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkImageCopy2* pRegions;
};
struct VkCopyImageToBufferInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkImage srcImage;
    VkImageLayout srcImageLayout;
    VkBuffer dstBuffer;
    uint32_t regionCount;
    const VkBufferImageCopy2* pRegions;
};
typedef VkFlags VkAddressCopyFlagsKHR;
typedef struct VkStridedDeviceAddressRangeKHR VkStridedDeviceAddressRangeKHR;
struct VkStridedDeviceAddressRangeKHR {
    VkDeviceAddress address;
    VkDeviceSize size;
    VkDeviceSize stride;
};
struct VkCopyMemoryIndirectInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAddressCopyFlagsKHR srcCopyFlags;
    VkAddressCopyFlagsKHR dstCopyFlags;
    uint32_t copyCount;
    VkStridedDeviceAddressRangeKHR copyAddressRange;
};
struct VkCopyMemoryToAccelerationStructureInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkDeviceOrHostAddressConstKHR src;
    VkAccelerationStructureKHR dst;
    VkCopyAccelerationStructureModeKHR mode;
};
struct VkCopyMemoryToImageIndirectInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAddressCopyFlagsKHR srcCopyFlags;
    uint32_t copyCount;
    VkStridedDeviceAddressRangeKHR copyAddressRange;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    const VkImageSubresourceLayers* pImageSubresources;
};
typedef uint64_t VkMicromapEXT;
typedef int32_t VkCopyMicromapModeEXT;
struct VkCopyMicromapToMemoryInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkMicromapEXT src;
    VkDeviceOrHostAddressKHR dst;
    VkCopyMicromapModeEXT mode;
};
struct VkDebugMarkerMarkerInfoEXT {
    VkStructureType sType;
    const void* pNext;
    const char* pMarkerName;
    float color[4];
};
typedef VkFlags VkVideoDecodeFlagsKHR;
typedef struct VkVideoPictureResourceInfoKHR VkVideoPictureResourceInfoKHR;
struct VkVideoPictureResourceInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkOffset2D codedOffset;
    VkExtent2D codedExtent;
    uint32_t baseArrayLayer;
    VkImageView imageViewBinding;
};
typedef struct VkVideoReferenceSlotInfoKHR VkVideoReferenceSlotInfoKHR;
struct VkVideoDecodeInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkVideoDecodeFlagsKHR flags;
    VkBuffer srcBuffer;
    VkDeviceSize srcBufferOffset;
    VkDeviceSize srcBufferRange;
    VkVideoPictureResourceInfoKHR dstPictureResource;
    const VkVideoReferenceSlotInfoKHR* pSetupReferenceSlot;
    uint32_t referenceSlotCount;
    const VkVideoReferenceSlotInfoKHR* pReferenceSlots;
};
typedef struct VkDecompressMemoryRegionEXT VkDecompressMemoryRegionEXT;
struct VkDecompressMemoryInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkMemoryDecompressionMethodFlagsEXT decompressionMethod;
    uint32_t regionCount;
    const VkDecompressMemoryRegionEXT* pRegions;
};
typedef VkFlags64 VkMemoryDecompressionMethodFlagsNV;
struct VkDecompressMemoryRegionNV {
    VkDeviceAddress srcAddress;
    VkDeviceAddress dstAddress;
    VkDeviceSize compressedSize;
    VkDeviceSize decompressedSize;
    VkMemoryDecompressionMethodFlagsNV decompressionMethod;
};
struct VkMultiDrawInfoEXT {
    uint32_t firstVertex;
    uint32_t vertexCount;
};
struct VkMultiDrawIndexedInfoEXT {
    uint32_t firstIndex;
    uint32_t indexCount;
    int32_t vertexOffset;
};
typedef VkFlags VkVideoEncodeFlagsKHR;
struct VkVideoEncodeInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkVideoEncodeFlagsKHR flags;
    VkBuffer dstBuffer;
    VkDeviceSize dstBufferOffset;
    VkDeviceSize dstBufferRange;
    VkVideoPictureResourceInfoKHR srcPictureResource;
    const VkVideoReferenceSlotInfoKHR* pSetupReferenceSlot;
    uint32_t referenceSlotCount;
    const VkVideoReferenceSlotInfoKHR* pReferenceSlots;
    uint32_t precedingExternallyEncodedBytes;
};
struct VkSubpassEndInfo {
    VkStructureType sType;
    const void* pNext;
};
struct VkRenderingEndInfoKHR {
    VkStructureType sType;
    const void* pNext;
};
typedef uint64_t VkIndirectExecutionSetEXT;
typedef uint64_t VkIndirectCommandsLayoutEXT;
struct VkGeneratedCommandsInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags shaderStages;
    VkIndirectExecutionSetEXT indirectExecutionSet;
    VkIndirectCommandsLayoutEXT indirectCommandsLayout;
    VkDeviceAddress indirectAddress;
    VkDeviceSize indirectAddressSize;
    VkDeviceAddress preprocessAddress;
    VkDeviceSize preprocessSize;
    uint32_t maxSequenceCount;
    VkDeviceAddress sequenceCountAddress;
    uint32_t maxDrawCount;
};
typedef uint64_t VkIndirectCommandsLayoutNV;
typedef struct VkIndirectCommandsStreamNV VkIndirectCommandsStreamNV;
struct VkGeneratedCommandsInfoNV {
    VkStructureType sType;
    const void* pNext;
    VkPipelineBindPoint pipelineBindPoint;
    VkPipeline pipeline;
    VkIndirectCommandsLayoutNV indirectCommandsLayout;
    uint32_t streamCount;
    const VkIndirectCommandsStreamNV* pStreams;
    uint32_t sequencesCount;
    VkBuffer preprocessBuffer;
    VkDeviceSize preprocessOffset;
    VkDeviceSize preprocessSize;
    VkBuffer sequencesCountBuffer;
    VkDeviceSize sequencesCountOffset;
    VkBuffer sequencesIndexBuffer;
    VkDeviceSize sequencesIndexOffset;
};
struct VkBufferMemoryBarrier {
    VkStructureType sType;
    const void* pNext;
    VkAccessFlags srcAccessMask;
    VkAccessFlags dstAccessMask;
    uint32_t srcQueueFamilyIndex;
    uint32_t dstQueueFamilyIndex;
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceSize size;
};
typedef struct VkHostAddressRangeConstEXT VkHostAddressRangeConstEXT;
struct VkHostAddressRangeConstEXT {
    const void* address;
    size_t size;
};
struct VkPushDataInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t offset;
    VkHostAddressRangeConstEXT data;
};
struct VkResolveImageInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkImage srcImage;
    VkImageLayout srcImageLayout;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkImageResolve2* pRegions;
};
struct VkStridedDeviceAddressRegionKHR {
    VkDeviceAddress deviceAddress;
    VkDeviceSize stride;
    VkDeviceSize size;
};
typedef VkFlags VkHostImageCopyFlags;
struct VkCopyImageToImageInfo {
    VkStructureType sType;
    const void* pNext;
    VkHostImageCopyFlags flags;
    VkImage srcImage;
    VkImageLayout srcImageLayout;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkImageCopy2* pRegions;
};
struct VkCopyMemoryToImageInfo {
    VkStructureType sType;
    const void* pNext;
    VkHostImageCopyFlags flags;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    uint32_t regionCount;
    const VkMemoryToImageCopy* pRegions;
};
typedef VkFlags VkDescriptorSetLayoutCreateFlags;
struct VkDescriptorSetLayoutCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorSetLayoutCreateFlags flags;
    uint32_t bindingCount;
    const VkDescriptorSetLayoutBinding* pBindings;
};
typedef VkFlags VkDescriptorUpdateTemplateCreateFlags;
typedef int32_t VkDescriptorUpdateTemplateType;
struct VkDescriptorUpdateTemplateCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorUpdateTemplateCreateFlags flags;
    uint32_t descriptorUpdateEntryCount;
    const VkDescriptorUpdateTemplateEntry* pDescriptorUpdateEntries;
    VkDescriptorUpdateTemplateType templateType;
    VkDescriptorSetLayout descriptorSetLayout;
    VkPipelineBindPoint pipelineBindPoint;
    VkPipelineLayout pipelineLayout;
    uint32_t set;
};
typedef VkFlags VkFramebufferCreateFlags;
struct VkFramebufferCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkFramebufferCreateFlags flags;
    VkRenderPass renderPass;
    uint32_t attachmentCount;
    const VkImageView* pAttachments;
    uint32_t width;
    uint32_t height;
    uint32_t layers;
};
typedef struct VkRayTracingShaderGroupCreateInfoKHR VkRayTracingShaderGroupCreateInfoKHR;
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
typedef VkFlags VkRenderPassCreateFlags;
struct VkRenderPassCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkRenderPassCreateFlags flags;
    uint32_t attachmentCount;
    const VkAttachmentDescription* pAttachments;
    uint32_t subpassCount;
    const VkSubpassDescription* pSubpasses;
    uint32_t dependencyCount;
    const VkSubpassDependency* pDependencies;
};
struct VkRenderPassCreateInfo2 {
    VkStructureType sType;
    const void* pNext;
    VkRenderPassCreateFlags flags;
    uint32_t attachmentCount;
    const VkAttachmentDescription2* pAttachments;
    uint32_t subpassCount;
    const VkSubpassDescription2* pSubpasses;
    uint32_t dependencyCount;
    const VkSubpassDependency2* pDependencies;
    uint32_t correlatedViewMaskCount;
    const uint32_t* pCorrelatedViewMasks;
};
typedef VkFlags VkSemaphoreCreateFlags;
struct VkSemaphoreCreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkSemaphoreCreateFlags flags;
};
typedef int32_t VkDebugReportObjectTypeEXT;
struct VkDebugMarkerObjectNameInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkDebugReportObjectTypeEXT objectType;
    uint64_t object;
    const char* pObjectName;
};
struct VkMemoryRequirements2 {
    VkStructureType sType;
    void* pNext;
    VkMemoryRequirements memoryRequirements;
};
typedef int32_t VkExternalFenceHandleTypeFlagBits;
struct VkFenceGetFdInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkFence fence;
    VkExternalFenceHandleTypeFlagBits handleType;
};
struct VkPipelineCreateInfoKHR {
    VkStructureType sType;
    void* pNext;
};
#define VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR 32
struct VkPipelineBinaryKeyKHR {
    VkStructureType sType;
    void* pNext;
    uint32_t keySize;
    uint8_t key[ VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR];
};
typedef int32_t VkExternalSemaphoreHandleTypeFlagBits;
struct VkSemaphoreGetFdInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkSemaphore semaphore;
    VkExternalSemaphoreHandleTypeFlagBits handleType;
};
typedef VkFlags VkSemaphoreImportFlags;
struct VkImportSemaphoreFdInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkSemaphore semaphore;
    VkSemaphoreImportFlags flags;
    VkExternalSemaphoreHandleTypeFlagBits handleType;
    int fd;
};
struct VkMemoryMapInfo {
    VkStructureType sType;
    const void* pNext;
    VkMemoryMapFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
};
typedef struct VkSparseBufferMemoryBindInfo VkSparseBufferMemoryBindInfo;
typedef struct VkSparseImageOpaqueMemoryBindInfo VkSparseImageOpaqueMemoryBindInfo;
typedef struct VkSparseImageMemoryBindInfo VkSparseImageMemoryBindInfo;
struct VkBindSparseInfo {
    VkStructureType sType;
    const void* pNext;
    uint32_t waitSemaphoreCount;
    const VkSemaphore* pWaitSemaphores;
    uint32_t bufferBindCount;
    const VkSparseBufferMemoryBindInfo* pBufferBinds;
    uint32_t imageOpaqueBindCount;
    const VkSparseImageOpaqueMemoryBindInfo* pImageOpaqueBinds;
    uint32_t imageBindCount;
    const VkSparseImageMemoryBindInfo* pImageBinds;
    uint32_t signalSemaphoreCount;
    const VkSemaphore* pSignalSemaphores;
};
struct VkPresentInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t waitSemaphoreCount;
    const VkSemaphore* pWaitSemaphores;
    uint32_t swapchainCount;
    const VkSwapchainKHR* pSwapchains;
    const uint32_t* pImageIndices;
    VkResult* pResults;
};
struct VkSemaphoreSignalInfo {
    VkStructureType sType;
    const void* pNext;
    VkSemaphore semaphore;
    uint64_t value;
};
typedef VkFlags VkSemaphoreWaitFlags;
struct VkSemaphoreWaitInfo {
    VkStructureType sType;
    const void* pNext;
    VkSemaphoreWaitFlags flags;
    uint32_t semaphoreCount;
    const VkSemaphore* pSemaphores;
    const uint64_t* pValues;
};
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

#define RESULT_vkAcquireNextImage2KHR VkResult
#define PARAMETERS_vkAcquireNextImage2KHR VkDevice device, const VkAcquireNextImageInfoKHR* pAcquireInfo, uint32_t* pImageIndex
#define ARGUMENTS_vkAcquireNextImage2KHR device, pAcquireInfo, pImageIndex
#define RESULT_vkAcquireNextImageKHR VkResult
#define PARAMETERS_vkAcquireNextImageKHR VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t* pImageIndex
#define ARGUMENTS_vkAcquireNextImageKHR device, swapchain, timeout, semaphore, fence, pImageIndex
#define RESULT_vkAllocateCommandBuffers VkResult
#define PARAMETERS_vkAllocateCommandBuffers VkDevice device, const VkCommandBufferAllocateInfo* pAllocateInfo, VkCommandBuffer* pCommandBuffers
#define ARGUMENTS_vkAllocateCommandBuffers device, pAllocateInfo, pCommandBuffers
#define RESULT_vkAllocateDescriptorSets VkResult
#define PARAMETERS_vkAllocateDescriptorSets VkDevice device, const VkDescriptorSetAllocateInfo* pAllocateInfo, VkDescriptorSet* pDescriptorSets
#define ARGUMENTS_vkAllocateDescriptorSets device, pAllocateInfo, pDescriptorSets
#define RESULT_vkAllocateMemory VkResult
#define PARAMETERS_vkAllocateMemory VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo, const VkAllocationCallbacks* pAllocator, VkDeviceMemory* pMemory
#define ARGUMENTS_vkAllocateMemory device, pAllocateInfo, pAllocator, pMemory
#define RESULT_vkBeginCommandBuffer VkResult
#define PARAMETERS_vkBeginCommandBuffer VkCommandBuffer commandBuffer, const VkCommandBufferBeginInfo* pBeginInfo
#define ARGUMENTS_vkBeginCommandBuffer commandBuffer, pBeginInfo
#define RESULT_vkBindBufferMemory VkResult
#define PARAMETERS_vkBindBufferMemory VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize memoryOffset
#define ARGUMENTS_vkBindBufferMemory device, buffer, memory, memoryOffset
#define RESULT_vkBindBufferMemory2 VkResult
#define PARAMETERS_vkBindBufferMemory2 VkDevice device, uint32_t bindInfoCount, const VkBindBufferMemoryInfo* pBindInfos
#define ARGUMENTS_vkBindBufferMemory2 device, bindInfoCount, pBindInfos
#define RESULT_vkBindImageMemory VkResult
#define PARAMETERS_vkBindImageMemory VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize memoryOffset
#define ARGUMENTS_vkBindImageMemory device, image, memory, memoryOffset
#define RESULT_vkBindImageMemory2 VkResult
#define PARAMETERS_vkBindImageMemory2 VkDevice device, uint32_t bindInfoCount, const VkBindImageMemoryInfo* pBindInfos
#define ARGUMENTS_vkBindImageMemory2 device, bindInfoCount, pBindInfos
#define RESULT_vkCmdBeginConditionalRenderingEXT void
#define PARAMETERS_vkCmdBeginConditionalRenderingEXT VkCommandBuffer commandBuffer, const VkConditionalRenderingBeginInfoEXT* pConditionalRenderingBegin
#define ARGUMENTS_vkCmdBeginConditionalRenderingEXT commandBuffer, pConditionalRenderingBegin
#define RESULT_vkCmdBeginDebugUtilsLabelEXT void
#define PARAMETERS_vkCmdBeginDebugUtilsLabelEXT VkCommandBuffer commandBuffer, const VkDebugUtilsLabelEXT* pLabelInfo
#define ARGUMENTS_vkCmdBeginDebugUtilsLabelEXT commandBuffer, pLabelInfo
#define RESULT_vkCmdBeginRenderPass void
#define PARAMETERS_vkCmdBeginRenderPass VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, VkSubpassContents contents
#define ARGUMENTS_vkCmdBeginRenderPass commandBuffer, pRenderPassBegin, contents
#define RESULT_vkCmdBeginRenderPass2 void
#define PARAMETERS_vkCmdBeginRenderPass2 VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, const VkSubpassBeginInfo* pSubpassBeginInfo
#define ARGUMENTS_vkCmdBeginRenderPass2 commandBuffer, pRenderPassBegin, pSubpassBeginInfo
#define RESULT_vkCmdBeginRendering void
#define PARAMETERS_vkCmdBeginRendering VkCommandBuffer commandBuffer, const VkRenderingInfo* pRenderingInfo
#define ARGUMENTS_vkCmdBeginRendering commandBuffer, pRenderingInfo
#define RESULT_vkCmdBeginTransformFeedbackEXT void
#define PARAMETERS_vkCmdBeginTransformFeedbackEXT VkCommandBuffer commandBuffer, uint32_t firstCounterBuffer, uint32_t counterBufferCount, const VkBuffer* pCounterBuffers, const VkDeviceSize* pCounterBufferOffsets
#define ARGUMENTS_vkCmdBeginTransformFeedbackEXT commandBuffer, firstCounterBuffer, counterBufferCount, pCounterBuffers, pCounterBufferOffsets
#define RESULT_vkCmdBindDescriptorSets void
#define PARAMETERS_vkCmdBindDescriptorSets VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t descriptorSetCount, const VkDescriptorSet* pDescriptorSets, uint32_t dynamicOffsetCount, const uint32_t* pDynamicOffsets
#define ARGUMENTS_vkCmdBindDescriptorSets commandBuffer, pipelineBindPoint, layout, firstSet, descriptorSetCount, pDescriptorSets, dynamicOffsetCount, pDynamicOffsets
#define RESULT_vkCmdBindDescriptorSets2 void
#define PARAMETERS_vkCmdBindDescriptorSets2 VkCommandBuffer commandBuffer, const VkBindDescriptorSetsInfo* pBindDescriptorSetsInfo
#define ARGUMENTS_vkCmdBindDescriptorSets2 commandBuffer, pBindDescriptorSetsInfo
#define RESULT_vkCmdBindIndexBuffer void
#define PARAMETERS_vkCmdBindIndexBuffer VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkIndexType indexType
#define ARGUMENTS_vkCmdBindIndexBuffer commandBuffer, buffer, offset, indexType
#define RESULT_vkCmdBindIndexBuffer2 void
#define PARAMETERS_vkCmdBindIndexBuffer2 VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, VkIndexType indexType
#define ARGUMENTS_vkCmdBindIndexBuffer2 commandBuffer, buffer, offset, size, indexType
#define RESULT_vkCmdBindPipeline void
#define PARAMETERS_vkCmdBindPipeline VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipeline pipeline
#define ARGUMENTS_vkCmdBindPipeline commandBuffer, pipelineBindPoint, pipeline
#define RESULT_vkCmdBindResourceHeapEXT void
#define PARAMETERS_vkCmdBindResourceHeapEXT VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo
#define ARGUMENTS_vkCmdBindResourceHeapEXT commandBuffer, pBindInfo
#define RESULT_vkCmdBindSamplerHeapEXT void
#define PARAMETERS_vkCmdBindSamplerHeapEXT VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo
#define ARGUMENTS_vkCmdBindSamplerHeapEXT commandBuffer, pBindInfo
#define RESULT_vkCmdBindShadersEXT void
#define PARAMETERS_vkCmdBindShadersEXT VkCommandBuffer commandBuffer, uint32_t stageCount, const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders
#define ARGUMENTS_vkCmdBindShadersEXT commandBuffer, stageCount, pStages, pShaders
#define RESULT_vkCmdBindVertexBuffers void
#define PARAMETERS_vkCmdBindVertexBuffers VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets
#define ARGUMENTS_vkCmdBindVertexBuffers commandBuffer, firstBinding, bindingCount, pBuffers, pOffsets
#define RESULT_vkCmdBindVertexBuffers2 void
#define PARAMETERS_vkCmdBindVertexBuffers2 VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets, const VkDeviceSize* pSizes, const VkDeviceSize* pStrides
#define ARGUMENTS_vkCmdBindVertexBuffers2 commandBuffer, firstBinding, bindingCount, pBuffers, pOffsets, pSizes, pStrides
#define RESULT_vkCmdBlitImage void
#define PARAMETERS_vkCmdBlitImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageBlit* pRegions, VkFilter filter
#define ARGUMENTS_vkCmdBlitImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions, filter
#define RESULT_vkCmdBlitImage2 void
#define PARAMETERS_vkCmdBlitImage2 VkCommandBuffer commandBuffer, const VkBlitImageInfo2* pBlitImageInfo
#define ARGUMENTS_vkCmdBlitImage2 commandBuffer, pBlitImageInfo
#define RESULT_vkCmdBuildAccelerationStructuresIndirectKHR void
#define PARAMETERS_vkCmdBuildAccelerationStructuresIndirectKHR VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkDeviceAddress* pIndirectDeviceAddresses, const uint32_t* pIndirectStrides, const uint32_t* const* ppMaxPrimitiveCounts
#define ARGUMENTS_vkCmdBuildAccelerationStructuresIndirectKHR commandBuffer, infoCount, pInfos, pIndirectDeviceAddresses, pIndirectStrides, ppMaxPrimitiveCounts
#define RESULT_vkCmdBuildAccelerationStructuresKHR void
#define PARAMETERS_vkCmdBuildAccelerationStructuresKHR VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkAccelerationStructureBuildRangeInfoKHR* const* ppBuildRangeInfos
#define ARGUMENTS_vkCmdBuildAccelerationStructuresKHR commandBuffer, infoCount, pInfos, ppBuildRangeInfos
#define RESULT_vkCmdClearColorImage void
#define PARAMETERS_vkCmdClearColorImage VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearColorValue* pColor, uint32_t rangeCount, const VkImageSubresourceRange* pRanges
#define ARGUMENTS_vkCmdClearColorImage commandBuffer, image, imageLayout, pColor, rangeCount, pRanges
#define RESULT_vkCmdClearDepthStencilImage void
#define PARAMETERS_vkCmdClearDepthStencilImage VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearDepthStencilValue* pDepthStencil, uint32_t rangeCount, const VkImageSubresourceRange* pRanges
#define ARGUMENTS_vkCmdClearDepthStencilImage commandBuffer, image, imageLayout, pDepthStencil, rangeCount, pRanges
#define RESULT_vkCmdConvertCooperativeVectorMatrixNV void
#define PARAMETERS_vkCmdConvertCooperativeVectorMatrixNV VkCommandBuffer commandBuffer, uint32_t infoCount, const VkConvertCooperativeVectorMatrixInfoNV* pInfos
#define ARGUMENTS_vkCmdConvertCooperativeVectorMatrixNV commandBuffer, infoCount, pInfos
#define RESULT_vkCmdCopyAccelerationStructureKHR void
#define PARAMETERS_vkCmdCopyAccelerationStructureKHR VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureInfoKHR* pInfo
#define ARGUMENTS_vkCmdCopyAccelerationStructureKHR commandBuffer, pInfo
#define RESULT_vkCmdCopyAccelerationStructureToMemoryKHR void
#define PARAMETERS_vkCmdCopyAccelerationStructureToMemoryKHR VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureToMemoryInfoKHR* pInfo
#define ARGUMENTS_vkCmdCopyAccelerationStructureToMemoryKHR commandBuffer, pInfo
#define RESULT_vkCmdCopyBuffer void
#define PARAMETERS_vkCmdCopyBuffer VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferCopy* pRegions
#define ARGUMENTS_vkCmdCopyBuffer commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions
#define RESULT_vkCmdCopyBuffer2 void
#define PARAMETERS_vkCmdCopyBuffer2 VkCommandBuffer commandBuffer, const VkCopyBufferInfo2* pCopyBufferInfo
#define ARGUMENTS_vkCmdCopyBuffer2 commandBuffer, pCopyBufferInfo
#define RESULT_vkCmdCopyBufferToImage void
#define PARAMETERS_vkCmdCopyBufferToImage VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkBufferImageCopy* pRegions
#define ARGUMENTS_vkCmdCopyBufferToImage commandBuffer, srcBuffer, dstImage, dstImageLayout, regionCount, pRegions
#define RESULT_vkCmdCopyBufferToImage2 void
#define PARAMETERS_vkCmdCopyBufferToImage2 VkCommandBuffer commandBuffer, const VkCopyBufferToImageInfo2* pCopyBufferToImageInfo
#define ARGUMENTS_vkCmdCopyBufferToImage2 commandBuffer, pCopyBufferToImageInfo
#define RESULT_vkCmdCopyImage void
#define PARAMETERS_vkCmdCopyImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageCopy* pRegions
#define ARGUMENTS_vkCmdCopyImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions
#define RESULT_vkCmdCopyImage2 void
#define PARAMETERS_vkCmdCopyImage2 VkCommandBuffer commandBuffer, const VkCopyImageInfo2* pCopyImageInfo
#define ARGUMENTS_vkCmdCopyImage2 commandBuffer, pCopyImageInfo
#define RESULT_vkCmdCopyImageToBuffer void
#define PARAMETERS_vkCmdCopyImageToBuffer VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferImageCopy* pRegions
#define ARGUMENTS_vkCmdCopyImageToBuffer commandBuffer, srcImage, srcImageLayout, dstBuffer, regionCount, pRegions
#define RESULT_vkCmdCopyImageToBuffer2 void
#define PARAMETERS_vkCmdCopyImageToBuffer2 VkCommandBuffer commandBuffer, const VkCopyImageToBufferInfo2* pCopyImageToBufferInfo
#define ARGUMENTS_vkCmdCopyImageToBuffer2 commandBuffer, pCopyImageToBufferInfo
#define RESULT_vkCmdCopyMemoryIndirectKHR void
#define PARAMETERS_vkCmdCopyMemoryIndirectKHR VkCommandBuffer commandBuffer, const VkCopyMemoryIndirectInfoKHR* pCopyMemoryIndirectInfo
#define ARGUMENTS_vkCmdCopyMemoryIndirectKHR commandBuffer, pCopyMemoryIndirectInfo
#define RESULT_vkCmdCopyMemoryIndirectNV void
#define PARAMETERS_vkCmdCopyMemoryIndirectNV VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride
#define ARGUMENTS_vkCmdCopyMemoryIndirectNV commandBuffer, copyBufferAddress, copyCount, stride
#define RESULT_vkCmdCopyMemoryToAccelerationStructureKHR void
#define PARAMETERS_vkCmdCopyMemoryToAccelerationStructureKHR VkCommandBuffer commandBuffer, const VkCopyMemoryToAccelerationStructureInfoKHR* pInfo
#define ARGUMENTS_vkCmdCopyMemoryToAccelerationStructureKHR commandBuffer, pInfo
#define RESULT_vkCmdCopyMemoryToImageIndirectKHR void
#define PARAMETERS_vkCmdCopyMemoryToImageIndirectKHR VkCommandBuffer commandBuffer, const VkCopyMemoryToImageIndirectInfoKHR* pCopyMemoryToImageIndirectInfo
#define ARGUMENTS_vkCmdCopyMemoryToImageIndirectKHR commandBuffer, pCopyMemoryToImageIndirectInfo
#define RESULT_vkCmdCopyMemoryToImageIndirectNV void
#define PARAMETERS_vkCmdCopyMemoryToImageIndirectNV VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride, VkImage dstImage, VkImageLayout dstImageLayout, const VkImageSubresourceLayers* pImageSubresources
#define ARGUMENTS_vkCmdCopyMemoryToImageIndirectNV commandBuffer, copyBufferAddress, copyCount, stride, dstImage, dstImageLayout, pImageSubresources
#define RESULT_vkCmdCopyMicromapToMemoryEXT void
#define PARAMETERS_vkCmdCopyMicromapToMemoryEXT VkCommandBuffer commandBuffer, const VkCopyMicromapToMemoryInfoEXT* pInfo
#define ARGUMENTS_vkCmdCopyMicromapToMemoryEXT commandBuffer, pInfo
#define RESULT_vkCmdCopyQueryPoolResults void
#define PARAMETERS_vkCmdCopyQueryPoolResults VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize stride, VkQueryResultFlags flags
#define ARGUMENTS_vkCmdCopyQueryPoolResults commandBuffer, queryPool, firstQuery, queryCount, dstBuffer, dstOffset, stride, flags
#define RESULT_vkCmdDebugMarkerBeginEXT void
#define PARAMETERS_vkCmdDebugMarkerBeginEXT VkCommandBuffer commandBuffer, const VkDebugMarkerMarkerInfoEXT* pMarkerInfo
#define ARGUMENTS_vkCmdDebugMarkerBeginEXT commandBuffer, pMarkerInfo
#define RESULT_vkCmdDebugMarkerEndEXT void
#define PARAMETERS_vkCmdDebugMarkerEndEXT VkCommandBuffer commandBuffer
#define ARGUMENTS_vkCmdDebugMarkerEndEXT commandBuffer
#define RESULT_vkCmdDecodeVideoKHR void
#define PARAMETERS_vkCmdDecodeVideoKHR VkCommandBuffer commandBuffer, const VkVideoDecodeInfoKHR* pDecodeInfo
#define ARGUMENTS_vkCmdDecodeVideoKHR commandBuffer, pDecodeInfo
#define RESULT_vkCmdDecompressMemoryEXT void
#define PARAMETERS_vkCmdDecompressMemoryEXT VkCommandBuffer commandBuffer, const VkDecompressMemoryInfoEXT* pDecompressMemoryInfoEXT
#define ARGUMENTS_vkCmdDecompressMemoryEXT commandBuffer, pDecompressMemoryInfoEXT
#define RESULT_vkCmdDecompressMemoryIndirectCountEXT void
#define PARAMETERS_vkCmdDecompressMemoryIndirectCountEXT VkCommandBuffer commandBuffer, VkMemoryDecompressionMethodFlagsEXT decompressionMethod, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t maxDecompressionCount, uint32_t stride
#define ARGUMENTS_vkCmdDecompressMemoryIndirectCountEXT commandBuffer, decompressionMethod, indirectCommandsAddress, indirectCommandsCountAddress, maxDecompressionCount, stride
#define RESULT_vkCmdDecompressMemoryIndirectCountNV void
#define PARAMETERS_vkCmdDecompressMemoryIndirectCountNV VkCommandBuffer commandBuffer, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t stride
#define ARGUMENTS_vkCmdDecompressMemoryIndirectCountNV commandBuffer, indirectCommandsAddress, indirectCommandsCountAddress, stride
#define RESULT_vkCmdDecompressMemoryNV void
#define PARAMETERS_vkCmdDecompressMemoryNV VkCommandBuffer commandBuffer, uint32_t decompressRegionCount, const VkDecompressMemoryRegionNV* pDecompressMemoryRegions
#define ARGUMENTS_vkCmdDecompressMemoryNV commandBuffer, decompressRegionCount, pDecompressMemoryRegions
#define RESULT_vkCmdDispatch void
#define PARAMETERS_vkCmdDispatch VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define ARGUMENTS_vkCmdDispatch commandBuffer, groupCountX, groupCountY, groupCountZ
#define RESULT_vkCmdDispatchBase void
#define PARAMETERS_vkCmdDispatchBase VkCommandBuffer commandBuffer, uint32_t baseGroupX, uint32_t baseGroupY, uint32_t baseGroupZ, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define ARGUMENTS_vkCmdDispatchBase commandBuffer, baseGroupX, baseGroupY, baseGroupZ, groupCountX, groupCountY, groupCountZ
#define RESULT_vkCmdDispatchIndirect void
#define PARAMETERS_vkCmdDispatchIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset
#define ARGUMENTS_vkCmdDispatchIndirect commandBuffer, buffer, offset
#define RESULT_vkCmdDraw void
#define PARAMETERS_vkCmdDraw VkCommandBuffer commandBuffer, uint32_t vertexCount, uint32_t instanceCount, uint32_t firstVertex, uint32_t firstInstance
#define ARGUMENTS_vkCmdDraw commandBuffer, vertexCount, instanceCount, firstVertex, firstInstance
#define RESULT_vkCmdDrawIndexed void
#define PARAMETERS_vkCmdDrawIndexed VkCommandBuffer commandBuffer, uint32_t indexCount, uint32_t instanceCount, uint32_t firstIndex, int32_t vertexOffset, uint32_t firstInstance
#define ARGUMENTS_vkCmdDrawIndexed commandBuffer, indexCount, instanceCount, firstIndex, vertexOffset, firstInstance
#define RESULT_vkCmdDrawIndexedIndirect void
#define PARAMETERS_vkCmdDrawIndexedIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawIndexedIndirect commandBuffer, buffer, offset, drawCount, stride
#define RESULT_vkCmdDrawIndexedIndirectCount void
#define PARAMETERS_vkCmdDrawIndexedIndirectCount VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawIndexedIndirectCount commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define RESULT_vkCmdDrawIndirect void
#define PARAMETERS_vkCmdDrawIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawIndirect commandBuffer, buffer, offset, drawCount, stride
#define RESULT_vkCmdDrawIndirectByteCountEXT void
#define PARAMETERS_vkCmdDrawIndirectByteCountEXT VkCommandBuffer commandBuffer, uint32_t instanceCount, uint32_t firstInstance, VkBuffer counterBuffer, VkDeviceSize counterBufferOffset, uint32_t counterOffset, uint32_t vertexStride
#define ARGUMENTS_vkCmdDrawIndirectByteCountEXT commandBuffer, instanceCount, firstInstance, counterBuffer, counterBufferOffset, counterOffset, vertexStride
#define RESULT_vkCmdDrawIndirectCount void
#define PARAMETERS_vkCmdDrawIndirectCount VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawIndirectCount commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define RESULT_vkCmdDrawMeshTasksEXT void
#define PARAMETERS_vkCmdDrawMeshTasksEXT VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define ARGUMENTS_vkCmdDrawMeshTasksEXT commandBuffer, groupCountX, groupCountY, groupCountZ
#define RESULT_vkCmdDrawMeshTasksIndirectCountEXT void
#define PARAMETERS_vkCmdDrawMeshTasksIndirectCountEXT VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawMeshTasksIndirectCountEXT commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define RESULT_vkCmdDrawMeshTasksIndirectCountNV void
#define PARAMETERS_vkCmdDrawMeshTasksIndirectCountNV VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawMeshTasksIndirectCountNV commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define RESULT_vkCmdDrawMeshTasksIndirectEXT void
#define PARAMETERS_vkCmdDrawMeshTasksIndirectEXT VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawMeshTasksIndirectEXT commandBuffer, buffer, offset, drawCount, stride
#define RESULT_vkCmdDrawMeshTasksIndirectNV void
#define PARAMETERS_vkCmdDrawMeshTasksIndirectNV VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define ARGUMENTS_vkCmdDrawMeshTasksIndirectNV commandBuffer, buffer, offset, drawCount, stride
#define RESULT_vkCmdDrawMeshTasksNV void
#define PARAMETERS_vkCmdDrawMeshTasksNV VkCommandBuffer commandBuffer, uint32_t taskCount, uint32_t firstTask
#define ARGUMENTS_vkCmdDrawMeshTasksNV commandBuffer, taskCount, firstTask
#define RESULT_vkCmdDrawMultiEXT void
#define PARAMETERS_vkCmdDrawMultiEXT VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawInfoEXT* pVertexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride
#define ARGUMENTS_vkCmdDrawMultiEXT commandBuffer, drawCount, pVertexInfo, instanceCount, firstInstance, stride
#define RESULT_vkCmdDrawMultiIndexedEXT void
#define PARAMETERS_vkCmdDrawMultiIndexedEXT VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawIndexedInfoEXT* pIndexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride, const int32_t* pVertexOffset
#define ARGUMENTS_vkCmdDrawMultiIndexedEXT commandBuffer, drawCount, pIndexInfo, instanceCount, firstInstance, stride, pVertexOffset
#define RESULT_vkCmdEncodeVideoKHR void
#define PARAMETERS_vkCmdEncodeVideoKHR VkCommandBuffer commandBuffer, const VkVideoEncodeInfoKHR* pEncodeInfo
#define ARGUMENTS_vkCmdEncodeVideoKHR commandBuffer, pEncodeInfo
#define RESULT_vkCmdEndDebugUtilsLabelEXT void
#define PARAMETERS_vkCmdEndDebugUtilsLabelEXT VkCommandBuffer commandBuffer
#define ARGUMENTS_vkCmdEndDebugUtilsLabelEXT commandBuffer
#define RESULT_vkCmdEndRenderPass void
#define PARAMETERS_vkCmdEndRenderPass VkCommandBuffer commandBuffer
#define ARGUMENTS_vkCmdEndRenderPass commandBuffer
#define RESULT_vkCmdEndRenderPass2 void
#define PARAMETERS_vkCmdEndRenderPass2 VkCommandBuffer commandBuffer, const VkSubpassEndInfo* pSubpassEndInfo
#define ARGUMENTS_vkCmdEndRenderPass2 commandBuffer, pSubpassEndInfo
#define RESULT_vkCmdEndRendering void
#define PARAMETERS_vkCmdEndRendering VkCommandBuffer commandBuffer
#define ARGUMENTS_vkCmdEndRendering commandBuffer
#define RESULT_vkCmdEndRendering2KHR void
#define PARAMETERS_vkCmdEndRendering2KHR VkCommandBuffer commandBuffer, const VkRenderingEndInfoKHR* pRenderingEndInfo
#define ARGUMENTS_vkCmdEndRendering2KHR commandBuffer, pRenderingEndInfo
#define RESULT_vkCmdExecuteCommands void
#define PARAMETERS_vkCmdExecuteCommands VkCommandBuffer commandBuffer, uint32_t commandBufferCount, const VkCommandBuffer* pCommandBuffers
#define ARGUMENTS_vkCmdExecuteCommands commandBuffer, commandBufferCount, pCommandBuffers
#define RESULT_vkCmdExecuteGeneratedCommandsEXT void
#define PARAMETERS_vkCmdExecuteGeneratedCommandsEXT VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo
#define ARGUMENTS_vkCmdExecuteGeneratedCommandsEXT commandBuffer, isPreprocessed, pGeneratedCommandsInfo
#define RESULT_vkCmdExecuteGeneratedCommandsNV void
#define PARAMETERS_vkCmdExecuteGeneratedCommandsNV VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoNV* pGeneratedCommandsInfo
#define ARGUMENTS_vkCmdExecuteGeneratedCommandsNV commandBuffer, isPreprocessed, pGeneratedCommandsInfo
#define RESULT_vkCmdFillBuffer void
#define PARAMETERS_vkCmdFillBuffer VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize size, uint32_t data
#define ARGUMENTS_vkCmdFillBuffer commandBuffer, dstBuffer, dstOffset, size, data
#define RESULT_vkCmdNextSubpass void
#define PARAMETERS_vkCmdNextSubpass VkCommandBuffer commandBuffer, VkSubpassContents contents
#define ARGUMENTS_vkCmdNextSubpass commandBuffer, contents
#define RESULT_vkCmdNextSubpass2 void
#define PARAMETERS_vkCmdNextSubpass2 VkCommandBuffer commandBuffer, const VkSubpassBeginInfo* pSubpassBeginInfo, const VkSubpassEndInfo* pSubpassEndInfo
#define ARGUMENTS_vkCmdNextSubpass2 commandBuffer, pSubpassBeginInfo, pSubpassEndInfo
#define RESULT_vkCmdPipelineBarrier void
#define PARAMETERS_vkCmdPipelineBarrier VkCommandBuffer commandBuffer, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, VkDependencyFlags dependencyFlags, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers
#define ARGUMENTS_vkCmdPipelineBarrier commandBuffer, srcStageMask, dstStageMask, dependencyFlags, memoryBarrierCount, pMemoryBarriers, bufferMemoryBarrierCount, pBufferMemoryBarriers, imageMemoryBarrierCount, pImageMemoryBarriers
#define RESULT_vkCmdPipelineBarrier2 void
#define PARAMETERS_vkCmdPipelineBarrier2 VkCommandBuffer commandBuffer, const VkDependencyInfo* pDependencyInfo
#define ARGUMENTS_vkCmdPipelineBarrier2 commandBuffer, pDependencyInfo
#define RESULT_vkCmdPushConstants void
#define PARAMETERS_vkCmdPushConstants VkCommandBuffer commandBuffer, VkPipelineLayout layout, VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size, const void* pValues
#define ARGUMENTS_vkCmdPushConstants commandBuffer, layout, stageFlags, offset, size, pValues
#define RESULT_vkCmdPushConstants2 void
#define PARAMETERS_vkCmdPushConstants2 VkCommandBuffer commandBuffer, const VkPushConstantsInfo* pPushConstantsInfo
#define ARGUMENTS_vkCmdPushConstants2 commandBuffer, pPushConstantsInfo
#define RESULT_vkCmdPushDataEXT void
#define PARAMETERS_vkCmdPushDataEXT VkCommandBuffer commandBuffer, const VkPushDataInfoEXT* pPushDataInfo
#define ARGUMENTS_vkCmdPushDataEXT commandBuffer, pPushDataInfo
#define RESULT_vkCmdPushDescriptorSet void
#define PARAMETERS_vkCmdPushDescriptorSet VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t set, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites
#define ARGUMENTS_vkCmdPushDescriptorSet commandBuffer, pipelineBindPoint, layout, set, descriptorWriteCount, pDescriptorWrites
#define RESULT_vkCmdPushDescriptorSet2 void
#define PARAMETERS_vkCmdPushDescriptorSet2 VkCommandBuffer commandBuffer, const VkPushDescriptorSetInfo* pPushDescriptorSetInfo
#define ARGUMENTS_vkCmdPushDescriptorSet2 commandBuffer, pPushDescriptorSetInfo
#define RESULT_vkCmdPushDescriptorSetWithTemplate void
#define PARAMETERS_vkCmdPushDescriptorSetWithTemplate VkCommandBuffer commandBuffer, VkDescriptorUpdateTemplate descriptorUpdateTemplate, VkPipelineLayout layout, uint32_t set, const void* pData
#define ARGUMENTS_vkCmdPushDescriptorSetWithTemplate commandBuffer, descriptorUpdateTemplate, layout, set, pData
#define RESULT_vkCmdPushDescriptorSetWithTemplate2 void
#define PARAMETERS_vkCmdPushDescriptorSetWithTemplate2 VkCommandBuffer commandBuffer, const VkPushDescriptorSetWithTemplateInfo* pPushDescriptorSetWithTemplateInfo
#define ARGUMENTS_vkCmdPushDescriptorSetWithTemplate2 commandBuffer, pPushDescriptorSetWithTemplateInfo
#define RESULT_vkCmdResetEvent void
#define PARAMETERS_vkCmdResetEvent VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags stageMask
#define ARGUMENTS_vkCmdResetEvent commandBuffer, event, stageMask
#define RESULT_vkCmdResetEvent2 void
#define PARAMETERS_vkCmdResetEvent2 VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags2 stageMask
#define ARGUMENTS_vkCmdResetEvent2 commandBuffer, event, stageMask
#define RESULT_vkCmdResolveImage void
#define PARAMETERS_vkCmdResolveImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageResolve* pRegions
#define ARGUMENTS_vkCmdResolveImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions
#define RESULT_vkCmdResolveImage2 void
#define PARAMETERS_vkCmdResolveImage2 VkCommandBuffer commandBuffer, const VkResolveImageInfo2* pResolveImageInfo
#define ARGUMENTS_vkCmdResolveImage2 commandBuffer, pResolveImageInfo
#define RESULT_vkCmdSetDescriptorBufferOffsets2EXT void
#define PARAMETERS_vkCmdSetDescriptorBufferOffsets2EXT VkCommandBuffer commandBuffer, const VkSetDescriptorBufferOffsetsInfoEXT* pSetDescriptorBufferOffsetsInfo
#define ARGUMENTS_vkCmdSetDescriptorBufferOffsets2EXT commandBuffer, pSetDescriptorBufferOffsetsInfo
#define RESULT_vkCmdSetDescriptorBufferOffsetsEXT void
#define PARAMETERS_vkCmdSetDescriptorBufferOffsetsEXT VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t setCount, const uint32_t* pBufferIndices, const VkDeviceSize* pOffsets
#define ARGUMENTS_vkCmdSetDescriptorBufferOffsetsEXT commandBuffer, pipelineBindPoint, layout, firstSet, setCount, pBufferIndices, pOffsets
#define RESULT_vkCmdSetEvent void
#define PARAMETERS_vkCmdSetEvent VkCommandBuffer commandBuffer, VkEvent event, VkPipelineStageFlags stageMask
#define ARGUMENTS_vkCmdSetEvent commandBuffer, event, stageMask
#define RESULT_vkCmdSetEvent2 void
#define PARAMETERS_vkCmdSetEvent2 VkCommandBuffer commandBuffer, VkEvent event, const VkDependencyInfo* pDependencyInfo
#define ARGUMENTS_vkCmdSetEvent2 commandBuffer, event, pDependencyInfo
#define RESULT_vkCmdSetPrimitiveRestartEnable void
#define PARAMETERS_vkCmdSetPrimitiveRestartEnable VkCommandBuffer commandBuffer, VkBool32 primitiveRestartEnable
#define ARGUMENTS_vkCmdSetPrimitiveRestartEnable commandBuffer, primitiveRestartEnable
#define RESULT_vkCmdSetVertexInputEXT void
#define PARAMETERS_vkCmdSetVertexInputEXT VkCommandBuffer commandBuffer, uint32_t vertexBindingDescriptionCount, const VkVertexInputBindingDescription2EXT* pVertexBindingDescriptions, uint32_t vertexAttributeDescriptionCount, const VkVertexInputAttributeDescription2EXT* pVertexAttributeDescriptions
#define ARGUMENTS_vkCmdSetVertexInputEXT commandBuffer, vertexBindingDescriptionCount, pVertexBindingDescriptions, vertexAttributeDescriptionCount, pVertexAttributeDescriptions
#define RESULT_vkCmdTraceRaysIndirect2KHR void
#define PARAMETERS_vkCmdTraceRaysIndirect2KHR VkCommandBuffer commandBuffer, VkDeviceAddress indirectDeviceAddress
#define ARGUMENTS_vkCmdTraceRaysIndirect2KHR commandBuffer, indirectDeviceAddress
#define RESULT_vkCmdTraceRaysIndirectKHR void
#define PARAMETERS_vkCmdTraceRaysIndirectKHR VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, VkDeviceAddress indirectDeviceAddress
#define ARGUMENTS_vkCmdTraceRaysIndirectKHR commandBuffer, pRaygenShaderBindingTable, pMissShaderBindingTable, pHitShaderBindingTable, pCallableShaderBindingTable, indirectDeviceAddress
#define RESULT_vkCmdTraceRaysKHR void
#define PARAMETERS_vkCmdTraceRaysKHR VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, uint32_t width, uint32_t height, uint32_t depth
#define ARGUMENTS_vkCmdTraceRaysKHR commandBuffer, pRaygenShaderBindingTable, pMissShaderBindingTable, pHitShaderBindingTable, pCallableShaderBindingTable, width, height, depth
#define RESULT_vkCmdTraceRaysNV void
#define PARAMETERS_vkCmdTraceRaysNV VkCommandBuffer commandBuffer, VkBuffer raygenShaderBindingTableBuffer, VkDeviceSize raygenShaderBindingOffset, VkBuffer missShaderBindingTableBuffer, VkDeviceSize missShaderBindingOffset, VkDeviceSize missShaderBindingStride, VkBuffer hitShaderBindingTableBuffer, VkDeviceSize hitShaderBindingOffset, VkDeviceSize hitShaderBindingStride, VkBuffer callableShaderBindingTableBuffer, VkDeviceSize callableShaderBindingOffset, VkDeviceSize callableShaderBindingStride, uint32_t width, uint32_t height, uint32_t depth
#define ARGUMENTS_vkCmdTraceRaysNV commandBuffer, raygenShaderBindingTableBuffer, raygenShaderBindingOffset, missShaderBindingTableBuffer, missShaderBindingOffset, missShaderBindingStride, hitShaderBindingTableBuffer, hitShaderBindingOffset, hitShaderBindingStride, callableShaderBindingTableBuffer, callableShaderBindingOffset, callableShaderBindingStride, width, height, depth
#define RESULT_vkCmdUpdateBuffer void
#define PARAMETERS_vkCmdUpdateBuffer VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize dataSize, const void* pData
#define ARGUMENTS_vkCmdUpdateBuffer commandBuffer, dstBuffer, dstOffset, dataSize, pData
#define RESULT_vkCmdWaitEvents void
#define PARAMETERS_vkCmdWaitEvents VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers
#define ARGUMENTS_vkCmdWaitEvents commandBuffer, eventCount, pEvents, srcStageMask, dstStageMask, memoryBarrierCount, pMemoryBarriers, bufferMemoryBarrierCount, pBufferMemoryBarriers, imageMemoryBarrierCount, pImageMemoryBarriers
#define RESULT_vkCmdWaitEvents2 void
#define PARAMETERS_vkCmdWaitEvents2 VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, const VkDependencyInfo* pDependencyInfos
#define ARGUMENTS_vkCmdWaitEvents2 commandBuffer, eventCount, pEvents, pDependencyInfos
#define RESULT_vkCmdWriteBufferMarker2AMD void
#define PARAMETERS_vkCmdWriteBufferMarker2AMD VkCommandBuffer commandBuffer, VkPipelineStageFlags2 stage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker
#define ARGUMENTS_vkCmdWriteBufferMarker2AMD commandBuffer, stage, dstBuffer, dstOffset, marker
#define RESULT_vkCmdWriteBufferMarkerAMD void
#define PARAMETERS_vkCmdWriteBufferMarkerAMD VkCommandBuffer commandBuffer, VkPipelineStageFlagBits pipelineStage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker
#define ARGUMENTS_vkCmdWriteBufferMarkerAMD commandBuffer, pipelineStage, dstBuffer, dstOffset, marker
#define RESULT_vkCopyImageToImage VkResult
#define PARAMETERS_vkCopyImageToImage VkDevice device, const VkCopyImageToImageInfo* pCopyImageToImageInfo
#define ARGUMENTS_vkCopyImageToImage device, pCopyImageToImageInfo
#define RESULT_vkCopyMemoryToImage VkResult
#define PARAMETERS_vkCopyMemoryToImage VkDevice device, const VkCopyMemoryToImageInfo* pCopyMemoryToImageInfo
#define ARGUMENTS_vkCopyMemoryToImage device, pCopyMemoryToImageInfo
#define RESULT_vkCreateBuffer VkResult
#define PARAMETERS_vkCreateBuffer VkDevice device, const VkBufferCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkBuffer* pBuffer
#define ARGUMENTS_vkCreateBuffer device, pCreateInfo, pAllocator, pBuffer
#define RESULT_vkCreateBufferView VkResult
#define PARAMETERS_vkCreateBufferView VkDevice device, const VkBufferViewCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkBufferView* pView
#define ARGUMENTS_vkCreateBufferView device, pCreateInfo, pAllocator, pView
#define RESULT_vkCreateCommandPool VkResult
#define PARAMETERS_vkCreateCommandPool VkDevice device, const VkCommandPoolCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkCommandPool* pCommandPool
#define ARGUMENTS_vkCreateCommandPool device, pCreateInfo, pAllocator, pCommandPool
#define RESULT_vkCreateComputePipelines VkResult
#define PARAMETERS_vkCreateComputePipelines VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkComputePipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines
#define ARGUMENTS_vkCreateComputePipelines device, pipelineCache, createInfoCount, pCreateInfos, pAllocator, pPipelines
#define RESULT_vkCreateDescriptorSetLayout VkResult
#define PARAMETERS_vkCreateDescriptorSetLayout VkDevice device, const VkDescriptorSetLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDescriptorSetLayout* pSetLayout
#define ARGUMENTS_vkCreateDescriptorSetLayout device, pCreateInfo, pAllocator, pSetLayout
#define RESULT_vkCreateDescriptorUpdateTemplate VkResult
#define PARAMETERS_vkCreateDescriptorUpdateTemplate VkDevice device, const VkDescriptorUpdateTemplateCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkDescriptorUpdateTemplate* pDescriptorUpdateTemplate
#define ARGUMENTS_vkCreateDescriptorUpdateTemplate device, pCreateInfo, pAllocator, pDescriptorUpdateTemplate
#define RESULT_vkCreateFramebuffer VkResult
#define PARAMETERS_vkCreateFramebuffer VkDevice device, const VkFramebufferCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkFramebuffer* pFramebuffer
#define ARGUMENTS_vkCreateFramebuffer device, pCreateInfo, pAllocator, pFramebuffer
#define RESULT_vkCreateGraphicsPipelines VkResult
#define PARAMETERS_vkCreateGraphicsPipelines VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkGraphicsPipelineCreateInfo* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines
#define ARGUMENTS_vkCreateGraphicsPipelines device, pipelineCache, createInfoCount, pCreateInfos, pAllocator, pPipelines
#define RESULT_vkCreateImage VkResult
#define PARAMETERS_vkCreateImage VkDevice device, const VkImageCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkImage* pImage
#define ARGUMENTS_vkCreateImage device, pCreateInfo, pAllocator, pImage
#define RESULT_vkCreateImageView VkResult
#define PARAMETERS_vkCreateImageView VkDevice device, const VkImageViewCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkImageView* pView
#define ARGUMENTS_vkCreateImageView device, pCreateInfo, pAllocator, pView
#define RESULT_vkCreatePipelineLayout VkResult
#define PARAMETERS_vkCreatePipelineLayout VkDevice device, const VkPipelineLayoutCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkPipelineLayout* pPipelineLayout
#define ARGUMENTS_vkCreatePipelineLayout device, pCreateInfo, pAllocator, pPipelineLayout
#define RESULT_vkCreateRayTracingPipelinesKHR VkResult
#define PARAMETERS_vkCreateRayTracingPipelinesKHR VkDevice device, VkDeferredOperationKHR deferredOperation, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoKHR* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines
#define ARGUMENTS_vkCreateRayTracingPipelinesKHR device, deferredOperation, pipelineCache, createInfoCount, pCreateInfos, pAllocator, pPipelines
#define RESULT_vkCreateRayTracingPipelinesNV VkResult
#define PARAMETERS_vkCreateRayTracingPipelinesNV VkDevice device, VkPipelineCache pipelineCache, uint32_t createInfoCount, const VkRayTracingPipelineCreateInfoNV* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkPipeline* pPipelines
#define ARGUMENTS_vkCreateRayTracingPipelinesNV device, pipelineCache, createInfoCount, pCreateInfos, pAllocator, pPipelines
#define RESULT_vkCreateRenderPass VkResult
#define PARAMETERS_vkCreateRenderPass VkDevice device, const VkRenderPassCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkRenderPass* pRenderPass
#define ARGUMENTS_vkCreateRenderPass device, pCreateInfo, pAllocator, pRenderPass
#define RESULT_vkCreateRenderPass2 VkResult
#define PARAMETERS_vkCreateRenderPass2 VkDevice device, const VkRenderPassCreateInfo2* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkRenderPass* pRenderPass
#define ARGUMENTS_vkCreateRenderPass2 device, pCreateInfo, pAllocator, pRenderPass
#define RESULT_vkCreateSampler VkResult
#define PARAMETERS_vkCreateSampler VkDevice device, const VkSamplerCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSampler* pSampler
#define ARGUMENTS_vkCreateSampler device, pCreateInfo, pAllocator, pSampler
#define RESULT_vkCreateSemaphore VkResult
#define PARAMETERS_vkCreateSemaphore VkDevice device, const VkSemaphoreCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSemaphore* pSemaphore
#define ARGUMENTS_vkCreateSemaphore device, pCreateInfo, pAllocator, pSemaphore
#define RESULT_vkCreateShaderModule VkResult
#define PARAMETERS_vkCreateShaderModule VkDevice device, const VkShaderModuleCreateInfo* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkShaderModule* pShaderModule
#define ARGUMENTS_vkCreateShaderModule device, pCreateInfo, pAllocator, pShaderModule
#define RESULT_vkCreateShadersEXT VkResult
#define PARAMETERS_vkCreateShadersEXT VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders
#define ARGUMENTS_vkCreateShadersEXT device, createInfoCount, pCreateInfos, pAllocator, pShaders
#define RESULT_vkCreateSwapchainKHR VkResult
#define PARAMETERS_vkCreateSwapchainKHR VkDevice device, const VkSwapchainCreateInfoKHR* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkSwapchainKHR* pSwapchain
#define ARGUMENTS_vkCreateSwapchainKHR device, pCreateInfo, pAllocator, pSwapchain
#define RESULT_vkDebugMarkerSetObjectNameEXT VkResult
#define PARAMETERS_vkDebugMarkerSetObjectNameEXT VkDevice device, const VkDebugMarkerObjectNameInfoEXT* pNameInfo
#define ARGUMENTS_vkDebugMarkerSetObjectNameEXT device, pNameInfo
#define RESULT_vkDestroyBuffer void
#define PARAMETERS_vkDestroyBuffer VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyBuffer device, buffer, pAllocator
#define RESULT_vkDestroyBufferView void
#define PARAMETERS_vkDestroyBufferView VkDevice device, VkBufferView bufferView, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyBufferView device, bufferView, pAllocator
#define RESULT_vkDestroyCommandPool void
#define PARAMETERS_vkDestroyCommandPool VkDevice device, VkCommandPool commandPool, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyCommandPool device, commandPool, pAllocator
#define RESULT_vkDestroyDescriptorPool void
#define PARAMETERS_vkDestroyDescriptorPool VkDevice device, VkDescriptorPool descriptorPool, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyDescriptorPool device, descriptorPool, pAllocator
#define RESULT_vkDestroyDescriptorSetLayout void
#define PARAMETERS_vkDestroyDescriptorSetLayout VkDevice device, VkDescriptorSetLayout descriptorSetLayout, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyDescriptorSetLayout device, descriptorSetLayout, pAllocator
#define RESULT_vkDestroyDescriptorUpdateTemplate void
#define PARAMETERS_vkDestroyDescriptorUpdateTemplate VkDevice device, VkDescriptorUpdateTemplate descriptorUpdateTemplate, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyDescriptorUpdateTemplate device, descriptorUpdateTemplate, pAllocator
#define RESULT_vkDestroyDevice void
#define PARAMETERS_vkDestroyDevice VkDevice device, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyDevice device, pAllocator
#define RESULT_vkDestroyEvent void
#define PARAMETERS_vkDestroyEvent VkDevice device, VkEvent event, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyEvent device, event, pAllocator
#define RESULT_vkDestroyFence void
#define PARAMETERS_vkDestroyFence VkDevice device, VkFence fence, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyFence device, fence, pAllocator
#define RESULT_vkDestroyFramebuffer void
#define PARAMETERS_vkDestroyFramebuffer VkDevice device, VkFramebuffer framebuffer, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyFramebuffer device, framebuffer, pAllocator
#define RESULT_vkDestroyImage void
#define PARAMETERS_vkDestroyImage VkDevice device, VkImage image, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyImage device, image, pAllocator
#define RESULT_vkDestroyImageView void
#define PARAMETERS_vkDestroyImageView VkDevice device, VkImageView imageView, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyImageView device, imageView, pAllocator
#define RESULT_vkDestroyInstance void
#define PARAMETERS_vkDestroyInstance VkInstance instance, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyInstance instance, pAllocator
#define RESULT_vkDestroyPipeline void
#define PARAMETERS_vkDestroyPipeline VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyPipeline device, pipeline, pAllocator
#define RESULT_vkDestroyPipelineLayout void
#define PARAMETERS_vkDestroyPipelineLayout VkDevice device, VkPipelineLayout pipelineLayout, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyPipelineLayout device, pipelineLayout, pAllocator
#define RESULT_vkDestroyRenderPass void
#define PARAMETERS_vkDestroyRenderPass VkDevice device, VkRenderPass renderPass, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyRenderPass device, renderPass, pAllocator
#define RESULT_vkDestroySampler void
#define PARAMETERS_vkDestroySampler VkDevice device, VkSampler sampler, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroySampler device, sampler, pAllocator
#define RESULT_vkDestroySemaphore void
#define PARAMETERS_vkDestroySemaphore VkDevice device, VkSemaphore semaphore, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroySemaphore device, semaphore, pAllocator
#define RESULT_vkDestroyShaderEXT void
#define PARAMETERS_vkDestroyShaderEXT VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyShaderEXT device, shader, pAllocator
#define RESULT_vkDestroyShaderModule void
#define PARAMETERS_vkDestroyShaderModule VkDevice device, VkShaderModule shaderModule, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroyShaderModule device, shaderModule, pAllocator
#define RESULT_vkDestroySwapchainKHR void
#define PARAMETERS_vkDestroySwapchainKHR VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkDestroySwapchainKHR device, swapchain, pAllocator
#define RESULT_vkDeviceWaitIdle VkResult
#define PARAMETERS_vkDeviceWaitIdle VkDevice device
#define ARGUMENTS_vkDeviceWaitIdle device
#define RESULT_vkEndCommandBuffer VkResult
#define PARAMETERS_vkEndCommandBuffer VkCommandBuffer commandBuffer
#define ARGUMENTS_vkEndCommandBuffer commandBuffer
#define RESULT_vkFreeCommandBuffers void
#define PARAMETERS_vkFreeCommandBuffers VkDevice device, VkCommandPool commandPool, uint32_t commandBufferCount, const VkCommandBuffer* pCommandBuffers
#define ARGUMENTS_vkFreeCommandBuffers device, commandPool, commandBufferCount, pCommandBuffers
#define RESULT_vkFreeDescriptorSets VkResult
#define PARAMETERS_vkFreeDescriptorSets VkDevice device, VkDescriptorPool descriptorPool, uint32_t descriptorSetCount, const VkDescriptorSet* pDescriptorSets
#define ARGUMENTS_vkFreeDescriptorSets device, descriptorPool, descriptorSetCount, pDescriptorSets
#define RESULT_vkFreeMemory void
#define PARAMETERS_vkFreeMemory VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* pAllocator
#define ARGUMENTS_vkFreeMemory device, memory, pAllocator
#define RESULT_vkGetBufferDeviceAddress VkDeviceAddress
#define PARAMETERS_vkGetBufferDeviceAddress VkDevice device, const VkBufferDeviceAddressInfo* pInfo
#define ARGUMENTS_vkGetBufferDeviceAddress device, pInfo
#define RESULT_vkGetDeviceBufferMemoryRequirements void
#define PARAMETERS_vkGetDeviceBufferMemoryRequirements VkDevice device, const VkDeviceBufferMemoryRequirements* pInfo, VkMemoryRequirements2* pMemoryRequirements
#define ARGUMENTS_vkGetDeviceBufferMemoryRequirements device, pInfo, pMemoryRequirements
#define RESULT_vkGetDeviceImageMemoryRequirements void
#define PARAMETERS_vkGetDeviceImageMemoryRequirements VkDevice device, const VkDeviceImageMemoryRequirements* pInfo, VkMemoryRequirements2* pMemoryRequirements
#define ARGUMENTS_vkGetDeviceImageMemoryRequirements device, pInfo, pMemoryRequirements
#define RESULT_vkGetDeviceQueue void
#define PARAMETERS_vkGetDeviceQueue VkDevice device, uint32_t queueFamilyIndex, uint32_t queueIndex, VkQueue* pQueue
#define ARGUMENTS_vkGetDeviceQueue device, queueFamilyIndex, queueIndex, pQueue
#define RESULT_vkGetDeviceQueue2 void
#define PARAMETERS_vkGetDeviceQueue2 VkDevice device, const VkDeviceQueueInfo2* pQueueInfo, VkQueue* pQueue
#define ARGUMENTS_vkGetDeviceQueue2 device, pQueueInfo, pQueue
#define RESULT_vkGetEventStatus VkResult
#define PARAMETERS_vkGetEventStatus VkDevice device, VkEvent event
#define ARGUMENTS_vkGetEventStatus device, event
#define RESULT_vkGetFenceFdKHR VkResult
#define PARAMETERS_vkGetFenceFdKHR VkDevice device, const VkFenceGetFdInfoKHR* pGetFdInfo, int* pFd
#define ARGUMENTS_vkGetFenceFdKHR device, pGetFdInfo, pFd
#define RESULT_vkGetFenceStatus VkResult
#define PARAMETERS_vkGetFenceStatus VkDevice device, VkFence fence
#define ARGUMENTS_vkGetFenceStatus device, fence
#define RESULT_vkGetPhysicalDeviceProperties2 void
#define PARAMETERS_vkGetPhysicalDeviceProperties2 VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties2* pProperties
#define ARGUMENTS_vkGetPhysicalDeviceProperties2 physicalDevice, pProperties
#define RESULT_vkGetPipelineKeyKHR VkResult
#define PARAMETERS_vkGetPipelineKeyKHR VkDevice device, const VkPipelineCreateInfoKHR* pPipelineCreateInfo, VkPipelineBinaryKeyKHR* pPipelineKey
#define ARGUMENTS_vkGetPipelineKeyKHR device, pPipelineCreateInfo, pPipelineKey
#define RESULT_vkGetSemaphoreCounterValue VkResult
#define PARAMETERS_vkGetSemaphoreCounterValue VkDevice device, VkSemaphore semaphore, uint64_t* pValue
#define ARGUMENTS_vkGetSemaphoreCounterValue device, semaphore, pValue
#define RESULT_vkGetSemaphoreFdKHR VkResult
#define PARAMETERS_vkGetSemaphoreFdKHR VkDevice device, const VkSemaphoreGetFdInfoKHR* pGetFdInfo, int* pFd
#define ARGUMENTS_vkGetSemaphoreFdKHR device, pGetFdInfo, pFd
#define RESULT_vkGetShaderBinaryDataEXT VkResult
#define PARAMETERS_vkGetShaderBinaryDataEXT VkDevice device, VkShaderEXT shader, size_t* pDataSize, void* pData
#define ARGUMENTS_vkGetShaderBinaryDataEXT device, shader, pDataSize, pData
#define RESULT_vkGetSwapchainImagesKHR VkResult
#define PARAMETERS_vkGetSwapchainImagesKHR VkDevice device, VkSwapchainKHR swapchain, uint32_t* pSwapchainImageCount, VkImage* pSwapchainImages
#define ARGUMENTS_vkGetSwapchainImagesKHR device, swapchain, pSwapchainImageCount, pSwapchainImages
#define RESULT_vkImportSemaphoreFdKHR VkResult
#define PARAMETERS_vkImportSemaphoreFdKHR VkDevice device, const VkImportSemaphoreFdInfoKHR* pImportSemaphoreFdInfo
#define ARGUMENTS_vkImportSemaphoreFdKHR device, pImportSemaphoreFdInfo
#define RESULT_vkMapMemory VkResult
#define PARAMETERS_vkMapMemory VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags, void** ppData
#define ARGUMENTS_vkMapMemory device, memory, offset, size, flags, ppData
#define RESULT_vkMapMemory2 VkResult
#define PARAMETERS_vkMapMemory2 VkDevice device, const VkMemoryMapInfo* pMemoryMapInfo, void** ppData
#define ARGUMENTS_vkMapMemory2 device, pMemoryMapInfo, ppData
#define RESULT_vkQueueBeginDebugUtilsLabelEXT void
#define PARAMETERS_vkQueueBeginDebugUtilsLabelEXT VkQueue queue, const VkDebugUtilsLabelEXT* pLabelInfo
#define ARGUMENTS_vkQueueBeginDebugUtilsLabelEXT queue, pLabelInfo
#define RESULT_vkQueueBindSparse VkResult
#define PARAMETERS_vkQueueBindSparse VkQueue queue, uint32_t bindInfoCount, const VkBindSparseInfo* pBindInfo, VkFence fence
#define ARGUMENTS_vkQueueBindSparse queue, bindInfoCount, pBindInfo, fence
#define RESULT_vkQueueEndDebugUtilsLabelEXT void
#define PARAMETERS_vkQueueEndDebugUtilsLabelEXT VkQueue queue
#define ARGUMENTS_vkQueueEndDebugUtilsLabelEXT queue
#define RESULT_vkQueuePresentKHR VkResult
#define PARAMETERS_vkQueuePresentKHR VkQueue queue, const VkPresentInfoKHR* pPresentInfo
#define ARGUMENTS_vkQueuePresentKHR queue, pPresentInfo
#define RESULT_vkQueueSubmit VkResult
#define PARAMETERS_vkQueueSubmit VkQueue queue, uint32_t submitCount, const VkSubmitInfo* pSubmits, VkFence fence
#define ARGUMENTS_vkQueueSubmit queue, submitCount, pSubmits, fence
#define RESULT_vkQueueSubmit2 VkResult
#define PARAMETERS_vkQueueSubmit2 VkQueue queue, uint32_t submitCount, const VkSubmitInfo2* pSubmits, VkFence fence
#define ARGUMENTS_vkQueueSubmit2 queue, submitCount, pSubmits, fence
#define RESULT_vkQueueWaitIdle VkResult
#define PARAMETERS_vkQueueWaitIdle VkQueue queue
#define ARGUMENTS_vkQueueWaitIdle queue
#define RESULT_vkResetDescriptorPool VkResult
#define PARAMETERS_vkResetDescriptorPool VkDevice device, VkDescriptorPool descriptorPool, VkDescriptorPoolResetFlags flags
#define ARGUMENTS_vkResetDescriptorPool device, descriptorPool, flags
#define RESULT_vkResetEvent VkResult
#define PARAMETERS_vkResetEvent VkDevice device, VkEvent event
#define ARGUMENTS_vkResetEvent device, event
#define RESULT_vkResetFences VkResult
#define PARAMETERS_vkResetFences VkDevice device, uint32_t fenceCount, const VkFence* pFences
#define ARGUMENTS_vkResetFences device, fenceCount, pFences
#define RESULT_vkSetDebugUtilsObjectNameEXT VkResult
#define PARAMETERS_vkSetDebugUtilsObjectNameEXT VkDevice device, const VkDebugUtilsObjectNameInfoEXT* pNameInfo
#define ARGUMENTS_vkSetDebugUtilsObjectNameEXT device, pNameInfo
#define RESULT_vkSetEvent VkResult
#define PARAMETERS_vkSetEvent VkDevice device, VkEvent event
#define ARGUMENTS_vkSetEvent device, event
#define RESULT_vkSignalSemaphore VkResult
#define PARAMETERS_vkSignalSemaphore VkDevice device, const VkSemaphoreSignalInfo* pSignalInfo
#define ARGUMENTS_vkSignalSemaphore device, pSignalInfo
#define RESULT_vkUpdateDescriptorSetWithTemplate void
#define PARAMETERS_vkUpdateDescriptorSetWithTemplate VkDevice device, VkDescriptorSet descriptorSet, VkDescriptorUpdateTemplate descriptorUpdateTemplate, const void* pData
#define ARGUMENTS_vkUpdateDescriptorSetWithTemplate device, descriptorSet, descriptorUpdateTemplate, pData
#define RESULT_vkUpdateDescriptorSets void
#define PARAMETERS_vkUpdateDescriptorSets VkDevice device, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites, uint32_t descriptorCopyCount, const VkCopyDescriptorSet* pDescriptorCopies
#define ARGUMENTS_vkUpdateDescriptorSets device, descriptorWriteCount, pDescriptorWrites, descriptorCopyCount, pDescriptorCopies
#define RESULT_vkWaitForFences VkResult
#define PARAMETERS_vkWaitForFences VkDevice device, uint32_t fenceCount, const VkFence* pFences, VkBool32 waitAll, uint64_t timeout
#define ARGUMENTS_vkWaitForFences device, fenceCount, pFences, waitAll, timeout
#define RESULT_vkWaitSemaphores VkResult
#define PARAMETERS_vkWaitSemaphores VkDevice device, const VkSemaphoreWaitInfo* pWaitInfo, uint64_t timeout
#define ARGUMENTS_vkWaitSemaphores device, pWaitInfo, timeout
#define HOOKS(X) \
    X(vkAcquireNextImage2KHR) \
    X(vkAcquireNextImageKHR) \
    X(vkAllocateCommandBuffers) \
    X(vkAllocateDescriptorSets) \
    X(vkAllocateMemory) \
    X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) \
    X(vkBindBufferMemory2) \
    X(vkBindImageMemory) \
    X(vkBindImageMemory2) \
    X(vkCmdBeginConditionalRenderingEXT) \
    X(vkCmdBeginDebugUtilsLabelEXT) \
    X(vkCmdBeginRenderPass) \
    X(vkCmdBeginRenderPass2) \
    X(vkCmdBeginRendering) \
    X(vkCmdBeginTransformFeedbackEXT) \
    X(vkCmdBindDescriptorSets) \
    X(vkCmdBindDescriptorSets2) \
    X(vkCmdBindIndexBuffer) \
    X(vkCmdBindIndexBuffer2) \
    X(vkCmdBindPipeline) \
    X(vkCmdBindResourceHeapEXT) \
    X(vkCmdBindSamplerHeapEXT) \
    X(vkCmdBindShadersEXT) \
    X(vkCmdBindVertexBuffers) \
    X(vkCmdBindVertexBuffers2) \
    X(vkCmdBlitImage) \
    X(vkCmdBlitImage2) \
    X(vkCmdBuildAccelerationStructuresIndirectKHR) \
    X(vkCmdBuildAccelerationStructuresKHR) \
    X(vkCmdClearColorImage) \
    X(vkCmdClearDepthStencilImage) \
    X(vkCmdConvertCooperativeVectorMatrixNV) \
    X(vkCmdCopyAccelerationStructureKHR) \
    X(vkCmdCopyAccelerationStructureToMemoryKHR) \
    X(vkCmdCopyBuffer) \
    X(vkCmdCopyBuffer2) \
    X(vkCmdCopyBufferToImage) \
    X(vkCmdCopyBufferToImage2) \
    X(vkCmdCopyImage) \
    X(vkCmdCopyImage2) \
    X(vkCmdCopyImageToBuffer) \
    X(vkCmdCopyImageToBuffer2) \
    X(vkCmdCopyMemoryIndirectKHR) \
    X(vkCmdCopyMemoryIndirectNV) \
    X(vkCmdCopyMemoryToAccelerationStructureKHR) \
    X(vkCmdCopyMemoryToImageIndirectKHR) \
    X(vkCmdCopyMemoryToImageIndirectNV) \
    X(vkCmdCopyMicromapToMemoryEXT) \
    X(vkCmdCopyQueryPoolResults) \
    X(vkCmdDebugMarkerBeginEXT) \
    X(vkCmdDebugMarkerEndEXT) \
    X(vkCmdDecodeVideoKHR) \
    X(vkCmdDecompressMemoryEXT) \
    X(vkCmdDecompressMemoryIndirectCountEXT) \
    X(vkCmdDecompressMemoryIndirectCountNV) \
    X(vkCmdDecompressMemoryNV) \
    X(vkCmdDispatch) \
    X(vkCmdDispatchBase) \
    X(vkCmdDispatchIndirect) \
    X(vkCmdDraw) \
    X(vkCmdDrawIndexed) \
    X(vkCmdDrawIndexedIndirect) \
    X(vkCmdDrawIndexedIndirectCount) \
    X(vkCmdDrawIndirect) \
    X(vkCmdDrawIndirectByteCountEXT) \
    X(vkCmdDrawIndirectCount) \
    X(vkCmdDrawMeshTasksEXT) \
    X(vkCmdDrawMeshTasksIndirectCountEXT) \
    X(vkCmdDrawMeshTasksIndirectCountNV) \
    X(vkCmdDrawMeshTasksIndirectEXT) \
    X(vkCmdDrawMeshTasksIndirectNV) \
    X(vkCmdDrawMeshTasksNV) \
    X(vkCmdDrawMultiEXT) \
    X(vkCmdDrawMultiIndexedEXT) \
    X(vkCmdEncodeVideoKHR) \
    X(vkCmdEndDebugUtilsLabelEXT) \
    X(vkCmdEndRenderPass) \
    X(vkCmdEndRenderPass2) \
    X(vkCmdEndRendering) \
    X(vkCmdEndRendering2KHR) \
    X(vkCmdExecuteCommands) \
    X(vkCmdExecuteGeneratedCommandsEXT) \
    X(vkCmdExecuteGeneratedCommandsNV) \
    X(vkCmdFillBuffer) \
    X(vkCmdNextSubpass) \
    X(vkCmdNextSubpass2) \
    X(vkCmdPipelineBarrier) \
    X(vkCmdPipelineBarrier2) \
    X(vkCmdPushConstants) \
    X(vkCmdPushConstants2) \
    X(vkCmdPushDataEXT) \
    X(vkCmdPushDescriptorSet) \
    X(vkCmdPushDescriptorSet2) \
    X(vkCmdPushDescriptorSetWithTemplate) \
    X(vkCmdPushDescriptorSetWithTemplate2) \
    X(vkCmdResetEvent) \
    X(vkCmdResetEvent2) \
    X(vkCmdResolveImage) \
    X(vkCmdResolveImage2) \
    X(vkCmdSetDescriptorBufferOffsets2EXT) \
    X(vkCmdSetDescriptorBufferOffsetsEXT) \
    X(vkCmdSetEvent) \
    X(vkCmdSetEvent2) \
    X(vkCmdSetPrimitiveRestartEnable) \
    X(vkCmdSetVertexInputEXT) \
    X(vkCmdTraceRaysIndirect2KHR) \
    X(vkCmdTraceRaysIndirectKHR) \
    X(vkCmdTraceRaysKHR) \
    X(vkCmdTraceRaysNV) \
    X(vkCmdUpdateBuffer) \
    X(vkCmdWaitEvents) \
    X(vkCmdWaitEvents2) \
    X(vkCmdWriteBufferMarker2AMD) \
    X(vkCmdWriteBufferMarkerAMD) \
    X(vkCopyImageToImage) \
    X(vkCopyMemoryToImage) \
    X(vkCreateBuffer) \
    X(vkCreateBufferView) \
    X(vkCreateCommandPool) \
    X(vkCreateComputePipelines) \
    X(vkCreateDescriptorSetLayout) \
    X(vkCreateDescriptorUpdateTemplate) \
    X(vkCreateFramebuffer) \
    X(vkCreateGraphicsPipelines) \
    X(vkCreateImage) \
    X(vkCreateImageView) \
    X(vkCreatePipelineLayout) \
    X(vkCreateRayTracingPipelinesKHR) \
    X(vkCreateRayTracingPipelinesNV) \
    X(vkCreateRenderPass) \
    X(vkCreateRenderPass2) \
    X(vkCreateSampler) \
    X(vkCreateSemaphore) \
    X(vkCreateShaderModule) \
    X(vkCreateShadersEXT) \
    X(vkCreateSwapchainKHR) \
    X(vkDebugMarkerSetObjectNameEXT) \
    X(vkDestroyBuffer) \
    X(vkDestroyBufferView) \
    X(vkDestroyCommandPool) \
    X(vkDestroyDescriptorPool) \
    X(vkDestroyDescriptorSetLayout) \
    X(vkDestroyDescriptorUpdateTemplate) \
    X(vkDestroyDevice) \
    X(vkDestroyEvent) \
    X(vkDestroyFence) \
    X(vkDestroyFramebuffer) \
    X(vkDestroyImage) \
    X(vkDestroyImageView) \
    X(vkDestroyInstance) \
    X(vkDestroyPipeline) \
    X(vkDestroyPipelineLayout) \
    X(vkDestroyRenderPass) \
    X(vkDestroySampler) \
    X(vkDestroySemaphore) \
    X(vkDestroyShaderEXT) \
    X(vkDestroyShaderModule) \
    X(vkDestroySwapchainKHR) \
    X(vkDeviceWaitIdle) \
    X(vkEndCommandBuffer) \
    X(vkFreeCommandBuffers) \
    X(vkFreeDescriptorSets) \
    X(vkFreeMemory) \
    X(vkGetBufferDeviceAddress) \
    X(vkGetDeviceBufferMemoryRequirements) \
    X(vkGetDeviceImageMemoryRequirements) \
    X(vkGetDeviceQueue) \
    X(vkGetDeviceQueue2) \
    X(vkGetEventStatus) \
    X(vkGetFenceFdKHR) \
    X(vkGetFenceStatus) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPipelineKeyKHR) \
    X(vkGetSemaphoreCounterValue) \
    X(vkGetSemaphoreFdKHR) \
    X(vkGetShaderBinaryDataEXT) \
    X(vkGetSwapchainImagesKHR) \
    X(vkImportSemaphoreFdKHR) \
    X(vkMapMemory) \
    X(vkMapMemory2) \
    X(vkQueueBeginDebugUtilsLabelEXT) \
    X(vkQueueBindSparse) \
    X(vkQueueEndDebugUtilsLabelEXT) \
    X(vkQueuePresentKHR) \
    X(vkQueueSubmit) \
    X(vkQueueSubmit2) \
    X(vkQueueWaitIdle) \
    X(vkResetDescriptorPool) \
    X(vkResetEvent) \
    X(vkResetFences) \
    X(vkSetDebugUtilsObjectNameEXT) \
    X(vkSetEvent) \
    X(vkSignalSemaphore) \
    X(vkUpdateDescriptorSetWithTemplate) \
    X(vkUpdateDescriptorSets) \
    X(vkWaitForFences) \
    X(vkWaitSemaphores)
#define INSTANCE_CALLS(X) \
    X(vkDestroyInstance) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceExternalBufferProperties) \
    X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceQueueFamilyProperties)
#define DEVICE_CALLS(X) \
    X(vkAcquireNextImage2KHR) \
    X(vkAcquireNextImageKHR) \
    X(vkAllocateCommandBuffers) \
    X(vkAllocateDescriptorSets) \
    X(vkAllocateMemory) \
    X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) \
    X(vkBindBufferMemory2) \
    X(vkBindImageMemory) \
    X(vkBindImageMemory2) \
    X(vkCmdBeginConditionalRenderingEXT) \
    X(vkCmdBeginDebugUtilsLabelEXT) \
    X(vkCmdBeginRenderPass) \
    X(vkCmdBeginRenderPass2) \
    X(vkCmdBeginRendering) \
    X(vkCmdBeginTransformFeedbackEXT) \
    X(vkCmdBindDescriptorSets) \
    X(vkCmdBindDescriptorSets2) \
    X(vkCmdBindIndexBuffer) \
    X(vkCmdBindIndexBuffer2) \
    X(vkCmdBindPipeline) \
    X(vkCmdBindResourceHeapEXT) \
    X(vkCmdBindSamplerHeapEXT) \
    X(vkCmdBindShadersEXT) \
    X(vkCmdBindVertexBuffers) \
    X(vkCmdBindVertexBuffers2) \
    X(vkCmdBlitImage) \
    X(vkCmdBlitImage2) \
    X(vkCmdBuildAccelerationStructuresIndirectKHR) \
    X(vkCmdBuildAccelerationStructuresKHR) \
    X(vkCmdClearColorImage) \
    X(vkCmdClearDepthStencilImage) \
    X(vkCmdConvertCooperativeVectorMatrixNV) \
    X(vkCmdCopyAccelerationStructureKHR) \
    X(vkCmdCopyAccelerationStructureToMemoryKHR) \
    X(vkCmdCopyBuffer) \
    X(vkCmdCopyBuffer2) \
    X(vkCmdCopyBufferToImage) \
    X(vkCmdCopyBufferToImage2) \
    X(vkCmdCopyImage) \
    X(vkCmdCopyImage2) \
    X(vkCmdCopyImageToBuffer) \
    X(vkCmdCopyImageToBuffer2) \
    X(vkCmdCopyMemoryIndirectKHR) \
    X(vkCmdCopyMemoryIndirectNV) \
    X(vkCmdCopyMemoryToAccelerationStructureKHR) \
    X(vkCmdCopyMemoryToImageIndirectKHR) \
    X(vkCmdCopyMemoryToImageIndirectNV) \
    X(vkCmdCopyMicromapToMemoryEXT) \
    X(vkCmdCopyQueryPoolResults) \
    X(vkCmdDebugMarkerBeginEXT) \
    X(vkCmdDebugMarkerEndEXT) \
    X(vkCmdDecodeVideoKHR) \
    X(vkCmdDecompressMemoryEXT) \
    X(vkCmdDecompressMemoryIndirectCountEXT) \
    X(vkCmdDecompressMemoryIndirectCountNV) \
    X(vkCmdDecompressMemoryNV) \
    X(vkCmdDispatch) \
    X(vkCmdDispatchBase) \
    X(vkCmdDispatchIndirect) \
    X(vkCmdDraw) \
    X(vkCmdDrawIndexed) \
    X(vkCmdDrawIndexedIndirect) \
    X(vkCmdDrawIndexedIndirectCount) \
    X(vkCmdDrawIndirect) \
    X(vkCmdDrawIndirectByteCountEXT) \
    X(vkCmdDrawIndirectCount) \
    X(vkCmdDrawMeshTasksEXT) \
    X(vkCmdDrawMeshTasksIndirectCountEXT) \
    X(vkCmdDrawMeshTasksIndirectCountNV) \
    X(vkCmdDrawMeshTasksIndirectEXT) \
    X(vkCmdDrawMeshTasksIndirectNV) \
    X(vkCmdDrawMeshTasksNV) \
    X(vkCmdDrawMultiEXT) \
    X(vkCmdDrawMultiIndexedEXT) \
    X(vkCmdEncodeVideoKHR) \
    X(vkCmdEndDebugUtilsLabelEXT) \
    X(vkCmdEndRenderPass) \
    X(vkCmdEndRenderPass2) \
    X(vkCmdEndRendering) \
    X(vkCmdEndRendering2KHR) \
    X(vkCmdExecuteCommands) \
    X(vkCmdExecuteGeneratedCommandsEXT) \
    X(vkCmdExecuteGeneratedCommandsNV) \
    X(vkCmdFillBuffer) \
    X(vkCmdNextSubpass) \
    X(vkCmdNextSubpass2) \
    X(vkCmdPipelineBarrier) \
    X(vkCmdPipelineBarrier2) \
    X(vkCmdPushConstants) \
    X(vkCmdPushConstants2) \
    X(vkCmdPushDataEXT) \
    X(vkCmdPushDescriptorSet) \
    X(vkCmdPushDescriptorSet2) \
    X(vkCmdPushDescriptorSetWithTemplate) \
    X(vkCmdPushDescriptorSetWithTemplate2) \
    X(vkCmdResetEvent) \
    X(vkCmdResetEvent2) \
    X(vkCmdResolveImage) \
    X(vkCmdResolveImage2) \
    X(vkCmdSetDescriptorBufferOffsets2EXT) \
    X(vkCmdSetDescriptorBufferOffsetsEXT) \
    X(vkCmdSetEvent) \
    X(vkCmdSetEvent2) \
    X(vkCmdSetPrimitiveRestartEnable) \
    X(vkCmdSetVertexInputEXT) \
    X(vkCmdTraceRaysIndirect2KHR) \
    X(vkCmdTraceRaysIndirectKHR) \
    X(vkCmdTraceRaysKHR) \
    X(vkCmdTraceRaysNV) \
    X(vkCmdUpdateBuffer) \
    X(vkCmdWaitEvents) \
    X(vkCmdWaitEvents2) \
    X(vkCmdWriteBufferMarker2AMD) \
    X(vkCmdWriteBufferMarkerAMD) \
    X(vkCopyImageToImage) \
    X(vkCopyMemoryToImage) \
    X(vkCreateBuffer) \
    X(vkCreateBufferView) \
    X(vkCreateCommandPool) \
    X(vkCreateComputePipelines) \
    X(vkCreateDescriptorSetLayout) \
    X(vkCreateDescriptorUpdateTemplate) \
    X(vkCreateFence) \
    X(vkCreateFramebuffer) \
    X(vkCreateGraphicsPipelines) \
    X(vkCreateImage) \
    X(vkCreateImageView) \
    X(vkCreatePipelineLayout) \
    X(vkCreateRayTracingPipelinesKHR) \
    X(vkCreateRayTracingPipelinesNV) \
    X(vkCreateRenderPass) \
    X(vkCreateRenderPass2) \
    X(vkCreateSampler) \
    X(vkCreateSemaphore) \
    X(vkCreateShaderModule) \
    X(vkCreateShadersEXT) \
    X(vkCreateSwapchainKHR) \
    X(vkDebugMarkerSetObjectNameEXT) \
    X(vkDestroyBuffer) \
    X(vkDestroyBufferView) \
    X(vkDestroyCommandPool) \
    X(vkDestroyDescriptorPool) \
    X(vkDestroyDescriptorSetLayout) \
    X(vkDestroyDescriptorUpdateTemplate) \
    X(vkDestroyDevice) \
    X(vkDestroyEvent) \
    X(vkDestroyFence) \
    X(vkDestroyFramebuffer) \
    X(vkDestroyImage) \
    X(vkDestroyImageView) \
    X(vkDestroyPipeline) \
    X(vkDestroyPipelineLayout) \
    X(vkDestroyRenderPass) \
    X(vkDestroySampler) \
    X(vkDestroySemaphore) \
    X(vkDestroyShaderEXT) \
    X(vkDestroyShaderModule) \
    X(vkDestroySwapchainKHR) \
    X(vkDeviceWaitIdle) \
    X(vkEndCommandBuffer) \
    X(vkFreeCommandBuffers) \
    X(vkFreeDescriptorSets) \
    X(vkFreeMemory) \
    X(vkGetBufferDeviceAddress) \
    X(vkGetBufferMemoryRequirements) \
    X(vkGetDeviceBufferMemoryRequirements) \
    X(vkGetDeviceImageMemoryRequirements) \
    X(vkGetDeviceQueue) \
    X(vkGetDeviceQueue2) \
    X(vkGetEventStatus) \
    X(vkGetFenceFdKHR) \
    X(vkGetFenceStatus) \
    X(vkGetImageMemoryRequirements) \
    X(vkGetMemoryHostPointerPropertiesEXT) \
    X(vkGetPipelineKeyKHR) \
    X(vkGetSemaphoreCounterValue) \
    X(vkGetSemaphoreFdKHR) \
    X(vkGetShaderBinaryDataEXT) \
    X(vkGetSwapchainImagesKHR) \
    X(vkImportSemaphoreFdKHR) \
    X(vkMapMemory) \
    X(vkMapMemory2) \
    X(vkQueueBeginDebugUtilsLabelEXT) \
    X(vkQueueBindSparse) \
    X(vkQueueEndDebugUtilsLabelEXT) \
    X(vkQueuePresentKHR) \
    X(vkQueueSubmit) \
    X(vkQueueSubmit2) \
    X(vkQueueWaitIdle) \
    X(vkResetCommandPool) \
    X(vkResetDescriptorPool) \
    X(vkResetEvent) \
    X(vkResetFences) \
    X(vkSetDebugUtilsObjectNameEXT) \
    X(vkSetEvent) \
    X(vkSignalSemaphore) \
    X(vkUpdateDescriptorSetWithTemplate) \
    X(vkUpdateDescriptorSets) \
    X(vkWaitForFences) \
    X(vkWaitSemaphores)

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
    {1000470006, 24}, /* VkBufferUsageFlags2CreateInfo */
    {16, 40}, /* VkShaderModuleCreateInfo */
    {1000435000, 40}, /* VkApplicationParametersEXT */
    {1000026001, 24}, /* VkDedicatedAllocationBufferCreateInfoNV */
    {1000026002, 32}, /* VkDedicatedAllocationMemoryAllocateInfoNV */
    {1000056001, 24}, /* VkExportMemoryAllocateInfoNV */
    {1000277007, 24}, /* VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV */
    {1000580001, 24}, /* VkPhysicalDevicePushConstantBankFeaturesNV */
    {1000428000, 32}, /* VkPhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV */
    {1000295001, 24}, /* VkDevicePrivateDataCreateInfo */
    {1000295000, 24}, /* VkPhysicalDevicePrivateDataFeatures */
    {1000569000, 24}, /* VkPhysicalDeviceClusterAccelerationStructureFeaturesNV */
    {1000059000, 240}, /* VkPhysicalDeviceFeatures2 */
    {1000120000, 24}, /* VkPhysicalDeviceVariablePointersFeatures */
    {1000072000, 24}, /* VkExternalMemoryBufferCreateInfo */
    {1000072002, 24}, /* VkExportMemoryAllocateInfo */
    {1000074000, 24}, /* VkImportMemoryFdInfoKHR */
    {1000053001, 32}, /* VkPhysicalDeviceMultiviewFeatures */
    {1000060000, 24}, /* VkMemoryAllocateFlagsInfo */
    {1000060005, 64}, /* VkDeviceGroupSubmitInfo */
    {1000070001, 32}, /* VkDeviceGroupDeviceCreateInfo */
    {1000294001, 24}, /* VkPhysicalDevicePresentIdFeaturesKHR */
    {1000479002, 24}, /* VkPhysicalDevicePresentId2FeaturesKHR */
    {1000248000, 24}, /* VkPhysicalDevicePresentWaitFeaturesKHR */
    {1000480001, 24}, /* VkPhysicalDevicePresentWait2FeaturesKHR */
    {1000208000, 32}, /* VkPhysicalDevicePresentTimingFeaturesEXT */
    {1000083000, 32}, /* VkPhysicalDevice16BitStorageFeatures */
    {1000175000, 24}, /* VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures */
    {1000127001, 32}, /* VkMemoryDedicatedAllocateInfo */
    {1000156004, 24}, /* VkPhysicalDeviceSamplerYcbcrConversionFeatures */
    {1000145000, 24}, /* VkProtectedSubmitInfo */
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
    {1000178000, 32}, /* VkImportMemoryHostPointerInfoEXT */
    {1000161001, 96}, /* VkPhysicalDeviceDescriptorIndexingFeatures */
    {1000207000, 24}, /* VkPhysicalDeviceTimelineSemaphoreFeatures */
    {1000207003, 48}, /* VkTimelineSemaphoreSubmitInfo */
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
    {1000238001, 24}, /* VkMemoryPriorityAllocateInfoEXT */
    {1000412000, 24}, /* VkPhysicalDevicePageableDeviceLocalMemoryFeaturesEXT */
    {1000257000, 32}, /* VkPhysicalDeviceBufferDeviceAddressFeatures */
    {1000244000, 32}, /* VkPhysicalDeviceBufferDeviceAddressFeaturesEXT */
    {1000257002, 24}, /* VkBufferOpaqueCaptureAddressCreateInfo */
    {1000244002, 24}, /* VkBufferDeviceAddressCreateInfoEXT */
    {1000108000, 24}, /* VkPhysicalDeviceImagelessFramebufferFeatures */
    {1000066000, 24}, /* VkPhysicalDeviceTextureCompressionASTCHDRFeatures */
    {1000249000, 24}, /* VkPhysicalDeviceCooperativeMatrixFeaturesNV */
    {1000252000, 24}, /* VkPhysicalDeviceYcbcrImageArraysFeaturesEXT */
    {1000292000, 24}, /* VkPhysicalDevicePresentBarrierFeaturesNV */
    {1000116000, 24}, /* VkPhysicalDevicePerformanceQueryFeaturesKHR */
    {1000116003, 24}, /* VkPerformanceQuerySubmitInfoKHR */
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
    {1000257003, 24}, /* VkMemoryOpaqueCaptureAddressAllocateInfo */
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
    {1000023013, 32}, /* VkVideoProfileListInfoKHR */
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
    {1000316010, 24}, /* VkOpaqueCaptureDescriptorDataCreateInfoEXT */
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
    {1000372001, 24}, /* VkPhysicalDevicePipelinePropertiesFeaturesEXT */
    {1000321000, 24}, /* VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD */
    {1000422000, 24}, /* VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT */
    {1000068001, 24}, /* VkPhysicalDevicePipelineRobustnessFeatures */
    {1000068000, 32}, /* VkPipelineRobustnessCreateInfo */
    {1000440000, 32}, /* VkPhysicalDeviceImageProcessingFeaturesQCOM */
    {1000484000, 24}, /* VkPhysicalDeviceTilePropertiesFeaturesQCOM */
    {1000485000, 24}, /* VkPhysicalDeviceAmigoProfilingFeaturesSEC */
    {1000485001, 32}, /* VkAmigoProfilingSubmitInfoSEC */
    {1000339000, 24}, /* VkPhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT */
    {1000354000, 24}, /* VkPhysicalDeviceAddressBindingReportFeaturesEXT */
    {1000464000, 24}, /* VkPhysicalDeviceOpticalFlowFeaturesNV */
    {1000341000, 24}, /* VkPhysicalDeviceFaultFeaturesEXT */
    {1000498000, 24}, /* VkPhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT */
    {1000497000, 24}, /* VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM */
    {1000375001, 88}, /* VkFrameBoundaryEXT */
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
    {1000506000, 24}, /* VkPhysicalDeviceCooperativeMatrixFeaturesKHR */
    {1000476000, 24}, /* VkPhysicalDeviceAntiLagFeaturesAMD */
    {1000547000, 24}, /* VkPhysicalDeviceTileMemoryHeapFeaturesQCOM */
    {1000521000, 24}, /* VkPhysicalDeviceCubicClampFeaturesQCOM */
    {1000520000, 24}, /* VkPhysicalDeviceYcbcrDegammaFeaturesQCOM */
    {1000519001, 24}, /* VkPhysicalDeviceCubicWeightsFeaturesQCOM */
    {1000518000, 24}, /* VkPhysicalDeviceImageProcessing2FeaturesQCOM */
    {1000546000, 24}, /* VkPhysicalDeviceDescriptorPoolOverallocationFeaturesNV */
    {1000516000, 24}, /* VkPhysicalDevicePerStageDescriptorSetFeaturesNV */
    {1000505005, 24}, /* VkLatencySubmissionPresentIdNV */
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
    {1000421000, 24}, /* VkPhysicalDeviceDepthClampZeroOneFeaturesKHR */
    {1000491000, 24}, /* VkPhysicalDeviceCooperativeVectorFeaturesNV */
    {1000309000, 72}, /* VkPhysicalDeviceTileShadingFeaturesQCOM */
    {1000611000, 24}, /* VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE */
    {1000556000, 24}, /* VkExternalComputeQueueDeviceCreateInfoNV */
    {1000642000, 24}, /* VkPhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT */
    {1000609000, 24}, /* VkPhysicalDeviceFormatPackFeaturesARM */
    {1000460009, 40}, /* VkPhysicalDeviceTensorFeaturesARM */
    {1000460014, 24}, /* VkMemoryDedicatedAllocateInfoTensorARM */
    {1000460018, 24}, /* VkPhysicalDeviceDescriptorBufferTensorFeaturesARM */
    {1000460023, 32}, /* VkFrameBoundaryTensorsARM */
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
