/* Messages, and the connection to Python. A block is its length in 64 bits, and then messages. channel/messages.py is
 * the other end. */

#include "layer.h"

static size_t padded(size_t size) { return (size + 7) & ~(size_t)7; }

void *emit(Stream *stream, uint32_t kind, const void *fields, size_t fields_size, const void *data, size_t size) {
    size_t start = stream->size;
    stream->size += sizeof(Message) + fields_size + padded(size);
    if (stream->size > stream->capacity) stream->bytes = resize(stream->bytes, stream->capacity = 2 * stream->size);
    Message *message = (Message *)(stream->bytes + start);
    *message = (Message){kind, size};
    char *place = (char *)memcpy(message + 1, fields, fields_size) + fields_size;
    memset(place, 0, padded(size));
    return data ? memcpy(place, data, size) : place;
}

const Message *next_message(const Message *message) {
    return (const Message *)((const char *)(message + 1) + size_of_fields(message->kind) + padded(message->size));
}

static void lose_python(Channel *channel) {
    static _Atomic int losses;
    if (!losses++) warn("`spvmod exec` does not answer, so further shaders run unchecked");
    close_file(channel->connection);
    channel->connection = -1;
}

void flush(Channel *channel) {
    uint64_t size = channel->events.size;
    channel->events.size = 0;
    if (size && !(send_all(channel->connection, &size, sizeof size) &&
                  send_all(channel->connection, channel->events.bytes, size)))
        lose_python(channel);
}

const Message *ask(Channel *channel, Scratch *scratch) {
    static const Message none;
    uint64_t size;
    EMIT(&channel->events, Ask, );
    flush(channel);
    if (receive_all(channel->connection, &size, sizeof size)) {
        Message *orders = allocate(scratch, size + sizeof none);
        if (receive_all(channel->connection, orders, size)) return orders;
    }
    lose_python(channel);
    return &none;
}

Stream *telling(Device *device) {
    lock(device->lock);
    return &device->channel.events;
}

/* Events gather until there are many, or until the next tick or question. */
void told(Device *device) {
    if (device->channel.events.size > 1 << 16) flush(&device->channel);
    unlock(device->lock);
}

const Message *asked(Device *device, Scratch *scratch) {
    const Message *orders = ask(&device->channel, scratch);
    unlock(device->lock);
    return orders;
}
