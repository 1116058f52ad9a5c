/* Debug names and labels, of VK_EXT_debug_utils and of the older VK_EXT_debug_marker. */

#include "layer.h"

/* The loader has these functions even where no layer or driver does. */
#define NEXT_IF_ANY(owner, name) if ((owner)->name) NEXT(owner, name)

HOOK(vkSetDebugUtilsObjectNameEXT) {
    Device *owner = owner_of(device);
    TELL_TEXT(owner, Named, pNameInfo->pObjectName, pNameInfo->objectHandle, pNameInfo->objectType);
    return owner->vkSetDebugUtilsObjectNameEXT ? NEXT(owner, vkSetDebugUtilsObjectNameEXT) : VK_SUCCESS;
}

/* The two extensions give the same numbers to the types of Vulkan 1.0. */
HOOK(vkDebugMarkerSetObjectNameEXT) {
    Device *owner = owner_of(device);
    TELL_TEXT(owner, Named, pNameInfo->pObjectName, pNameInfo->object, pNameInfo->objectType);
    return owner->vkDebugMarkerSetObjectNameEXT ? NEXT(owner, vkDebugMarkerSetObjectNameEXT) : VK_SUCCESS;
}

#define OPENS_LABEL(name, text) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        EMIT_TEXT(&recording->events, LabelOpened, text, 0); \
        NEXT_IF_ANY(recording->device, name); \
    }
OPENS_LABEL(vkCmdBeginDebugUtilsLabelEXT, pLabelInfo->pLabelName)
OPENS_LABEL(vkCmdDebugMarkerBeginEXT, pMarkerInfo->pMarkerName)

#define CLOSES_LABEL(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        EMIT(&recording->events, LabelClosed, 0); \
        NEXT_IF_ANY(recording->device, name); \
    }
CLOSES_LABEL(vkCmdEndDebugUtilsLabelEXT)
CLOSES_LABEL(vkCmdDebugMarkerEndEXT)

HOOK(vkQueueBeginDebugUtilsLabelEXT) {
    Device *owner = owner_of(queue);
    TELL_TEXT(owner, LabelOpened, pLabelInfo->pLabelName, (uintptr_t)queue);
    NEXT_IF_ANY(owner, vkQueueBeginDebugUtilsLabelEXT);
}

HOOK(vkQueueEndDebugUtilsLabelEXT) {
    Device *owner = owner_of(queue);
    TELL(owner, LabelClosed, (uintptr_t)queue);
    NEXT_IF_ANY(owner, vkQueueEndDebugUtilsLabelEXT);
}
