/* Render passes. */

#include "layer.h"

#define BEGINS_PASS(name, flags) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        before_pass(recording, flags); \
        NEXT(recording->device, name); \
    }
BEGINS_PASS(vkCmdBeginRenderPass, 0)
BEGINS_PASS(vkCmdBeginRenderPass2, 0)
BEGINS_PASS(vkCmdBeginRendering, pRenderingInfo->flags)

#define ENDS_PASS(name) \
    HOOK(name) { \
        Recording *recording = recording_of(commandBuffer); \
        NEXT(recording->device, name); \
        after_pass(recording); \
    }
ENDS_PASS(vkCmdEndRenderPass)
ENDS_PASS(vkCmdEndRenderPass2)
ENDS_PASS(vkCmdEndRendering)
ENDS_PASS(vkCmdEndRendering2KHR)
