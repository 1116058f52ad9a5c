/* Sending Python what submissions leave in their outboxes. The device sets an outbox's first word last, so nothing here
 * calls Vulkan, and it works as the process exits and after the device is lost. */

#include "layer.h"

enum { TICKS_UNTIL_LATE = 25, MILLISECONDS_AT_EXIT = 2000 };

void expect(Device *device, Pending *pending) {
    lock(device->lock);
    Pending **link = &device->pending;
    while (*link) link = &(*link)->next;
    *link = pending;
    unlock(device->lock);
}

static void send_finished(Device *device, const Pending *pending) {
    Stream *stream = &device->channel.events;
    for (size_t i = 0; i < pending->return_count; i++) {
        const uint32_t *count = pending->outbox->words + pending->returns[i] / 4;
        size_t size = 4 * (size_t)*count, room = pending->outbox->size - pending->returns[i] - 4;
        EMIT_DATA(stream, Returned, count + 1, size < room ? size : room, );
    }
    EMIT(stream, Finished, pending->number);
    if (!device->setup.asks_when_finished) return flush(&device->channel);
    Scratch scratch = {0};
    if (ask(&device->channel, &scratch)->kind == KIND_Stop) end_program();
    release(&scratch);
}

/* The caller holds the lock. */
static void send_all_finished(Device *device) {
    for (Pending **link = &device->pending, *pending; (pending = *link);) {
        if (!__atomic_load_n(pending->outbox->words, __ATOMIC_ACQUIRE)) {
            link = &pending->next;
            continue;
        }
        send_finished(device, pending);
        *link = pending->next;
        pending->is_delivered = true;
    }
}

/* The device may be writing marks while they are read. */
__attribute__((no_sanitize("thread"))) static void send_late(Device *device, const Pending *pending, VkResult result) {
    uint32_t *copy = EMIT_DATA(&device->channel.events, Late, NULL, device->marks.size, pending->number, result);
    for (size_t i = 0; i < device->marks.size / 4; i++) copy[i] = ((volatile uint32_t *)device->marks.words)[i];
}

VkResult deliver(Device *device, VkResult result) {
    lock(device->lock);
    send_all_finished(device);
    if (result == VK_ERROR_DEVICE_LOST) {
        for (Pending *pending = device->pending; pending; pending = pending->next) send_late(device, pending, result);
        device->pending = NULL;
        flush(&device->channel);
    }
    unlock(device->lock);
    return result;
}

static void tick(void *argument) {
    Device *device = argument;
    lock(device->lock);
    send_all_finished(device);
    if (device->pending && ++device->pending->ticks % TICKS_UNTIL_LATE == 0) send_late(device, device->pending, 0);
    flush(&device->channel);
    unlock(device->lock);
}

/* A program may exit without waiting for its last submission. */
static void deliver_last(void *argument) {
    Device *device = argument;
    lock(device->lock);
    for (int waited = 0; send_all_finished(device), device->pending && waited < MILLISECONDS_AT_EXIT; waited++)
        pause_briefly();
    flush(&device->channel);
    unlock(device->lock);
}

void start_delivering(Device *device) { device->ticker = start_ticker(tick, deliver_last, device); }
