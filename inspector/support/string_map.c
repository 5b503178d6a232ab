#include "inspector/support/string_map.h"

#include "inspector/support/support.h"

#include <search.h>

static int by_key(const void *first, const void *second)
{
    return strcmp(((const map_entry *)first)->key, ((const map_entry *)second)->key);
}

map_entry *string_map_find(const string_map *map, const char *key)
{
    map_entry **found = tfind(&(map_entry){.key = key}, &map->root, by_key);
    return found ? *found : NULL;
}

map_entry *string_map_add(string_map *map, const char *key)
{
    map_entry *entry = string_map_find(map, key);
    if (entry)
        return entry;
    size_t size = strlen(key) + 1;
    entry = must_allocate(1, sizeof *entry + size);
    entry->key = memcpy(entry + 1, key, size);
    return *(map_entry **)must_have(tsearch(entry, &map->root, by_key));
}

void string_map_release(string_map *map)
{
    tdestroy(map->root, free);
    map->root = NULL;
}
