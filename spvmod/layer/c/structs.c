/* Copies of the program's structs that last for one call. */

#include "layer.h"

#include <fcntl.h>
#include <sys/syscall.h>

static void give_up(const char *what) {
    fprintf(stderr, "spvmod: the layer has run out of %s\n", what);
    abort();
}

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

/* A struct that is newer than our headers has an unknown size, so this takes more than any has had. The bytes go
 * through a pipe, a page at a time, because the kernel refuses an unreadable page where memcpy would crash. */
static void *duplicate_unknown(Scratch *scratch, const char *source) {
    const size_t size = 1024, page = 4096, left_in_page = page - (uintptr_t)source % page;
    const size_t first = size < left_in_page ? size : left_in_page;
    void *copy = allocate(scratch, size);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) give_up("file descriptors");
    syscall(SYS_write, ends[1], source, first);
    syscall(SYS_write, ends[1], source + first, size - first);
    close(ends[1]);
    if (read(ends[0], copy, size) <= 0) give_up("memory");
    close(ends[0]);
    return copy;
}

static void *duplicate_struct(Scratch *scratch, const VkBaseInStructure *item) {
    for (size_t i = 0; i < LENGTH(struct_sizes); i++)
        if (struct_sizes[i].type == item->sType) return duplicate(scratch, item, struct_sizes[i].size);
    return duplicate_unknown(scratch, (const char *)item);
}

/* The chain's struct of this type, made writable by copying it and those before it. NULL if there is none. */
void *own_struct(Scratch *scratch, const void **chain, VkStructureType type) {
    if (!find_struct(*chain, type)) return NULL;
    VkBaseInStructure *copy = duplicate_struct(scratch, *chain);
    *chain = copy;
    return copy->sType == type ? copy : own_struct(scratch, (const void **)&copy->pNext, type);
}
