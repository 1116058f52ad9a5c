/* Commands that move or set memory without a shader. */

#include "layer.h"

#define COPIES(name, event, source, target) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        EMIT_DATA(&recording->events, event, pRegions, regionCount * sizeof *pRegions, source, target, false); \
        NEXT(recording->device, name); \
    }
COPIES(vkCmdCopyBuffer, BufferCopied, srcBuffer, dstBuffer)
COPIES(vkCmdCopyBufferToImage, BufferCopiedToImage, srcBuffer, dstImage)
COPIES(vkCmdCopyImageToBuffer, ImageCopiedToBuffer, srcImage, dstBuffer)
COPIES(vkCmdCopyImage, ImageCopied, srcImage, dstImage)
COPIES(vkCmdBlitImage, ImageBlitted, srcImage, dstImage)
COPIES(vkCmdResolveImage, ImageResolved, srcImage, dstImage)

/* A region of the second form is one of the first behind an sType and a pNext. */
#define COPIES_SECOND(name, event, info, source, target, First, Second) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        const Second *given = info->pRegions; \
        First *regions = EMIT_DATA(&recording->events, event, NULL, info->regionCount * sizeof *regions, info->source, \
                                   info->target, true); \
        for (uint32_t i = 0; i < info->regionCount; i++) \
            memcpy(&regions[i], (VkBaseInStructure *)&given[i] + 1, sizeof *regions); \
        NEXT(recording->device, name); \
    }
COPIES_SECOND(vkCmdCopyBuffer2, BufferCopied, pCopyBufferInfo, srcBuffer, dstBuffer, VkBufferCopy, VkBufferCopy2)
COPIES_SECOND(vkCmdCopyBufferToImage2, BufferCopiedToImage, pCopyBufferToImageInfo, srcBuffer, dstImage,
              VkBufferImageCopy, VkBufferImageCopy2)
COPIES_SECOND(vkCmdCopyImageToBuffer2, ImageCopiedToBuffer, pCopyImageToBufferInfo, srcImage, dstBuffer,
              VkBufferImageCopy, VkBufferImageCopy2)
COPIES_SECOND(vkCmdCopyImage2, ImageCopied, pCopyImageInfo, srcImage, dstImage, VkImageCopy, VkImageCopy2)
COPIES_SECOND(vkCmdBlitImage2, ImageBlitted, pBlitImageInfo, srcImage, dstImage, VkImageBlit, VkImageBlit2)
COPIES_SECOND(vkCmdResolveImage2, ImageResolved, pResolveImageInfo, srcImage, dstImage, VkImageResolve, VkImageResolve2)

#define SETS(name, size, stage) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        EMIT_DATA(&recording->events, BufferSet, #name, strlen(#name), dstBuffer, dstOffset, size, stage); \
        NEXT(recording->device, name); \
    }
SETS(vkCmdFillBuffer, size, VK_PIPELINE_STAGE_2_CLEAR_BIT)
SETS(vkCmdUpdateBuffer, dataSize, VK_PIPELINE_STAGE_2_CLEAR_BIT)
/* Vulkan leaves it open how markers are ordered among themselves, so they have no stage. */
SETS(vkCmdWriteBufferMarkerAMD, 4, 0)
SETS(vkCmdWriteBufferMarker2AMD, 4, 0)

HOOK(vkCmdCopyQueryPoolResults) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    EMIT(&recording->events, QueriesCopied, dstBuffer, dstOffset, queryCount, stride, flags);
    NEXT(recording->device, vkCmdCopyQueryPoolResults);
}

#define CLEARS(name, is_color) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        EMIT_DATA(&recording->events, ImageCleared, pRanges, rangeCount * sizeof *pRanges, image, is_color); \
        NEXT(recording->device, name); \
    }
CLEARS(vkCmdClearColorImage, true)
CLEARS(vkCmdClearDepthStencilImage, false)

#define UNFOLLOWED(name, writes_anywhere) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        EMIT_DATA(&recording->events, Unfollowed, #name, strlen(#name), writes_anywhere); \
        NEXT(recording->device, name); \
    }
UNFOLLOWED(vkCmdCopyMemoryIndirectKHR, true)
UNFOLLOWED(vkCmdCopyMemoryIndirectNV, true)
UNFOLLOWED(vkCmdCopyMemoryToImageIndirectKHR, true)
UNFOLLOWED(vkCmdCopyMemoryToImageIndirectNV, true)
UNFOLLOWED(vkCmdDecompressMemoryEXT, true)
UNFOLLOWED(vkCmdDecompressMemoryNV, true)
UNFOLLOWED(vkCmdDecompressMemoryIndirectCountEXT, true)
UNFOLLOWED(vkCmdDecompressMemoryIndirectCountNV, true)
UNFOLLOWED(vkCmdConvertCooperativeVectorMatrixNV, true)
UNFOLLOWED(vkCmdCopyAccelerationStructureToMemoryKHR, true)
UNFOLLOWED(vkCmdCopyMicromapToMemoryEXT, true)
UNFOLLOWED(vkCmdBuildAccelerationStructuresKHR, false)
UNFOLLOWED(vkCmdBuildAccelerationStructuresIndirectKHR, false)
UNFOLLOWED(vkCmdCopyAccelerationStructureKHR, false)
UNFOLLOWED(vkCmdCopyMemoryToAccelerationStructureKHR, false)
UNFOLLOWED(vkCmdBeginTransformFeedbackEXT, false)
UNFOLLOWED(vkCmdBeginConditionalRenderingEXT, false)
UNFOLLOWED(vkCmdDecodeVideoKHR, false)
UNFOLLOWED(vkCmdEncodeVideoKHR, false)

/* In both kinds of region, the offset and the extent follow the subresource. */
#define HOST_WRITES(name, info, Region, subresource) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        const size_t size = sizeof(VkImageSubresourceLayers) + sizeof(VkOffset3D) + sizeof(VkExtent3D); \
        for (const Region *region = info->pRegions; region < info->pRegions + info->regionCount; region++) \
            TELL_DATA(owner, HostWroteImage, (const char *)region + offsetof(Region, subresource), size, \
                      info->dstImage); \
        return NEXT(owner, name); \
    }
HOST_WRITES(vkCopyMemoryToImage, pCopyMemoryToImageInfo, VkMemoryToImageCopy, imageSubresource)
HOST_WRITES(vkCopyImageToImage, pCopyImageToImageInfo, VkImageCopy2, dstSubresource)
