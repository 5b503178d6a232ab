// Memory for blame, on GL and on Vulkan.
#pragma once

#include <stddef.h>

// Ends the run if there is no memory. New memory is not zeroed.
void *blame_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
