#include "capture/vulkan/blame/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 256,
    LARGEST_BLOCK_SIZE = 1 << 16 // unless one piece needs more
};

struct arena_block {
    struct arena_block *next;
    max_align_t data[];
};

// The room is doubled whenever the count reaches a power of two.
void *list_make_room(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : blame_resize(items, count ? 2 * count : 1, size);
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    if (size > arena->capacity - arena->used) {
        size_t doubled = arena->capacity ? 2 * arena->capacity : FIRST_BLOCK_SIZE;
        size_t usual = doubled < LARGEST_BLOCK_SIZE ? doubled : LARGEST_BLOCK_SIZE;
        arena->capacity = size > usual ? size : usual;
        struct arena_block *block = blame_resize(NULL, 1, sizeof *block + arena->capacity);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->used = 0;
    }
    void *piece = (char *)arena->blocks->data + arena->used;
    arena->used += size;
    return memset(piece, 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    return data ? memcpy(arena_allocate(arena, size), data, size) : NULL;
}

void *arena_copy_array(struct arena *arena, const void *items, size_t count, size_t size,
                       size_t stride)
{
    return count ? arena_copy(arena, items, (count - 1) * stride + size) : NULL;
}

char *arena_copy_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, text ? strlen(text) + 1 : 0);
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
