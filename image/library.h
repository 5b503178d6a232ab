// Loads a shared library when a file needs it, so that it adds nothing to the start of other runs.
#pragma once

#include "base/error.h"

// Given a macro FUNCTIONS(EACH) that lists EACH(name), `struct { FUNCTIONS(PXI_POINTER_TO) }` is a
// table of the functions, and `FUNCTIONS(PXI_NAME_OF)` is the text that names them.
#define PXI_POINTER_TO(name) __typeof__(name) *(name);
#define PXI_NAME_OF(name) #name "\0"

// Fills in the table. The library stays loaded. `needed_by` is the file to name in a failure.
bool pxi_load_library(const char *library, const char *names, void *table, const char *needed_by,
                      pxi_error *error);
