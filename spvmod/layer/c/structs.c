/* Copies of the program's structs that last for one call. */

#include "layer.h"

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (!memory) give_up("memory");
    return memory;
}

/* Zeroed memory, which `release` frees. */
void *allocate(Scratch *scratch, size_t size) {
    const size_t header = _Alignof(max_align_t);
    Scratch *block = resize(NULL, header + size);
    block->next = scratch->next;
    scratch->next = block;
    return memset((char *)block + header, 0, size);
}

void *duplicate(Scratch *scratch, const void *source, size_t size) {
    void *copy = allocate(scratch, size);
    return size ? memcpy(copy, source, size) : copy;
}

void release(Scratch *scratch) {
    while (scratch->next) {
        Scratch *block = scratch->next;
        scratch->next = block->next;
        free(block);
    }
}

const void *find_struct(const void *chain, VkStructureType type) {
    const VkBaseInStructure *item = chain;
    while (item && item->sType != type) item = item->pNext;
    return item;
}

static void *duplicate_struct(Scratch *scratch, const VkBaseInStructure *item) {
    for (size_t i = 0; i < LENGTH(struct_sizes); i++)
        if (struct_sizes[i].type == item->sType) return duplicate(scratch, item, struct_sizes[i].size);
    const size_t most = 1024; /* A struct that is newer than our headers has an unknown size. None has had this many. */
    void *copy = allocate(scratch, most);
    copy_readable(copy, item, most);
    return copy;
}

/* The chain's struct of this type, made writable by copying it and those before it. NULL if there is none. */
void *own_struct(Scratch *scratch, const void **chain, VkStructureType type) {
    if (!find_struct(*chain, type)) return NULL;
    VkBaseInStructure *copy = duplicate_struct(scratch, *chain);
    *chain = copy;
    return copy->sType == type ? copy : own_struct(scratch, (const void **)&copy->pNext, type);
}
