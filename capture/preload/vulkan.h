// Notices a program that uses Vulkan where our layer cannot: without a driver, or without the
// layer.
#pragma once

#include <stdbool.h>

// Call this for each name starting with "vk" that is given to dlsym.
void vulkan_notice_lookup(const char *name);
// Whether the program has the Vulkan loader, or had it.
bool vulkan_was_loaded(void);
