/* The Vulkan layer behind `spvmod exec`. It tells Python what the program does, as the events of channel/events.py, and
 * carries out the orders of channel/orders.py. It knows no SPIR-V, and keeps only the state that it must.
 *
 * It links libc alone, because the loader silently skips a layer whose libraries clash with the program's. It never
 * writes to the program's structs, which may be in read-only memory.
 *
 * The files are declared here from the bottom up, and each calls only those before it. */

#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../generated/messages.h"
#include "../generated/vulkan.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* Begins the function that intercepts a Vulkan call. Its parameters have the specification's names. */
#define HOOK(name) RESULT_##name on_##name(PARAMETERS_##name)
/* Passes the call on, with the present values of those parameters. */
#define NEXT(owner, name) (owner)->name(ARGUMENTS_##name)
#define DECLARE_HOOK(name) RESULT_##name on_##name(PARAMETERS_##name);
#define DECLARE_CALL(name) PFN_##name name;
HOOKS(DECLARE_HOOK)

/* system.c: all calls to the operating system. */
typedef struct Lock Lock;
typedef struct Ticker Ticker;
Lock *new_lock(void); /* It is freed with `free`. */
void lock(Lock *);
void lock_to_read(Lock *);
void unlock(Lock *);
Lock *global_lock(void);
int connect_to_python(void); /* -1 if that fails. */
bool send_all(int connection, const void *data, size_t size);
bool receive_all(int connection, void *data, size_t size);
void close_file(int file);
size_t largest_file(void);
void *map_shared(size_t size, int *file); /* NULL if that fails. */
void unmap_shared(void *memory, size_t size, int file);
void copy_readable(void *copy, const void *source, size_t size);
size_t call_stack(void **addresses, size_t most);
void pause_briefly(void);
/* Calls `tick` fifty times a second from a thread of its own, and `last` as the ticker stops or the process exits. */
Ticker *start_ticker(void (*tick)(void *), void (*last)(void *), void *argument);
void stop_ticker(Ticker *);
void warn(const char *text);
_Noreturn void give_up(const char *what_ran_out);
_Noreturn void end_program(void);

/* structs.c: memory that lasts for one call, and pNext chains. */
typedef struct Scratch {
    struct Scratch *next;
} Scratch;
void *resize(void *memory, size_t size);
void *allocate(Scratch *, size_t size);
void *duplicate(Scratch *, const void *source, size_t size);
void release(Scratch *);
const void *find_struct(const void *chain, VkStructureType type);
void *own_struct(Scratch *, const void **chain, VkStructureType type);
#define FIND(info, name) find_struct((info)->pNext, VK_STRUCTURE_TYPE_##name)
#define OWN(scratch, info, name) own_struct(scratch, (const void **)&(info)->pNext, VK_STRUCTURE_TYPE_##name)

/* map.c: from handles to pointers. Any thread may use a map. All zeros are an empty one. */
typedef struct {
    struct Pair *pairs;
    size_t capacity, count;
} Map;
void *map_find(Map *, uint64_t key);
void *map_swap(Map *, uint64_t key, void *value); /* Returns the old value. NULL removes the key. */
void **map_values(Map *, Scratch *);              /* The list ends with NULL. */
void map_clear(Map *, void (*dispose)(void *));
/* The Instance or Device of a dispatchable handle. The key is the loader's table, which children share with it. */
void *owner_of(const void *handle);
void *swap_owner(const void *handle, void *owner);

/* channel.c: messages, and the connection to Python. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} Stream;
typedef struct {
    int connection; /* -1 once Python has gone. Then events are dropped, and no orders come. */
    Stream events;
} Channel;
typedef struct {
    uint32_t kind, size; /* The size is that of its data. */
} Message;
/* Appends a message, and returns the place of its data, which is zeroed if `data` is NULL. */
void *emit(Stream *, uint32_t kind, const void *fields, size_t fields_size, const void *data, size_t size);
#define EMIT_DATA(stream, name, data, size, ...) \
    emit(stream, KIND_##name, &(name##Message){__VA_ARGS__}, sizeof(name##Message), data, size)
#define EMIT(stream, name, ...) EMIT_DATA(stream, name, NULL, 0, __VA_ARGS__)
#define EMIT_TEXT(stream, name, text, ...) EMIT_DATA(stream, name, text, text ? strlen(text) : 0, __VA_ARGS__)
void flush(Channel *);
const Message *ask(Channel *, Scratch *); /* The orders in reply. Kind 0 ends them. */
const Message *next_message(const Message *);
#define EACH_ORDER(order, orders) for (const Message *order = orders; order->kind; order = next_message(order))
/* Its fields, or NULL if it is of another kind. The data follows the fields. */
#define AS(name, message) ((message)->kind == KIND_##name ? (const name##Message *)((message) + 1) : NULL)

typedef struct {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    INSTANCE_CALLS(DECLARE_CALL)
} Instance;

/* A buffer of the layer's own. */
#define BLOCK_USAGE (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | \
                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    size_t size;
    uint32_t *words; /* Where the host reads it, if it does. */
} Block;

typedef struct {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
    DEVICE_CALLS(DECLARE_CALL)
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties *families;
    uint32_t *used_families, used_family_count;
    uint32_t allocate_flags; /* What memory needs so that its buffers have addresses. */
    SetupMessage setup;      /* All zeros if there was no Python. */
    Block records, marks;    /* If there are no records, the layer adds no commands, and changes no layout. */
    void *shared;
    int shared_file;
    VkPushConstantRange push_range; /* The one range of every layout. */
    uint32_t push_offset;
    VkPipelineLayout layout;
    VkPipeline jobs;
    const Message *reset; /* The orders that make every shader run as if unchecked. */
    Scratch lasting;
    Ticker *ticker;
    Map queues, pools, recordings, templates, keep_constants;
    Map addressed; /* The buffers whose address Python is to hear once they are bound. */
    Map variants;  /* The number that Python gave each shader object's code. */
    _Atomic uint32_t marks_used;
    Lock *lock; /* Guards all that follows. */
    Channel channel;
    struct Pending *pending;
    uint32_t *free_cells, free_cell_count;
} Device;

/* Tells Python of one event, in order with those of other threads. */
#define TELL_DATA(owner, ...) (lock((owner)->lock), EMIT_DATA(&(owner)->channel.events, __VA_ARGS__), told(owner))
#define TELL(owner, name, ...) TELL_DATA(owner, name, NULL, 0, __VA_ARGS__)
#define TELL_TEXT(owner, name, text, ...) TELL_DATA(owner, name, text, text ? strlen(text) : 0, __VA_ARGS__)
/* A hook that does no more than tell one event. */
#define TELLS(name, ...) \
    HOOK(name) { \
        Device *owner = owner_of(device); \
        TELL(owner, __VA_ARGS__); \
        return NEXT(owner, name); \
    }
/* For several events: `telling` takes the lock, and `told` or `asked` gives it back. */
Stream *telling(Device *);
void told(Device *);
const Message *asked(Device *, Scratch *);

/* features.c */
typedef struct {
    DeviceMadeMessage facts;
    char *text;
    bool has_addresses, can_share;
    uint32_t allocate_flags, push_size;
} Enabled;
Enabled enable_features(Scratch *, Instance *, VkPhysicalDevice, VkDeviceCreateInfo *);

/* blocks.c */
bool create_block(Device *, Block *, size_t size, bool host_reads, void *imported);
void destroy_block(Device *, Block *);

/* orders.c: the layer's own commands. */
void record_barrier(Device *, VkCommandBuffer);
void record_jobs(Device *, VkCommandBuffer, uint32_t cell, uint32_t ordinal);
void record_order(Device *, VkCommandBuffer, const Message *order, const Block *outbox);

/* recording.c */
typedef struct {
    Device *device;
    VkCommandBuffer handle;
    VkCommandPool pool;
    Stream events;
    uint32_t cell, ordinals, mark;
    bool can_compute, is_secondary, is_simultaneous, has_told;
    bool has_pass, is_in_pass, is_suspending, owes_job_point, uses_heaps;
    VkPipeline compute_pipeline;
    VkShaderEXT compute_shader;
    struct {
        char *bytes;
        uint32_t size;
        bool is_on_device, keeps_constants;
    } pushed[POINTS];
} Recording;
Recording *recording_of(VkCommandBuffer);
void dispose_recording(void *recording);
uint32_t point_of(VkPipelineBindPoint); /* POINTS for one that the layer does not follow. */
uint32_t points_of(VkShaderStageFlags);
void tell_recorded(Recording *, Stream *);
void tell_stack(Recording *); /* For the command that comes next. */
void add_job_point(Recording *);
void set_mark(Recording *);
void before_pass(Recording *, VkRenderingFlags);
void after_pass(Recording *);

/* vertices.c */
void emit_vertex_input(Stream *, const VkGraphicsPipelineCreateInfo *);
void emit_multi_draws(Stream *, uint32_t count, const void *items, uint32_t stride, uint32_t instances,
                      uint32_t first_instance, bool is_indexed, const int32_t *vertex_offset);

/* results.c: submissions that are under way. */
typedef struct Pending {
    struct Pending *next;
    uint64_t number;
    const Block *outbox;
    uint64_t *returns;
    size_t return_count;
    uint32_t ticks;
    _Atomic bool is_delivered;
} Pending;
void expect(Device *, Pending *);
/* Sends the results of what has finished. A call that can show the program that work has ended passes its result
 * through here first, so that a crash which follows loses nothing. */
VkResult deliver(Device *, VkResult);
void start_delivering(Device *);

/* queues.c */
void submit_reset(Device *, const VkDeviceQueueCreateInfo *);
void dispose_queue(void *queue);

/* objects.c */
bool free_held_memory(Device *); /* Returns whether there was any. */

/* device.c. The files that are not named here hold only hooks, and entry.c comes last. */
void open_device(Device *, Instance *, VkPhysicalDevice, const VkDeviceCreateInfo *, Enabled *);
void close_device(Device *);
