// Growing arrays of any type. A list of zero bytes is empty, and free(list.items) releases one.
#pragma once

#include <stddef.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define LIST_OF(type) \
    struct {          \
        type *items;  \
        size_t count; \
    }

// Declares `item` as a pointer to each item in turn.
#define FOR_EACH(type, item, list) \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// Appends a value, which must not depend on the list: the items may move.
#define LIST_ADD(list, ...)                                                                   \
    ((list).items = list_grow((list).items, (list).count, sizeof(__typeof__(*(list).items))), \
     (list).items[(list).count++] = __VA_ARGS__)

// Makes room for one more item, and for a zeroed one after it.
void *list_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
