// Text functions that POSIX 2008 lacks, or defines differently from glibc.
#pragma once

#include "base/error.h"

// Formats as printf does. Returns text to release with free(), or NULL with the error set.
char *pxi_format_text(pxi_error *error, const char *format, ...) PXI_PRINTF(2);

// Whether `text`, without its terminator, occurs in the `size` bytes at `data`.
bool pxi_bytes_contain(const void *data, size_t size, const char *text);
bool pxi_contains_ignoring_case(const char *text, const char *part);

// As strerror, but safe in threads. The result may or may not be in `buffer`.
const char *pxi_describe_errno(int number, char *buffer, size_t size);
