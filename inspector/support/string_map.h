// Finds a pointer or a number by a string.
#pragma once

#include <stddef.h>

// Zero is empty.
typedef struct string_map {
    void *root;
} string_map;

typedef struct map_entry {
    const char *key;
    void *pointer; // the map never frees it
    size_t number;
} map_entry;

// NULL if the map lacks the key.
map_entry *string_map_find(const string_map *map, const char *key);
// The same, but a missing entry is added, with a copy of the key and zeros. Entries never move.
map_entry *string_map_add(string_map *map, const char *key) __attribute__((returns_nonnull));
void string_map_release(string_map *map);
