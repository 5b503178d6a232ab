// The part of capturing Vulkan that a layer cannot do. It notices an instance that is made without
// our layer, and lets the layer decide what Khronos validation reads from the environment.
#pragma once

#include "capture/host.h"

// Call this for each name starting with "vk" that is given to dlsym. Returns what dlsym should
// return, or NULL to leave that to the C library.
void *vulkan_intercept_lookup(void *handle, const char *name);
// Described in capture/host.h.
void vulkan_set_creating(capture_variable_filter filter, void *context);
// Whether the program has the Vulkan loader, or had it.
bool vulkan_was_loaded(void);
