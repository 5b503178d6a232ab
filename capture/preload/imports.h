// The functions that a loaded library takes from others.
#pragma once

#include <link.h>
#include <stdbool.h>

// `offset` is that of the slot that holds the function, which may be filled only on the first call.
typedef void import_visitor(void *context, const char *name, uintptr_t offset, bool may_be_lazy);
void imports_visit(const struct link_map *library, import_visitor *visit, void *context);

// Whether the library that the address lies in takes a function of this name.
bool imports_include(const void *address, const char *name);
