/* Render passes, framebuffers and dynamic rendering. */

#include "layer.h"

static void emit_attachment(Stream *stream, const VkAttachmentDescription2 *item) {
    const VkAttachmentDescriptionStencilLayout *stencil = FIND(item, ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    EMIT(stream, AttachmentDescribed, item->loadOp, item->storeOp, item->initialLayout, item->finalLayout,
         item->stencilLoadOp, item->stencilStoreOp, stencil ? stencil->stencilInitialLayout : item->initialLayout,
         stencil ? stencil->stencilFinalLayout : item->finalLayout);
}

static void emit_first_use(Stream *stream, const VkAttachmentReference *use, uint32_t usage) {
    EMIT(stream, AttachmentUsed, use->attachment, usage, 0, use->layout, use->layout);
}

static void emit_second_use(Stream *stream, const VkAttachmentReference2 *use, uint32_t usage) {
    if (use->attachment == UINT32_MAX) return;
    const VkAttachmentReferenceStencilLayout *stencil = FIND(use, ATTACHMENT_REFERENCE_STENCIL_LAYOUT);
    EMIT(stream, AttachmentUsed, use->attachment, usage,
         usage == VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT ? use->aspectMask : 0, use->layout,
         stencil ? stencil->stencilLayout : use->layout);
}

#define EMIT_USES(stream, subpass, emit_use) \
    for (uint32_t j = 0; j < subpass->inputAttachmentCount; j++) \
        emit_use(stream, &subpass->pInputAttachments[j], VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT); \
    for (uint32_t j = 0; j < subpass->colorAttachmentCount; j++) { \
        emit_use(stream, &subpass->pColorAttachments[j], VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT); \
        if (subpass->pResolveAttachments) \
            emit_use(stream, &subpass->pResolveAttachments[j], VK_IMAGE_USAGE_TRANSFER_DST_BIT); \
    } \
    if (subpass->pDepthStencilAttachment) \
        emit_use(stream, subpass->pDepthStencilAttachment, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)

#define EMIT_DEPENDENCY(stream, item, masks) \
    EMIT(stream, SubpassDependency, item->srcSubpass, item->dstSubpass, masks->srcStageMask, masks->srcAccessMask, \
         masks->dstStageMask, masks->dstAccessMask)

HOOK(vkCreateRenderPass) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateRenderPass);
    if (result) return result;
    const VkRenderPassMultiviewCreateInfo *views = FIND(pCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < pCreateInfo->attachmentCount; i++) {
        VkAttachmentDescription2 item = {0};
        memcpy((VkBaseInStructure *)&item + 1, &pCreateInfo->pAttachments[i], sizeof(VkAttachmentDescription));
        emit_attachment(stream, &item);
    }
    for (uint32_t i = 0; i < pCreateInfo->subpassCount; i++) {
        const VkSubpassDescription *subpass = &pCreateInfo->pSubpasses[i];
        EMIT(stream, SubpassDescribed, views && views->subpassCount ? views->pViewMasks[i] : 0);
        EMIT_USES(stream, subpass, emit_first_use);
    }
    for (uint32_t i = 0; i < pCreateInfo->dependencyCount; i++) {
        const VkSubpassDependency *item = &pCreateInfo->pDependencies[i];
        EMIT_DEPENDENCY(stream, item, item);
    }
    EMIT(stream, RenderPassMade, *pRenderPass);
    told(owner);
    return result;
}

HOOK(vkCreateRenderPass2) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateRenderPass2);
    if (result) return result;
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < pCreateInfo->attachmentCount; i++) emit_attachment(stream, &pCreateInfo->pAttachments[i]);
    for (uint32_t i = 0; i < pCreateInfo->subpassCount; i++) {
        const VkSubpassDescription2 *subpass = &pCreateInfo->pSubpasses[i];
        const VkSubpassDescriptionDepthStencilResolve *depth = FIND(subpass, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        EMIT(stream, SubpassDescribed, subpass->viewMask);
        EMIT_USES(stream, subpass, emit_second_use);
        if (depth && depth->pDepthStencilResolveAttachment && subpass->pDepthStencilAttachment)
            emit_second_use(stream, depth->pDepthStencilResolveAttachment, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    }
    for (uint32_t i = 0; i < pCreateInfo->dependencyCount; i++) {
        const VkSubpassDependency2 *item = &pCreateInfo->pDependencies[i];
        const VkMemoryBarrier2 *barrier = FIND(item, MEMORY_BARRIER_2);
        if (barrier) EMIT_DEPENDENCY(stream, item, barrier);
        else EMIT_DEPENDENCY(stream, item, item);
    }
    EMIT(stream, RenderPassMade, *pRenderPass);
    told(owner);
    return result;
}

HOOK(vkCreateFramebuffer) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateFramebuffer);
    size_t count = pCreateInfo->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : pCreateInfo->attachmentCount;
    if (!result)
        TELL_DATA(owner, FramebufferMade, count ? pCreateInfo->pAttachments : NULL, count * sizeof(VkImageView),
                  *pFramebuffer, pCreateInfo->layers);
    return result;
}

TELLS(vkDestroyRenderPass, RenderPassDestroyed, renderPass)
TELLS(vkDestroyFramebuffer, FramebufferDestroyed, framebuffer)

#define AREA(info) \
    info->renderArea.offset.x, info->renderArea.offset.y, info->renderArea.extent.width, info->renderArea.extent.height

#define BEGINS_PASS(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        const VkRenderPassAttachmentBeginInfo *views = FIND(pRenderPassBegin, RENDER_PASS_ATTACHMENT_BEGIN_INFO); \
        before_pass(recording, 0); \
        EMIT_DATA(&recording->events, PassBegun, views ? views->pAttachments : NULL, \
                  views ? views->attachmentCount * sizeof(VkImageView) : 0, pRenderPassBegin->renderPass, \
                  pRenderPassBegin->framebuffer, AREA(pRenderPassBegin), 0, 0, 0); \
        NEXT(recording->device, name); \
    }
BEGINS_PASS(vkCmdBeginRenderPass)
BEGINS_PASS(vkCmdBeginRenderPass2)

static void emit_rendering_attachment(Stream *stream, const VkRenderingAttachmentInfo *item, uint32_t aspect) {
    if (item && item->imageView)
        EMIT(stream, RenderingAttachment, aspect, item->imageView, item->imageLayout, item->loadOp, item->storeOp,
             item->resolveMode ? item->resolveImageView : 0, item->resolveImageLayout);
}

HOOK(vkCmdBeginRendering) {
    Recording *recording = recording_of(commandBuffer);
    tell_stack(recording);
    const VkRenderingInfo *info = pRenderingInfo;
    before_pass(recording, info->flags);
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        emit_rendering_attachment(&recording->events, &info->pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT);
    emit_rendering_attachment(&recording->events, info->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
    emit_rendering_attachment(&recording->events, info->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
    EMIT(&recording->events, PassBegun, 0, 0, AREA(info), info->flags, info->layerCount, info->viewMask);
    NEXT(recording->device, vkCmdBeginRendering);
}

#define ADVANCES(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        EMIT(&recording->events, NextSubpass, ); \
        NEXT(recording->device, name); \
    }
ADVANCES(vkCmdNextSubpass)
ADVANCES(vkCmdNextSubpass2)

#define ENDS_PASS(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        tell_stack(recording); \
        NEXT(recording->device, name); \
        EMIT(&recording->events, PassEnded, ); \
        after_pass(recording); \
    }
ENDS_PASS(vkCmdEndRenderPass)
ENDS_PASS(vkCmdEndRenderPass2)
ENDS_PASS(vkCmdEndRendering)
ENDS_PASS(vkCmdEndRendering2KHR)
