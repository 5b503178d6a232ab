/* An X window with a swapchain, for the test client. */
#ifndef TESTS_VULKAN_WINDOW_H
#define TESTS_VULKAN_WINDOW_H

#include "tests/scenes/vulkan/gpu.h"

enum {
    WINDOW_MAX_IMAGES = 8
};

typedef struct {
    /* Set these four, then call window_fit. */
    VkFormat format;
    VkExtent2D size;
    uint32_t present_family;
    bool shared; /* the images belong to both queue families at once */

    uint32_t id;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    uint32_t image_count;
    VkImage images[WINDOW_MAX_IMAGES];
    VkImageView views[WINDOW_MAX_IMAGES];
} window;

/* Opens the window, or resizes it and replaces its swapchain. The program's queues must be idle. */
void window_fit(const gpu *open, window *which);
void window_close(const gpu *open, window *which);

#endif
