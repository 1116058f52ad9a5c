/* The calls by which a program learns that work has ended. */

#include "layer.h"

#define WAITS(name, handle) \
    HOOK(name) { \
        Device *owner = owner_of(handle); \
        return deliver(owner, NEXT(owner, name)); \
    }
WAITS(vkDeviceWaitIdle, device)
WAITS(vkQueueWaitIdle, queue)
WAITS(vkWaitForFences, device)
WAITS(vkGetFenceStatus, device)
WAITS(vkWaitSemaphores, device)
WAITS(vkGetSemaphoreCounterValue, device)
