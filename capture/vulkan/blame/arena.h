// Memory that is handed out piece by piece and given back all at once. Where memory runs out, these
// functions report it and end the program.
#pragma once

#include "capture/blame/resize.h"

#include <stdbool.h>
#include <stddef.h>

// Starts as all zeros.
struct arena {
    struct arena_block *blocks;
    size_t used, capacity; // of the first block
    // A structure that was copied into it points to something whose size or type is not known.
    bool lacks_something;
};

void *arena_allocate(struct arena *arena, size_t size); // zeroed
// These three give NULL for NULL. An array's items start `stride` bytes apart.
void *arena_copy(struct arena *arena, const void *data, size_t size);
void *arena_copy_array(struct arena *arena, const void *items, size_t count, size_t size,
                       size_t stride);
char *arena_copy_text(struct arena *arena, const char *text);
void arena_release(struct arena *arena);

// A growing array, which starts as all zeros. LIST_APPEND gives the place of a new last item.
#define LIST_OF(type) \
    struct {          \
        type *items;  \
        size_t count; \
    }
#define LIST_APPEND(list)                                                              \
    ((list).items = list_make_room((list).items, (list).count, sizeof(*(list).items)), \
     &(list).items[(list).count++])
void *list_make_room(void *items, size_t count, size_t size);
