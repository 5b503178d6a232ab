/* Finds the layer's data about an object from its handle. Any thread may use a table. */
#ifndef CAPTURE_VULKAN_TABLE_H
#define CAPTURE_VULKAN_TABLE_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as all zeros. Each item starts with its key, a uint64_t. */
struct table {
    pthread_mutex_t lock;
    void *root;
};

/* Returns a zeroed item with that key, or NULL. It replaces any earlier one. */
void *table_add(struct table *table, uint64_t key, size_t size);
void *table_find(struct table *table, uint64_t key);
void table_delete(struct table *table, uint64_t key);
/* These two are for when no other thread uses the table. The first gives NULL if it is empty. */
void *table_any(const struct table *table);
void table_release(struct table *table);

#endif
