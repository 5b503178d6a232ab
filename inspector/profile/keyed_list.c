#include "inspector/profile/keyed_list.h"

typedef KEYED_LIST_OF(char) any_keyed_list;

void *keyed_item(void *list, size_t item_size, const char *key)
{
    any_keyed_list all;
    memcpy(&all, list, sizeof all);
    map_entry *known = string_map_add(&all.numbers, key);
    if (!known->number) {
        all.items = list_grow(all.items, all.count, item_size);
        known->number = ++all.count;
    }
    memcpy(list, &all, sizeof all);
    return all.items + (known->number - 1) * item_size;
}

// Compares pointers to the items' values, whose addresses give the items' order.
static int by_falling_value(const void *first, const void *second)
{
    const double *a = *(const double *const *)first, *b = *(const double *const *)second;
    return *a != *b ? (*a < *b) - (*a > *b) : (a > b) - (a < b);
}

void keyed_rank(void *list, const schema *item, size_t offset, size_t limit)
{
    any_keyed_list all, ranked = {0};
    memcpy(&all, list, sizeof all);
    char **values = must_allocate(all.count + 1, sizeof *values);
    for (size_t i = 0; i < all.count; i++)
        values[i] = all.items + i * item->size + offset;
    qsort(values, all.count, sizeof *values, by_falling_value);
    for (; ranked.count < PXI_MIN(all.count, limit); ranked.count++) {
        ranked.items = list_grow(ranked.items, ranked.count, item->size);
        memcpy(ranked.items + ranked.count * item->size, values[ranked.count] - offset, item->size);
    }
    for (size_t i = ranked.count; i < all.count; i++)
        schema_release(item, values[i] - offset);
    free(values);
    free(all.items);
    string_map_release(&all.numbers);
    memcpy(list, &ranked, sizeof ranked);
}
