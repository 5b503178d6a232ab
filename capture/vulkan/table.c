#include "capture/vulkan/table.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void *table_find(struct table *table, uint64_t key)
{
    pthread_mutex_lock(&table->lock);
    void **node = tfind(&key, &table->root, compare_keys);
    void *item = node ? *node : NULL;
    pthread_mutex_unlock(&table->lock);
    return item;
}

void table_delete(struct table *table, uint64_t key)
{
    void *item = table_find(table, key);
    pthread_mutex_lock(&table->lock);
    tdelete(&key, &table->root, compare_keys);
    pthread_mutex_unlock(&table->lock);
    free(item);
}

void *table_add(struct table *table, uint64_t key, size_t size)
{
    table_delete(table, key);
    uint64_t *item = calloc(1, size);
    if (!item)
        return NULL;
    *item = key;
    pthread_mutex_lock(&table->lock);
    bool added = tsearch(item, &table->root, compare_keys);
    pthread_mutex_unlock(&table->lock);
    if (!added)
        free(item);
    return added ? item : NULL;
}

void *table_any(const struct table *table)
{
    return table->root ? *(void **)table->root
                       : NULL; /* a node starts with a pointer to its item */
}

void table_release(struct table *table)
{
    tdestroy(table->root, free);
    table->root = NULL;
}
