// A list whose items are found by a key while it is being filled, and that is then ranked.
#pragma once

#include "inspector/support/support.h"

// It starts as LIST_OF does, so FOR_EACH and a schema's LIST take it. Zero is empty.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define KEYED_LIST_OF(type) \
    struct {                \
        type *items;        \
        size_t count;       \
        string_map numbers; \
    }

// The item with this key, which is added as zeros if there is none. The other items may move.
#define KEYED_ITEM(list, key) \
    ((__typeof__((list).items))keyed_item(&(list), sizeof *(list).items, key))
// Forgets the keys, and keeps the `limit` items with the largest `member`, which is a double.
// Equal items keep their order.
#define KEYED_RANK(type, list, member, limit) \
    keyed_rank(&(list), &type##_schema, offsetof(type, member), limit)
// NOLINTEND(bugprone-macro-parentheses)

void *keyed_item(void *list, size_t item_size, const char *key) __attribute__((returns_nonnull));
void keyed_rank(void *list, const schema *item, size_t offset, size_t limit);
