// A few strings, each with a name, in the order in which they were added.
#pragma once

#include "inspector/support/schema.h"

typedef struct named_text {
    char *name, *text;
} named_text;
typedef LIST_OF(named_text) named_texts;

extern const schema named_text_schema;

// Copies both strings.
void named_texts_add(named_texts *all, const char *name, const char *text);
// The first text with this name, or NULL.
const char *named_texts_find(const named_texts *all, const char *name);
