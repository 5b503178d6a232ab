// Gets our Vulkan layer into a program, and asks whether this machine can capture Vulkan.
#pragma once

#include "inspector/support/support.h"

#define HELPER_VULKAN_LAYER "libpixinspect-vulkan.so"
#define HELPER_VULKAN_PROBE "pixinspect-vulkan-probe"
#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

// Makes any Vulkan instance that the program creates load our layer and, with `validate`, Khronos
// validation. A program that uses no Vulkan is not affected, and in a build without the layer this
// does nothing.
void vulkan_prepare_environment(string_list *environment, bool validate);
// False in a build without the layer.
bool vulkan_can_be_captured(void);
// Whether doctor's probe, started as a program would be, finds no Vulkan device.
bool vulkan_lacks_driver(char *const *environment_changes, const char *directory);
