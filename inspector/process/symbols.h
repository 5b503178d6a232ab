// Turns the hook's "PATH+0xOFFSET" return addresses into functions and source lines.
#pragma once

#include "inspector/results/threads.h"

// Whether a source file, which may be NULL, is a header of the C++ library.
static inline bool is_cxx_library_header(const char *file)
{
    const char *below = file ? strstr(file, "/include/") : NULL;
    return below && strstr(below, "/c++/");
}

// For one thread at a time.
typedef struct symbolizer symbolizer;

symbolizer *symbolizer_create(void);
void symbolizer_free(symbolizer *symbols);

// The answer belongs to the symbolizer, and lasts until the next lookup.
const code_symbol *symbolizer_lookup(symbolizer *symbols, const char *address);
// The same for the instruction at an address in a module. The caller releases the answer.
code_symbol symbolizer_locate(symbolizer *symbols, const char *path, uint64_t address);

// Replaces a mangled C++ name on the heap with a readable one, if the C++ library is installed. Any
// other name, and NULL, stays as it is.
void symbol_demangle(char **name);

// Fills in the stacks of one process's threads, which the calling thread has stopped with ptrace.
void symbolizer_unwind(symbolizer *symbols, thread_stack *threads, size_t count);

// False if libdw is not installed, or the build lacks it.
bool symbolizer_is_available(void);
// What to do about that.
const char *symbolizer_absence(void);
