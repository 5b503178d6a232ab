#include "inspector/support/list.h"

#include "inspector/support/support.h"

// The room doubles whenever the count reaches a power of two, so it need not be stored.
void *list_grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0)
        items = must_resize(items, count ? 2 * count + 1 : 2, item_size);
    memset((char *)items + count * item_size, 0, 2 * item_size);
    return items;
}
