// Turns the hook's "PATH+0xOFFSET" return addresses into functions and source lines.
#pragma once

#include "inspector/support/json.h"

// For one thread at a time.
typedef struct symbolizer symbolizer;

symbolizer *symbolizer_create(void);
void symbolizer_free(symbolizer *symbols);

// A new reference to {"module", "offset"}, with "function", "file" and "line" where the module has
// symbols and libdw is installed. Answers are remembered and shared, so do not change them.
json_t *symbolizer_lookup(symbolizer *symbols, const char *address);
// "draw_scene (scene.c:12)", or as much of that as is known. The caller frees it.
char *symbol_describe(const json_t *symbol);

bool symbolizer_is_available(void);
