// Turns the hook's "PATH+0xOFFSET" return addresses into functions and source lines.
#pragma once

#include "inspector/results/findings.h"

// For one thread at a time.
typedef struct symbolizer symbolizer;

symbolizer *symbolizer_create(void);
void symbolizer_free(symbolizer *symbols);

// The answer belongs to the symbolizer, and lasts until the next lookup.
const code_symbol *symbolizer_lookup(symbolizer *symbols, const char *address);
// The same for the instruction at an address in a module. The caller releases the answer.
code_symbol symbolizer_locate(symbolizer *symbols, const char *path, uint64_t address);

// False if libdw is not installed, or the build lacks it.
bool symbolizer_is_available(void);
