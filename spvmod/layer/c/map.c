/* Hash tables from handles to pointers, with linear probing. */

#include "layer.h"

struct Pair {
    uint64_t key;
    void *value; /* NULL in an empty place. */
};

static size_t home_of(const Map *map, uint64_t key) { return (key * 0x9E3779B97F4A7C15u >> 32) & (map->capacity - 1); }

static struct Pair *place_of(const Map *map, uint64_t key) {
    size_t at = home_of(map, key);
    while (map->pairs[at].value && map->pairs[at].key != key) at = (at + 1) & (map->capacity - 1);
    return &map->pairs[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->pairs = memset(resize(NULL, map->capacity * sizeof *old.pairs), 0, map->capacity * sizeof *old.pairs);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.pairs[i].value) *place_of(map, old.pairs[i].key) = old.pairs[i];
    free(old.pairs);
}

/* The pairs after a removed one are placed again, so that no search stops short at the hole. */
static void close_hole(Map *map, size_t at) {
    for (at = (at + 1) & (map->capacity - 1); map->pairs[at].value; at = (at + 1) & (map->capacity - 1)) {
        struct Pair moved = map->pairs[at];
        map->pairs[at].value = NULL;
        *place_of(map, moved.key) = moved;
    }
}

void *map_find(Map *map, uint64_t key) {
    lock_to_read(global_lock());
    void *value = map->count ? place_of(map, key)->value : NULL;
    unlock(global_lock());
    return value;
}

void *map_swap(Map *map, uint64_t key, void *value) {
    lock(global_lock());
    if (2 * map->count >= map->capacity) grow(map);
    struct Pair *place = place_of(map, key);
    void *old = place->value;
    *place = (struct Pair){key, value};
    map->count += !!value - !!old;
    if (old && !value) close_hole(map, place - map->pairs);
    unlock(global_lock());
    return old;
}

void **map_values(Map *map, Scratch *scratch) {
    lock_to_read(global_lock());
    void **values = allocate(scratch, (map->count + 1) * sizeof *values), **next = values;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->pairs[i].value) *next++ = map->pairs[i].value;
    unlock(global_lock());
    return values;
}

void map_clear(Map *map, void (*dispose)(void *)) {
    for (size_t i = 0; dispose && i < map->capacity; i++)
        if (map->pairs[i].value) dispose(map->pairs[i].value);
    free(map->pairs);
    *map = (Map){0};
}

static Map owners;

void *owner_of(const void *handle) { return map_find(&owners, *(const uintptr_t *)handle); }
void *swap_owner(const void *handle, void *owner) { return map_swap(&owners, *(const uintptr_t *)handle, owner); }
