/* Swapchains and their images. Presents are in queues.c. */

#include "layer.h"

HOOK(vkCreateSwapchainKHR) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateSwapchainKHR);
    const VkSwapchainCreateInfoKHR *info = pCreateInfo;
    if (!result)
        TELL(owner, SwapchainMade, *pSwapchain, info->imageFormat, info->imageExtent.width, info->imageExtent.height,
             info->imageArrayLayers);
    return result;
}

HOOK(vkGetSwapchainImagesKHR) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkGetSwapchainImagesKHR);
    if (result >= 0 && pSwapchainImages)
        TELL_DATA(owner, SwapchainImages, pSwapchainImages, *pSwapchainImageCount * sizeof *pSwapchainImages,
                  swapchain);
    return result;
}

HOOK(vkDestroySwapchainKHR) {
    Device *owner = owner_of(device);
    TELL(owner, SwapchainDestroyed, swapchain);
    NEXT(owner, vkDestroySwapchainKHR);
}

static void tell_acquired(Device *owner, VkSwapchainKHR swapchain, uint32_t index, VkSemaphore semaphore,
                          VkFence fence) {
    Stream *stream = telling(owner);
    EMIT(stream, ImageAcquired, swapchain, index);
    if (semaphore) EMIT(stream, SemaphoreSignalled, semaphore, 0, 0);
    if (fence) EMIT(stream, FenceSignalled, fence);
    EMIT(stream, Linked, 0);
    told(owner);
}

#define ACQUIRES(name, ...) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        VkResult result = NEXT(owner, name); \
        if (!result || result == VK_SUBOPTIMAL_KHR) tell_acquired(owner, __VA_ARGS__); \
        return result; \
    }
ACQUIRES(vkAcquireNextImageKHR, swapchain, *pImageIndex, semaphore, fence)
ACQUIRES(vkAcquireNextImage2KHR, pAcquireInfo->swapchain, *pImageIndex, pAcquireInfo->semaphore, pAcquireInfo->fence)
