/* Copies images through two alternating staging buffers, so that the copy of one frame overlaps
 * the drawing of the next. Frames are delivered in order. Callers hold the device's frames_lock. */
#ifndef CAPTURE_VULKAN_READBACK_H
#define CAPTURE_VULKAN_READBACK_H

#include "capture/vulkan/staging.h"

/* Starts as all zeros. */
struct readback {
    struct readback_slot {
        struct staging staging;
        bool pending;
        struct capture_ticket ticket;
        const char *name;
        struct capture_image image;
    } slots[2];
    int next; /* the slot to use next, and so the older one */
};

struct readback_request {
    struct layer_queue *queue;
    VkImage image;
    VkImageLayout layout;
    VkFormat format;
    VkExtent2D extent;
    uint32_t mip_level, array_layer;
    uint32_t wait_count, signal_count;
    const VkSemaphore *waits, *signals;
    struct capture_ticket ticket;
    const char *name; /* optional; must last until the frame is delivered */
};

/* On failure, which is reported as a problem, no semaphore has been touched. */
VkResult readback_start(struct readback *readback, const struct readback_request *request);
/* Delivers pending frames: all of them, or without `wait` those that have arrived. */
VkResult readback_collect(struct readback *readback, const struct layer_device *device, bool wait);
/* Delivers pending frames and frees the buffers. */
void readback_release(struct readback *readback, const struct layer_device *device);

#endif
