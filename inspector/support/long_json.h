// Parses a JSON object of which one member is a very long list, without holding that as a tree.
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct long_list {
    const char *key;
    void (*take)(void *context, json_t *item); // the item is released after the call
    void *context;
} long_list;

// The document, with that list left empty. NULL if the text is not JSON, or has a key twice.
json_t *long_json_parse(const char *text, size_t size, const long_list *list, pxi_error *error);
