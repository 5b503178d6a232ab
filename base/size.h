// Sizes and allocations, checked in one place.
#pragma once

#include "base/error.h"

#define PXI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PXI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PXI_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline size_t pxi_divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

// Refuses an empty image and one past the limits. `name` starts the message.
bool pxi_check_dimensions(const char *name, uint64_t width, uint64_t height, pxi_error *error);

// Zeroed memory to release with free(), or NULL with the error set.
void *pxi_allocate(size_t count, size_t size, pxi_error *error);
