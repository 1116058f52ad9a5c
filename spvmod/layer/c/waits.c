/* Semaphores and fences, and the calls by which a program learns that work has ended. */

#include "layer.h"

HOOK(vkCreateSemaphore) {
    Device *owner = owner_of(device);
    VkResult result = NEXT(owner, vkCreateSemaphore);
    const VkSemaphoreTypeCreateInfo *type = FIND(pCreateInfo, SEMAPHORE_TYPE_CREATE_INFO);
    bool is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    if (!result) TELL(owner, SemaphoreMade, *pSemaphore, is_timeline, is_timeline ? type->initialValue : 0);
    return result;
}

TELLS(vkDestroySemaphore, SemaphoreDestroyed, semaphore)
TELLS(vkGetSemaphoreFdKHR, SemaphoreShared, pGetFdInfo->semaphore)
TELLS(vkImportSemaphoreFdKHR, SemaphoreShared, pImportSemaphoreFdInfo->semaphore)
TELLS(vkSignalSemaphore, SemaphoreReached, pSignalInfo->semaphore, pSignalInfo->value, true)
/* A program can wait for an exported fence without Vulkan, and may destroy or reset one only after it has signalled. */
TELLS(vkGetFenceFdKHR, FenceSeen, pGetFdInfo->fence)
TELLS(vkDestroyFence, FenceSeen, fence)

HOOK(vkResetFences) {
    Device *owner = owner_of(device);
    for (uint32_t i = 0; i < fenceCount; i++) TELL(owner, FenceSeen, pFences[i]);
    return NEXT(owner, vkResetFences);
}

#define WAITS(name, handle, ...) \
    HOOK(name) { \
        Device *owner = owner_of(handle); \
        VkResult result = deliver(owner, NEXT(owner, name)); \
        if (!result) TELL(owner, __VA_ARGS__); \
        return result; \
    }
WAITS(vkDeviceWaitIdle, device, Idle, 0)
WAITS(vkQueueWaitIdle, queue, Idle, (uintptr_t)queue)
WAITS(vkGetFenceStatus, device, FenceSeen, fence)
WAITS(vkGetSemaphoreCounterValue, device, SemaphoreReached, semaphore, *pValue, false)

/* After a wait for any of several, the program may rely on each that has signalled. */
HOOK(vkWaitForFences) {
    Device *owner = owner_of(device);
    VkResult result = deliver(owner, NEXT(owner, vkWaitForFences));
    for (uint32_t i = 0; !result && i < fenceCount; i++)
        if (waitAll || !owner->vkGetFenceStatus(device, pFences[i])) TELL(owner, FenceSeen, pFences[i]);
    return result;
}

HOOK(vkWaitSemaphores) {
    Device *owner = owner_of(device);
    VkResult result = deliver(owner, NEXT(owner, vkWaitSemaphores));
    for (uint32_t i = 0; !result && i < pWaitInfo->semaphoreCount; i++) {
        uint64_t value = pWaitInfo->pValues[i], now = value;
        if (pWaitInfo->flags & VK_SEMAPHORE_WAIT_ANY_BIT)
            owner->vkGetSemaphoreCounterValue(device, pWaitInfo->pSemaphores[i], &now);
        if (now >= value) TELL(owner, SemaphoreReached, pWaitInfo->pSemaphores[i], value, false);
    }
    return result;
}
