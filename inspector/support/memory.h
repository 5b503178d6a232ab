// Allocation for the tool, which has nothing better to do without memory than to say so and
// exit with status 2. Libraries use base/size.h and report the failure instead.
#pragma once

#include "base/error.h"

#include <stdarg.h>

#define RETURNS_MEMORY __attribute__((returns_nonnull, warn_unused_result))

// Passes on the result of any allocating call.
void *must_have(void *memory) RETURNS_MEMORY;

void *must_allocate(size_t count, size_t size) RETURNS_MEMORY; // zeroed
void *must_resize(void *memory, size_t count, size_t size) RETURNS_MEMORY;
char *must_copy(const char *text) RETURNS_MEMORY;
char *must_format(const char *format, ...) PXI_PRINTF(1) RETURNS_MEMORY;
char *must_format_list(const char *format, va_list arguments) RETURNS_MEMORY;

// A copy on the heap of what a pointer points to, or NULL for NULL.
void *must_duplicate(const void *memory, size_t size);
#define DUPLICATE(...) must_duplicate(__VA_ARGS__, sizeof *(__VA_ARGS__))

// For a failure that would otherwise be taken to mean "there is no such thing". Clear errno first.
void must_not_lack_memory(int error_number);

// Makes jansson allocate in the same way. With `json`, the last words are also a JSON document.
void memory_set_up(bool json);
