/* Submissions. Python is asked before each, and its orders become command buffers of the layer's own, which go into
 * the program's batches. The program lets only one thread at a time use a queue, so a Queue needs no lock. */

#include "layer.h"

/* What the layer adds to one batch. It is used again once it has been delivered and its fence has signalled. */
typedef struct Addition {
    Pending pending;
    struct Addition *next;
    Block outbox;
    VkCommandPool pool;
    VkFence fence;
    VkCommandBuffer *commands;
    uint32_t used, allocated;
    bool is_taken;
} Addition;

typedef struct {
    Device *device;
    VkQueue handle;
    uint32_t family;
    Addition *additions;
} Queue;

/* A batch of either of Vulkan's two forms. `origins` has the position of each command buffer among the program's, or
 * -1. */
typedef struct {
    VkCommandBuffer *commands;
    int32_t *origins;
    uint32_t count;
    Addition *addition;
} Batch;

static Queue *add_queue(Device *device, VkQueue handle, uint32_t family) {
    Queue *queue = map_find(&device->queues, (uintptr_t)handle);
    if (queue || !handle) return queue;
    *(queue = resize(NULL, sizeof *queue)) = (Queue){device, handle, family, NULL};
    map_swap(&device->queues, (uintptr_t)handle, queue);
    return queue;
}

HOOK(vkGetDeviceQueue) {
    Device *owner = owner_of(device);
    NEXT(owner, vkGetDeviceQueue);
    add_queue(owner, *pQueue, queueFamilyIndex);
}

HOOK(vkGetDeviceQueue2) {
    Device *owner = owner_of(device);
    NEXT(owner, vkGetDeviceQueue2);
    add_queue(owner, *pQueue, pQueueInfo->queueFamilyIndex);
}

void dispose_queue(void *argument) {
    Queue *queue = argument;
    Device *device = queue->device;
    for (Addition *addition; (addition = queue->additions); free(addition)) {
        queue->additions = addition->next;
        /* The program has waited for its work, but the fence comes just after that. */
        if (addition->is_taken)
            device->vkWaitForFences(device->handle, 1, &addition->fence, VK_TRUE, 1000 * 1000 * 1000);
        device->vkDestroyFence(device->handle, addition->fence, NULL);
        device->vkDestroyCommandPool(device->handle, addition->pool, NULL);
        destroy_block(device, &addition->outbox);
        free(addition->commands);
        free(addition->pending.returns);
    }
    free(queue);
}

static void check(VkResult result) {
    if (result && result != VK_ERROR_DEVICE_LOST) give_up("the device's memory");
}

static Addition *take_addition(Queue *queue, const SubmissionMessage *submission) {
    Device *device = queue->device;
    Addition *found = NULL;
    for (Addition *item = queue->additions; item; item = item->next) {
        if (item->is_taken && item->pending.is_delivered && !device->vkGetFenceStatus(device->handle, item->fence)) {
            check(device->vkResetFences(device->handle, 1, &item->fence));
            check(device->vkResetCommandPool(device->handle, item->pool, 0));
            item->is_taken = false;
        }
        if (!item->is_taken && (!found || found->outbox.size < submission->outbox_size)) found = item;
    }
    if (!found) {
        *(found = resize(NULL, sizeof *found)) = (Addition){.next = queue->additions};
        VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = queue->family};
        check(device->vkCreateCommandPool(device->handle, &pool, NULL, &found->pool));
        check(
            device->vkCreateFence(device->handle, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &found->fence));
        queue->additions = found;
    }
    if (found->outbox.size < submission->outbox_size) {
        destroy_block(device, &found->outbox);
        if (!create_block(device, &found->outbox, submission->outbox_size, true, NULL)) give_up("memory for results");
    }
    found->outbox.words[0] = found->used = 0;
    found->pending =
        (Pending){.number = submission->number, .outbox = &found->outbox, .returns = found->pending.returns};
    found->is_taken = true;
    return found;
}

static VkCommandBuffer begin_commands(Device *device, Addition *addition) {
    if (addition->used == addition->allocated) {
        addition->commands = resize(addition->commands, ++addition->allocated * sizeof *addition->commands);
        VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), NULL, addition->pool, 0, 1};
        check(device->vkAllocateCommandBuffers(device->handle, &info, &addition->commands[addition->used]));
        *(void **)addition->commands[addition->used] = *(void **)device->handle; /* as the loader would */
    }
    VkCommandBufferBeginInfo info = {TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(device->vkBeginCommandBuffer(addition->commands[addition->used], &info));
    return addition->commands[addition->used++];
}

static void record_host_barrier(Device *device, VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
    device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &barrier, 0, NULL,
                                 0, NULL);
}

/* Ends the addition's command buffers. The last one sets the word that says that the outbox is complete. */
static void end_commands(Device *device, Addition *addition) {
    VkCommandBuffer last = addition->commands[addition->used - 1];
    record_host_barrier(device, last);
    device->vkCmdFillBuffer(last, addition->outbox.buffer, 0, 4, 1);
    record_host_barrier(device, last);
    for (uint32_t i = 0; i < addition->used; i++) check(device->vkEndCommandBuffer(addition->commands[i]));
}

static void append(Batch *batch, VkCommandBuffer commands, int32_t origin) {
    batch->commands[batch->count] = commands;
    batch->origins[batch->count++] = origin;
}

/* Carries out the orders that follow a `Submission`. They have a `Before` for each position at most, in order. */
static void extend(Queue *queue, Scratch *scratch, Batch *batch, const Message *submission) {
    Device *device = queue->device;
    Addition *addition = take_addition(queue, AS(Submission, submission));
    Pending *pending = &addition->pending;
    const Batch given = *batch;
    const size_t most = 2 * given.count + 2;
    *batch = (Batch){allocate(scratch, most * sizeof *given.commands), allocate(scratch, most * sizeof(int32_t)), 0,
                     addition};
    uint32_t copied = 0;
    EACH_ORDER(order, next_message(submission)) {
        if (order->kind == KIND_Submission) break;
        if (order->kind == KIND_Return) {
            pending->returns = resize(pending->returns, (pending->return_count + 1) * sizeof *pending->returns);
            pending->returns[pending->return_count++] = AS(Return, order)->offset;
        } else if (order->kind == KIND_Before) {
            for (; copied < AS(Before, order)->position; copied++) append(batch, given.commands[copied], copied);
            append(batch, begin_commands(device, addition), -1);
        } else {
            record_order(device, batch->commands[batch->count - 1], order, &addition->outbox);
        }
    }
    for (; copied < given.count; copied++) append(batch, given.commands[copied], copied);
    end_commands(device, addition);
}

/* The orders that leave every shader unchecked, before the first command buffer of a batch. */
static const Message *reset_orders(Device *device, Scratch *scratch, uint32_t batch) {
    Stream orders = {0};
    EMIT(&orders, Submission, batch, 0, 8);
    EMIT(&orders, Before, 0);
    EACH_ORDER(order, device->reset)
        emit(&orders, order->kind, order + 1, size_of_fields(order->kind),
             (const char *)(order + 1) + size_of_fields(order->kind), order->size);
    const Message *copy = memcpy(allocate(scratch, orders.size + sizeof *copy), orders.bytes, orders.size);
    free(orders.bytes);
    return copy;
}

/* For a VkSubmitInfo or a VkBindSparseInfo. `stages` may use `at`, which counts the waits. */
#define EMIT_SEMAPHORES(stream, info, stages) \
    const VkTimelineSemaphoreSubmitInfo *values = FIND(info, TIMELINE_SEMAPHORE_SUBMIT_INFO); \
    for (uint32_t at = 0; at < (info)->waitSemaphoreCount; at++) \
        EMIT(stream, SemaphoreAwaited, (info)->pWaitSemaphores[at], \
             values && at < values->waitSemaphoreValueCount ? values->pWaitSemaphoreValues[at] : 0, stages); \
    for (uint32_t at = 0; at < (info)->signalSemaphoreCount; at++) \
        EMIT(stream, SemaphoreSignalled, (info)->pSignalSemaphores[at], \
             values && at < values->signalSemaphoreValueCount ? values->pSignalSemaphoreValues[at] : 0, \
             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)

static void emit_batch(Queue *queue, Stream *stream, const Batch *batch) {
    EMIT_DATA(stream, Batch, batch->commands, batch->count * sizeof *batch->commands, (uintptr_t)queue->handle,
              queue->device->families[queue->family].queueFlags);
}

/* The caller has told Python of the batches, and still holds the lock. Without Python, what it last wrote is out of
 * date, and checked code would drop good accesses; so each call then begins by turning the checks off. */
static void add_commands(Queue *queue, Scratch *scratch, Batch *batches, uint32_t count) {
    Device *device = queue->device;
    const Message *orders = ask(&device->channel, scratch);
    bool is_alone = device->channel.connection < 0;
    unlock(device->lock);
    bool has_shaders = device->families[queue->family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
    if (is_alone && device->reset && count && has_shaders) orders = reset_orders(device, scratch, 0);
    EACH_ORDER(order, orders)
        if (order->kind == KIND_Submission) extend(queue, scratch, &batches[AS(Submission, order)->batch], order);
}

static VkResult follow(Queue *queue, const Batch *batches, uint32_t count, VkResult result) {
    Device *device = queue->device;
    for (uint32_t i = 0; i < count; i++) {
        Addition *addition = batches[i].addition;
        if (addition && (!result || result == VK_ERROR_DEVICE_LOST)) expect(device, &addition->pending);
        if (addition && !result) check(device->vkQueueSubmit(queue->handle, 0, NULL, addition->fence));
    }
    return deliver(device, result);
}

void submit_reset(Device *device, const VkDeviceQueueCreateInfo *created) {
    VkDeviceQueueInfo2 which = {TYPE(DEVICE_QUEUE_INFO_2), NULL, created->flags, created->queueFamilyIndex, 0};
    VkQueue handle;
    device->vkGetDeviceQueue2(device->handle, &which, &handle);
    *(void **)handle = *(void **)device->handle;
    Queue *queue = add_queue(device, handle, which.queueFamilyIndex);
    Scratch scratch = {0};
    Batch batch = {0};
    extend(queue, &scratch, &batch, reset_orders(device, &scratch, 0));
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = batch.count, .pCommandBuffers = batch.commands};
    check(device->vkQueueSubmit(handle, 1, &info, batch.addition->fence));
    check(device->vkWaitForFences(device->handle, 1, &batch.addition->fence, VK_TRUE, UINT64_MAX));
    batch.addition->pending.is_delivered = true;
    release(&scratch);
}

HOOK(vkQueueSubmit) {
    Device *owner = owner_of(queue);
    Queue *known = map_find(&owner->queues, (uintptr_t)queue);
    Scratch scratch = {0};
    VkSubmitInfo *infos = duplicate(&scratch, pSubmits, submitCount * sizeof *infos);
    Batch *batches = allocate(&scratch, submitCount * sizeof *batches);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < submitCount; i++) {
        batches[i] =
            (Batch){.commands = (VkCommandBuffer *)infos[i].pCommandBuffers, .count = infos[i].commandBufferCount};
        EMIT_SEMAPHORES(stream, &infos[i], infos[i].pWaitDstStageMask[at]);
        emit_batch(known, stream, &batches[i]);
    }
    if (fence) EMIT(stream, FenceSubmitted, (uintptr_t)queue, fence);
    add_commands(known, &scratch, batches, submitCount);
    for (uint32_t i = 0; i < submitCount; i++) {
        infos[i].pCommandBuffers = batches[i].commands;
        infos[i].commandBufferCount = batches[i].count;
        VkDeviceGroupSubmitInfo *group =
            batches[i].addition ? OWN(&scratch, &infos[i], DEVICE_GROUP_SUBMIT_INFO) : NULL;
        if (!group) continue;
        uint32_t *masks = allocate(&scratch, batches[i].count * sizeof *masks);
        for (uint32_t j = 0; j < batches[i].count; j++) masks[j] = 1; /* A group of several GPUs gets no additions. */
        group->commandBufferCount = batches[i].count, group->pCommandBufferDeviceMasks = masks;
    }
    VkResult result = follow(known, batches, submitCount, owner->vkQueueSubmit(queue, submitCount, infos, fence));
    release(&scratch);
    return result;
}

HOOK(vkQueueSubmit2) {
    Device *owner = owner_of(queue);
    Queue *known = map_find(&owner->queues, (uintptr_t)queue);
    Scratch scratch = {0};
    VkSubmitInfo2 *infos = duplicate(&scratch, pSubmits, submitCount * sizeof *infos);
    Batch *batches = allocate(&scratch, submitCount * sizeof *batches);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < submitCount; i++) {
        Batch *batch = &batches[i];
        batch->count = infos[i].commandBufferInfoCount;
        batch->commands = allocate(&scratch, batch->count * sizeof *batch->commands);
        for (uint32_t j = 0; j < batch->count; j++) batch->commands[j] = infos[i].pCommandBufferInfos[j].commandBuffer;
        const VkSemaphoreSubmitInfo *waits = infos[i].pWaitSemaphoreInfos, *signals = infos[i].pSignalSemaphoreInfos;
        for (uint32_t j = 0; j < infos[i].waitSemaphoreInfoCount; j++)
            EMIT(stream, SemaphoreAwaited, waits[j].semaphore, waits[j].value, waits[j].stageMask);
        for (uint32_t j = 0; j < infos[i].signalSemaphoreInfoCount; j++)
            EMIT(stream, SemaphoreSignalled, signals[j].semaphore, signals[j].value, signals[j].stageMask);
        emit_batch(known, stream, batch);
    }
    if (fence) EMIT(stream, FenceSubmitted, (uintptr_t)queue, fence);
    add_commands(known, &scratch, batches, submitCount);
    for (uint32_t i = 0; i < submitCount; i++) {
        const Batch *batch = &batches[i];
        if (!batch->addition) continue;
        VkCommandBufferSubmitInfo *items = allocate(&scratch, batch->count * sizeof *items);
        for (uint32_t j = 0; j < batch->count; j++) {
            VkCommandBufferSubmitInfo added = {TYPE(COMMAND_BUFFER_SUBMIT_INFO), .commandBuffer = batch->commands[j]};
            items[j] = batch->origins[j] < 0 ? added : infos[i].pCommandBufferInfos[batch->origins[j]];
        }
        infos[i].pCommandBufferInfos = items;
        infos[i].commandBufferInfoCount = batch->count;
    }
    VkResult result = follow(known, batches, submitCount, owner->vkQueueSubmit2(queue, submitCount, infos, fence));
    release(&scratch);
    return result;
}

HOOK(vkQueueBindSparse) {
    Device *owner = owner_of(queue);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < bindInfoCount; i++) {
        EMIT_SEMAPHORES(stream, &pBindInfo[i], 0);
        if (fence && i + 1 == bindInfoCount) EMIT(stream, FenceSignalled, fence);
        EMIT(stream, Linked, (uintptr_t)queue);
    }
    told(owner);
    return NEXT(owner, vkQueueBindSparse);
}

HOOK(vkQueuePresentKHR) {
    Device *owner = owner_of(queue);
    const VkSwapchainPresentFenceInfoKHR *fences = FIND(pPresentInfo, SWAPCHAIN_PRESENT_FENCE_INFO_KHR);
    Stream *stream = telling(owner);
    for (uint32_t i = 0; i < pPresentInfo->waitSemaphoreCount; i++)
        EMIT(stream, SemaphoreAwaited, pPresentInfo->pWaitSemaphores[i], 0, 0);
    for (uint32_t i = 0; i < pPresentInfo->swapchainCount; i++) {
        EMIT(stream, ImagePresented, pPresentInfo->pSwapchains[i], pPresentInfo->pImageIndices[i]);
        if (fences && fences->pFences[i]) EMIT(stream, FenceSignalled, fences->pFences[i]);
    }
    EMIT(stream, Linked, (uintptr_t)queue);
    EMIT(stream, Presented, (uintptr_t)queue);
    told(owner);
    return deliver(owner, NEXT(owner, vkQueuePresentKHR));
}
