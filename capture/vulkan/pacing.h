/* Switches vertical sync off while profiling, since waiting for the display hides what a frame
 * costs. For a device that is not being profiled these functions change nothing. */
#ifndef CAPTURE_VULKAN_PACING_H
#define CAPTURE_VULKAN_PACING_H

#include "capture/vulkan/chain.h"
#include "capture/vulkan/layer.h"

/* Each changes our copy of an info. Give the result to chain_mend after the call. */
struct chain_cut pacing_free_swapchain(const struct layer_device *device,
                                       VkSwapchainCreateInfoKHR *info);
struct chain_cut pacing_free_presentation(const struct layer_device *device,
                                          VkPresentInfoKHR *info);

#endif
