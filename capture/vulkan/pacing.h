/* Switches vertical sync off while profiling, since waiting for the display hides what a frame
 * costs. For a device that is not being profiled these functions change nothing. */
#ifndef CAPTURE_VULKAN_PACING_H
#define CAPTURE_VULKAN_PACING_H

#include "capture/vulkan/layer.h"

/* A structure that is left out of the program's pNext chain for the length of one call. */
struct chain_cut {
    const void **place; /* the pointer that led to it; NULL if there is nothing to put back */
    const void *removed;
};

/* Each changes our copy of an info. Give the result to pacing_mend after the call. */
struct chain_cut pacing_free_swapchain(const struct layer_device *device,
                                       VkSwapchainCreateInfoKHR *info);
struct chain_cut pacing_free_presentation(const struct layer_device *device,
                                          VkPresentInfoKHR *info);
void pacing_mend(struct chain_cut cut);

#endif
