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
    /* 1 names present modes in the pNext chains, and 2 does so behind an unknown structure. */
    uint32_t switches_modes;

    uint32_t id;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    uint32_t image_count;
    VkImage images[WINDOW_MAX_IMAGES];
    VkImageView views[WINDOW_MAX_IMAGES];
} window;

/* The structure types of VK_KHR_swapchain_maintenance1, whose two lists of modes look alike. */
typedef enum {
    WINDOW_CREATING = 1000275002,
    WINDOW_PRESENTING = 1000275003
} window_call;

typedef struct {
    VkBaseInStructure unknown;
    struct {
        VkStructureType sType;
        const void *pNext;
        uint32_t count;
        const VkPresentModeKHR *modes;
    } modes;
} window_mode_chain;

/* Fills `chain`, and returns the part of it that the window's `switches_modes` calls for. */
const void *window_link_modes(const window *which, window_mode_chain *chain, window_call call);
/* Ends the program if a call has left the chain changed. */
void window_check_modes(const window_mode_chain *chain);

/* Opens the window, or resizes it and replaces its swapchain. The program's queues must be idle. */
void window_fit(const gpu *open, window *which);
void window_close(const gpu *open, window *which);

#endif
