/* What the Vulkan probe draws and `doctor` expects: one colour, which has three different channels
 * that are exact in 8 bits. */
#ifndef CAPTURE_VULKAN_PROBE_PATTERN_H
#define CAPTURE_VULKAN_PROBE_PATTERN_H

enum {
    VULKAN_PROBE_WIDTH = 33,
    VULKAN_PROBE_HEIGHT = 17,
    VULKAN_PROBE_RED = 51,
    VULKAN_PROBE_GREEN = 102,
    VULKAN_PROBE_BLUE = 204,

    VULKAN_PROBE_NO_DRIVER = 3 /* its exit status */
};

#endif
